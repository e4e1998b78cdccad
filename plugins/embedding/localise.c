#include <wardflow/plugin.h>

enum { STOP, DROP };
enum { IDS_NAMED = 10 };

typedef struct {
    const WfTable *vectors, *lookup;
    const char *region;
    int unmatched;
} Args;

typedef struct {
    const WfTable *regions, *ipr, *by_region;
} Results;

typedef struct {
    const WfTable *vectors;
    const WfLevel *regions;
    double *ipr, *fourths, *squares; /* the last two by vector, then region */
} Job;

/* Each area's region, or NULL where it has none. */
static const char **regions_by_area(WfCall *call, const Args *a)
{
    const WfKeys *areas = a->vectors->keys;
    const char **name = WF_NEW(call, const char *, areas->count);
    const char *const *given = a->lookup ? wf_table_text(call, a->lookup, a->region) : NULL;
    if (a->lookup && !given)
        return NULL;
    const uint32_t *row = given ? wf_keys_match(call, areas, a->lookup->keys) : NULL;
    WfTexts lost = {0};
    for (size_t i = 0; i < areas->count; i++) {
        name[i] = !given ? "all" : row[i] == WF_NO_ROW ? NULL : given[row[i]];
        if (!name[i])
            wf_texts_add(call, &lost, areas->id[i]);
    }
    const char *which =
        wf_format(call, "%s with no region in the lookup: %s", wf_counted(call, lost.count, "area"),
                  wf_list(call, lost, IDS_NAMED));
    if (lost.count && (a->unmatched == STOP || lost.count == areas->count))
        wf_fail(call, "found %s; complete the lookup, or set 'unmatched' to drop", which);
    else if (lost.count)
        wf_note(call, "left out %s", which);
    return wf_failed(call) ? NULL : name;
}

static void add_powers(void *context, WfRange vector)
{
    const Job *job = context;
    size_t n = job->vectors->rows, c = vector.begin;
    const double *v = job->vectors->columns[c].numbers;
    const uint32_t *of = job->regions->of;
    WfMoments moments = wf_moments(v, n);
    double scale = 1 / (hypot(moments.mean, moments.sd) * sqrt((double)n)), ipr = 0;
    for (size_t i = 0; i < n;) { /* neighbours in id order mostly share a region */
        uint32_t region = of[i];
        double squares = 0, fourths = 0;
        for (; i < n && of[i] == region; i++) {
            double square = (v[i] * scale) * (v[i] * scale);
            squares += square;
            fourths += square * square;
        }
        ipr += fourths;
        if (region != WF_NO_CLASS) {
            job->squares[c * job->regions->count + region] += squares;
            job->fourths[c * job->regions->count + region] += fourths;
        }
    }
    job->ipr[c] = ipr;
}

static Results measure(WfCall *call, const WfTable *vectors, const WfLevel *regions)
{
    size_t count = regions->count;
    WfTexts names = wf_column_names(call, vectors->columns, vectors->width);
    WfTable *whole = wf_table_new(call, wf_keys_new(call, "vector", names.count, names.item));
    WfTable *wide = wf_table_new(call, wf_keys_new(call, "region", count, regions->code));
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, names.count * count));
    double *ipr = wf_table_add_numbers(whole, "ipr", WF_STATISTIC);
    double *spread = wf_table_add_numbers(whole, "effective_areas", WF_PLAIN);
    const char **vector = wf_table_add_text(table, "vector", WF_PLAIN);
    const char **region = wf_table_add_text(table, "region", WF_PLAIN);
    double *lipr = wf_table_add_numbers(table, "lipr", WF_STATISTIC);
    double *fourths = wf_table_add_numbers(table, "sum_v4", WF_PLAIN);
    double *squares = wf_table_add_numbers(table, "sum_v2", WF_PLAIN);
    double *areas = wf_table_add_numbers(table, "areas", WF_PLAIN);
    wf_parallel(call, names.count, 1, add_powers, &(Job){vectors, regions, ipr, fourths, squares});
    for (size_t i = 0; i < vectors->rows; i++)
        if (regions->of[i] != WF_NO_CLASS)
            areas[regions->of[i]]++;
    wf_keep(table, whole);
    wf_keep(table, wide);
    for (size_t c = 0; c < names.count; c++) {
        spread[c] = 1 / ipr[c];
        double *column = wf_table_add_numbers(wide, names.item[c], WF_PLAIN);
        for (size_t r = 0, at = c * count; r < count; r++, at++) {
            vector[at] = whole->keys->id[c];
            region[at] = wide->keys->id[r];
            areas[at] = areas[r];
            column[r] = lipr[at] = squares[at] == 0 ? 0 : fourths[at] / squares[at];
        }
    }
    return (Results){table, whole, wide};
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    if (!a->lookup != !a->region)
        return wf_fail(call, "give both 'lookup' and 'region', its column, or neither");
    const WfTable *vectors = wf_table_variables(call, a->vectors);
    const char **name = vectors ? regions_by_area(call, a) : NULL;
    if (!name)
        return false;
    *(Results *)results = measure(
        call, vectors, wf_classes_add_codes(wf_classes_new(call, vectors->keys), "region", name));
    return true;
}

const WfOp embedding_localise = {
    .name = "embedding.localise",
    .revision = 2,
    .summary = "How far each vector is concentrated in a few areas, overall and in each region.",
    .details = "The LIPR is a reconstruction of the paper's, so both of its sums are given too. "
               "Without a lookup there is one region, 'all'.",
    .formula = "IPR = sum v^4 and LIPR = sum v^4 / sum v^2 over the region, with v of unit length",
    .citation = "Unraveling the Variations of the Society of England and Wales through Diffusion "
                "Maps Analysis on Census 2011",
    .example =
        "where: {use: embedding.localise, vectors: spectrum, lookup: areas, region: district}",
    WF_ARGS(Args, WF_PORT(Args, vectors, "The vectors."),
            WF_PORT(Args, lookup, "A table that places each area.", WF_OPTIONAL),
            WF_PARAM(Args, region, "Its column of regions.", WF_OPTIONAL),
            WF_PARAM(Args, unmatched, "What to do about an area with no region.",
                     WF_CHOICES("stop", "drop"))),
    WF_RESULTS(
        Results, WF_RESULT(Results, regions, "vector, region, lipr, sum_v4, sum_v2, areas."),
        WF_RESULT(Results, ipr, "Each vector's IPR, and its inverse: the areas it is spread over."),
        WF_RESULT(Results, by_region, "The LIPR again: one row a region, one column a vector.")),
    .run = run,
};
