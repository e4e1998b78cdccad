/* The search for a bandwidth. Each round scores a whole ladder of them in one pass over the areas,
 * and the next looks between the best one's neighbours, so a dip in the criterion that golden
 * section would step over is seen.
 *
 * A bisquare weight is 1 - 2 d^2/r^2 + d^4/r^4. Three running sums over an area's neighbours, in
 * order of distance, therefore give its fit at every radius for the price of the widest. */
#include "local.h"

#include <string.h>

enum { LONG_LADDER = 48, SHORT_LADDER = 9, SMALL_MAP = 500, SAMPLE = 101, CHUNKS = 256 };
static constexpr double MOST_PAIRS = 0x1p28;
static constexpr double CLOSE_ENOUGH = 1e-4;

typedef struct {
    double rss, trace, left_out;
} Score;

typedef struct {
    const Local *local;
    size_t rungs;
    double bandwidth[LONG_LADDER];
    Score (*scores)[LONG_LADDER]; /* for each chunk */
} Round;

/* Takes more neighbours into the running sums, and gives the weighted sum for the radius. */
WF_VECTORISED static void widen(const Local *local, const Near *begin, const Near *end,
                                double radius2, WfQuad (*moment)[3], double *sum)
{
    double inverse = 1 / radius2;
    for (size_t first = 0; first < local->width; first += BLOCK, moment += QUADS) {
        WfQuad m[QUADS][3];
        for (size_t q = 0; q < QUADS; q++)
            for (size_t power = 0; power < 3; power++)
                m[q][power] = moment[q][power];
        for (const Near *near = begin; near < end; near++) {
            const WfQuad *product =
                (const WfQuad *)(local->products + near->position * local->width + first);
            for (size_t q = 0; q < QUADS; q++) {
                WfQuad scaled = near->squared * product[q];
                m[q][0] += product[q];
                m[q][1] += scaled;
                m[q][2] += near->squared * scaled;
            }
        }
        for (size_t q = 0; q < QUADS; q++) {
            ((WfQuad *)(sum + first))[q] = m[q][0] + inverse * (inverse * m[q][2] - 2 * m[q][1]);
            for (size_t power = 0; power < 3; power++)
                moment[q][power] = m[q][power];
        }
    }
}

/* The tolerance is stricter than the final fit's, so that what passes here passes there. */
static void score_fit(const Local *local, size_t position, double *sum, Score *score)
{
    size_t p = local->p;
    if (cholesky(p, sum, 1e-9) < p) {
        score->rss = NAN;
        return;
    }
    double own[MOST_TERMS], *response = sum + triangle(p);
    memcpy(own, local->x + position * p, p * sizeof *own);
    forward_solve(p, sum, own);
    forward_solve(p, sum, response);
    double residual = local->y[position] - dot(own, response, p), influence = dot(own, own, p);
    score->rss += residual * residual;
    score->trace += influence;
    score->left_out += influence < 1 - 1e-8 ? pow(residual / (1 - influence), 2) : INFINITY;
}

static const Near *first_beyond(const Near *near, const Near *end, double squared)
{
    while (near < end) {
        const Near *middle = near + (end - near) / 2;
        end = middle->squared < squared ? end : middle;
        near = middle->squared < squared ? middle + 1 : near;
    }
    return near;
}

static void score_areas(void *context, WfRange areas)
{
    const Round *round = context;
    const Local *local = round->local;
    Nearby *nearby = start_areas(local, areas);
    WfQuad moment[MOST_PRODUCTS / 4][3];
    double sum[MOST_PRODUCTS], *weight = nearby->weight;
    for (size_t i = areas.begin; i < areas.end; i++) {
        find_nearby(local, nearby, i, round->bandwidth[round->rungs - 1]);
        memset(moment, 0, local->width / 4 * sizeof *moment);
        const Near *inside = nearby->item;
        for (size_t rung = 0; rung < round->rungs; rung++) {
            double bandwidth = round->bandwidth[rung];
            if (local->kernel == GAUSSIAN) {
                sum_products(local, nearby, weight, weigh(local, nearby, bandwidth, weight), sum);
            } else {
                double radius2 = squared_radius(local, nearby, bandwidth);
                const Near *outside = first_beyond(inside, nearby->item + nearby->count, radius2);
                widen(local, inside, outside, radius2, moment, sum);
                inside = outside;
            }
            score_fit(local, i, sum, &round->scores[areas.chunk][rung]);
        }
    }
}

typedef struct {
    size_t count;
    double *bandwidth, *score;
} Trials;

/* Returns the best rung. An infeasible bandwidth scores infinity. */
static size_t run_round(Round *round, int criterion, Trials *trials)
{
    const Local *local = round->local;
    size_t grain = wf_max(AREAS_AT_ONCE, wf_chunks(local->n, CHUNKS)), best = 0;
    round->scores = wf_alloc(local->call, CHUNKS, sizeof *round->scores);
    wf_parallel(local->call, local->n, grain, score_areas, round);
    size_t room = trials->count + round->rungs;
    trials->bandwidth = wf_grow(local->call, trials->bandwidth, room, sizeof(double));
    trials->score = wf_grow(local->call, trials->score, room, sizeof(double));
    double *score = trials->score + trials->count, n = (double)local->n;
    for (size_t rung = 0; rung < round->rungs; rung++) {
        Score all = {0};
        for (size_t chunk = 0; chunk < CHUNKS; chunk++) {
            Score part = round->scores[chunk][rung];
            all = (Score){all.rss + part.rss, all.trace + part.trace, all.left_out + part.left_out};
        }
        double variance = local->y_sd * local->y_sd;
        score[rung] = isnan(all.rss)    ? INFINITY
                      : criterion == CV ? variance * all.left_out / n
                                        : corrected_aic(n, variance * all.rss, all.trace);
        best = score[rung] <= score[best] ? rung : best;
        trials->bandwidth[trials->count++] = round->bandwidth[rung];
    }
    return best;
}

/* Equal ratios apart, but for neighbours whole and distinct. */
static void lay_ladder(Round *round, double low, double high, size_t most)
{
    round->bandwidth[0] = low;
    for (round->rungs = 1; round->rungs < most && round->bandwidth[round->rungs - 1] < high;) {
        double last = round->bandwidth[round->rungs - 1], left = (double)(most - round->rungs);
        double next = left == 1 ? high : last * pow(high / last, 1 / left);
        round->bandwidth[round->rungs++] = round->local->fixed ? next : fmax(last + 1, floor(next));
    }
}

/* The distance to the k-th neighbour: the greatest over all areas, or the median of a sample. */
static double typical_radius(const Local *local, size_t k, bool greatest)
{
    size_t count = greatest ? local->n : SAMPLE;
    double *radius = WF_NEW(local->call, double, count);
    Nearby *nearby = start_areas(local, (WfRange){0});
    for (size_t s = 0; s < count; s++) {
        nearby_nearest(nearby, s * local->n / count, k);
        radius[s] = sqrt(nearby->item[k - 1].squared);
    }
    return radius[wf_order(local->call, radius, count)[greatest ? count - 1 : count / 2]];
}

/* On a large map the widest bandwidth is that which keeps a pass to MOST_PAIRS. */
static void find_bounds(const Local *local, double largest, double *low, double *high)
{
    double n = (double)local->n, reach = kernel_reach(local), affordable = floor(MOST_PAIRS / n);
    if (local->fixed) {
        *high = affordable >= n
                    ? 4 * typical_radius(local, local->n, false)
                    : typical_radius(local, (size_t)fmax(affordable, 100), false) / reach;
        *low = fmax(typical_radius(local, local->p + 1, true) / reach, *high / 1e4);
        *high = fmax(*high, 2 * *low);
    } else {
        *low = local->kernel == GAUSSIAN ? 2 : (double)local->p + 1;
        *high = affordable >= n ? n : fmin(n, fmax(floor(affordable / (reach * reach)), 20 * *low));
    }
    if (!isnan(largest))
        *high = local->fixed ? largest : fmin(floor(largest), n);
    *high = local->fixed ? *high : fmax(*high, 1);
    *low = fmin(*low, *high);
}

static const WfTable *tabulate(WfCall *call, const Trials *trials, int criterion)
{
    uint32_t *order = wf_order(call, trials->bandwidth, trials->count);
    size_t count = 0;
    for (size_t t = 0; t < trials->count; t++)
        if (isfinite(trials->score[order[t]]) &&
            (count == 0 || trials->bandwidth[order[t]] > trials->bandwidth[order[count - 1]]))
            order[count++] = order[t];
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, count));
    double *bandwidth = wf_table_add_numbers(table, "bandwidth", WF_PLAIN);
    double *score = wf_table_add_numbers(table, "score", WF_STATISTIC);
    table->columns[1].label = wf_text(table, criterion == CV ? "Cross-validation score" : "AICc");
    for (size_t t = 0; t < count; t++) {
        bandwidth[t] = trials->bandwidth[order[t]];
        score[t] = trials->score[order[t]];
    }
    return table;
}

Search search_bandwidth(const Local *local, int criterion, double largest)
{
    double low, high;
    find_bounds(local, largest, &low, &high);
    size_t most = local->kernel == BISQUARE || local->n <= SMALL_MAP ? LONG_LADDER : SHORT_LADDER;
    size_t margin = most == LONG_LADDER ? 2 : 1, winner = 0;
    Round round = {local};
    Trials trials = {0};
    for (double from = low, to = high;;) {
        lay_ladder(&round, from, to, most);
        size_t best = run_round(&round, criterion, &trials),
               trial = trials.count - round.rungs + best;
        winner = trials.score[trial] <= trials.score[winner] ? trial : winner;
        if (isinf(trials.score[winner]) ||
            (local->fixed ? pow(to / from, 1.0 / (double)most) < 1 + CLOSE_ENOUGH
                          : (double)round.rungs > to - from))
            break;
        from = round.bandwidth[best - wf_min(best, margin)];
        to = round.bandwidth[wf_min(best + margin, round.rungs - 1)];
    }
    Search search = {trials.bandwidth[winner], trials.score[winner] < INFINITY,
                     tabulate(local->call, &trials, criterion)};
    bool narrowest =
        search.trials->rows && search.bandwidth == search.trials->columns[0].numbers[0];
    if (search.feasible && (narrowest || search.bandwidth == high))
        wf_note(
            local->call, "the best bandwidth, %g, is on the %s", search.bandwidth,
            narrowest ? "lower bound of those that are feasible"
            : !local->fixed && high == (double)local->n
                ? "upper bound of the search, so one regression for the whole map may do as well"
                : "upper bound of the search; raise largest to look further");
    return search;
}
