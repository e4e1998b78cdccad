#include "seeding.h"

#include <string.h>

enum { BLOCK = 512 };

void deal(const Problem *p, WfRandom *random, uint32_t *label)
{
    for (size_t i = 0; i < p->data->rows; i++) {
        size_t other = wf_random_below(random, i + 1);
        label[i] = label[other];
        label[other] = (uint32_t)(i % p->k);
    }
}

struct Seeding {
    const Problem *p;
    uint32_t *label;
    Word *panel;           /* the candidates for the next centre */
    float *gap;            /* from each area to its nearest centre */
    float (*trial)[PANEL]; /* and to each candidate */
    double (*sums)[PANEL]; /* by block: the sum of squares if each candidate were taken */
    size_t chosen;         /* the candidate taken last, whose areas have yet to join it */
    uint32_t class;
};

Seeding *seeding_new(const void *owner, const Problem *p)
{
    size_t n = p->data->rows;
    Seeding *s = WF_NEW(owner, Seeding, 1);
    *s = (Seeding){.p = p,
                   .panel = panels_new(s, p->grid, PANEL),
                   .gap = WF_NEW(s, float, n),
                   .trial = wf_alloc(s, n, sizeof *s->trial),
                   .sums = wf_alloc(s, wf_chunks(n, BLOCK), sizeof *s->sums)};
    return s;
}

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

void seed_plus_plus(Seeding *s, WfRandom *random, uint32_t *label)
{
    const Problem *p = s->p;
    size_t n = p->data->rows;
    for (size_t i = 0; i < n; i++)
        s->gap[i] = s->trial[i][0] = INFINITY;
    s->label = label;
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
