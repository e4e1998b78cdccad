#include "starts.h"

#include <glib.h>
#include <string.h>

enum { BLOCK = 512 };

static const double SAME_OPTIMUM = 1e-10;

size_t distinct_rows(const WfMatrix *data, size_t enough)
{
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t i = 0; i < data->rows && g_hash_table_size(seen) < enough; i++) {
        double *row = g_new(double, data->width);
        for (size_t j = 0; j < data->width; j++)
            row[j] = wf_row(data, i)[j] + 0.0; /* -0 is 0 */
        g_hash_table_add(seen, g_bytes_new_take(row, data->width * sizeof *row));
    }
    return g_hash_table_size(seen);
}

bool problem_init(Problem *problem, WfCall *call, const WfMatrix *data, const double *weight,
                  size_t k)
{
    size_t distinct = distinct_rows(data, k);
    if (distinct < k)
        return wf_fail(call, "cannot make %s classes from %s; ask for fewer", wf_count(call, k),
                       wf_counted(call, distinct, "distinct area"));
    *problem = (Problem){call, data, weight, grid_new(call, data), k};
    return problem->grid != NULL;
}

bool check_counts(WfCall *call, WfNumbers counts)
{
    for (size_t l = 0; l < counts.count; l++)
        if (counts.item[l] < 1 || counts.item[l] > INT32_MAX ||
            counts.item[l] != floor(counts.item[l]))
            return wf_fail(call, "a number of classes must be whole and at least 1, not %g",
                           counts.item[l]);
    return true;
}

bool check_levels(WfCall *call, WfNumbers counts, WfTexts names)
{
    if (!check_counts(call, counts))
        return false;
    for (size_t l = 0; l < names.count; l++)
        if (wf_texts_find(names, names.item[l]) != (ptrdiff_t)l)
            return wf_fail(call, "two levels are called '%s'", names.item[l]);
    return (counts.count > 0 && counts.count <= names.count) ||
           wf_fail(call, "there are %s; give from 1 to %zu, or more `names` for them",
                   wf_counted(call, counts.count, "level"), names.count);
}

WfClasses *classes_of(WfCall *call, const WfKeys *keys, const char *name, const uint32_t *label,
                      size_t k)
{
    WfClasses *classes = wf_classes_new(call, keys);
    wf_classes_add_labels(classes, name, label, k);
    return classes;
}

const WfClasses *complete_classes(WfCall *call, const WfClasses *classes, const WfKeys *keys)
{
    if (!(classes = wf_classes_for(call, classes, keys)))
        return NULL;
    const WfLevel *lowest = &classes->levels[classes->depth - 1];
    bool *used = WF_NEW(call, bool, lowest->count);
    for (size_t i = 0; i < classes->rows && !wf_failed(call); i++)
        if (lowest->of[i] == WF_NO_CLASS)
            wf_fail(call, "area '%s' is in no class; leave such areas out", keys->id[i]);
        else
            used[lowest->of[i]] = true;
    for (size_t c = 0; c < lowest->count && !wf_failed(call); c++)
        if (!used[c])
            wf_fail(call, "class %s holds none of the areas", lowest->code[c]);
    return wf_failed(call) ? NULL : classes;
}

/* Classes of equal size, dealt at random. */
static void deal(const Problem *p, WfRandom *random, uint32_t *label)
{
    for (size_t i = 0; i < p->data->rows; i++) {
        size_t other = wf_random_below(random, i + 1);
        label[i] = label[other];
        label[other] = (uint32_t)(i % p->k);
    }
}

/* Greedy k-means++, on the grid: a start need not be exact. */
typedef struct {
    const Problem *p;
    uint32_t *label;
    Word *panel;           /* the candidates for the next centre */
    float *gap;            /* from each area to its nearest centre */
    float (*trial)[PANEL]; /* and to each candidate */
    double (*sums)[PANEL]; /* by block: the sum of squares if each candidate were taken */
    size_t chosen;         /* the candidate taken last, whose areas have yet to join it */
    uint32_t class;
} Seeding;

static float gap_of(const Seeding *s, size_t row)
{
    return s->trial[row][s->chosen] < s->gap[row] ? s->trial[row][s->chosen] : s->gap[row];
}

static void join_chosen(const Seeding *s, WfRange range)
{
    for (size_t i = range.begin; i < range.end; i++) {
        float gap = gap_of(s, i);
        s->label[i] += (uint32_t)(gap < s->gap[i]) * (s->class - s->label[i]);
        s->gap[i] = gap;
    }
}

WF_VECTORISED static void try_candidates(void *context, WfRange range)
{
    const Seeding *s = context;
    const Word *rows[BLOCK] = {0};
    join_chosen(s, range);
    for (size_t i = range.begin; i < range.end; i++)
        rows[i - range.begin] = grid_row(s->p->grid, i);
    grid_measure(s->p->grid, rows, range.end - range.begin, s->panel, s->trial + range.begin);
    double sum[PANEL] = {0};
    for (size_t i = range.begin; i < range.end; i++)
#pragma GCC unroll 1
        for (size_t l = 0; l < PANEL; l++) {
            float gap = s->trial[i][l] < s->gap[i] ? s->trial[i][l] : s->gap[i];
            sum[l] += s->p->weight[i] * (gap * gap);
        }
    memcpy(s->sums[range.chunk], sum, sizeof sum);
}

/* An area, with chance in proportion to its weighted squared gap. */
static size_t draw_area(const Seeding *s, double total, WfRandom *random)
{
    size_t n = s->p->data->rows, i = 0;
    if (total == 0)
        return wf_random_below(random, n);
    double left = wf_random_unit(random) * total;
    for (; i + BLOCK < n && left >= s->sums[i / BLOCK][s->chosen]; i += BLOCK)
        left -= s->sums[i / BLOCK][s->chosen];
    for (; i + 1 < n; i++)
        if ((left -= s->p->weight[i] * (gap_of(s, i) * gap_of(s, i))) < 0)
            break;
    return i;
}

static void seed_plus_plus(Seeding *s, WfRandom *random)
{
    const Problem *p = s->p;
    size_t n = p->data->rows;
    for (size_t i = 0; i < n; i++)
        s->gap[i] = s->trial[i][0] = INFINITY;
    s->chosen = 0;
    double total = 0;
    for (uint32_t c = 0; c < p->k; c++) {
        size_t candidates = c ? wf_min(PANEL, 2 + (size_t)log((double)p->k)) : 1;
        for (size_t l = 0; l < candidates; l++)
            panels_put(p->grid, s->panel, l, grid_row(p->grid, draw_area(s, total, random)));
        wf_parallel(p->call, n, BLOCK, try_candidates, s);
        s->class = c;
        total = INFINITY;
        for (size_t l = 0; l < candidates; l++) {
            double sum = 0;
            for (size_t block = 0; block < wf_chunks(n, BLOCK); block++)
                sum += s->sums[block][l];
            if (sum < total) {
                total = sum;
                s->chosen = l;
            }
        }
    }
    join_chosen(s, (WfRange){0, n});
}

/* What one thread reuses from start to start, and the best that it has found. */
typedef struct {
    Partition *partition;
    Seeding seeding;
    uint32_t *best_label;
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
                  .seeding = {.p = p,
                              .label = WF_NEW(owner, uint32_t, n),
                              .panel = panels_new(owner, p->grid, PANEL),
                              .gap = WF_NEW(owner, float, n),
                              .trial = wf_alloc(owner, n, sizeof(float[PANEL])),
                              .sums = wf_alloc(owner, wf_chunks(n, BLOCK), sizeof(double[PANEL]))},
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
    uint32_t *label = w->seeding.label;
    WfRandom random = wf_random(job->p->call, job->search.seed, job->search.stream << 32 | start);
    if (job->search.init == PLUS_PLUS)
        seed_plus_plus(&w->seeding, &random);
    else
        deal(job->p, &random, label);
    job->outcomes[start] = partition_improve(w->partition, label, NULL, job->search.hartigan);
    if (beats(job->outcomes, start, w->best)) {
        w->best = start;
        w->seeding.label = w->best_label;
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
