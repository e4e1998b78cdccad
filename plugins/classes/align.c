#include <glib.h>
#include <string.h>

#include "common.h"

typedef struct {
    const WfClasses *classes;
    const WfTable *to;
    WfTexts columns;
} Args;

typedef struct {
    const WfClasses *classes;
} Results;

static char *nth_code(const char *parent, size_t depth, size_t n)
{
    g_autofree char *suffix =
        depth % 2 ? g_strnfill(n / 26 + 1, (char)('a' + n % 26)) : g_strdup_printf("%zu", n + 1);
    return g_strconcat(parent, suffix, NULL);
}

/* A code after those in use under this parent. A gap may be a class that these areas lack. */
static const char *unused_code(WfCall *call, GHashTable *taken, const char *parent, size_t depth)
{
    enum { WIDEST_GAP = 26 };
    size_t next = 0;
    for (size_t n = 0; n < next + WIDEST_GAP; n++) {
        g_autofree char *code = nth_code(parent, depth, n);
        next = g_hash_table_contains(taken, code) ? n + 1 : next;
    }
    g_autofree char *code = nth_code(parent, depth, next);
    const char *kept = wf_text(call, code);
    g_hash_table_add(taken, (void *)kept);
    return kept;
}

/* For each class of the next level, the code of its match under the same parent, or NULL. */
static const char *const *partners(WfCall *call, const WfClasses *ours, const WfClasses *aligned,
                                   const WfClasses *theirs, const uint32_t *row)
{
    size_t depth = aligned->depth;
    const WfLevel *level = &ours->levels[depth], *other = &theirs->levels[depth];
    WfTable *pair = wf_table_new(call, ours->keys);
    const char **a = wf_table_add_text(pair, "a", WF_PLAIN),
               **b = wf_table_add_text(pair, "b", WF_PLAIN);
    for (size_t i = 0; i < ours->rows; i++) {
        if (level->of[i] == WF_NO_CLASS)
            continue;
        a[i] = level->code[level->of[i]];
        if (row[i] == WF_NO_ROW || other->of[row[i]] == WF_NO_CLASS)
            continue;
        const WfLevel *above = depth ? lowest_level(aligned) : NULL;
        uint32_t parent = depth ? other[-1].of[row[i]] : 0;
        if (!above || (parent != WF_NO_CLASS &&
                       strcmp(above->code[above->of[i]], other[-1].code[parent]) == 0))
            b[i] = other->code[other->of[row[i]]];
    }
    const WfTable *matches =
        wf_result(wf_invoke(call, "compare.classes",
                            WF_SETTINGS({"a", .value = pair}, {"b", .value = pair},
                                        {"a_columns", "a"}, {"b_columns", "b"}, {"quiet", "true"})),
                  "matches");
    if (!matches)
        return NULL;
    const uint32_t *at =
        wf_keys_match(call, wf_keys_new(call, NULL, level->count, level->code),
                      wf_keys_new(call, NULL, matches->rows, wf_table_find(matches, "a")->text));
    const char **partner = WF_NEW(call, const char *, level->count);
    for (size_t c = 0; c < level->count; c++)
        partner[c] = wf_table_find(matches, "b")->text[at[c]];
    return partner;
}

static bool align_level(WfCall *call, const WfClasses *ours, WfClasses *aligned,
                        const WfClasses *theirs, const uint32_t *row)
{
    size_t depth = aligned->depth;
    const WfLevel *level = &ours->levels[depth], *other = &theirs->levels[depth];
    const char *const *partner = partners(call, ours, aligned, theirs, row);
    if (!partner)
        return false;
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t c = 0; c < other->count; c++)
        g_hash_table_insert(taken, (void *)other->code[c], (void *)other->name_of[c]);
    const char **code = WF_NEW(call, const char *, level->count);
    const char **name = WF_NEW(call, const char *, level->count);
    for (size_t c = 0; c < level->count; c++)
        if ((code[c] = partner[c]))
            name[c] = g_hash_table_lookup(taken, partner[c]);
    WfTexts fresh = {0};
    for (size_t i = 0; i < ours->rows; i++)
        if (level->of[i] != WF_NO_CLASS && !code[level->of[i]]) {
            const WfLevel *above = depth ? lowest_level(aligned) : NULL;
            code[level->of[i]] =
                unused_code(call, taken, above ? above->code[above->of[i]] : "", depth);
            wf_texts_add(call, &fresh, code[level->of[i]]);
        }
    if (fresh.count)
        wf_note(call, "new codes were made for %s with no counterpart: %s",
                wf_counted(call, fresh.count, level->name), wf_list(call, fresh, SIZE_MAX));
    return add_recoded(call, aligned, level, code, name);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfClasses *ours = classes_in_use(call, a->classes, a->classes->keys);
    WfTexts columns = a->columns;
    for (size_t l = 0; !a->columns.count && l < ours->depth; l++)
        if (l == 0 || (columns.count == l && wf_table_find(a->to, ours->levels[l].name)))
            wf_texts_add(call, &columns, ours->levels[l].name);
    const WfClasses *theirs =
        wf_result(wf_invoke(call, "classes.from_table",
                            WF_SETTINGS({"data", .value = a->to}, {"columns", .items = columns})),
                  "classes");
    if (!theirs)
        return false;
    const uint32_t *row = wf_keys_match(call, ours->keys, theirs->keys);
    size_t common = ours->rows - wf_keys_unmatched(call, ours->keys, row).count;
    if (common == 0)
        return wf_fail(call, "the two classifications have no area in common");
    if (common < ours->rows)
        wf_note(call, "aligned on the %s of %s that both classifications have",
                wf_count(call, common), wf_counted(call, ours->rows, "area"));

    WfClasses *aligned = wf_classes_new(call, ours->keys);
    ((Results *)results)->classes = aligned;
    for (const WfLevel *level = ours->levels; level <= lowest_level(ours); level++)
        if (aligned->depth < theirs->depth
                ? !align_level(call, ours, aligned, theirs, row)
                : !add_recoded(call, aligned, level, inherited_codes(call, ours, aligned),
                               level->name_of))
            return false;
    return true;
}

const WfOp classes_align = {
    .name = "classes.align",
    .revision = 1,
    .summary = "Gives classes the codes and names of an earlier or published classification.",
    .details = "From the top level down, the classes under each parent are matched one to one so "
               "as to keep the most areas together. A class with no match gets a code that the "
               "other classification does not use. No area changes class.",
    .example = "types: {use: cluster.kmeans, data: scaled, k: 3, starts: 5}\n"
               "aligned: {use: classes.align, classes: types, to: areas, columns: [district]}",
    WF_ARGS(Args, WF_PORT(Args, classes, "The classes to recode."),
            WF_PORT(Args, to, "The other classification. It may cover different areas."),
            WF_PARAM(Args, columns, "Its columns, coarsest first. By default, the levels' names.",
                     WF_OPTIONAL)),
    WF_RESULTS(Results, WF_RESULT(Results, classes, "The same classes, recoded.")),
    .run = run,
};
