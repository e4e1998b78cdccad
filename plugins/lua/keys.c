/* From the ids and positions that scripts hold, to rows. */
#include "array.h"

uint32_t keys_find(lua_State *L, const WfKeys *keys, const char *id)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, keys) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_createtable(L, 0, (int)keys->count);
        for (size_t i = 0; i < keys->count; i++) {
            lua_pushinteger(L, (lua_Integer)i);
            lua_setfield(L, -2, keys->id[i]);
        }
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, keys);
    }
    uint32_t row = lua_getfield(L, -1, id) == LUA_TNIL ? WF_NO_ROW : (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return row;
}

const char *push_suggestion(lua_State *L, const char *word, WfTexts names)
{
    WfCall *call = sandbox_of(L)->call;
    const void *scratch = wf_alloc(call, 0, 0);
    const char *hint = lua_pushstring(L, wf_suggest(scratch, word, names));
    wf_release(call, scratch);
    return hint;
}

uint32_t checked_position(lua_State *L, double position, size_t count)
{
    if (!(position >= 1 && position <= (double)count) || position != floor(position))
        sandbox_error(L, "there is no position %f; they run from 1 to %I", position,
                      (lua_Integer)count);
    return (uint32_t)position - 1;
}

size_t keys_position(lua_State *L, int index, size_t count, const WfKeys *keys)
{
    if (lua_type(L, index) == LUA_TNUMBER)
        return checked_position(L, lua_tonumber(L, index), count);
    const char *id = sandbox_text(L, index, "an id or a name");
    uint32_t position = keys ? keys_find(L, keys, id) : WF_NO_ROW;
    if (position == WF_NO_ROW)
        sandbox_error(L, "nothing here is called '%s'%s", id,
                      keys ? push_suggestion(L, id, (WfTexts){count, (const char **)keys->id})
                           : "");
    return position;
}
