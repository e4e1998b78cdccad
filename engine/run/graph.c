/* Merges the variants' steps into one graph of nodes, by what they compute. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "registry/field.h"
#include "run/job.h"

WfTexts wf_companion_files(const void *owner, const char *path)
{
    static const char *const endings[] = {"dbf", "shx", "prj", "cpg", "DBF", "SHX", "PRJ", "CPG"};
    WfTexts found = {0};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && g_ascii_strcasecmp(dot, ".shp") == 0 && i < G_N_ELEMENTS(endings);
         i++) {
        const char *other = wf_format(owner, "%.*s.%s", (int)(dot - path), path, endings[i]);
        if (g_file_test(other, G_FILE_TEST_IS_REGULAR))
            wf_texts_add(owner, &found, other);
    }
    return found;
}

/* A pipe can be read only once, so its bytes move to a file in memory under the same descriptor. */
static void make_rereadable(const char *path)
{
    bool input = strcmp(path, "/dev/stdin") == 0;
    if ((!input && !g_str_has_prefix(path, "/dev/fd/")) ||
        g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    int pipe = input ? STDIN_FILENO : (int)g_ascii_strtoll(strrchr(path, '/') + 1, NULL, 10);
    int copy = memfd_create("input", 0);
    char buffer[1 << 16];
    ssize_t got = -1;
    for (size_t total = 0;
         total < wf_memory_left() && (got = read(pipe, buffer, sizeof buffer)) > 0;)
        total += write(copy, buffer, (size_t)got) == got ? (size_t)got : wf_memory_left();
    if (got == 0)
        dup2(copy, pipe);
    close(copy);
}

static WfFileDigest *note_file(Job *job, Node *node, const char *path)
{
    WfFileDigest *digest = g_hash_table_lookup(job->files, path);
    if (!digest) {
        digest = WF_NEW(job, WfFileDigest, 1);
        make_rereadable(path);
        *digest = wf_digest_file(job, path);
        if (digest->sha256)
            digest->cells = wf_file_cells(digest);
        else
            wf_progress_say(&job->progress, "wardflow: cannot read %s: %s", path,
                            digest->status.st_mode ? "it is not an ordinary file"
                                                   : g_strerror(errno));
        g_hash_table_insert(job->files, (void *)path, digest);
    }
    node->files = wf_grow(job, node->files, node->file_count + 1, sizeof digest);
    node->files[node->file_count++] = digest;
    return digest;
}

/* A file counts by its name and bytes, wherever it lies. */
static void add_file(Job *job, Node *node, const char *path, json_t *list)
{
    g_autofree char *name = g_path_get_basename(path);
    json_array_append_new(list, json_pack("[oo]", wf_json_text(name),
                                          wf_json_text(note_file(job, node, path)->sha256)));
}

static json_t *describe_parameter(Job *job, Node *node, const WfBinding *binding)
{
    json_t *list = json_array();
    for (size_t i = 0; i < binding->items.count; i++) {
        const char *item = binding->items.item[i];
        double number = 0;
        if (wf_field_is_file(binding->field)) {
            add_file(job, node, item, list);
            WfTexts companions = wf_companion_files(job, item);
            for (size_t c = 0; c < companions.count; c++)
                add_file(job, node, companions.item[c], list);
            continue;
        }
        if (binding->field->type & (WF_NUMBER | WF_INTEGER | WF_NUMBERS) &&
            wf_number_parse(item, &number))
            item = wf_number_text(job, number);
        g_autofree char *escaped = g_strescape(item, "\"");
        json_array_append_new(list, json_string(escaped));
    }
    return list;
}

static Node *node_new(Job *job, const Course *course, const WfStep *step)
{
    const WfOperation *operation = step->operation;
    Node *node = WF_NEW(job, Node, 1);
    json_t *params = json_object();
    json_auto_t *sources = json_array();
    *node = (Node){.step = step, .slots = WF_NEW(node, Slot, operation->results.count)};
    node->recipe = wf_json_own(
        node, json_pack("{so si ss ss so}", "use", wf_json_text(operation->op.name), "revision",
                        operation->op.revision, "code", wf_digest_operation(operation), "build",
                        wf_digest_build(), "params", params));
    if (operation->by_path)
        note_file(job, node, operation->source);
    json_array_append(sources, node->recipe);
    for (const WfBinding *b = step->bindings; b < step->bindings + operation->keys.count; b++) {
        if (b->items.count)
            json_object_set_new(params, b->field->name, describe_parameter(job, node, b));
        for (const WfSource *s = b->sources; s < b->sources + b->count; s++) {
            Input input = {b->field, course->nodes[s->step->index], s->result};
            node->inputs = wf_grow(node, node->inputs, node->input_count + 1, sizeof input);
            node->inputs[node->input_count++] = input;
            json_array_append_new(
                sources, json_pack("[ssi]", b->field->name, input.node->signature, (int)s->result));
        }
    }
    /* Each course writes its own files, and each of its steps speaks for itself. */
    json_array_append_new(sources,
                          json_pack("[oi]", wf_json_text(step->name),
                                    step->role >= WF_OUTPUT ? (int)(course - job->courses) : -1));
    node->signature = wf_digest_json(job, sources);
    return node;
}

static const bool *find_needed(const void *owner, const WfWorkflow *workflow)
{
    bool *needed = WF_NEW(owner, bool, workflow->count);
    for (size_t i = 0; i < workflow->count; i++)
        if (workflow->steps[i]->guards)
            needed[workflow->steps[i]->guards->index] = true;
    for (size_t i = workflow->count; i-- > 0;) {
        const WfStep *step = workflow->steps[i];
        needed[i] |= step->role != WF_STEP;
        for (size_t k = 0; needed[i] && k < step->operation->keys.count; k++)
            for (size_t s = 0; s < step->bindings[k].count; s++)
                needed[step->bindings[k].sources[s].step->index] = true;
    }
    return needed;
}

static void add_course(Job *job, Course *course)
{
    const WfWorkflow *workflow = course->variant->workflow;
    const bool *needed = find_needed(job, workflow);
    course->nodes = WF_NEW(job, Node *, workflow->count);
    for (size_t i = 0; i < workflow->count; i++) {
        if (!needed[i])
            continue;
        Node *node = node_new(job, course, workflow->steps[i]);
        course->nodes[i] = g_hash_table_lookup(job->by_signature, node->signature);
        if (course->nodes[i]) {
            wf_release(job, node);
            continue;
        }
        g_hash_table_insert(job->by_signature, (void *)node->signature, node);
        job->nodes = wf_grow(job, job->nodes, job->node_count + 1, sizeof node);
        job->nodes[job->node_count++] = course->nodes[i] = node;
    }
}

static void free_table(void *table)
{
    g_hash_table_unref(table);
}

static GHashTable *table_of(Job *job)
{
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    wf_defer(job, free_table, table);
    return table;
}

Job *wf_job_new(const void *owner, const WfVariant *variants, size_t count,
                const WfRunOptions *options, WfStore *store)
{
    Job *job = WF_NEW(owner, Job, 1);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%FT%TZ");
    *job = (Job){options,
                 store,
                 wf_progress_new(options->quiet),
                 table_of(job),
                 table_of(job),
                 .course_count = count,
                 .courses = WF_NEW(job, Course, count),
                 .started = wf_text(job, started),
                 .began = g_get_monotonic_time()};
    for (size_t v = 0; v < count; v++) {
        job->courses[v].variant = &variants[v];
        add_course(job, &job->courses[v]);
    }
    for (size_t n = 0; n < job->node_count; n++)
        for (size_t f = 0; f < job->nodes[n]->file_count; f++)
            if (!job->nodes[n]->files[f]->sha256)
                return NULL;
    return job;
}

/* Larger numbers first: the search for 20 neighbours also answers for 10. */
static int compare_items(WfTexts a, WfTexts b)
{
    for (size_t i = 0; i < wf_min(a.count, b.count); i++) {
        double x = 0, y = 0;
        bool a_number = wf_number_parse(a.item[i], &x), b_number = wf_number_parse(b.item[i], &y);
        int order = a_number != b_number ? b_number - a_number
                    : a_number           ? (x < y) - (x > y)
                                         : strcmp(a.item[i], b.item[i]);
        if (order)
            return order;
    }
    return (a.count > b.count) - (a.count < b.count);
}

static int compare_courses(const void *first, const void *second)
{
    const Course *a = *(Course *const *)first, *b = *(Course *const *)second;
    size_t a_count = a->variant->workflow->count;
    size_t b_count = b->variant->workflow->count;
    for (size_t i = 0; i < wf_min(a_count, b_count); i++) {
        const WfStep *x = a->variant->workflow->steps[i], *y = b->variant->workflow->steps[i];
        int order = strcmp(wf_digest_operation(x->operation), wf_digest_operation(y->operation));
        order = order ? order : strcmp(x->operation->op.name, y->operation->op.name);
        for (size_t k = 0; !order && k < x->operation->keys.count; k++)
            order = compare_items(x->bindings[k].items, y->bindings[k].items);
        if (order)
            return order;
    }
    return a_count != b_count ? (a_count > b_count) - (a_count < b_count) : (a > b) - (a < b);
}

Course **wf_job_order(Job *job)
{
    Course **order = WF_NEW(job, Course *, job->course_count);
    for (size_t c = 0; c < job->course_count; c++)
        order[c] = &job->courses[c];
    qsort(order, job->course_count, sizeof *order, compare_courses);
    return order;
}
