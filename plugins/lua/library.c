/* All that a script can reach: Lua's safe parts, and the functions that lua/wardflow.lua builds on.
 */
#include <glib.h>
#include <lualib.h>
#include <string.h>

#include "values.h"

enum { MOST_LINES = 1000 };

extern const char sandbox_source[], wardflow_source[];

static int say(lua_State *L, void (*record)(WfCall *, const char *, ...))
{
    const char *text = luaL_checkstring(L, 1);
    Sandbox *sandbox = sandbox_of(L);
    if (sandbox->lines_logged > MOST_LINES)
        return 0;
    WfCall *call = sandbox_charge(L, 0);
    if (sandbox->lines_logged++ == MOST_LINES)
        wf_note(call, "the script's further lines are left out");
    else
        record(call, "%.2000s", text);
    return 0;
}

static int note(lua_State *L)
{
    return say(L, wf_note);
}

static int finding(lua_State *L)
{
    return say(L, wf_finding);
}

static int fail(lua_State *L)
{
    wf_fail(sandbox_of(L)->call, "%.2000s", luaL_checkstring(L, 1));
    return lua_error(L);
}

static int suggest(lua_State *L)
{
    const char *word = luaL_checkstring(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t count = lua_rawlen(L, 2);
    WfTexts names = {count, sandbox_scratch(L, count, sizeof(char *))};
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        names.item[i] = sandbox_text(L, -1, "a name");
        lua_pop(L, 1);
    }
    push_suggestion(L, word, names);
    return 1;
}

static int call_upvalue(lua_State *L)
{
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

/* A tail call to a Lua function drops the caller's line from errors; one through C does not. */
static int keep_line(lua_State *L)
{
    lua_settop(L, 1);
    lua_pushcclosure(L, call_upvalue, 1);
    return 1;
}

static int draw(lua_State *L)
{
    WfRandom *random = &sandbox_of(L)->random;
    int given = lua_gettop(L);
    if (given == 0) {
        lua_pushnumber(L, wf_random_unit(random));
        return 1;
    }
    lua_Integer low = given > 1 ? luaL_checkinteger(L, 1) : 1, high = luaL_checkinteger(L, given);
    luaL_argcheck(L, low <= high, given, "interval is empty");
    size_t span = (size_t)high - (size_t)low + 1;
    size_t offset = span ? wf_random_below(random, span) : wf_random_bits(random);
    size_t drawn = (size_t)low + offset;
    lua_pushinteger(L, (lua_Integer)drawn);
    return 1;
}

static int reseed(lua_State *L)
{
    Sandbox *sandbox = sandbox_of(L);
    sandbox->seed = (uint64_t)luaL_optinteger(L, 1, 0);
    sandbox_seed(sandbox, 0);
    return 0;
}

static void run_source(lua_State *L, const char *source, int core)
{
    if (luaL_loadbufferx(L, source, strlen(source), "=" LIBRARY_CHUNK, "t") != LUA_OK)
        lua_error(L);
    lua_pushvalue(L, core);
    lua_call(L, 1, 1);
}

int library_open(lua_State *L)
{
    static const luaL_Reg standard[] = {{LUA_GNAME, luaopen_base},
                                        {LUA_TABLIBNAME, luaopen_table},
                                        {LUA_STRLIBNAME, luaopen_string},
                                        {LUA_UTF8LIBNAME, luaopen_utf8},
                                        {LUA_MATHLIBNAME, luaopen_math}};
    static const luaL_Reg random[] = {{"random", draw}, {"randomseed", reseed}, {0}};
    static const luaL_Reg core[] = {{"note", note},       {"finding", finding},     {"fail", fail},
                                    {"suggest", suggest}, {"keep_line", keep_line}, {0}};
    for (size_t i = 0; i < G_N_ELEMENTS(standard); i++)
        luaL_requiref(L, standard[i].name, standard[i].func, true);
    luaL_setfuncs(L, random, 0);
    sandbox_seed(sandbox_of(L), 0);

    lua_newtable(L);
    int functions = lua_gettop(L);
    luaL_setfuncs(L, core, 0);
    array_open(L);
    values_open(L);
    run_source(L, wardflow_source, functions);
    lua_setfield(L, LUA_REGISTRYINDEX, LIBRARY_CHUNK);
    run_source(L, sandbox_source, functions);
    return 0;
}
