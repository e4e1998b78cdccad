#include "common.h"

#include <string.h>

const double *masses_of(WfCall *call, const WfClasses *classes, const WfLevel *level,
                        const double *weight)
{
    double *mass = WF_NEW(call, double, level->count);
    for (size_t i = 0; i < classes->rows; i++)
        if (level->of[i] != WF_NO_CLASS)
            mass[level->of[i]] += weight ? weight[i] : 1;
    return mass;
}

const WfClasses *classes_in_use(WfCall *call, const WfClasses *classes, const WfKeys *areas)
{
    if (!(classes = wf_classes_for(call, classes, areas)))
        return NULL;
    WfClasses *used = wf_classes_new(call, areas);
    wf_keep(used, classes);
    for (const WfLevel *from = classes->levels; from <= lowest_level(classes); from++) {
        const double *size = masses_of(call, classes, from, NULL);
        uint32_t *number = WF_NEW(call, uint32_t, from->count);
        WfLevel *level = wf_classes_add_level(used, from->name, from->count);
        level->count = 0;
        for (size_t c = 0; c < from->count; c++)
            if (size[c] > 0) {
                number[c] = (uint32_t)level->count++;
                level->code[number[c]] = from->code[c];
                level->name_of[number[c]] = from->name_of[c];
            }
        for (size_t i = 0; i < used->rows; i++)
            level->of[i] = from->of[i] == WF_NO_CLASS ? WF_NO_CLASS : number[from->of[i]];
    }
    return used;
}

const uint32_t *parents_of(WfCall *call, const WfClasses *classes, const WfLevel *level)
{
    uint32_t *parent = WF_NEW(call, uint32_t, level->count);
    for (size_t c = 0; c < level->count; c++)
        parent[c] = WF_NO_CLASS;
    for (size_t i = 0; level > classes->levels && i < classes->rows; i++)
        if (level->of[i] != WF_NO_CLASS)
            parent[level->of[i]] = level[-1].of[i];
    return parent;
}

WF_VECTORISED static void move_towards(double *restrict centre, const double *restrict x,
                                       double share, size_t width)
{
    for (size_t j = 0; j < width; j++)
        centre[j] += share * (x[j] - centre[j]);
}

const WfMatrix *centres_of(WfCall *call, const WfMatrix *data, const WfLevel *level,
                           const double *weight)
{
    const WfKeys *codes = wf_keys_new(call, "class", level->count, level->code);
    WfMatrix *centres = wf_matrix_new(call, codes, data->width, data->columns);
    double *mass = WF_NEW(call, double, level->count);
    for (size_t i = 0; i < data->rows; i++) {
        if (level->of[i] == WF_NO_CLASS)
            continue;
        double share = weight[i] / (mass[level->of[i]] += weight[i]);
        move_towards(wf_row(centres, level->of[i]), wf_row(data, i), share, data->width);
    }
    return centres;
}

typedef struct {
    const WfMatrix *data, *centres;
    const uint32_t *own;
    double *squared;
} Measuring;

static void measure_rows(void *context, WfRange rows)
{
    const Measuring *m = context;
    for (size_t i = rows.begin; i < rows.end; i++)
        m->squared[i] = m->own[i] == WF_NO_CLASS
                            ? NAN
                            : wf_squared_distance(wf_row(m->data, i), wf_row(m->centres, m->own[i]),
                                                  m->data->width);
}

const double *squared_to_own(WfCall *call, const WfMatrix *data, const WfLevel *level,
                             const WfMatrix *centres)
{
    enum { ROWS_AT_ONCE = 4096 };
    Measuring m = {data, centres, level->of, WF_NEW(call, double, data->rows)};
    wf_parallel(call, data->rows, ROWS_AT_ONCE, measure_rows, &m);
    return m.squared;
}

WfTable *table_by_class(WfCall *call, const WfClasses *classes, size_t repeats)
{
    size_t count = 0;
    for (size_t l = 0; l < classes->depth; l++)
        count += classes->levels[l].count;
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, count * repeats));
    wf_keep(table, classes);
    const char **of_level = wf_table_add_text(table, "level", WF_PLAIN);
    const char **code = wf_table_add_text(table, "class", WF_PLAIN);
    const char **name = wf_table_add_text(table, "name", WF_PLAIN);
    for (const WfLevel *level = classes->levels; level <= lowest_level(classes); level++)
        for (size_t row = 0; row < level->count * repeats; row++) {
            *of_level++ = level->name;
            *code++ = level->code[row / repeats];
            *name++ = level->name_of[row / repeats];
        }
    return table;
}

const WfTable *table_by_area(WfCall *call, const WfMatrix *data, const WfClasses *classes,
                             const WfMatrix *centres)
{
    const WfTable *codes = wf_convert(call, classes, WF_TABLE);
    for (const char *const *name = WF_NAMES("distance", "second", "second_distance"); *name; name++)
        if (wf_table_find(codes, *name)) {
            wf_fail(call, "a level cannot be called '%s', which is a result; rename it", *name);
            return NULL;
        }
    WfTable *table = wf_table_new(call, data->keys);
    for (size_t j = 0; j < classes->depth; j++)
        wf_table_add_from(table, codes, &codes->columns[j], NULL);
    double *distance = wf_table_add_numbers(table, "distance", WF_STATISTIC);
    const char **second = wf_table_add_text(table, "second", WF_PLAIN);
    double *second_distance = wf_table_add_numbers(table, "second_distance", WF_STATISTIC);
    for (size_t j = classes->depth; j < codes->width; j++)
        wf_table_add_from(table, codes, &codes->columns[j], NULL);

    const WfLevel *level = lowest_level(classes);
    Nearest other = {WF_NEW(call, uint32_t, data->rows), second_distance};
    if (centres->rows > 0 &&
        !find_nearest(call, data, centres, (Choice){.besides = level->of}, other))
        return NULL;
    const double *squared = squared_to_own(call, data, level, centres);
    for (size_t i = 0; i < data->rows; i++) {
        bool found = centres->rows > 0 && other.centre[i] != WF_NO_CLASS;
        distance[i] = sqrt(squared[i]);
        second[i] = found ? level->code[other.centre[i]] : NULL;
        second_distance[i] = found ? second_distance[i] : NAN;
    }
    return table;
}

bool add_recoded(WfCall *call, WfClasses *to, const WfLevel *from, const char *const *code,
                 const char *const *name)
{
    size_t same[2];
    if (!wf_keys_sorted(call, NULL, from->count, code, same))
        return wf_fail(call, "classes %s and %s would both have the code '%s'", from->code[same[0]],
                       from->code[same[1]], code[same[0]]);
    const char **of_area = WF_NEW(call, const char *, to->rows);
    for (size_t i = 0; i < to->rows; i++)
        of_area[i] = from->of[i] == WF_NO_CLASS ? NULL : code[from->of[i]];
    WfLevel *level = wf_classes_add_codes(to, from->name, of_area);
    for (size_t i = 0; i < to->rows; i++)
        if (of_area[i] && !level->name_of[level->of[i]])
            level->name_of[level->of[i]] = wf_text(to, name[from->of[i]]);
    return true;
}

const char **inherited_codes(WfCall *call, const WfClasses *classes, const WfClasses *recoded)
{
    const WfLevel *level = &classes->levels[recoded->depth];
    const char **code = WF_NEW(call, const char *, level->count);
    for (size_t c = 0; c < level->count; c++)
        code[c] = level->code[c];
    for (size_t i = 0; recoded->depth > 0 && i < classes->rows; i++) {
        uint32_t c = level->of[i], parent = level[-1].of[i];
        if (c == WF_NO_CLASS || parent == WF_NO_CLASS || code[c] != level->code[c])
            continue;
        const char *old = level[-1].code[parent];
        const WfLevel *above = lowest_level(recoded);
        if (strncmp(code[c], old, strlen(old)) == 0)
            code[c] = wf_format(call, "%s%s", above->code[above->of[i]], code[c] + strlen(old));
    }
    return code;
}
