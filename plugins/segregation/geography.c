#include "geography.h"

#include <string.h>

#include "groups.h"

/* Keeps the classes that hold some of these areas, numbered as they are met. */
static bool read_level(WfCall *call, const WfKeys *areas, const uint32_t *match,
                       const WfLevel *classes, Level *finer, Level *level)
{
    uint32_t *number = WF_NEW(call, uint32_t, classes->count), count = 0;
    uint32_t *of = WF_NEW(call, uint32_t, areas->count);
    uint32_t *parent = WF_NEW(call, uint32_t, finer->count);
    uint32_t *first = WF_NEW(call, uint32_t, classes->count);
    const char **place = WF_NEW(call, const char *, classes->count);
    for (size_t j = 0; j < finer->count; j++) {
        uint32_t i = finer->first[j], class = classes->of[match[i]];
        if (class == WF_NO_CLASS) {
            wf_fail(call, "area '%s' is in no %s; leave it out", areas->id[i], classes->name);
            return false;
        }
        if (number[class] == 0) {
            place[count] = classes->code[class];
            first[count] = i;
            number[class] = ++count;
        }
        parent[j] = number[class] - 1;
    }
    for (size_t i = 0; i < areas->count; i++)
        of[i] = parent[finer->of[i]];
    finer->parent = parent;
    *level = (Level){classes->name, count, place, of, first};
    return true;
}

const Geography *read_geography(WfCall *call, const WfTable *data, const WfClasses *hierarchy)
{
    size_t depth = hierarchy ? hierarchy->depth + 1 : 1;
    const uint32_t *match =
        hierarchy ? wf_keys_require(call, data->keys, hierarchy->keys, "the hierarchy") : NULL;
    if (hierarchy && !match)
        return NULL;
    Level *level = WF_NEW(call, Level, depth);
    const uint32_t *itself = wf_keys_match(call, data->keys, data->keys);
    level[0] = (Level){BASE, data->rows, data->keys->id, itself, itself};
    for (size_t l = 1; l < depth; l++) {
        const WfLevel *classes = &hierarchy->levels[depth - 1 - l];
        if (strcmp(classes->name, BASE) == 0) {
            wf_fail(call, "'" BASE "' stands for the areas themselves; rename that level");
            return NULL;
        }
        if (!read_level(call, data->keys, match, classes, &level[l - 1], &level[l]))
            return NULL;
    }
    level[depth - 1].parent = WF_NEW(call, uint32_t, level[depth - 1].count);
    Geography *geography = WF_NEW(call, Geography, 1);
    *geography = (Geography){data->rows, depth, level, hierarchy};
    return geography;
}

WfTable *level_table(WfCall *call, const Geography *geography)
{
    const char **names = WF_NEW(call, const char *, geography->depth);
    for (size_t l = 0; l < geography->depth; l++)
        names[l] = geography->level[l].name;
    return wf_table_new(call, wf_keys_new(call, "level", geography->depth, names));
}

WfTable *place_table(WfCall *call, const Geography *geography, double *const *score,
                     uint32_t ***row)
{
    uint32_t rows = 0;
    for (size_t l = 1; l < geography->depth; l++)
        rows += (uint32_t)geography->level[l].count;
    WfTable *table = plain_table(call, rows);
    wf_keep(table, geography->hierarchy);
    const char **levels = wf_table_add_text(table, "level", WF_PLAIN);
    const char **places = wf_table_add_text(table, "place", WF_PLAIN);
    *row = WF_NEW(call, uint32_t *, geography->depth);
    for (uint32_t l = 1, r = 0; l < geography->depth; l++) {
        const Level *level = &geography->level[l];
        const char *name = wf_text(table, level->name);
        double *negated = WF_NEW(call, double, level->count);
        for (size_t j = 0; j < level->count; j++)
            negated[j] = -score[l][j];
        const uint32_t *order = wf_order(call, negated, level->count);
        (*row)[l] = WF_NEW(call, uint32_t, level->count);
        for (size_t rank = 0; rank < level->count; rank++, r++) {
            (*row)[l][order[rank]] = r;
            levels[r] = name;
            places[r] = level->place[order[rank]];
        }
    }
    return table;
}
