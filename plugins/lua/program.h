/* A script as one step runs it: loaded into its states, with the step's arguments. */
#pragma once

#include "values.h"

/* A file, as it was when the workflow was checked. The state of the operation that it declares. */
typedef struct {
    const char *path, *source;
    size_t length;
} Script;

typedef struct {
    const WfOp *op;
    Sandbox **sandbox; /* one for each thread, or one alone */
} Program;

/* The args of a Lua operation: its program, then a slot for each key in the order declared. */
typedef struct {
    const Program *program;
    WfValues slot[]; /* as large as any key */
} Args;

/* Runs the script and pushes the table that it returns. */
void script_evaluate(lua_State *L, const Script *script);

/* Owned by the call. Runs the script's `prepare` in each state. NULL after wf_fail. */
Program *program_new(WfCall *call, const Args *args, bool alone);

/* Pushes a member of the script's declaration, or the table of its arguments. */
int program_push(lua_State *L, const char *member);
void program_push_args(lua_State *L);

/* Pops what a function gave, which must be a number. */
double program_pop_number(lua_State *L, const char *function);

/* The stream of math.random for a pair, the same both ways round. */
static inline void program_seed_pair(lua_State *L, const WfPairs *pairs, size_t p)
{
    uint64_t from = pairs->from[p], to = pairs->to[p];
    sandbox_seed(sandbox_of(L), wf_min(from, to) << 32 | wf_max(from, to));
}

/* The callbacks of each kind of operation, one file each. */
bool step_check(WfCall *call, const void *args);
bool step_run(WfCall *call, const void *args, void *results);
bool distance_run(WfCall *call, const void *args, void *results);
bool kernel_prepare(WfCall *call, void *args, void *similarity);
void kernel_weigh(const void *args, const WfPairs *pairs, double *weight);
bool standardiser_prepare(WfCall *call, void *args, void *variables);
void standardiser_fit(const void *args, const WfSample *column, double *statistic);
void standardiser_apply(const void *args, const WfSample *column, const double *statistic,
                        double *scaled);
