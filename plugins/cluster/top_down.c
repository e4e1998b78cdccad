#include <string.h>

#include "starts.h"

typedef struct {
    const WfMatrix *data;
    WfNumbers k;
    WfTexts names;
    int starts, seed;
    const WfTable *splits, *weights;
    const char *weight;
} Args;

typedef struct {
    const WfClasses *classes;
    const WfTable *searches;
} Results;

/* What became of one parent. */
typedef struct {
    const char *code;
    size_t areas, k, reached;
    double within;
} Split;

typedef struct {
    WfCall *call;
    const Args *a;
    const double *weight;
    WfTexts exceptions; /* the parents that have a k of their own */
    const double *exception_k;
    Split *splits;
    size_t count;
} Job;

static bool check(WfCall *call, const void *args)
{
    const Args *a = args;
    return check_levels(call, a->k, a->names);
}

/* Labels these rows from `first` on, and records the search. */
static bool split(Job *job, Split *s, const uint32_t *rows, uint32_t first, uint32_t *label)
{
    WfCall *call = job->call;
    const WfMatrix *data = job->a->data;
    double *weight = WF_NEW(call, double, s->areas);
    WfMatrix part = *data;
    if (s->areas < data->rows) {
        part.rows = s->areas;
        part.cells = wf_alloc(weight, part.rows, part.width * sizeof(double));
        for (size_t r = 0; r < part.rows; r++)
            memcpy(wf_row(&part, r), wf_row(data, rows[r]), part.width * sizeof(double));
    }
    for (size_t r = 0; r < part.rows; r++)
        weight[r] = job->weight[rows[r]];
    size_t distinct = distinct_rows(&part, s->k);
    if (job->count > 0 && distinct < s->k) {
        wf_note(call, "class %s has only %s, so it is split in %zu, not %zu", s->code,
                wf_counted(call, distinct, "distinct area"), distinct, s->k);
        s->k = distinct;
    }
    Problem problem;
    if (!problem_init(&problem, call, &part, weight, s->k))
        return false;
    Solution solution =
        solve(&problem, (Search){SAMPLED, true, (size_t)job->a->starts, job->a->seed, job->count});
    for (size_t r = 0; r < part.rows; r++)
        label[rows[r]] = first + solution.label[r];
    s->within = solution.outcomes[solution.best].within;
    s->reached = solution.reached;
    job->splits = wf_grow(call, job->splits, job->count + 1, sizeof *s);
    job->splits[job->count++] = *s;
    wf_release(call, problem.grid);
    wf_release(call, weight);
    return true;
}

static bool add_level(Job *job, WfClasses *classes)
{
    size_t n = classes->rows, depth = classes->depth;
    const WfLevel *above = depth ? &classes->levels[depth - 1] : NULL;
    double *parent = WF_NEW(job->call, double, n);
    for (size_t i = 0; above && i < n; i++)
        parent[i] = above->of[i];
    const uint32_t *rows = wf_order(job->call, parent, n);
    uint32_t *label = WF_NEW(job->call, uint32_t, n), used = 0;
    for (size_t begin = 0, end = 0; begin < n; begin = end) {
        while (end < n && parent[rows[end]] == parent[rows[begin]])
            end++;
        const char *code = above ? above->code[above->of[rows[begin]]] : "all";
        ptrdiff_t own = job->exception_k ? wf_texts_find(job->exceptions, code) : -1;
        Split s = {code, end - begin,
                   (size_t)(own < 0 ? job->a->k.item[depth] : job->exception_k[own])};
        if (!split(job, &s, rows + begin, used, label))
            return false;
        used += (uint32_t)s.k;
    }
    wf_classes_add_labels(classes, job->a->names.item[depth], label, used);
    return true;
}

static const WfTable *searches_table(const Job *job)
{
    WfTexts codes = {0};
    for (size_t s = 0; s < job->count; s++)
        wf_texts_add(job->call, &codes, job->splits[s].code);
    for (size_t e = 0; e < job->exceptions.count; e++)
        if (wf_texts_find(codes, job->exceptions.item[e]) < 0)
            wf_fail(job->call, "`splits` names the class '%s', but the parents are %s",
                    job->exceptions.item[e], wf_list(job->call, codes, 40));
    WfTable *table =
        wf_table_new(job->call, wf_keys_new(job->call, "parent", codes.count, codes.item));
    double *areas = wf_table_add_numbers(table, "areas", WF_PLAIN);
    double *k = wf_table_add_numbers(table, "k", WF_PLAIN);
    double *within = wf_table_add_numbers(table, "within", WF_PLAIN);
    double *reached = wf_table_add_numbers(table, "starts_reaching_it", WF_PLAIN);
    for (size_t s = 0; s < job->count; s++) {
        areas[s] = (double)job->splits[s].areas;
        k[s] = (double)job->splits[s].k;
        within[s] = job->splits[s].within;
        reached[s] = (double)job->splits[s].reached;
    }
    return table;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Job job = {call, a, wf_table_weights(call, a->data->keys, a->weights, a->weight),
               .splits = WF_NEW(call, Split, 1)};
    if (a->splits) {
        job.exceptions = (WfTexts){a->splits->rows, (const char **)a->splits->keys->id};
        job.exception_k = wf_table_numbers(call, a->splits, "k");
        if (job.exception_k)
            check_counts(call, (WfNumbers){a->splits->rows, job.exception_k});
    }
    WfClasses *classes = wf_classes_new(call, a->data->keys);
    while (classes->depth < a->k.count)
        if (wf_failed(call) || !add_level(&job, classes))
            return false;
    wf_finding(call, "k-means, k = %zu: sum of squares %.8g, reached by %zu of %s", job.splits->k,
               job.splits->within, job.splits->reached,
               wf_counted(call, (size_t)a->starts, "start"));
    *(Results *)results = (Results){classes, searches_table(&job)};
    return !wf_failed(call);
}

const WfOp cluster_top_down = {
    .name = "cluster.top_down",
    .revision = 2,
    .summary = "k-means, then k-means again inside each class, without rescaling.",
    .details = "A parent with too few distinct areas is split into as many as it has, and named.",
    .citation = "Gale, Singleton, Bates and Longley (2016)",
    .example = "types: {use: cluster.top_down, data: scaled, k: [4, 2], starts: 10}",
    WF_ARGS(Args, WF_PORT(Args, data, "The standardised variables."),
            WF_PARAM(Args, k, "How many classes each parent is split into, at each level."),
            WF_PORT(Args, splits, "Exceptions: a table of parents' codes, with a column k.",
                    WF_OPTIONAL),
            STARTS_KEY(Args, "100"), LEVEL_NAMES_KEY(Args), WF_WEIGHT_KEYS(Args), SEED_KEY(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, classes, "The classes of each area."),
               WF_RESULT(Results, searches,
                         "For each parent, the best sum of squares and the starts that found it.")),
    .check = check,
    .run = run,
};
