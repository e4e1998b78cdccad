/* A standardiser: fit(x, args, name) gives a column's statistics, and apply(x, fitted, args, name)
 * scales it. Each thread has its own state. */
#include <glib.h>

#include "program.h"

typedef struct {
    const char *const *names; /* of the statistics, or NULL */
    const WfSample *column;
    double *statistic, *scaled;
} Job;

static void push_function_and_column(lua_State *L, const char *function, const WfSample *column)
{
    sandbox_seed(sandbox_of(L), g_str_hash(column->name));
    program_push(L, function);
    array_view(L, array_line(column->count, NULL, column->x), 0);
}

static int fit(lua_State *L)
{
    const Job *job = lua_touserdata(L, 1);
    push_function_and_column(L, "fit", job->column);
    program_push_args(L);
    lua_pushstring(L, job->column->name);
    lua_call(L, 3, 1);
    for (size_t s = 0; job->names[s]; s++) {
        if (!lua_istable(L, 2) || lua_getfield(L, 2, job->names[s]) != LUA_TNUMBER ||
            !isfinite(lua_tonumber(L, -1)))
            sandbox_error(L, "fit must return a table with a finite '%s', but did not for '%s'",
                          job->names[s], job->column->name);
        job->statistic[s] = program_pop_number(L, "fit");
    }
    return 0;
}

static int apply(lua_State *L)
{
    const Job *job = lua_touserdata(L, 1);
    push_function_and_column(L, "apply", job->column);
    lua_newtable(L);
    for (size_t s = 0; job->names && job->names[s]; s++) {
        lua_pushnumber(L, job->statistic[s]);
        lua_setfield(L, -2, job->names[s]);
    }
    program_push_args(L);
    lua_pushstring(L, job->column->name);
    lua_call(L, 4, 1);
    const Array *scaled = array_numbers_for(L, -1, job->column->count, NULL);
    array_copy_line(scaled, 0, job->scaled);
    return 0;
}

static void enter(const Args *args, lua_CFunction body, Job job)
{
    job.names = args->program->op->statistics;
    sandbox_enter(args->program->sandbox[job.column->thread], job.column->call, body, &job);
}

void standardiser_fit(const void *args, const WfSample *column, double *statistic)
{
    enter(args, fit, (Job){.column = column, .statistic = statistic});
}

void standardiser_apply(const void *args, const WfSample *column, const double *statistic,
                        double *scaled)
{
    enter(args, apply, (Job){.column = column, .statistic = (double *)statistic, .scaled = scaled});
}

bool standardiser_prepare(WfCall *call, void *args, void *)
{
    return (((Args *)args)->program = program_new(call, args, false)) != NULL;
}
