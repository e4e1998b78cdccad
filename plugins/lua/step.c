/* A general step: run(args) returns the results, in the order declared. */
#include "program.h"

static int check(lua_State *L)
{
    program_push(L, "check");
    program_push_args(L);
    lua_call(L, 1, 0);
    return 0;
}

static int run(lua_State *L)
{
    const void **results = lua_touserdata(L, 1);
    const WfField *const *fields = wf_op(sandbox_of(L)->call)->results;
    int count = 0;
    while (fields[count])
        count++;
    luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    program_push(L, "run");
    program_push_args(L);
    lua_call(L, 1, count);
    for (int r = 0; r < count; r++) {
        results[r] = result_at(L, 2 + r, fields[r]);
        lua_settop(L, 1 + count);
    }
    return 0;
}

static bool enter_once(WfCall *call, const Args *args, lua_CFunction body, void *context)
{
    const Program *program = program_new(call, args, true);
    bool done = program && sandbox_enter(program->sandbox[0], call, body, context);
    wf_release(call, program);
    return done;
}

bool step_check(WfCall *call, const void *args)
{
    return enter_once(call, args, check, NULL);
}

bool step_run(WfCall *call, const void *args, void *results)
{
    return enter_once(call, args, run, results);
}
