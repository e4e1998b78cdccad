#include "rehearsal.h"

#include <string.h>

#include "partition.h"
#include "seeding.h"

enum { ONE_IN = 8, FEWEST_IN_CLASS = 256, BLOCK = 512 };

struct Rehearsal {
    const Problem *whole;
    const double *due; /* how many draws are due to the areas before each */

    Problem sample;
    WfMatrix data;
    Grid grid;
    double *weight;
    uint32_t *row, *label;
    Seeding *seeding;
    Partition *partition;
    Word *centre, *panels;
};

/* Half of the draws go by weight and half by the sum of squares, so that a small, far cluster is
 * not missed (Bachem, Lucic and Krause 2018). */
static const double *draws_due(const void *owner, const Problem *p, size_t draws)
{
    size_t n = p->data->rows;
    double *due = WF_NEW(owner, double, n + 1), mass = 0, spread = 0;
    for (size_t i = 0; i < n; i++) {
        mass += p->weight[i];
        spread += p->weight[i] * grid_squared_length(p->grid, i);
    }
    for (size_t i = 0; i < n; i++) {
        double farness = spread > 0 ? grid_squared_length(p->grid, i) / spread : 1 / mass;
        due[i + 1] = due[i] + p->weight[i] * (1 / mass + farness) * (double)draws / 2;
    }
    return due;
}

Rehearsal *rehearsal_new(const void *owner, const Problem *p)
{
    size_t draws = wf_max(p->data->rows / ONE_IN, FEWEST_IN_CLASS * p->k), width = p->data->width;
    if (p->k == 1 || draws > p->data->rows / 4)
        return NULL;
    Rehearsal *r = WF_NEW(owner, Rehearsal, 1);
    *r = (Rehearsal){.whole = p,
                     .due = draws_due(r, p, draws),
                     .data = {.rows = draws, .width = width},
                     .grid = *p->grid,
                     .weight = WF_NEW(r, double, draws),
                     .row = WF_NEW(r, uint32_t, draws),
                     .label = WF_NEW(r, uint32_t, draws),
                     .centre = WF_NEW(r, Word, p->grid->stride),
                     .panels = panels_new(r, p->grid, p->k)};
    r->data.cells = WF_NEW(r, double, draws *width);
    r->grid.rows = WF_NEW(r, Word, draws * p->grid->stride);
    r->sample = (Problem){p->call, &r->data, r->weight, &r->grid, p->k};
    r->seeding = seeding_new(r, &r->sample);
    r->partition = partition_new(r, &r->sample);
    return r;
}

/* One area from each stretch that is due one draw, weighted to stand for the stretch. */
static void draw_sample(Rehearsal *r, WfRandom *random)
{
    const Problem *p = r->whole;
    size_t draws = r->data.rows;
    for (uint32_t d = 0, i = 0; d < draws; d++) {
        double at = d + wf_random_unit(random);
        while (i + 1 < p->data->rows && r->due[i + 1] <= at)
            i++;
        r->row[d] = i;
        r->weight[d] = p->weight[i] / fmax(r->due[i + 1] - r->due[i], 1e-9);
    }
    for (size_t d = 0; d < draws; d++) {
        prefetch_row(p->data, r->row[wf_min(d + AHEAD, draws - 1)]);
        memcpy(wf_row(&r->data, d), wf_row(p->data, r->row[d]), p->data->width * sizeof(double));
    }
    for (size_t d = 0; d < draws; d++)
        memcpy(grid_row(&r->grid, d), grid_row(p->grid, r->row[d]), p->grid->stride * sizeof(Word));
}

typedef struct {
    const Problem *p;
    const Word *panels;
    uint32_t *label;
} Labelling;

WF_VECTORISED static void label_nearest(void *context, WfRange range)
{
    const Labelling *job = context;
    const Grid *grid = job->p->grid;
    size_t count = range.end - range.begin, k = job->p->k;
    const Word *rows[BLOCK] = {0};
    float distance[BLOCK][PANEL], nearest[BLOCK];
    uint32_t *label = job->label + range.begin;
    for (size_t r = 0; r < count; r++) {
        rows[r] = grid_row(grid, range.begin + r);
        nearest[r] = INFINITY;
    }
    for (uint32_t c = 0; c < k; c++) {
        if (c % PANEL == 0)
            grid_measure(grid, rows, count, panel_at(grid, job->panels, c / PANEL), distance);
        for (size_t r = 0; r < count; r++) {
            float d = distance[r][c % PANEL];
            label[r] += (uint32_t)(d < nearest[r]) * (c - label[r]);
            nearest[r] = d < nearest[r] ? d : nearest[r];
        }
    }
}

bool rehearse(Rehearsal *r, WfRandom *random, uint32_t *label)
{
    const Problem *p = r->whole;
    draw_sample(r, random);
    if (distinct_rows(&r->data, p->k) < p->k)
        return false;
    seed_plus_plus(r->seeding, random, r->label);
    partition_improve(r->partition, r->label, NULL, false);
    for (size_t c = 0; c < p->k; c++) {
        grid_round(p->grid, partition_centres(r->partition) + c * p->data->width, r->centre);
        panels_put(p->grid, r->panels, c, r->centre);
    }
    wf_parallel(p->call, p->data->rows, BLOCK, label_nearest, &(Labelling){p, r->panels, label});
    return true;
}
