/* One Lua state, which reaches nothing outside itself and has limited memory and time. */
#pragma once

#include <lauxlib.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <wardflow/plugin.h>

/* What one step may use, over all its states. */
typedef struct {
    double seconds, megabytes;
    atomic_llong nanoseconds_used;
} Allowance;

typedef struct {
    lua_State *L;
    const char *path, *step;
    Allowance *allowance;
    size_t bytes, most_bytes, lines_logged;
    /* The step's only state, used once, on the main thread. Only then may it log or make values. */
    bool alone;
    WfCall *call; /* that it is working for now */
    uint64_t seed;
    WfRandom random;

    const char *last_words; /* printed if it cannot be interrupted */
    timer_t timer;
    bool timed;
    long long began;
    volatile sig_atomic_t late, in_engine;
} Sandbox;

/* From the environment, which a workflow cannot set. NULL after wf_fail. */
Allowance *allowance_new(WfCall *call, const void *owner);

/* With Lua's safe parts and our library loaded. NULL after wf_fail. */
Sandbox *sandbox_new(WfCall *call, const void *owner, const char *path, Allowance *allowance,
                     bool alone);

/* Runs body, with the context as its argument, under the limits. A Lua error fails the call.
 * Errors unwind with longjmp, so what body allocates must belong to Lua or to the call. */
bool sandbox_enter(Sandbox *sandbox, WfCall *call, lua_CFunction body, void *context);

static inline Sandbox *sandbox_of(lua_State *L)
{
    return *(Sandbox **)lua_getextraspace(L);
}

/* Gives math.random the stream of one item, whichever thread has it. */
static inline void sandbox_seed(Sandbox *sandbox, uint64_t item)
{
    WfRandom mixer = {item};
    sandbox->random.state = sandbox->seed ^ wf_random_bits(&mixer);
}

/* The call, for making a value of about this size, which counts against the script's memory. */
WfCall *sandbox_charge(lua_State *L, double bytes);

/* Raises an error at the script's current line. The format is Lua's: %s, %d, %I and %f. */
[[noreturn]] void sandbox_error(lua_State *L, const char *format, ...);

/* The string at an index, which must be UTF-8 with no NUL. */
const char *sandbox_text(lua_State *L, int index, const char *what);

/* Pushes memory for Lua to collect. */
void *sandbox_scratch(lua_State *L, size_t count, size_t size);

/* timer.c. A sandbox is timed on the thread that it runs on. False if there is no time left. */
bool timer_start(Sandbox *sandbox);
void timer_stop(Sandbox *sandbox);

/* library.c. Leaves the functions that lua/wardflow.lua returns in the registry. */
int library_open(lua_State *L);

/* The names of chunks, as errors show them. */
#define SCRIPT_CHUNK "script"
#define LIBRARY_CHUNK "library"
