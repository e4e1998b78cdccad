#include <cblas.h>
#include <lapacke.h>
#include <string.h>

#include "areas.h"
#include "matching.h"

enum { MOST_VECTORS = 200 };

typedef struct {
    const WfTable *a, *b;
} Args;

typedef struct {
    const WfTable *summary, *pairs, *aligned;
} Results;

/* The vectors of one side, on the areas that both have. */
typedef struct {
    const WfTable *all;
    WfTable *common;
    size_t rank;   /* of the basis: as many vectors as both sides have */
    double *basis; /* orthonormal, each column spanning what its vector adds; zero if nothing */
} Side;

/* The columns marked as an embedding, or all numbers if none is. */
static const WfTable *vectors_in(WfCall *call, const WfTable *table)
{
    WfTable *marked = wf_table_new(call, table->keys);
    for (size_t j = 0; j < table->width; j++)
        if (table->columns[j].role == WF_EMBEDDING)
            wf_table_add_from(marked, table, &table->columns[j], NULL);
    const WfTable *vectors = wf_table_variables(call, marked->width ? marked : table);
    if (vectors && vectors->width > MOST_VECTORS)
        wf_fail(call, "at most %d vectors can be compared, not %zu", MOST_VECTORS, vectors->width);
    return wf_failed(call) ? NULL : vectors;
}

static void take_side(WfCall *call, Side *side, const WfKeys *areas, size_t rank)
{
    side->common =
        wf_table_gather(call, side->all, areas, wf_keys_match(call, areas, side->all->keys));
    side->rank = rank;
    side->basis = wf_alloc(call, rank * areas->count, sizeof(double));
}

WF_VECTORISED static void find_basis(void *context, WfRange sides)
{
    const Side *side = (const Side *)context + sides.begin;
    size_t n = side->common->rows;
    for (size_t c = 0; c < side->rank; c++) {
        const double *v = side->common->columns[c].numbers;
        WfMoments moments = wf_moments(v, n);
        if (moments.sd == 0)
            continue;
        double *q = side->basis + c * n;
        for (size_t i = 0; i < n; i++)
            q[i] = (v[i] - moments.mean) / moments.sd;
        for (const double *earlier = side->basis; earlier < q; earlier += n)
            cblas_daxpy((int)n, -cblas_ddot((int)n, earlier, 1, q, 1), earlier, 1, q, 1);
        double length = sqrt(cblas_ddot((int)n, q, 1, q, 1));
        cblas_dscal((int)n, length > 1e-8 * sqrt((double)n) ? 1 / length : 0, q, 1);
    }
}

/* For each j, the largest principal angle in degrees between the spaces of the first j + 1 vectors.
 */
static void find_angles(WfCall *call, const Side *a, const Side *b, size_t count, double *angle)
{
    int n = (int)a->common->rows, m = (int)count;
    double *cross = WF_NEW(call, double, 2 * count * count), *copy = cross + count * count;
    double *cosine = WF_NEW(call, double, 2 * count);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, m, m, n, 1, a->basis, n, b->basis, n, 0,
                cross, m);
    for (int j = 1; j <= m; j++) {
        memcpy(copy, cross, count * count * sizeof *copy);
        bool failed = LAPACKE_dgesvd(LAPACK_COL_MAJOR, 'N', 'N', j, j, copy, m, cosine, NULL, 1,
                                     NULL, 1, cosine + m);
        angle[j - 1] = failed                      ? NAN
                       : cosine[j - 1] > 1 - 1e-13 ? 0
                                                   : acos(cosine[j - 1]) * 180 / M_PI;
    }
}

static const uint32_t *match_vectors(WfCall *call, const WfTable *r)
{
    Overlap *overlaps = WF_NEW(call, Overlap, r->width * r->rows);
    size_t count = 0, width = 0;
    for (uint32_t a = 0; a < r->width && r->columns[a].numbers; a++, width++)
        for (uint32_t b = 0; b < r->rows; b++)
            if (!isnan(r->columns[a].numbers[b]))
                overlaps[count++] =
                    (Overlap){a, b, 1 + round(1e9 * fabs(r->columns[a].numbers[b]))};
    return match_classes(call, overlaps, count, width, r->rows);
}

static Results tabulate(WfCall *call, const Side *a, const Side *b, const WfTable *r)
{
    size_t width = a->all->width, both = a->rank, matched = 0;
    const uint32_t *partner = match_vectors(call, r);
    WfTexts names = wf_column_names(call, a->all->columns, width);
    WfTable *pairs = wf_table_new(call, wf_keys_new(call, "vector", width, names.item));
    WfTable *aligned = wf_table_new(call, b->all->keys);
    const char **match = wf_table_add_text(pairs, "match", WF_PLAIN);
    double *correlation = wf_table_add_numbers(pairs, "correlation", WF_PLAIN);
    double *sign = wf_table_add_numbers(pairs, "sign", WF_PLAIN);
    double *angle = wf_table_add_numbers(pairs, "subspace_angle", WF_PLAIN);
    double total = 0, least = NAN;
    for (size_t c = 0; c < width; c++) {
        correlation[c] = sign[c] = angle[c] = NAN;
        if (partner[c] == WF_NO_CLASS)
            continue;
        const WfColumn *other = &b->all->columns[partner[c]];
        match[c] = wf_text(pairs, other->name);
        sign[c] = copysign(1, r->columns[c].numbers[partner[c]]);
        total += correlation[c] = fmin(1, fabs(r->columns[c].numbers[partner[c]]));
        least = fmin(least, correlation[c]);
        matched++;
        cblas_daxpy((int)aligned->rows, sign[c], other->numbers, 1,
                    wf_table_add_numbers(aligned, names.item[c], WF_EMBEDDING), 1);
    }
    find_angles(call, a, b, both, angle);

    size_t n = a->common->rows;
    const char *measures[] = {
        "mean_correlation", "least_correlation", "first_correlation", "largest_angle", "areas",
        "only_in_a",        "only_in_b"};
    double values[] = {total / (double)matched,   least,     correlation[0],
                       angle[both - 1],           (double)n, (double)(a->all->rows - n),
                       (double)(b->all->rows - n)};
    WfTable *summary =
        wf_table_new(call, wf_keys_new(call, "measure", sizeof values / sizeof *values, measures));
    memcpy(wf_table_add_numbers(summary, "value", WF_STATISTIC), values, sizeof values);
    wf_finding(
        call, "Matched vectors correlate at %.3f on average, and at least %.3f; the first at %.3f.",
        values[0], least, correlation[0]);
    return (Results){summary, pairs, aligned};
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *given = args;
    Side a = {vectors_in(call, given->a)}, b = {vectors_in(call, given->b)};
    const WfKeys *areas = a.all && b.all ? common_areas(call, a.all->keys, b.all->keys, 3) : NULL;
    if (!areas)
        return false;
    size_t rank = wf_min(a.all->width, b.all->width);
    take_side(call, &a, areas, rank);
    take_side(call, &b, areas, rank);
    wf_parallel(call, 2, 1, find_basis, (Side[]){a, b});
    const WfTable *r = wf_result(
        wf_invoke(call, "embedding.correlate",
                  WF_SETTINGS({"data", .value = b.common}, {"vectors", .value = a.common})),
        "correlations");
    if (r)
        *(Results *)results = tabulate(call, &a, &b, r);
    return r != NULL;
}

const WfOp compare_vectors = {
    .name = "compare.vectors",
    .revision = 2,
    .summary = "How well two sets of vectors agree, whatever their signs and order.",
    .details =
        "Vectors are paired one to one for the largest sum of absolute correlations, on the "
        "areas that both have. Vectors of close eigenvalues can mix while their span stays, "
        "which the subspace angle allows for: it is the largest principal angle, in degrees, "
        "between the centred vectors of each side up to that one. At most 200 vectors.",
    .example = "linear: {use: embedding.pca, data: scaled}\n"
               "agreement: {use: compare.vectors, a: spectrum, b: linear}",
    WF_ARGS(Args, WF_PORT(Args, a, "Vectors, one row an area."),
            WF_PORT(Args, b, "Other vectors.")),
    WF_RESULTS(
        Results, WF_RESULT(Results, summary, "Measures of agreement."),
        WF_RESULT(Results, pairs,
                  "Each vector of a: its match, correlation, sign and subspace angle."),
        WF_RESULT(Results, aligned, "The vectors of b, named and signed as their matches in a.")),
    .run = run,
};
