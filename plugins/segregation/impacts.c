#include "geography.h"
#include "groups.h"

enum { LEADING = 5 };

typedef struct {
    const WfTable *data;
    const char *y, *x;
    const WfClasses *hierarchy;
} Args;

typedef struct {
    const WfTable *impacts, *leading;
} Results;

/* Of the differences in one place. */
typedef struct {
    double areas, absolute, sum, squares, min, max, outnumbering;
} Tally;

static inline Tally part_of(const Shares *shares, const Tally *finer, size_t j)
{
    if (finer)
        return finer[j];
    double e = shares->difference[j];
    return (Tally){1, fabs(e), e, 0, e, e, shares->y.count[j] > shares->x.count[j]};
}

/* From the tallies of the level below, or with none from the areas. */
static Tally *tally(WfCall *call, const Shares *shares, const Level *level, const Tally *finer)
{
    const Level *below = level - 1;
    Tally *tallies = WF_NEW(call, Tally, level->count);
    for (size_t j = 0; j < below->count; j++) {
        Tally *t = &tallies[below->parent[j]], part = part_of(shares, finer, j);
        t->min = t->areas == 0 || part.min < t->min ? part.min : t->min;
        t->max = t->areas == 0 || part.max > t->max ? part.max : t->max;
        t->areas += part.areas;
        t->absolute += part.absolute;
        t->sum += part.sum;
        t->outnumbering += part.outnumbering;
    }
    for (size_t j = 0; j < below->count; j++) {
        Tally *t = &tallies[below->parent[j]], part = part_of(shares, finer, j);
        double deviation = part.sum / part.areas - t->sum / t->areas;
        t->squares += part.squares + part.areas * deviation * deviation;
    }
    return tallies;
}

static const WfTable *leading_rows(WfCall *call, const WfTable *table, const Geography *geography)
{
    uint32_t *rows = WF_NEW(call, uint32_t, geography->depth *LEADING), count = 0;
    for (size_t l = 1, first = 0; l < geography->depth; first += geography->level[l++].count)
        for (size_t rank = 0; rank < wf_min(LEADING, geography->level[l].count); rank++)
            rows[count++] = (uint32_t)(first + rank);
    return wf_table_subset(call, table, count, rows);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Shares shares;
    const Geography *geography = read_geography(call, a->data, a->hierarchy);
    if (!geography || !read_shares(call, a->data, a->y, a->x, &shares))
        return false;
    Tally **tallies = WF_NEW(call, Tally *, geography->depth);
    double **mean_absolute = WF_NEW(call, double *, geography->depth);
    for (size_t l = 1; l < geography->depth; l++) {
        tallies[l] = tally(call, &shares, &geography->level[l], tallies[l - 1]);
        mean_absolute[l] = WF_NEW(call, double, geography->level[l].count);
        for (size_t j = 0; j < geography->level[l].count; j++)
            mean_absolute[l][j] = tallies[l][j].absolute / tallies[l][j].areas;
    }
    uint32_t **row;
    WfTable *table = place_table(call, geography, mean_absolute, &row);
    double *of_index = wf_table_add_numbers(table, "pcntID", WF_STATISTIC),
           *of_areas = wf_table_add_numbers(table, "pcntN", WF_STATISTIC),
           *impact = wf_table_add_numbers(table, "impact", WF_STATISTIC),
           *mean = wf_table_add_numbers(table, "scldMean", WF_STATISTIC),
           *sd = wf_table_add_numbers(table, "scldSD", WF_STATISTIC),
           *min = wf_table_add_numbers(table, "scldMin", WF_STATISTIC),
           *max = wf_table_add_numbers(table, "scldMax", WF_STATISTIC),
           *outnumbering = wf_table_add_numbers(table, "pNYgtrNX", WF_STATISTIC);
    for (size_t l = 1; l < geography->depth; l++)
        for (size_t j = 0; j < geography->level[l].count; j++) {
            const Tally *t = &tallies[l][j];
            size_t r = row[l][j];
            of_index[r] = 100 * t->absolute / (2 * shares.dissimilarity);
            of_areas[r] = 100 * t->areas / (double)shares.areas;
            impact[r] = 100 * of_index[r] / of_areas[r];
            mean[r] = t->sum / t->areas / shares.scale;
            sd[r] = sqrt(t->squares / (t->areas - 1)) / shares.scale;
            min[r] = t->min / shares.scale;
            max[r] = t->max / shares.scale;
            outnumbering[r] = 100 * t->outnumbering / t->areas;
        }
    *(Results *)results = (Results){table, leading_rows(call, table, geography)};
    return true;
}

const WfOp segregation_impacts = {
    .name = "segregation.impacts",
    .revision = 2,
    .summary = "How much each place adds to the index of dissimilarity.",
    .details = "pcntID and pcntN are the place's percentages of the index and of the areas. "
               "scldMean, scldSD, scldMin and scldMax describe its differences in share, over "
               "their root mean square everywhere. pNYgtrNX is the percentage of its areas where y "
               "outnumbers x.",
    .formula = "impact = 100 pcntID / pcntN",
    .citation = HARRIS_2017,
    .example = "nested: {use: segregation.hierarchy, data: areas, levels: [ward, district]}\n"
               "impacts: {use: segregation.impacts, data: census, y: born_abroad, x: born_here, "
               "hierarchy: nested}",
    WF_ARGS(Args, TWO_GROUPS(Args), WF_PORT(Args, hierarchy, "The places that the areas lie in.")),
    WF_RESULTS(Results,
               WF_RESULT(Results, impacts, "One row a place; each level's greatest impact first."),
               WF_RESULT(Results, leading, "The first five places of each level.")),
    .run = run,
};
