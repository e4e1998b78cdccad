/* The loop that works out an expression for each row of a table. */
#include "array.h"

enum { EVALUATE = 1, PLACE, IDS, USUAL, OTHER, COLUMNS };

/* (evaluate, place, ids, "number" or "boolean", other, columns...): a column of what evaluate gives
 * for each row's cells of those columns, with the row's position in place[1]. A value that is not
 * finite, or not of the usual type, is left missing and given to other(position, value). */
int each_row(lua_State *L)
{
    static const char *const USUAL_TYPES[] = {"number", "boolean", NULL};
    bool booleans = luaL_checkoption(L, USUAL, NULL, USUAL_TYPES);
    luaL_checktype(L, PLACE, LUA_TTABLE);
    luaL_checkany(L, OTHER);
    const Array *ids = array_column(L, IDS);
    int width = lua_gettop(L) - OTHER;
    const Array **columns = sandbox_scratch(L, (size_t)width, sizeof(const Array *));
    for (int j = 0; j < width; j++) {
        columns[j] = array_column(L, COLUMNS + j);
        luaL_argcheck(L, columns[j]->count[ALONG] == ids->count[ALONG], COLUMNS + j,
                      "lengths differ");
    }
    double *cells = array_new(L, ids);
    luaL_checkstack(L, width + LUA_MINSTACK, NULL);
    for (size_t i = 0; i < ids->count[ALONG]; i++) {
        lua_pushinteger(L, (lua_Integer)i + 1);
        lua_rawseti(L, PLACE, 1);
        lua_pushvalue(L, EVALUATE);
        for (int j = 0; j < width; j++)
            push_cell(L, columns[j], i);
        lua_call(L, width, 1);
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
