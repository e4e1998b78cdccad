#include "program.h"

#include <string.h>

void script_evaluate(lua_State *L, const Script *script)
{
    if (luaL_loadbufferx(L, script->source, script->length, "=" SCRIPT_CHUNK, "t") != LUA_OK)
        lua_error(L);
    lua_call(L, 0, 1);
    if (!lua_istable(L, -1))
        sandbox_error(L, "a script must return a table that declares its operation; "
                         "'wardflow new lua NAME' writes one");
}

int program_push(lua_State *L, const char *member)
{
    lua_getfield(L, LUA_REGISTRYINDEX, "declaration");
    int type = lua_getfield(L, -1, member);
    lua_remove(L, -2);
    return type;
}

void program_push_args(lua_State *L)
{
    lua_getfield(L, LUA_REGISTRYINDEX, "args");
}

double program_pop_number(lua_State *L, const char *function)
{
    if (lua_type(L, -1) != LUA_TNUMBER)
        sandbox_error(L, "%s must give a number, not %s", function, luaL_typename(L, -1));
    double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static void push_list(lua_State *L, unsigned type, const void *slot)
{
    lua_newtable(L);
    for (size_t i = 0; i < *(const size_t *)slot; i++) {
        if (type == WF_NUMBERS)
            lua_pushnumber(L, ((const WfNumbers *)slot)->item[i]);
        else if (type == WF_TEXTS)
            lua_pushstring(L, ((const WfTexts *)slot)->item[i]);
        else if (((const WfValues *)slot)->item[i])
            push_value(L, ((const WfValues *)slot)->item[i]);
        else
            lua_pushboolean(L, false);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_key(lua_State *L, const WfField *field, const void *slot)
{
    if (field->type & (WF_NUMBERS | WF_TEXTS | WF_VALUES))
        push_list(L, field->type, slot);
    else if (field->choices)
        lua_pushstring(L, field->choices[*(const int *)slot]);
    else if (field->type == WF_NUMBER)
        lua_pushnumber(L, *(const double *)slot);
    else if (field->type == WF_INTEGER)
        lua_pushinteger(L, *(const int *)slot);
    else if (field->type == WF_FLAG)
        lua_pushboolean(L, *(const bool *)slot);
    else if (field->type == WF_TEXT)
        lua_pushstring(L, *(const char *const *)slot);
    else
        push_value(L, *(const void *const *)slot);
}

/* A state that may outlive the step's inputs is shown none of them. */
static bool is_shown(const Sandbox *sandbox, const WfField *field, const void *slot)
{
    if (field->type & WF_ANY)
        return sandbox->alone && *(const void *const *)slot;
    if (field->type & (WF_NUMBERS | WF_TEXTS | WF_VALUES))
        return true;
    for (const WfSetting *setting = wf_settings(sandbox->call, NULL); setting->key; setting++)
        if (strcmp(setting->key, field->name) == 0)
            return true;
    return false;
}

static int load(lua_State *L)
{
    const Args *args = lua_touserdata(L, 1);
    const WfOp *op = wf_op(sandbox_of(L)->call);
    script_evaluate(L, op->state);
    lua_setfield(L, LUA_REGISTRYINDEX, "declaration");
    lua_newtable(L);
    for (size_t i = 0; op->params[i]; i++)
        if (is_shown(sandbox_of(L), op->params[i], &args->slot[i])) {
            push_key(L, op->params[i], &args->slot[i]);
            lua_setfield(L, -2, op->params[i]->name);
        }
    lua_setfield(L, LUA_REGISTRYINDEX, "args");
    if (op->run != step_run && program_push(L, "prepare") != LUA_TNIL) {
        program_push_args(L);
        lua_call(L, 1, 0);
    }
    return 0;
}

Program *program_new(WfCall *call, const Args *args, bool alone)
{
    Program *program = WF_NEW(call, Program, 1);
    size_t count = alone ? 1 : (size_t)wf_threads();
    *program = (Program){wf_op(call), WF_NEW(program, Sandbox *, count)};
    const Script *script = program->op->state;
    Allowance *allowance = allowance_new(call, program);
    for (size_t t = 0; allowance && t < count; t++) {
        allowance->nanoseconds_used = 0; /* loading counts once, however many threads there are */
        program->sandbox[t] = sandbox_new(call, program, script->path, allowance, alone);
        if (!program->sandbox[t] || !sandbox_enter(program->sandbox[t], call, load, (void *)args))
            return NULL;
    }
    return allowance ? program : NULL;
}
