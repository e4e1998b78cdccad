/* A kernel: kernel(d, args) gives one pair's weight. Each thread has its own state. */
#include "program.h"

/* Tried when the step runs: pairs at random, then an even grid and a geometric one up to them. */
enum { SAMPLED = 256, GRID = 512, TRIED = SAMPLED + 2 * GRID };

typedef struct {
    const WfPairs *pairs;
    double *weight;
} Batch;

static int weigh(lua_State *L)
{
    const Batch *batch = lua_touserdata(L, 1);
    program_push(L, "kernel");
    program_push_args(L);
    for (size_t p = 0; p < batch->pairs->count; p++) {
        program_seed_pair(L, batch->pairs, p);
        lua_pushvalue(L, 2);
        lua_pushnumber(L, batch->pairs->distance[p]);
        lua_pushvalue(L, 3);
        lua_call(L, 2, 1);
        batch->weight[p] = program_pop_number(L, "a kernel");
    }
    return 0;
}

void kernel_weigh(const void *args, const WfPairs *pairs, double *weight)
{
    Sandbox *sandbox = ((const Args *)args)->program->sandbox[pairs->thread];
    sandbox_enter(sandbox, pairs->call, weigh, &(Batch){pairs, weight});
}

static int ask_shape(lua_State *L)
{
    if (program_push(L, "decreasing") == LUA_TFUNCTION) {
        program_push_args(L);
        lua_call(L, 1, 1);
    }
    *(WfShape *)lua_touserdata(L, 1) = lua_toboolean(L, -1) ? WF_DECREASING : WF_ANY_SHAPE;
    return 0;
}

static bool check_decreasing(WfCall *call, const double *distance, const double *weight)
{
    const uint32_t *order = wf_order(call, distance, TRIED);
    for (size_t p = 1; p < TRIED; p++) {
        uint32_t near = order[p - 1], far = order[p];
        double rounding = 1e-12 * fabs(weight[near]);
        if (distance[near] > 0 && weight[far] > weight[near] + rounding)
            return wf_fail(call,
                           "the kernel is said to be decreasing, but rises from %.10g at d = %.10g "
                           "to %.10g at d = %.10g; leave out 'decreasing'",
                           weight[near], distance[near], weight[far], distance[far]);
    }
    return true;
}

static bool spot_check(WfCall *call, const Args *args, const WfSimilarity *similarity)
{
    size_t rows = similarity->keys->count;
    uint32_t *from = WF_NEW(call, uint32_t, TRIED), *to = WF_NEW(call, uint32_t, TRIED);
    double *distance = WF_NEW(call, double, TRIED), *weight = WF_NEW(call, double, TRIED);
    WfRandom random = wf_random(call, 0, 0);
    for (size_t p = 0; p < TRIED; p++) {
        from[p] = (uint32_t)wf_random_below(&random, rows);
        to[p] = (uint32_t)((from[p] + 1 + wf_random_below(&random, rows - 1)) % rows);
    }
    WfPairs pairs = {SAMPLED, distance, from, to, call, 0};
    wf_distance_measure(similarity->distance, &pairs, distance);
    double farthest = wf_moments(distance, SAMPLED).max;
    for (size_t g = 0; g < GRID; g++) {
        distance[SAMPLED + g] = farthest * (double)(g + 1) / (GRID / 2.0);
        distance[SAMPLED + GRID + g] = farthest * pow(1e-4, (double)g / GRID);
    }
    bool decreasing = similarity->shape == WF_DECREASING;
    pairs.count = decreasing ? TRIED : SAMPLED;
    if (!wf_failed(call))
        kernel_weigh(args, &pairs, weight);
    return !wf_failed(call) && (!decreasing || check_decreasing(call, distance, weight));
}

bool kernel_prepare(WfCall *call, void *args, void *subject)
{
    WfSimilarity *similarity = subject;
    const Program *program = ((Args *)args)->program = program_new(call, args, false);
    return program && sandbox_enter(program->sandbox[0], call, ask_shape, &similarity->shape) &&
           (similarity->keys->count < 2 || spot_check(call, args, similarity));
}
