#include "spectrum.h"

#include <cblas.h>

const WfGraph *symmetric_form(WfCall *call, const WfLaplacian *laplacian, size_t count)
{
    const WfGraph *graph = laplacian->graph;
    if (count >= graph->rows) {
        wf_fail(call, "%s have only %zu informative eigenvectors, not %zu",
                wf_counted(call, graph->rows, "area"), graph->rows - 1, count);
        return NULL;
    }
    WfGraph *form = wf_graph_new(call, graph->keys, 0, false);
    form->start = graph->start;
    form->to = graph->to;
    form->weight = WF_NEW(form, double, graph->start[graph->rows]);
    for (size_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            form->weight[e] = graph->weight[e] /
                              (sqrt(laplacian->degree[i]) * sqrt(laplacian->degree[graph->to[e]]));
    return form;
}

/* Unit length, with the entry of largest magnitude positive; a tie goes to the smallest id. */
static void normalise(double *v, int n)
{
    double largest = fabs(v[cblas_idamax(n, v, 1)]);
    const double *peak = v;
    while (fabs(*peak) < largest * (1 - 1e-7))
        peak++;
    cblas_dscal(n, copysign(1 / cblas_dnrm2(n, v, 1), *peak), v, 1);
}

void finish_spectrum(WfCall *call, const WfLaplacian *laplacian, const double *vectors,
                     size_t count, Spectrum *spectrum)
{
    size_t n = laplacian->keys->count;
    const double *degree = laplacian->degree;
    WfTexts names = {0}, shown = {0};
    for (size_t c = 0; c < count; c++)
        wf_texts_add(call, &names, wf_format(call, "ev%zu", c + 1));
    WfTable *table = wf_table_new(call, laplacian->keys);
    WfTable *values = wf_table_new(call, wf_keys_new(call, "vector", count, names.item));
    double *eigenvalue = wf_table_add_numbers(values, "eigenvalue", WF_STATISTIC);
    double *residual = wf_table_add_numbers(values, "residual", WF_PLAIN);
    double *image = WF_NEW(call, double, n);
    for (size_t c = 0; c < count; c++) {
        double *v = wf_table_add_numbers(table, names.item[c], WF_EMBEDDING), above = 0, below = 0;
        for (size_t i = 0; i < n; i++)
            v[i] = vectors[c * n + i] / sqrt(degree[i]);
        normalise(v, (int)n);
        wf_graph_multiply(call, laplacian->graph, v, image);
        for (size_t i = 0; i < n; i++) {
            image[i] = v[i] - image[i] / degree[i];
            above += degree[i] * v[i] * image[i];
            below += degree[i] * v[i] * v[i];
        }
        eigenvalue[c] = above / below;
        cblas_daxpy((int)n, -eigenvalue[c], v, 1, image, 1);
        residual[c] = cblas_dnrm2((int)n, image, 1);
        wf_texts_add(call, &shown, wf_format(call, "%.6g", eigenvalue[c]));
    }
    wf_finding(call, "Smallest positive eigenvalues: %s.", wf_list(call, shown, 5));
    *spectrum = (Spectrum){table, values};
}
