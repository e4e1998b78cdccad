/* Files that mix levels of geography, which would count the same people twice. */
#include <fnmatch.h>
#include <glib.h>

#include "areas.h"

/* The first three characters of the UK's GSS codes, from the finest level. A unitary authority is
 * both a district and a county, and Wales is listed with England's regions. */
static const struct {
    const char *name, *entities;
} LEVELS[] = {
    {"oa", "E00 W00 S00 N00 N20"},
    {"lsoa", "E01 W01 S01 N21 N20"},
    {"msoa", "E02 W02 S02 N21"},
    {"ward", "E05 W05 S13 N08"},
    {"district", "E06 E07 E08 E09 W06 S12 N09"},
    {"county", "E06 E08 E09 E10 W06 S12 N09"},
    {"metropolitan-county", "E06 E10 E11 E13 W06 S12 N09"},
    {"region", "E12 W92 S92 N92"},
    {"country", "E92 W92 S92 N92"},
    {"england-and-wales", "K04"},
    {"great-britain", "K03"},
    {"uk", "K02"},
};

enum { GSS_LENGTH = 9, PREFIX = 3, US_AT = 7 };

static bool is_american(const char *id)
{
    return strlen(id) >= US_AT + 2 && g_ascii_isdigit(*id) && memcmp(id + US_AT, "US", 2) == 0;
}

/* A bit for each level that the id may belong to; none if it is not a GSS code. */
static unsigned levels_of(const char *id)
{
    unsigned levels = 0;
    if (strlen(id) != GSS_LENGTH || !g_ascii_isupper(*id) || strspn(id + 1, "0123456789") != 8)
        return 0;
    for (size_t l = 0; l < G_N_ELEMENTS(LEVELS); l++)
        levels |=
            (unsigned)(memmem(LEVELS[l].entities, strlen(LEVELS[l].entities), id, PREFIX) != NULL)
            << l;
    return levels;
}

typedef struct {
    unsigned present, shared; /* levels that some, and that all, GSS codes may belong to */
    WfTexts american;         /* summary levels, as patterns */
} Mixture;

/* Ids are in order, so each prefix is looked up once. */
static Mixture mixture_of(WfCall *call, const WfKeys *keys)
{
    Mixture mixture = {.shared = ~0U};
    for (size_t i = 0; i < keys->count; i++) {
        const char *id = keys->id[i];
        if (i > 0 && strncmp(id, keys->id[i - 1], PREFIX) == 0)
            continue;
        unsigned levels = levels_of(id);
        mixture.present |= levels & -levels;
        mixture.shared &= levels ? levels : ~0U;
        if (is_american(id))
            wf_texts_add(call, &mixture.american, wf_format(call, "%.3s*", id));
    }
    return mixture;
}

/* The level's bit, or none. */
static unsigned level_named(const char *name)
{
    for (size_t l = 0; l < G_N_ELEMENTS(LEVELS); l++)
        if (strcmp(name, LEVELS[l].name) == 0)
            return 1U << l;
    return 0;
}

static bool is_wanted(const char *id, WfTexts wanted)
{
    for (size_t w = 0; w < wanted.count; w++)
        if (levels_of(id) & level_named(wanted.item[w]) || fnmatch(wanted.item[w], id, 0) == 0)
            return true;
    return false;
}

static WfTexts level_names(WfCall *call, Mixture mixture)
{
    WfTexts names = mixture.american;
    for (size_t l = 0; l < G_N_ELEMENTS(LEVELS); l++)
        if (mixture.present >> l & 1)
            wf_texts_add(call, &names, LEVELS[l].name);
    return names;
}

const WfTable *one_level(WfCall *call, const char *path, const Options *options,
                         const WfTable *table)
{
    WfTexts wanted = options->level, left = {0};
    bool has_numbers = false, lowest = wf_texts_find(wanted, "lowest") >= 0;
    for (size_t j = 0; j < table->width; j++)
        has_numbers |= table->columns[j].numbers != NULL;
    /* A lookup of names may well cover every level. */
    if (wf_texts_find(wanted, "all") >= 0 || (!has_numbers && wanted.count == 0))
        return table;
    Mixture mixture = mixture_of(call, table->keys);
    WfTexts names = level_names(call, mixture);
    bool mixed = mixture.shared == 0 || mixture.american.count > 1;
    bool *marked = WF_NEW(call, bool, table->rows);
    if (mixed && (wanted.count == 0 || (lowest && mixture.american.count))) {
        wf_fail(call,
                "%s: the ids mix levels of geography (%s); choose one, as in level=%s, or keep "
                "them with level=all",
                path, wf_list(call, names, SIZE_MAX), names.item[0]);
        return NULL;
    }
    if (lowest && mixed)
        wanted = (WfTexts){1, names.item};
    if (wanted.count && (mixed || !lowest)) {
        for (size_t i = 0; i < table->rows; i++)
            if ((marked[i] = !is_wanted(table->keys->id[i], wanted)))
                wf_texts_add(call, &left, table->keys->id[i]);
    } else if (options->totals != TOTALS_KEEP || lowest) {
        left = mark_subtotals(call, table, marked);
    }
    if (left.count && wanted.count == 0)
        wf_fail(call,
                "%s: the rows mix levels of geography, since some are sums of others (%s); leave "
                "those out with level=lowest, or keep them with level=all",
                path, wf_list(call, left, NAMED));
    else if (left.count == table->rows)
        wf_fail(call, "%s: no id is of the level %s%s%s", path, wf_list(call, wanted, NAMED),
                names.count ? "; there are " : "", wf_list(call, names, SIZE_MAX));
    else if (left.count)
        wf_note(call, "%s: left out %s of other levels: %s", path,
                wf_counted(call, left.count, "row"), wf_list(call, left, NAMED));
    return wf_failed(call) ? NULL : without_rows(call, table, marked);
}
