#include "distance.h"

enum { BY_COLUMN, BY_ROW };
enum { COLUMNS_AT_ONCE = 8 }; /* one cache line of each row */

typedef struct {
    const WfTable *data;
    int ranks;
} Args;

typedef struct {
    const WfTable *variables;
    WfMatrix *ranks;
} Job;

static void rank_some(void *context, WfRange columns)
{
    const Job *job = context;
    size_t n = job->ranks->rows, count = columns.end - columns.begin;
    const double *ranks[COLUMNS_AT_ONCE];
    for (size_t c = 0; c < count; c++)
        ranks[c] = wf_ranks(job->ranks, job->variables->columns[columns.begin + c].numbers, n);
    for (size_t i = 0; i < n; i++)
        for (size_t c = 0; c < count; c++)
            wf_row(job->ranks, i)[columns.begin + c] = ranks[c][i];
    for (size_t c = 0; c < count; c++)
        wf_release(job->ranks, ranks[c]);
}

/* standardise.rank would also keep a sorted copy of the table, to apply to others. */
static WfMatrix *rank_columns(WfCall *call, const WfTable *data)
{
    const WfTable *variables = wf_table_variables(call, data);
    Job job = {variables ? wf_table_varying(call, variables) : NULL};
    if (!job.variables)
        return NULL;
    job.ranks = wf_matrix_new(call, data->keys, job.variables->width, job.variables->columns);
    return wf_parallel(call, job.ranks->width, COLUMNS_AT_ONCE, rank_some, &job) ? job.ranks : NULL;
}

static WfMatrix *rank_rows(WfCall *call, const WfTable *data)
{
    return (WfMatrix *)wf_result(
        wf_invoke(call, "standardise.row_rank", WF_SETTINGS({"data", .value = data})), "data");
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfMatrix *ranks = (a->ranks == BY_ROW ? rank_rows : rank_columns)(call, a->data);
    return ranks && give_angular(place_rows(call, ranks, centred_on_unit_sphere, ranks), results);
}

const WfOp distance_spearman = {
    .name = "distance.spearman",
    .revision = 1,
    .summary = "One minus the correlation between two areas' rows of ranks.",
    .details = "Constant columns are dropped first, and ties share their average rank. "
               "kernel.linear turns it into the correlation itself.",
    .formula = "1 - r(ranks of x, ranks of y)",
    .citation = "Unraveling the Variations of the Society of England and Wales through Diffusion "
                "Maps Analysis on Census 2011",
    .example = "apart: {use: distance.spearman, data: census}",
    WF_ARGS(Args, WF_PORT(Args, data, "One row an area."),
            WF_PARAM(Args, ranks,
                     "Rank each column across the areas, or each row across the variables.",
                     WF_CHOICES("column", "row"))),
    DISTANCE_RESULT,
    .run = run,
};
