#include <glib.h>
#include <string.h>
#include <wardflow/plugin.h>

enum { STOP, SEPARATE, LABELS_NAMED = 10 };

typedef struct {
    const WfTable *data;
    WfTexts levels;
    int repeated;
} Args;

typedef struct {
    const WfClasses *hierarchy;
} Results;

/* A column of labels, numbered as they are met. */
typedef struct {
    const char *name;
    const char *const *text; /* for each area */
    uint32_t *of;            /* for each area */
    uint32_t *first;         /* for each label, its first area */
    size_t count;
} Labels;

typedef struct {
    WfCall *call;
    const WfKeys *areas;
    Labels *levels;
} Job;

static void number_labels(void *context, WfRange range)
{
    const Job *job = context;
    Labels *labels = &job->levels[range.begin];
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < job->areas->count; i++) {
        const char *label = labels->text[i];
        if (!label) {
            wf_fail(job->call,
                    "area '%s' has no '%s'; fill it in, or leave out the area or the level",
                    job->areas->id[i], labels->name);
            return;
        }
        const uint32_t *known = i > 0 && strcmp(label, labels->text[i - 1]) == 0
                                    ? &labels->of[i - 1]
                                    : g_hash_table_lookup(seen, label);
        labels->of[i] = known ? *known : (uint32_t)labels->count;
        if (!known) {
            labels->first[labels->count++] = i;
            g_hash_table_insert(seen, (void *)label, &labels->of[i]);
        }
    }
}

/* The same labels, with one that lies under several parents counted once for each. */
static Labels split_by(WfCall *call, size_t areas, Labels labels, const uint32_t *parent)
{
    Labels split = {labels.name, labels.text, WF_NEW(call, uint32_t, areas),
                    WF_NEW(call, uint32_t, areas), 0};
    uint32_t (*pair)[2] = wf_alloc(call, areas, sizeof *pair);
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (uint32_t i = 0; i < areas; i++) {
        pair[i][0] = labels.of[i];
        pair[i][1] = parent[i];
        g_autoptr(GBytes) key = g_bytes_new_static(pair[i], sizeof *pair);
        const uint32_t *known = g_hash_table_lookup(seen, key);
        split.of[i] = known ? *known : (uint32_t)split.count;
        if (!known) {
            split.first[split.count++] = i;
            g_hash_table_insert(seen, g_bytes_ref(key), &split.of[i]);
        }
    }
    return split;
}

/* More labels make a finer level. That says nothing where labels are freely reused, as with wards
 * 1, 2 and 3 in every district, so such levels stay as they were listed. */
static bool is_finer(WfCall *call, const Args *a, Labels one, Labels other)
{
    return one.count > other.count &&
           (a->repeated == STOP ||
            4 * split_by(call, a->data->rows, one, other.of).count < 5 * one.count);
}

static void sort_levels(WfCall *call, const Args *a, Labels *levels)
{
    for (size_t l = 1; l < a->levels.count; l++) {
        Labels moving = levels[l];
        size_t at = l;
        for (; at > 0 && is_finer(call, a, moving, levels[at - 1]); at--)
            levels[at] = levels[at - 1];
        levels[at] = moving;
    }
}

static bool add_level(WfCall *call, const Args *a, WfClasses *classes, Labels labels)
{
    WfLevel above = classes->depth ? classes->levels[classes->depth - 1] : (WfLevel){0};
    bool *reused = WF_NEW(call, bool, labels.count);
    WfTexts names = {0};
    for (size_t i = 0; above.of && i < classes->rows; i++) {
        uint32_t label = labels.of[i], parent = above.of[labels.first[label]];
        if (above.of[i] == parent || reused[label])
            continue;
        if (a->repeated == STOP)
            return wf_fail(call,
                           "the %s '%s' lies in both '%s' and '%s' of %s, so the levels are not "
                           "nested. Leave one of them out or, if these are different places of "
                           "one name, set repeated to separate",
                           labels.name, labels.text[i], above.code[parent], above.code[above.of[i]],
                           above.name);
        reused[label] = true;
        wf_texts_add(call, &names, labels.text[i]);
    }
    if (names.count)
        wf_note(call, "read as a separate %s in each %s: %s", labels.name, above.name,
                wf_list(call, names, LABELS_NAMED));
    Labels places = names.count ? split_by(call, classes->rows, labels, above.of) : labels;
    WfLevel *level = wf_classes_add_level(classes, places.name, places.count);
    memcpy(level->of, places.of, classes->rows * sizeof *level->of);
    for (size_t j = 0; j < places.count; j++) {
        uint32_t i = places.first[j];
        level->code[j] = above.of && reused[labels.of[i]]
                             ? wf_format(classes, "%s/%s", above.code[above.of[i]], places.text[i])
                             : wf_text(classes, places.text[i]);
    }
    return true;
}

static bool check(WfCall *call, const void *args)
{
    WfTexts levels = ((const Args *)args)->levels;
    for (size_t l = 0; l < levels.count; l++)
        if (wf_texts_find(levels, levels.item[l]) != (ptrdiff_t)l)
            return wf_fail(call, "the level '%s' is listed twice", levels.item[l]);
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t areas = a->data->rows;
    Job job = {call, a->data->keys, WF_NEW(call, Labels, a->levels.count)};
    for (size_t l = 0; l < a->levels.count; l++) {
        job.levels[l] = (Labels){a->levels.item[l], wf_table_text(call, a->data, a->levels.item[l]),
                                 WF_NEW(call, uint32_t, areas), WF_NEW(call, uint32_t, areas), 0};
        if (!job.levels[l].text)
            return false;
    }
    if (!wf_parallel(call, a->levels.count, 1, number_labels, &job))
        return false;
    sort_levels(call, a, job.levels);
    WfClasses *classes = wf_classes_new(call, a->data->keys);
    for (size_t l = a->levels.count; l-- > 0;)
        if (!add_level(call, a, classes, job.levels[l]))
            return false;
    ((Results *)results)->hierarchy = classes;
    return true;
}

const WfOp segregation_hierarchy = {
    .name = "segregation.hierarchy",
    .revision = 1,
    .summary = "Reads columns of place names as nested levels.",
    .example = "nested: {use: segregation.hierarchy, data: areas, levels: [ward, district]}",
    WF_ARGS(Args, WF_PORT(Args, data, "A table with a column for each level."),
            WF_PARAM(Args, levels,
                     "Those columns, in any order; finest first if most labels are repeated."),
            WF_PARAM(Args, repeated,
                     "What to do about a label under two parents. Separate places are called "
                     "PARENT/LABEL.",
                     WF_CHOICES("stop", "separate"))),
    WF_RESULTS(Results, WF_RESULT(Results, hierarchy, "Each area's place at each level.")),
    .check = check,
    .run = run,
};
