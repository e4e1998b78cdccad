/* The loop that works out an expression for each row of a table. */
#include "array.h"

enum { EVALUATE = 1, ROW, SCOPE, NAMED, IDS, USUAL, OTHER };

/* Pushes each name and its column, which then stay on the stack. Returns how many. */
static int push_named(lua_State *L, size_t rows)
{
    int count = 0;
    luaL_checktype(L, NAMED, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, NAMED); lua_pushvalue(L, -2), count++) {
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        luaL_argcheck(L, array_column(L, -1)->count[ALONG] == rows, NAMED, "lengths differ");
    }
    return count;
}

/* (evaluate, row, scope, columns by name, ids, "number" or "boolean", other): a column of what
 * evaluate(row) gives, with the row's cells and, at 1, its position in the scope. A value that is
 * not finite, or not of the usual type, is left missing and given to other(position, value). */
int each_row(lua_State *L)
{
    static const char *const USUAL_TYPES[] = {"number", "boolean", NULL};
    bool booleans = luaL_checkoption(L, USUAL, NULL, USUAL_TYPES);
    luaL_checktype(L, SCOPE, LUA_TTABLE);
    lua_settop(L, OTHER);
    const Array *ids = array_column(L, IDS);
    int named = push_named(L, ids->count[ALONG]);
    double *cells = array_new(L, ids);
    for (size_t i = 0; i < ids->count[ALONG]; i++) {
        for (int name = OTHER + 1; name < OTHER + 2 * named; name += 2) {
            lua_pushvalue(L, name);
            push_cell(L, lua_touserdata(L, name + 1), i);
            lua_rawset(L, SCOPE);
        }
        lua_pushinteger(L, (lua_Integer)i + 1);
        lua_rawseti(L, SCOPE, 1);
        lua_pushvalue(L, EVALUATE);
        lua_pushvalue(L, ROW);
        lua_call(L, 1, 1);
        cells[i] = lua_type(L, -1) != (booleans ? LUA_TBOOLEAN : LUA_TNUMBER) ? NAN
                   : booleans ? (double)lua_toboolean(L, -1)
                              : lua_tonumber(L, -1);
        if (!isfinite(cells[i])) {
            cells[i] = NAN;
            lua_pushvalue(L, OTHER);
            lua_pushinteger(L, (lua_Integer)i + 1);
            lua_pushvalue(L, -3);
            lua_call(L, 2, 0);
        }
        lua_pop(L, 1);
    }
    return 1;
}
