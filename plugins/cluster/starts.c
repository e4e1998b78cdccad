#include "starts.h"

#include <string.h>

#include "rehearsal.h"
#include "seeding.h"

static constexpr double SAME_OPTIMUM = 1e-10;

/* What one thread reuses from start to start, and the best that it has found. */
typedef struct {
    Partition *partition;
    Rehearsal *rehearsal;
    Seeding *seeding;
    uint32_t *label, *best_label;
    size_t best;
} Worker;

typedef struct {
    const Problem *p;
    Search search;
    Worker *workers;
    Outcome *outcomes;
} Job;

static void hire(const Job *job, Worker *w)
{
    const Problem *p = job->p;
    const void *owner = job->workers;
    size_t n = p->data->rows;
    *w = (Worker){.partition = partition_new(owner, p),
                  .rehearsal = job->search.init == SAMPLED ? rehearsal_new(owner, p) : NULL,
                  .label = WF_NEW(owner, uint32_t, n),
                  .best_label = WF_NEW(owner, uint32_t, n),
                  .best = SIZE_MAX};
}

static bool beats(const Outcome *outcomes, size_t start, size_t other)
{
    return other == SIZE_MAX || outcomes[start].within < outcomes[other].within ||
           (outcomes[start].within == outcomes[other].within && start < other);
}

static void run_start(void *context, WfRange range)
{
    const Job *job = context;
    Worker *w = &job->workers[range.thread];
    if (!w->partition)
        hire(job, w);
    size_t start = range.begin;
    uint32_t *label = w->label;
    WfRandom random = wf_random(job->p->call, job->search.seed, job->search.stream << 32 | start);
    if (job->search.init == RANDOM_PARTITION) {
        deal(job->p, &random, label);
    } else if (!w->rehearsal || !rehearse(w->rehearsal, &random, label)) {
        w->seeding = w->seeding ? w->seeding : seeding_new(job->workers, job->p);
        seed_plus_plus(w->seeding, &random, label);
    }
    job->outcomes[start] = partition_improve(w->partition, label, NULL, job->search.hartigan);
    if (beats(job->outcomes, start, w->best)) {
        w->best = start;
        w->label = w->best_label;
        w->best_label = label;
    }
    if (job->search.stream == 0)
        wf_progress(job->p->call, (double)range.end / (double)job->search.starts);
}

static Solution reported(const Problem *p, Solution solution)
{
    if (!wf_failed(p->call) && !solution.outcomes[solution.best].settled)
        wf_note(p->call, "k-means was stopped while areas were still moving between classes that "
                         "differ only by rounding; try fewer classes");
    return solution;
}

Solution solve(const Problem *p, Search search)
{
    Job job = {p, search, WF_NEW(p->call, Worker, wf_threads()),
               WF_NEW(p->call, Outcome, search.starts)};
    Solution solution = {WF_NEW(p->call, uint32_t, p->data->rows), job.outcomes, SIZE_MAX};
    wf_parallel(p->call, search.starts, 1, run_start, &job);
    for (const Worker *w = job.workers; w < job.workers + wf_threads(); w++)
        if (w->partition && beats(job.outcomes, w->best, solution.best)) {
            solution.best = w->best;
            memcpy(solution.label, w->best_label, p->data->rows * sizeof(uint32_t));
        }
    wf_release(p->call, job.workers);
    solution.best = wf_min(solution.best, search.starts - 1);
    for (size_t start = 0; start < search.starts; start++)
        solution.reached +=
            job.outcomes[start].within <= job.outcomes[solution.best].within * (1 + SAME_OPTIMUM);
    return reported(p, solution);
}

Solution solve_from(const Problem *p, uint32_t *label, const double *centres, bool hartigan)
{
    Outcome *outcome = WF_NEW(p->call, Outcome, 1);
    *outcome = partition_improve(partition_new(p->call, p), label, centres, hartigan);
    return reported(p, (Solution){label, outcome, 0, 1});
}
