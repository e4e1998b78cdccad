/* A distance: distance(a, b, args) measures two rows. Each thread has its own state. */
#include "program.h"

typedef struct {
    const Program *program;
    const WfKeys *names;
} State;

typedef struct {
    const State *state;
    const WfMatrix *points;
    const WfPairs *pairs;
    double *distance;
} Batch;

static int measure_batch(lua_State *L)
{
    const Batch *batch = lua_touserdata(L, 1);
    const WfPairs *pairs = batch->pairs;
    program_push(L, "distance");
    program_push_args(L);
    for (size_t p = 0; p < pairs->count; p++) {
        /* In id order, so that a pair gets the same bits both ways round. */
        size_t rows[2] = {wf_min(pairs->from[p], pairs->to[p]),
                          wf_max(pairs->from[p], pairs->to[p])};
        program_seed_pair(L, pairs, p);
        lua_pushvalue(L, 2);
        for (size_t side = 0; side < 2; side++)
            array_view(L,
                       array_line(batch->points->width, batch->state->names,
                                  wf_row(batch->points, rows[side])),
                       0);
        lua_pushvalue(L, 3);
        lua_call(L, 3, 1);
        double distance = batch->distance[p] = program_pop_number(L, "a distance");
        if (!(distance >= 0 && isfinite(distance)))
            sandbox_error(L,
                          "the distance between '%s' and '%s' is %f; it must be finite and "
                          "not negative",
                          batch->points->keys->id[rows[0]], batch->points->keys->id[rows[1]],
                          distance);
    }
    return 0;
}

static void measure(const void *state, const WfMatrix *points, const WfPairs *pairs,
                    double *distance)
{
    Sandbox *sandbox = ((const State *)state)->program->sandbox[pairs->thread];
    sandbox_enter(sandbox, pairs->call, measure_batch, &(Batch){state, points, pairs, distance});
}

/* The declarer puts the port `data` first. */
bool distance_run(WfCall *call, const void *args, void *results)
{
    const WfMatrix *points = *(const WfMatrix *const *)((const Args *)args)->slot;
    const Program *program = program_new(call, args, false);
    if (!program)
        return false;
    WfDistance *distance = wf_distance_new(call, points);
    State *state = WF_NEW(distance, State, 1);
    *state = (State){program, matrix_view(call, points).keys[ALONG]};
    wf_keep(state, state->names);
    wf_keep(state, program);
    distance->measure = measure;
    distance->state = state;
    *(const WfDistance **)results = distance;
    return true;
}
