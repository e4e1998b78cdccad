/* From a Laplacian to S, and from the eigenpairs of S back to the Laplacian's. */
#include "spectrum.h"

#include <cblas.h>
#include <complex.h>
#include <lapacke.h>

enum { VALUES_SHOWN = 5, MOST_FAINT = 2000 };
static constexpr double NO_VALUE = 1e-13;
static constexpr double REMOTE = 1e-3;
static constexpr double FAINT = 1e-6;

Eigenpairs eigenpairs_new(WfCall *call, size_t count, size_t rows)
{
    return (Eigenpairs){count, WF_NEW(call, double, count), WF_NEW(call, double, count),
                        wf_alloc(call, count, rows * sizeof(double))};
}

static bool is_normalised(const WfLaplacian *laplacian)
{
    return laplacian->normalisation != WF_UNNORMALISED;
}

static double largest(const double *x, size_t n)
{
    return fabs(x[cblas_idamax((int)n, x, 1)]);
}

/* The Laplacian's eigenvalue is this times 1 minus that of S. */
static double unit_of(const WfLaplacian *laplacian)
{
    return is_normalised(laplacian) ? 1 : largest(laplacian->degree, laplacian->keys->count);
}

static const WfGraph *normalised_form(WfCall *call, const WfGraph *graph, const double *root)
{
    WfGraph *form = wf_graph_new(call, graph->keys, 0, graph->directed);
    form->start = graph->start;
    form->to = graph->to;
    form->weight = WF_NEW(form, double, graph->start[graph->rows]);
    for (size_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            form->weight[e] = graph->weight[e] / (root[i] * root[graph->to[e]]);
    return form;
}

/* Each row ends with its diagonal entry. */
static const WfGraph *unnormalised_form(WfCall *call, const WfLaplacian *laplacian)
{
    const WfGraph *graph = laplacian->graph;
    size_t n = graph->rows;
    WfGraph *form = wf_graph_new(call, graph->keys, graph->start[n] + n, graph->directed);
    double unit = unit_of(laplacian);
    for (size_t i = 0, at = 0; i < n; i++) {
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++, at++) {
            form->to[at] = graph->to[e];
            form->weight[at] = graph->weight[e] / unit;
        }
        form->to[at] = (uint32_t)i;
        form->weight[at] = 1 - laplacian->degree[i] / unit;
        form->start[i + 1] = ++at;
    }
    return form;
}

static Problem pose(WfCall *call, const Request *request)
{
    const WfLaplacian *laplacian = request->laplacian;
    size_t n = laplacian->keys->count;
    double *known = WF_NEW(call, double, n);
    for (size_t i = 0; i < n; i++)
        known[i] = is_normalised(laplacian) ? sqrt(laplacian->degree[i]) : 1;
    const WfGraph *form = is_normalised(laplacian) ? normalised_form(call, laplacian->graph, known)
                                                   : unnormalised_form(call, laplacian);
    cblas_dscal((int)n, 1 / cblas_dnrm2((int)n, known, 1), known, 1);
    return (Problem){call, request, form, known, n, wf_min((size_t)request->count + 1, n - 1)};
}

/* The remotest areas whose entries in u are faint, and each row's place among them. */
static size_t find_faint(const Problem *problem, const double *u, uint32_t *rows, uint32_t *place)
{
    size_t n = problem->rows, count = 0;
    double remote = REMOTE * largest(problem->known, n);
    for (size_t i = 0; i < n; i++) {
        place[i] = WF_NO_ROW;
        count += problem->known[i] < remote;
    }
    const uint32_t *order = count ? wf_order(rows, problem->known, n) : NULL;
    size_t faint = 0;
    for (size_t r = 0; r < count && faint < MOST_FAINT; r++)
        if (fabs(u[order[r]]) < FAINT) {
            place[order[r]] = (uint32_t)faint;
            rows[faint++] = order[r];
        }
    return faint;
}

/* A remote area's entry in an eigenvector u of S can be smaller than the solver's error, which
 * dividing by the root of its degree would magnify. Such entries are solved anew from the rest, in
 * the terms of the random walk, where all are of one size. */
static void mend_faint_entries(const Problem *problem, double value, double *u)
{
    const WfGraph *s = problem->matrix;
    const double *root = problem->known;
    uint32_t *rows = WF_NEW(problem->call, uint32_t, MOST_FAINT);
    uint32_t *place = WF_NEW(rows, uint32_t, s->rows);
    size_t count = fabs(value) > FAINT ? find_faint(problem, u, rows, place) : 0;
    double *system = wf_alloc(rows, count * count, sizeof *system),
           *v = WF_NEW(rows, double, count);
    for (size_t f = 0; f < count; f++) {
        system[f * count + f] = value;
        for (size_t e = s->start[rows[f]]; e < s->start[rows[f] + 1]; e++) {
            uint32_t to = s->to[e];
            if (place[to] == WF_NO_ROW)
                v[f] += s->weight[e] / root[rows[f]] * u[to];
            else
                system[place[to] * count + f] -= s->weight[e] / root[rows[f]] * root[to];
        }
    }
    int m = (int)count;
    if (m &&
        !LAPACKE_dgesv(LAPACK_COL_MAJOR, m, 1, system, m, WF_NEW(rows, lapack_int, count), v, m))
        for (size_t f = 0; f < count; f++)
            u[rows[f]] = v[f] * root[rows[f]];
    wf_release(problem->call, rows);
}

/* Turns a vector of S into the Laplacian's. */
static void restore(const Problem *problem, double *v)
{
    WfNormalisation normalisation = problem->request->laplacian->normalisation;
    for (size_t i = 0; i < problem->rows; i++)
        v[i] = normalisation == WF_BY_ROWS      ? v[i] / problem->known[i]
               : normalisation == WF_BY_COLUMNS ? v[i] * problem->known[i]
                                                : v[i];
}

/* Unit length, with the entry of largest magnitude positive; a tie goes to the smallest id. */
static void normalise(double *v, size_t n)
{
    double top = largest(v, n);
    const double *peak = v;
    while (fabs(*peak) < top * (1 - 1e-7))
        peak++;
    cblas_dscal((int)n, copysign(1 / cblas_dnrm2((int)n, v, 1), *peak), v, 1);
}

/* Restores u, which any imaginary part follows, and returns |L v - lambda v| / |v| in the units
 * of S. A complex vector is turned to the phase at which its parts are orthogonal. */
static double restore_pair(const Problem *problem, double complex value, double *u)
{
    int n = (int)problem->rows, parts = cimag(value) == 0 ? 1 : 2;
    double *w = u + n;
    double *image = WF_NEW(problem->call, double, 2 * problem->rows), *part[] = {u, w};
    if (parts == 1)
        mend_faint_entries(problem, creal(value), u);
    for (int p = 0; p < parts; p++) {
        wf_graph_multiply(problem->call, problem->matrix, part[p], image + p * n);
        cblas_daxpy(n, -creal(value), part[p], 1, image + p * n, 1);
        if (parts == 2)
            cblas_daxpy(n, p ? -cimag(value) : cimag(value), part[1 - p], 1, image + p * n, 1);
        restore(problem, image + p * n);
    }
    restore(problem, u);
    double length = cblas_dnrm2(n, u, 1);
    if (parts == 2) {
        restore(problem, w);
        double other = cblas_dnrm2(n, w, 1);
        double phase = atan2(2 * cblas_ddot(n, u, 1, w, 1), length * length - other * other) / 2;
        cblas_drot(n, u, 1, w, 1, cos(phase), sin(phase));
        length = hypot(length, other);
    }
    double residual = cblas_dnrm2(2 * n, image, 1) / length;
    wf_release(problem->call, image);
    return residual;
}

typedef struct {
    const Problem *problem;
    const Eigenpairs *pairs;
    const uint32_t *order;
    double *residual;
} Restoring;

/* The second of a complex pair is restored with the first. */
static void restore_one(void *context, WfRange vector)
{
    const Restoring *r = context;
    size_t p = r->order[vector.begin];
    if (r->pairs->imaginary[p] >= 0)
        r->residual[vector.begin] =
            restore_pair(r->problem, r->pairs->real[p] + r->pairs->imaginary[p] * I,
                         r->pairs->vectors + p * r->problem->rows);
}

static bool check_pair(const Problem *problem, const char *name, double value, double residual)
{
    if (1 - value < (problem->matrix->directed ? SAME_VALUE : NO_VALUE))
        return wf_fail(problem->call,
                       "the eigenvalue of %s is zero, so a walk cannot leave some group of areas: "
                       "%s",
                       name,
                       problem->matrix->directed
                           ? "raise k, or make the links symmetric"
                           : "its links are too weak to count; widen the kernel, or raise k");
    return residual < sqrt(problem->request->tolerance + 1e-11) ||
           wf_fail(problem->call,
                   "%s did not converge: its residual is %.2g. The weights may span too many "
                   "orders of magnitude; widen the kernel",
                   name, residual);
}

static void note_repeats(const Problem *problem, const Eigenpairs *pairs, const uint32_t *order)
{
    WfCall *call = problem->call;
    WfTexts repeats = {0}, conjugates = {0};
    for (size_t c = 0; c + 1 < wf_min(pairs->count, problem->wanted); c++) {
        double value = 1 - pairs->real[order[c]], next = 1 - pairs->real[order[c + 1]];
        const char *both = wf_format(call, "ev%zu and ev%zu", c + 1, c + 2);
        if (pairs->imaginary[order[c]] > 0)
            wf_texts_add(call, &conjugates, both);
        else if (next - value < NO_VALUE + 1e-6 * next)
            wf_texts_add(call, &repeats, both);
    }
    if (repeats.count)
        wf_note(call,
                "these eigenvalues are equal or nearly so, so any rotation of their vectors is as "
                "good: %s",
                wf_list(call, repeats, SIZE_MAX));
    if (conjugates.count)
        wf_note(call, "these are complex pairs, written as a real and an imaginary part: %s",
                wf_list(call, conjugates, SIZE_MAX));
}

static bool tabulate(const Problem *problem, const Eigenpairs *pairs, Spectrum *spectrum)
{
    WfCall *call = problem->call;
    const WfLaplacian *laplacian = problem->request->laplacian;
    size_t n = problem->rows, count = (size_t)problem->request->count;
    double *key = WF_NEW(call, double, pairs->count), unit = unit_of(laplacian);
    for (size_t p = 0; p < pairs->count; p++)
        key[p] = -pairs->real[p];
    const uint32_t *order = wf_order(call, key, pairs->count);

    WfTexts names = {0}, shown = {0};
    for (size_t c = 0; c < count; c++)
        wf_texts_add(call, &names, wf_format(call, "ev%zu", c + 1));
    WfTable *table = wf_table_new(call, laplacian->keys);
    WfTable *values = wf_table_new(call, wf_keys_new(call, "vector", count, names.item));
    double *eigenvalue = wf_table_add_numbers(values, "eigenvalue", WF_STATISTIC);
    double *residual = wf_table_add_numbers(values, "residual", WF_PLAIN);
    double *imaginary = problem->matrix->directed
                            ? wf_table_add_numbers(values, "imaginary", WF_STATISTIC)
                            : WF_NEW(call, double, count);
    wf_parallel(call, count, 1, restore_one, &(Restoring){problem, pairs, order, residual});
    for (size_t c = 0; c < count; c++) {
        double complex value = pairs->real[order[c]] + pairs->imaginary[order[c]] * I;
        double *u = pairs->vectors + order[c] * n;
        residual[c] = cimag(value) < 0 ? residual[c - 1] : unit * residual[c];
        if (!check_pair(problem, names.item[c], creal(value), residual[c] / unit))
            return false;
        eigenvalue[c] = unit * (1 - creal(value));
        imaginary[c] = 0 - unit * cimag(value);
        double decay = !is_normalised(laplacian) ? exp(-eigenvalue[c])
                       : cimag(value) != 0       ? cabs(value)
                                                 : creal(value);
        normalise(u, n);
        cblas_daxpy((int)n, pow(decay, problem->request->time), u, 1,
                    wf_table_add_numbers(table, names.item[c], WF_EMBEDDING), 1);
        wf_texts_add(call, &shown, wf_format(call, "%.6g", eigenvalue[c]));
    }
    note_repeats(problem, pairs, order);
    wf_finding(call, "Smallest positive eigenvalues: %s.", wf_list(call, shown, VALUES_SHOWN));
    *spectrum = (Spectrum){table, values};
    return true;
}

bool find_spectrum(WfCall *call, const Request *request, Solver *solve, Spectrum *spectrum)
{
    size_t n = request->laplacian->keys->count;
    if (n < 2)
        return wf_fail(call, "a Laplacian needs at least 2 areas");
    Request possible = *request;
    if ((size_t)request->count >= n) {
        possible.count = (int)n - 1;
        wf_note(call, "%s have only %s, not %d", wf_counted(call, n, "area"),
                wf_counted(call, n - 1, "informative eigenvector"), request->count);
    }
    Problem problem = pose(call, &possible);
    Eigenpairs pairs = {0};
    return solve(&problem, &pairs) && tabulate(&problem, &pairs, spectrum);
}
