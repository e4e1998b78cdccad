#include <string.h>

#include "agreement.h"
#include "areas.h"

enum { STOP, DROP, WIDEST_GRID = 100 };

typedef struct {
    const WfValue *a, *b;
    WfTexts a_columns, b_columns;
    int unmatched;
    bool quiet;
} Args;

typedef struct {
    const WfTable *summary, *levels, *crosstab, *matches, *moved, *grid;
} Results;

static const char *code_of(const void *owner, Side side, size_t class)
{
    return class < side.level->count ? wf_text(owner, side.level->code[class]) : NULL;
}

static WfTable *levels_table(WfCall *call, const Comparison *all, WfTexts names, size_t n)
{
    WfTable *table = wf_table_new(call, wf_keys_new(call, "level", names.count, names.item));
    double *rand = wf_table_add_numbers(table, "adjusted_rand", WF_STATISTIC);
    double *moved = wf_table_add_numbers(table, "moved", WF_STATISTIC);
    double *agreement = wf_table_add_numbers(table, "agreement", WF_STATISTIC);
    for (size_t l = 0; l < names.count; l++) {
        rand[l] = all[l].rand;
        moved[l] = all[l].moved;
        agreement[l] = 1 - moved[l] / (double)n;
    }
    return table;
}

static WfTable *summary_table(WfCall *call, const WfTable *levels)
{
    WfTexts measures = {0};
    for (size_t l = 0; l < levels->rows; l++)
        for (const WfColumn *c = levels->columns; c < levels->columns + levels->width; c++)
            wf_texts_add(call, &measures,
                         levels->rows == 1
                             ? c->name
                             : wf_format(call, "%s_%s", levels->keys->id[l], c->name));
    WfTable *table =
        wf_table_new(call, wf_keys_new(call, "measure", measures.count, measures.item));
    double *value = wf_table_add_numbers(table, "value", WF_STATISTIC);
    for (size_t m = 0; m < measures.count; m++)
        value[m] = levels->columns[m % levels->width].numbers[m / levels->width];
    return table;
}

static WfTable *crosstab_table(WfCall *call, const Comparison *all, size_t depth)
{
    size_t rows = 0;
    for (size_t l = 0; l < depth; l++)
        rows += all[l].count;
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, rows));
    const char **level = wf_table_add_text(table, "level", WF_PLAIN);
    const char **a = wf_table_add_text(table, "a", WF_PLAIN);
    const char **b = wf_table_add_text(table, "b", WF_PLAIN);
    double *areas = wf_table_add_numbers(table, "areas", WF_PLAIN);
    for (const Comparison *c = all; c < all + depth; c++)
        for (const Overlap *o = c->overlaps; o < c->overlaps + c->count; o++) {
            *level++ = wf_text(table, c->name);
            *a++ = code_of(table, c->a, o->a);
            *b++ = code_of(table, c->b, o->b);
            *areas++ = o->areas;
        }
    return table;
}

static WfTable *grid_table(WfCall *call, const Comparison *c)
{
    const WfLevel *a = c->a.level, *b = c->b.level;
    if (a->count > WIDEST_GRID || b->count > WIDEST_GRID)
        return NULL;
    WfTable *table = wf_table_new(call, wf_keys_new(call, c->name, a->count, a->code));
    for (size_t j = 0; j < b->count; j++) {
        double *areas = wf_table_add_numbers(table, b->code[j], WF_PLAIN);
        for (const Overlap *o = c->overlaps; o < c->overlaps + c->count; o++)
            if (o->b == j && o->a < a->count)
                areas[o->a] = o->areas;
    }
    return table;
}

static WfTable *matches_table(WfCall *call, const Comparison *all, size_t depth)
{
    size_t rows = 0, first = 0;
    for (size_t l = 0; l < depth; l++)
        rows += all[l].a.level->count;
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, rows));
    const char **level = wf_table_add_text(table, "level", WF_PLAIN);
    const char **a = wf_table_add_text(table, "a", WF_PLAIN);
    const char **b = wf_table_add_text(table, "b", WF_PLAIN);
    double *shared = wf_table_add_numbers(table, "shared", WF_STATISTIC);
    double *jaccard = wf_table_add_numbers(table, "jaccard", WF_STATISTIC);
    for (const Comparison *c = all; c < all + depth; first += c++->a.level->count)
        for (const Overlap *o = c->overlaps; o < c->overlaps + c->count; o++) {
            if (o->a == c->a.level->count)
                break;
            size_t row = first + o->a;
            level[row] = wf_text(table, c->name);
            a[row] = code_of(table, c->a, o->a);
            if (o->b != c->partner[o->a])
                continue;
            b[row] = code_of(table, c->b, o->b);
            shared[row] = o->areas;
            jaccard[row] = o->areas / (c->a.size[o->a] + c->b.size[o->b] - o->areas);
        }
    return table;
}

static WfTable *moved_table(WfCall *call, const WfKeys *keys, const Comparison *all, size_t depth)
{
    uint32_t *rows = WF_NEW(call, uint32_t, keys->count),
             *first = WF_NEW(call, uint32_t, keys->count);
    size_t count = 0;
    for (uint32_t i = 0; i < keys->count; i++) {
        uint32_t l = 0;
        while (l < depth && !has_moved(&all[l], i))
            l++;
        rows[count] = i;
        first[count] = l;
        count += l < depth;
    }
    WfTable *table = wf_table_new(call, wf_keys_subset(call, keys, count, rows));
    const char **level = wf_table_add_text(table, "level", WF_PLAIN);
    const char **a = wf_table_add_text(table, "a", WF_PLAIN);
    const char **b = wf_table_add_text(table, "b", WF_PLAIN);
    for (size_t r = 0; r < count; r++) {
        const Comparison *c = &all[first[r]];
        level[r] = wf_text(table, c->name);
        a[r] = code_of(table, c->a, c->a.level->of[rows[r]]);
        b[r] = code_of(table, c->b, c->b.level->of[rows[r]]);
    }
    return table;
}

/* What wf_classes_add_codes would make of a level's codes, without looking each one up. */
static const WfLevel *renumbered(WfCall *call, const WfLevel *from, const uint32_t *row,
                                 const WfKeys *areas)
{
    const char **used = WF_NEW(call, const char *, from->count);
    for (size_t i = 0; i < areas->count; i++)
        if (from->of[row[i]] != WF_NO_CLASS)
            used[from->of[row[i]]] = from->code[from->of[row[i]]];
    WfClasses *of_classes = wf_classes_new(call, wf_keys_numbered(call, NULL, from->count));
    WfLevel *level = wf_classes_add_codes(of_classes, from->name, used);
    uint32_t *of = WF_NEW(call, uint32_t, areas->count);
    for (size_t i = 0; i < areas->count; i++)
        of[i] = from->of[row[i]] == WF_NO_CLASS ? WF_NO_CLASS : level->of[from->of[row[i]]];
    level->of = of;
    return level;
}

static const WfLevel *level_of(WfCall *call, const void *value, const WfTable *table,
                               const char *name, const WfKeys *areas)
{
    const uint32_t *row = wf_keys_match(call, areas, table->keys);
    const WfClasses *classes = value;
    for (size_t l = 0; wf_type(value) == WF_CLASSES && l < classes->depth; l++)
        if (strcmp(classes->levels[l].name, name) == 0)
            return renumbered(call, &classes->levels[l], row, areas);
    const char *const *codes = wf_table_text(call, table, name);
    if (!codes)
        return NULL;
    const char **chosen = WF_NEW(call, const char *, areas->count);
    for (size_t i = 0; i < areas->count; i++)
        chosen[i] = codes[row[i]];
    return wf_classes_add_codes(wf_classes_new(call, areas), name, chosen);
}

static WfTexts class_columns(WfCall *call, const WfTable *table, WfTexts named, const char *side)
{
    WfTexts found = {0};
    for (size_t j = 0; j < table->width; j++)
        if (table->columns[j].role == WF_CLASS)
            wf_texts_add(call, &found, table->columns[j].name);
    if (!named.count && !found.count)
        wf_fail(call, "%s has no columns of classes; name them in `%s_columns`", side, side);
    return named.count ? named : found;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *of_a = wf_convert(call, a->a, WF_TABLE),
                  *of_b = wf_convert(call, a->b, WF_TABLE);
    WfTexts left = class_columns(call, of_a, a->a_columns, "a"), right = a->b_columns;
    bool same_names = !right.count;
    for (size_t l = 0; l < left.count; l++)
        same_names &= wf_table_find(of_b, left.item[l]) != NULL;
    right = same_names ? left : class_columns(call, of_b, right, "b");
    if (a->unmatched == STOP)
        wf_keys_require(call, of_a->keys, of_b->keys, "b");
    const WfKeys *areas = wf_failed(call) ? NULL : common_areas(call, of_a->keys, of_b->keys, 1);
    if (!areas)
        return false;
    if (left.count != right.count)
        wf_note(call, "a has %s and b has %zu; only the first %zu of each can be compared",
                wf_counted(call, left.count, "level"), right.count,
                wf_min(left.count, right.count));
    size_t depth = left.count = wf_min(left.count, right.count);
    Comparison *all = WF_NEW(call, Comparison, depth);
    for (size_t l = 0; l < depth; l++) {
        if (wf_texts_find(left, left.item[l]) != (ptrdiff_t)l)
            return wf_fail(call, "the column '%s' of a is listed twice", left.item[l]);
        all[l] = (Comparison){left.item[l],
                              {level_of(call, a->a, of_a, left.item[l], areas)},
                              {level_of(call, a->b, of_b, right.item[l], areas)}};
        if (!all[l].a.level || !all[l].b.level)
            return false;
        measure_agreement(call, &all[l], areas->count);
        if (!a->quiet)
            wf_finding(call, "%s: adjusted Rand index %.3f; %s of %s moved", all[l].name,
                       all[l].rand, wf_count(call, (size_t)all[l].moved),
                       wf_counted(call, areas->count, "area"));
    }
    const WfTable *levels = levels_table(call, all, left, areas->count);
    *(Results *)results =
        (Results){summary_table(call, levels),          levels,
                  crosstab_table(call, all, depth),     matches_table(call, all, depth),
                  moved_table(call, areas, all, depth), grid_table(call, all)};
    return true;
}

const WfOp compare_classes = {
    .name = "compare.classes",
    .revision = 1,
    .summary = "How far two classifications agree, and which areas moved.",
    .details = "Codes do not matter. Classes are matched one to one so as to keep the most areas "
               "together, and an area has moved if its two classes are not a match. Areas without "
               "a class count as one more class.",
    .formula = "ARI = (pairs together in both - expected) / (mean pairs together - expected)",
    .citation = "Hubert and Arabie (1985)",
    .example = "types: {use: cluster.kmeans, data: scaled, k: 4, starts: 5}\n"
               "agreement: {use: compare.classes, a: types, b: areas, b_columns: [district]}",
    WF_ARGS(Args,
            WF_PORT(Args, a, "Classes, or a table with columns of them.",
                    WF_ACCEPTS(WF_TABLE | WF_CLASSES)),
            WF_PORT(Args, b, "The others. It may hold further areas.",
                    WF_ACCEPTS(WF_TABLE | WF_CLASSES)),
            WF_PARAM(Args, a_columns, "The columns of a. By default, its classes.", WF_OPTIONAL),
            WF_PARAM(Args, b_columns,
                     "Those of b, in step. By default, those of the same names, or its classes.",
                     WF_OPTIONAL),
            WF_PARAM(Args, unmatched, "What to do about an area of a that b lacks.",
                     WF_CHOICES("stop", "drop")),
            WF_PARAM(Args, quiet, "Keep the agreement out of the closing summary.")),
    WF_RESULTS(
        Results, WF_RESULT(Results, summary, "The adjusted Rand index, and areas moved and kept."),
        WF_RESULT(Results, levels, "The same, one row a level."),
        WF_RESULT(Results, crosstab, "The areas in each pair of classes that has any."),
        WF_RESULT(Results, matches, "Each class of a, its match in b and their overlap."),
        WF_RESULT(Results, moved, "The areas that moved, at the first level where they did."),
        WF_RESULT(Results, grid, "The first level's cross-table, a by b, up to 100 classes.",
                  WF_OPTIONAL)),
    .run = run,
};
