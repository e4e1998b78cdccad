#include <wardflow/products.h>

#include "common.h"

/* Columns are multiplied in the order of their names, so that the table's order changes no bit. */
typedef struct {
    const WfTable *variables;
    const uint32_t *place; /* of each variable in that order */
    const double **numbers;
    WfMoments *moments;
} Job;

static void measure_column(void *context, WfRange range)
{
    const Job *job = context;
    size_t at = job->place[range.begin];
    job->numbers[at] = job->variables->columns[range.begin].numbers;
    job->moments[at] = wf_moments(job->numbers[at], job->variables->rows);
}

WF_VECTORISED static void standardise(const void *context, WfRange rows, size_t width,
                                      double *restrict tile)
{
    const Job *job = context;
    for (size_t j = 0; j < width; j++) {
        double mean = job->moments[j].mean, sd = job->moments[j].sd, scale = sd > 0 ? 1 / sd : 0;
        for (size_t i = rows.begin; i < rows.end; i++)
            *tile++ = (job->numbers[j][i] - mean) * scale;
    }
}

WfTable *correlations_of(WfCall *call, const WfTable *variables)
{
    size_t width = variables->width;
    WfTable *table = table_by_variable(call, variables);
    const WfKeys *by_name = wf_keys_sorted(call, NULL, width, table->keys->id, NULL);
    if (!by_name)
        return NULL;
    Job job = {variables, by_name->order, WF_NEW(call, const double *, width),
               WF_NEW(call, WfMoments, width)};
    wf_parallel(call, width, 1, measure_column, &job);
    const double *products =
        wf_mean_products(call, &(WfTiles){variables->rows, width, true, standardise, &job});
    for (size_t j = 0; j < width; j++) {
        double *r = wf_table_add_numbers(table, variables->columns[j].name, WF_STATISTIC);
        for (size_t i = 0; i < width; i++) {
            size_t a = wf_max(job.place[i], job.place[j]), b = wf_min(job.place[i], job.place[j]);
            double product = a == b ? 1 : products[a * width + b];
            r[i] = job.moments[a].sd == 0 || job.moments[b].sd == 0 ? NAN
                   : fabs(product) > 1                              ? copysign(1, product)
                                                                    : product;
        }
    }
    wf_release(call, products);
    wf_table_add_labels(table, variables->columns);
    return table;
}
