#include "run/record/record.h"

#include <cblas.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "registry/field.h"
#include "workflow/paths.h"

/* Whatever a plugin loads is listed, by the version in its real file's name. */
static int add_library(struct dl_phdr_info *info, size_t, void *libraries)
{
    g_autofree char *real =
        strstr(info->dlpi_name, ".so.") ? realpath(info->dlpi_name, NULL) : NULL;
    char *name = real ? strrchr(real, '/') + 1 : NULL,
         *version = name ? strstr(name, ".so.") : NULL;
    if (version && g_str_has_prefix(name, "lib")) {
        *version = '\0';
        json_object_set_new(libraries, name, json_string(version + strlen(".so.")));
    }
    return 0;
}

json_t *wf_record_new(const void *owner, const WfDocument *document, const char *started)
{
    json_t *libraries = json_pack(
        "{ss ss ss}", "OpenBLAS", openblas_get_config(), "GLib",
        wf_format(owner, "%u.%u.%u", glib_major_version, glib_minor_version, glib_micro_version),
        "libyaml", yaml_get_version_string());
    dl_iterate_phdr(add_library, libraries);
    return wf_json_own(
        owner, json_pack("{si so so s{ss ss} s{ss si so} so s[]}", "format", WF_RECORD_FORMAT,
                         "title", wf_json_text(document ? document->title : NULL), "about",
                         wf_json_text(document ? document->about : NULL), "wardflow", "version",
                         WF_VERSION, "build", wf_digest_build(), "platform", "blas_core",
                         openblas_get_corename(), "threads", wf_threads(), "libraries", libraries,
                         "started", wf_json_text(started), "outputs"));
}

static json_t *describe_step(Job *job, const WfStep *step, const Node *node)
{
    const WfOp *op = &step->operation->op;
    json_t *params = json_object(), *ports = json_object();
    for (const WfBinding *b = step->bindings; b < step->bindings + step->operation->keys.count;
         b++) {
        WfTexts sources = {0};
        for (const WfSource *s = b->sources; s < b->sources + b->count; s++)
            wf_texts_add(job, &sources,
                         wf_format(job, "%s.%s", s->step->name, wf_source_field(*s)->name));
        if (b->count || b->items.count)
            json_object_set_new(b->count ? ports : params, b->field->name,
                                wf_json_texts(b->count ? sources : b->items));
    }
    json_t *entry =
        json_pack("{so so si ss so so so so so sf sb sb}", "name", wf_json_text(step->name), "use",
                  wf_json_text(op->name), "revision", op->revision, "code",
                  wf_digest_operation(step->operation), "summary", wf_json_text(op->summary),
                  "formula", wf_json_text(op->formula), "citation", wf_json_text(op->citation),
                  "params", params, "ports", ports, "seconds", node->seconds, "cached", !node->ran,
                  "output", step->role >= WF_OUTPUT);
    for (const char *const *key = WF_NAMES("notes", "findings", "results", "subspaces"); *key;
         key++)
        json_object_set(entry, *key, json_object_get(node->account, *key));
    if (node->ran && node->reason)
        json_object_set_new(entry, "reason", wf_json_text(node->reason));
    return entry;
}

static json_t *describe_file(Job *job, const char *path, const char *published)
{
    const WfFileDigest *digest = g_hash_table_lookup(job->files, path);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return json_pack("{so so sI ss}", "path", wf_json_text(absolute), "relative",
                     wf_json_text(wf_path_from(job, published, path)), "bytes",
                     (json_int_t)digest->bytes, "sha256", digest->sha256);
}

static void add_input(Job *job, json_t *inputs, const char *parameter, const char *path,
                      const char *published, bool script)
{
    WfTexts paths = wf_companion_files(job, path);
    for (size_t i = 0; i <= paths.count; i++) {
        json_t *input = describe_file(job, i ? paths.item[i - 1] : path, published);
        json_object_update_new(input, json_pack("{ss sb sb}", "parameter", parameter, "script",
                                                script, "companion", i > 0));
        json_array_append_new(inputs, input);
    }
}

static void add_inputs(Job *job, json_t *inputs, const WfStep *step, const char *published)
{
    if (step->operation->by_path)
        add_input(job, inputs, wf_pinned_parameter(job, step, "use", 0), step->operation->source,
                  published, true);
    for (const WfBinding *b = step->bindings; b < step->bindings + step->operation->keys.count; b++)
        for (size_t i = 0; wf_field_is_file(b->field) && i < b->items.count; i++)
            add_input(job, inputs, wf_pinned_parameter(job, step, b->field->name, i),
                      b->items.item[i], published, false);
}

json_t *wf_record_add_output(json_t *record, const char *folder, const char *name)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    WfFileDigest digest = wf_digest_file(scratch, wf_format(scratch, "%s/%s", folder, name));
    json_t *output = json_pack("{so sI so}", "name", wf_json_text(name), "bytes",
                               (json_int_t)digest.bytes, "sha256", wf_json_text(digest.sha256));
    json_array_append_new(json_object_get(record, "outputs"), output);
    return output;
}

bool wf_record_matches(const json_t *entry, const char *path)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    return g_strcmp0(wf_digest_file(scratch, path).sha256, wf_json_get(entry, "sha256")) == 0;
}

bool wf_record_check_outputs(WfCall *call, const json_t *record, const char *folder)
{
    const json_t *outputs = json_object_get(record, "outputs");
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        const char *path =
            wf_format(call, "%s/%s", folder, wf_json_get(json_array_get(outputs, i), "name"));
        if (!wf_record_matches(json_array_get(outputs, i), path))
            return wf_fail(call, "%s %s", path,
                           g_file_test(path, G_FILE_TEST_EXISTS)
                               ? "has changed since the run wrote it"
                               : "is missing");
    }
    return true;
}

json_t *wf_record_course(Job *job, const Course *course, const char *published)
{
    const WfWorkflow *workflow = course->variant->workflow;
    json_t *record = wf_record_new(job, workflow->document, job->started);
    json_t *steps = json_array(), *inputs = json_array(), *given = json_object();
    WfOverrides overrides = course->variant->overrides;
    for (size_t i = 0; i < overrides.count; i++)
        json_object_set_new(given, overrides.item[i].name,
                            wf_json_text(overrides.item[i].value->text));
    for (size_t i = 0; i < workflow->count; i++) {
        const WfStep *step = workflow->steps[i];
        const Node *node = course->nodes[i];
        if (!node || step->role == WF_REPORT)
            continue;
        json_array_append_new(steps, describe_step(job, step, node));
        add_inputs(job, inputs, step, published);
        if (step->role != WF_OUTPUT)
            continue;
        json_t *output = wf_record_add_output(record, course->folder, step->name);
        json_object_set(output, "table", json_object_get(node->account, "table"));
        json_object_set_new(output, "figure",
                            json_boolean(wf_field_accepts(step->bindings[0].field) == WF_FIGURE));
    }
    wf_record_add_output(record, course->folder, WF_PINNED_FILE);
    json_object_update_new(
        record,
        json_pack("{so so sf so so so}", "workflow",
                  wf_json_text(workflow->document->root->origin->name), "set", given, "seconds",
                  (double)(g_get_monotonic_time() - job->began) / G_USEC_PER_SEC, "notes",
                  wf_json_texts(workflow->notes), "inputs", inputs, "steps", steps));
    return record;
}

bool wf_record_write(WfCall *call, const json_t *record, const char *folder)
{
    return json_dump_file(record, wf_format(call, "%s/" WF_RECORD_FILE, folder),
                          JSON_INDENT(1) | JSON_REAL_PRECISION(6)) == 0 ||
           wf_fail(call, "cannot write " WF_RECORD_FILE ": %s", g_strerror(errno));
}

static bool names_are_plain(const json_t *list, const char *member)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = wf_json_get(json_array_get(list, i), member);
        if (!*name || *name == '.' || strchr(name, '/'))
            return false;
    }
    return true;
}

json_t *wf_record_read(WfCall *call, const char *folder)
{
    const char *path = wf_format(call, "%s/" WF_RECORD_FILE, folder);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        wf_fail(call, "%s has no " WF_RECORD_FILE ", so it is not the output folder of a run",
                folder);
        return NULL;
    }
    json_error_t error;
    json_t *record = wf_json_own(call, json_load_file(path, 0, &error));
    json_int_t format = json_integer_value(json_object_get(record, "format"));
    if (!record)
        wf_fail(call, "%s:%d: %s", path, error.line, error.text);
    else if (format > WF_RECORD_FORMAT)
        wf_fail(call, "%s has format %d, from a later wardflow", path, (int)format);
    else if (format < 1 || !json_object_get(record, "wardflow") ||
             !names_are_plain(json_object_get(record, "outputs"), "name") ||
             !names_are_plain(json_object_get(record, "variants"), "folder") ||
             !names_are_plain(json_object_get(record, "inputs"), "parameter"))
        wf_fail(call, "%s is not a run record", path);
    return wf_failed(call) ? NULL : record;
}

json_t *wf_record_find(const json_t *record, const char *list, const char *name)
{
    const json_t *items = json_object_get(record, list);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (strcmp(wf_json_get(json_array_get(items, i), "name"), name) == 0)
            return json_array_get(items, i);
    return NULL;
}

const char *wf_record_find_input(const void *owner, const char *folder, const json_t *input)
{
    const char *path = wf_json_get(input, "path");
    const char *places[] = {wf_format(owner, "%s/%s", folder,
                                      wf_packed_path(owner, wf_json_get(input, "parameter"), path)),
                            wf_format(owner, "%s/%s", folder, wf_json_get(input, "relative")),
                            path};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (g_file_test(places[i], G_FILE_TEST_IS_REGULAR))
            return places[i];
    return NULL;
}
