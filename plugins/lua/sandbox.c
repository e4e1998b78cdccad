#include "sandbox.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SECONDS = 30, DEFAULT_MEGABYTES = 2000, LEAST_VALUE_BYTES = 8192 };

static bool read_limit(WfCall *call, const char *variable, double *limit)
{
    const char *text = g_getenv(variable);
    if (text && *text && !(wf_number_parse(text, limit) && *limit > 0))
        return wf_fail(call, "%s must be a number above 0, not '%s'", variable, text);
    *limit = fmin(*limit, 1e9);
    return true;
}

Allowance *allowance_new(WfCall *call, const void *owner)
{
    Allowance *allowance = WF_NEW(owner, Allowance, 1);
    allowance->seconds = DEFAULT_SECONDS;
    allowance->megabytes = DEFAULT_MEGABYTES;
    bool read = read_limit(call, "WARDFLOW_LUA_SECONDS", &allowance->seconds) &&
                read_limit(call, "WARDFLOW_LUA_MEGABYTES", &allowance->megabytes);
    return read ? allowance : NULL;
}

static const char *out_of_time(const void *owner, const Allowance *allowance)
{
    return wf_format(owner,
                     "used more than %g s of processor time; WARDFLOW_LUA_SECONDS raises this",
                     allowance->seconds);
}

static void *allocate(void *context, void *block, size_t held, size_t wanted)
{
    Sandbox *sandbox = context;
    size_t others = sandbox->bytes - (block ? held : 0);
    if (wanted == 0) {
        free(block);
        sandbox->bytes = others;
        return NULL;
    }
    void *moved = wanted <= sandbox->most_bytes - others ? realloc(block, wanted) : NULL;
    if (moved)
        sandbox->bytes = others + wanted;
    return moved;
}

void sandbox_error(lua_State *L, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    lua_error(L);
    abort();
}

[[noreturn]] static void raise_memory_error(lua_State *L)
{
    sandbox_error(L, "not enough memory"); /* Lua knows this text, and raises LUA_ERRMEM */
}

WfCall *sandbox_charge(lua_State *L, double bytes)
{
    Sandbox *sandbox = sandbox_of(L);
    if (!sandbox->alone)
        sandbox_error(L, "only a hook or a run function can log or make values; kernels, "
                         "standardisers and distances run on many threads");
    bytes += LEAST_VALUE_BYTES;
    if (bytes > (double)(sandbox->most_bytes - sandbox->bytes))
        lua_gc(L, LUA_GCCOLLECT);
    if (bytes > (double)(sandbox->most_bytes - sandbox->bytes))
        raise_memory_error(L);
    sandbox->bytes += (size_t)bytes;
    return sandbox->call;
}

void *sandbox_scratch(lua_State *L, size_t count, size_t size)
{
    if ((double)count * (double)size > (double)sandbox_of(L)->most_bytes)
        raise_memory_error(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    return lua_newuserdatauv(L, count * size, 1);
}

const char *sandbox_text(lua_State *L, int index, const char *what)
{
    if (lua_type(L, index) != LUA_TSTRING)
        sandbox_error(L, "%s must be text, not %s", what, luaL_typename(L, index));
    size_t length = 0;
    const char *text = lua_tolstring(L, index, &length);
    if (!g_utf8_validate_len(text, length, NULL))
        sandbox_error(L, "%s must be UTF-8 text", what);
    return text;
}

/* Makes an error begin with the innermost line that is the user's, rather than the library's. */
static int locate_error(lua_State *L)
{
    const char *message = lua_isstring(L, 1) ? lua_tostring(L, 1) : "failed, with no message";
    if (g_str_has_prefix(message, LIBRARY_CHUNK ":") && strchr(message, ' '))
        message = strchr(message, ' ') + 1;
    lua_Debug frame;
    for (int level = 1; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline < 0 || strcmp(frame.short_src, LIBRARY_CHUNK) == 0)
            continue;
        if (g_str_has_prefix(message, lua_pushfstring(L, "%s:", frame.short_src)))
            lua_pushstring(L, message);
        else
            lua_pushfstring(L, "%s:%d: %s", frame.short_src, frame.currentline, message);
        return 1;
    }
    lua_pushfstring(L, g_str_has_prefix(message, SCRIPT_CHUNK ":") ? "%s" : SCRIPT_CHUNK ": %s",
                    message);
    return 1;
}

static bool report(const Sandbox *sandbox, WfCall *call, int status)
{
    const char *message = status == LUA_ERRRUN ? lua_tostring(sandbox->L, -1) : SCRIPT_CHUNK ": ";
    if (sandbox->late)
        message = wf_format(call, "%.*s %s", (int)strcspn(message, " "), message,
                            out_of_time(call, sandbox->allowance));
    else if (status == LUA_ERRMEM)
        message = wf_format(call, "%sneeds more than %g MB; WARDFLOW_LUA_MEGABYTES raises this",
                            message, sandbox->allowance->megabytes);
    else if (status != LUA_ERRRUN)
        message = SCRIPT_CHUNK ": stack overflow";
    bool in_file = g_str_has_prefix(message, SCRIPT_CHUNK ":");
    /* A kernel or a distance is worked out by the later steps that use it. */
    bool elsewhere = sandbox->step && g_strcmp0(sandbox->step, wf_step_name(call)) != 0;
    return wf_fail(call, "%s%s%.2000s",
                   elsewhere ? wf_format(call, "in step '%s': ", sandbox->step) : "",
                   in_file ? sandbox->path : "", message + (in_file ? strlen(SCRIPT_CHUNK) : 0));
}

bool sandbox_enter(Sandbox *sandbox, WfCall *call, lua_CFunction body, void *context)
{
    lua_State *L = sandbox->L;
    sandbox->call = call;
    if (!timer_start(sandbox))
        return sandbox->late ? report(sandbox, call, LUA_OK)
                             : wf_fail(call, "cannot start the timer that limits a script");
    lua_pushcfunction(L, locate_error);
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, context);
    int status = lua_pcall(L, 1, 0, 1);
    timer_stop(sandbox);
    if (status != LUA_OK || sandbox->late)
        report(sandbox, call, status);
    lua_settop(L, 0);
    return !wf_failed(call);
}

static void close_sandbox(void *resource)
{
    Sandbox *sandbox = resource;
    timer_stop(sandbox); /* if its step was abandoned */
    lua_close(sandbox->L);
}

Sandbox *sandbox_new(WfCall *call, const void *owner, const char *path, Allowance *allowance,
                     bool alone)
{
    Sandbox *sandbox = WF_NEW(owner, Sandbox, 1);
    const char *step = wf_text(sandbox, wf_step_name(call));
    *sandbox = (Sandbox){
        .path = path,
        .step = step,
        .allowance = allowance,
        .most_bytes = (size_t)(allowance->megabytes * 1e6 / (alone ? 1 : wf_threads())),
        .alone = alone,
        .last_words = wf_format(sandbox, "\nwardflow: %s%s: %s\n",
                                step ? wf_format(call, "step '%s': ", step) : "", path,
                                out_of_time(call, allowance)),
    };
    sandbox->L = lua_newstate(allocate, sandbox);
    if (!sandbox->L) {
        report(sandbox, call, LUA_ERRMEM);
        return NULL;
    }
    wf_defer(owner, close_sandbox, sandbox);
    *(Sandbox **)lua_getextraspace(sandbox->L) = sandbox;
    return sandbox_enter(sandbox, call, library_open, NULL) ? sandbox : NULL;
}
