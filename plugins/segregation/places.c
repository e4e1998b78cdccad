/* Finds places by name. */
#include <glib.h>
#include <string.h>

#include "geography.h"

/* Part of a long name, such as Bristol for "Bristol, City of", counts as near. */
static const char *nearest_name(WfCall *call, const Geography *geography, const char *name)
{
    WfTexts all = {0};
    for (size_t l = geography->depth; l-- > 0;) {
        const Level *level = &geography->level[l];
        for (size_t j = 0; j < level->count; j++) {
            if (strcasestr(level->place[j], name))
                return wf_format(call, "; did you mean '%s'?", level->place[j]);
            wf_texts_add(call, &all, level->place[j]);
        }
    }
    const char *colon = strchr(name, ':'), *hint = wf_suggest(call, colon ? colon + 1 : name, all);
    return *hint                  ? hint
           : geography->depth > 1 ? "; name an area, or a place at one of the levels"
                                  : "; to name more than areas, give the levels";
}

/* Marks the areas of the level's places that were asked for, and records who asked. */
static bool *mark(WfCall *call, const Geography *geography, const Level *level, WfTexts names,
                  WfTexts *found_as)
{
    g_autoptr(GHashTable) matched = g_hash_table_new(g_str_hash, g_str_equal);
    const char *prefix = wf_format(call, "%s:", level->name);
    const char **bare = WF_NEW(call, const char *, names.count);
    bool *chosen = WF_NEW(call, bool, level->count), any = false;
    for (size_t k = 0; k < names.count; k++) {
        bare[k] = names.item[k] + (g_str_has_prefix(names.item[k], prefix) ? strlen(prefix) : 0);
        g_hash_table_insert(matched, (void *)bare[k], NULL);
    }
    for (size_t j = 0; j < level->count; j++)
        if (g_hash_table_contains(matched, level->place[j])) {
            any = chosen[j] = true;
            g_hash_table_add(matched, (void *)level->place[j]);
        }
    for (size_t k = 0; k < names.count; k++)
        if (g_hash_table_lookup(matched, bare[k]))
            wf_texts_add(call, &found_as[k], wf_format(call, "'%s%s'", prefix, bare[k]));
    bool *inside = any ? WF_NEW(call, bool, geography->areas) : NULL;
    for (size_t i = 0; any && i < geography->areas; i++)
        inside[i] = chosen[level->of[i]];
    return inside;
}

bool **find_places(WfCall *call, const Geography *geography, WfTexts names)
{
    bool **found = WF_NEW(call, bool *, geography->depth);
    WfTexts *found_as = WF_NEW(call, WfTexts, names.count);
    for (size_t l = 0; l < geography->depth; l++)
        found[l] = mark(call, geography, &geography->level[l], names, found_as);
    for (size_t k = 0; k < names.count; k++) {
        if (found_as[k].count == 0)
            wf_fail(call, "no place '%s'%s", names.item[k],
                    nearest_name(call, geography, names.item[k]));
        if (found_as[k].count > 1)
            wf_fail(call, "'%s' is a place at more than one level; write one of %s", names.item[k],
                    wf_list(call, found_as[k], SIZE_MAX));
        if (found_as[k].count != 1)
            return NULL;
    }
    return found;
}

bool lies_in(const Geography *geography, bool *const *found, size_t area)
{
    for (size_t l = 0; l < geography->depth; l++)
        if (found[l] && found[l][area])
            return true;
    return false;
}
