#include "run/record/verify.h"

#include <stdio.h>
#include <string.h>

#include "run/folder.h"
#include "run/record/tolerance.h"

static bool has_digest(WfCall *call, const char *path, const json_t *entry)
{
    return g_strcmp0(wf_digest_file(call, path).sha256, wf_json_get(entry, "sha256")) == 0;
}

static bool check_published(WfCall *call, const char *folder, const json_t *record)
{
    const json_t *outputs = json_object_get(record, "outputs");
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        const char *path =
            wf_format(call, "%s/%s", folder, wf_json_get(json_array_get(outputs, i), "name"));
        if (!has_digest(call, path, json_array_get(outputs, i)))
            return wf_fail(call, "%s %s", path,
                           g_file_test(path, G_FILE_TEST_EXISTS)
                               ? "has changed since the run wrote it"
                               : "is missing");
    }
    return true;
}

static const char *moved_to(WfOverrides moved, const char *parameter)
{
    for (size_t i = 0; i < moved.count; i++)
        if (strcmp(moved.item[i].name, parameter) == 0)
            return moved.item[i].value->text;
    return NULL;
}

static bool find_inputs(WfCall *call, WfProblems *problems, const char *folder,
                        const json_t *record, WfOverrides moved, WfOverrides *found)
{
    const json_t *inputs = json_object_get(record, "inputs");
    const char *path = NULL;
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i);
        const char *parameter = wf_json_get(input, "parameter"), *was = wf_json_get(input, "path");
        bool companion = json_is_true(json_object_get(input, "companion"));
        if (companion && path && strrchr(path, '.') && strrchr(was, '.'))
            path = wf_format(call, "%.*s%s", (int)(strrchr(path, '.') - path), path,
                             strrchr(was, '.'));
        else
            path = moved_to(moved, parameter) ? moved_to(moved, parameter)
                                              : wf_record_find_input(call, folder, input);
        if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return wf_fail(call, "the input %s is not there; say where it is with --set %s=FILE",
                           path ? path : was, parameter);
        if (!has_digest(call, path, input))
            return wf_fail(call, "the input %s differs from the file that the run read", path);
        if (!companion)
            wf_overrides_add(problems, found, "--set", wf_format(call, "%s=%s", parameter, path));
    }
    return true;
}

/* The first step whose results' checksums differ, or failing that the one that fed the output. */
static const char *first_difference(WfCall *call, const json_t *then, const json_t *now,
                                    const char *output)
{
    const json_t *before = json_object_get(then, "steps"), *after = json_object_get(now, "steps");
    for (size_t s = 0; now && s < json_array_size(before); s++) {
        const json_t *step = json_array_get(before, s);
        const char *name = wf_pinned_name(call, wf_json_get(step, "name"));
        for (size_t t = 0; t < json_array_size(after); t++)
            if (strcmp(wf_json_get(json_array_get(after, t), "name"), name) == 0 &&
                !json_equal(json_object_get(step, "results"),
                            json_object_get(json_array_get(after, t), "results")))
                return wf_json_get(step, "name");
    }
    json_t *ports = json_object_get(wf_record_find(then, "steps", output), "ports");
    const char *source =
        json_string_value(json_array_get(json_object_iter_value(json_object_iter(ports)), 0));
    return source && strrchr(source, '.')
               ? wf_text_n(call, source, (size_t)(strrchr(source, '.') - source))
               : output;
}

static bool same_build(const json_t *then, const json_t *now)
{
    const json_t *before = json_object_get(then, "steps"), *after = json_object_get(now, "steps");
    for (size_t s = 0; s < json_array_size(before); s++) {
        const json_t *step = json_array_get(before, s);
        bool found = false;
        for (size_t t = 0; t < json_array_size(after); t++)
            found |= strcmp(wf_json_get(step, "code"),
                            wf_json_get(json_array_get(after, t), "code")) == 0;
        if (!found)
            return false;
    }
    return json_equal(json_object_get(then, "wardflow"), json_object_get(now, "wardflow")) &&
           strcmp(wf_json_get(json_object_get(then, "platform"), "blas_core"),
                  wf_json_get(json_object_get(now, "platform"), "blas_core")) == 0;
}

static bool compare_results(WfCall *call, const char *folder, const json_t *then, const char *fresh)
{
    const json_t *now = wf_record_read(call, fresh), *outputs = json_object_get(then, "outputs");
    bool exact = now && same_build(then, now);
    size_t identical = 0, close = 0;
    for (size_t i = 0; now && i < json_array_size(outputs); i++) {
        const json_t *output = json_array_get(outputs, i);
        const char *name = wf_json_get(output, "name");
        if (!wf_record_find(then, "steps", name))
            continue;
        WfCall *own = wf_call_new(call);
        if (strcmp(wf_json_get(output, "sha256"),
                   wf_json_get(wf_record_find(now, "outputs", name), "sha256")) == 0)
            identical++;
        else if (json_is_true(json_object_get(output, "figure")))
            printf("%s is drawn a little differently here; pictures depend on fonts, and are not "
                   "compared.\n",
                   name);
        else if (!exact && wf_outputs_agree(own, then, output, folder, fresh))
            close++;
        else
            return wf_fail(call, "step '%s' gives a different result, so %s differs%s%s",
                           first_difference(call, then, exact ? now : NULL, name), name,
                           exact ? "" : ": ", exact ? "" : own->journal->failure);
        wf_release(call, own);
    }
    if (now && close)
        printf("%s is verified. The build or processor differs: %s the same bytes, and %zu within "
               "%g.\n",
               folder, wf_counted(call, identical, "output"), close, WF_TOLERANCE);
    else if (now)
        printf("%s is verified: %s, byte for byte.\n", folder,
               wf_counted(call, identical, "output"));
    return now != NULL;
}

static bool rerun(WfCall *call, const char *folder, const json_t *record, WfOverrides moved)
{
    WfProblems *problems = WF_NEW(call, WfProblems, 1);
    WfLoading loading = {.report = true};
    if (!find_inputs(call, problems, folder, record, moved, &loading.overrides))
        return false;
    const WfDocument *document =
        wf_document_open(problems, wf_format(call, "%s/" WF_PINNED_FILE, folder));
    size_t count = 0;
    const WfVariant *variant =
        document ? wf_variants_load(problems, document, &loading, (WfOverrides){0}, &count) : NULL;
    if (count != 1)
        return wf_fail(call, "the pinned workflow cannot run here:\n%s",
                       wf_problems_text(problems));
    const char *fresh = wf_temporary_folder(call);
    if (!fresh ||
        wf_run(variant, 1, &(WfRunOptions){.out = fresh, .no_cache = true, .quiet = true}))
        return wf_fail(call, "the rerun of %s failed", folder);
    return compare_results(call, folder, record, fresh);
}

bool wf_verify(WfCall *call, const char *folder, WfOverrides moved)
{
    const json_t *record = wf_record_read(call, folder),
                 *variants = json_object_get(record, "variants");
    if (!record || !check_published(call, folder, record))
        return false;
    for (size_t v = 0; v < json_array_size(variants); v++) {
        const json_t *variant = json_array_get(variants, v);
        const char *inner = wf_format(call, "%s/%s", folder, wf_json_get(variant, "folder"));
        WfCall *own = wf_call_within(call, call);
        const json_t *theirs = *wf_json_get(variant, "failure") ? NULL : wf_record_read(own, inner);
        if (wf_failed(call) ||
            (theirs && !(check_published(own, inner, theirs) && rerun(own, inner, theirs, moved))))
            return false;
        wf_release(call, own);
    }
    return variants || rerun(call, folder, record, moved);
}
