/* Arrays and ids made from Lua's lists. */
#include <string.h>

#include "array.h"

static const WfKeys *keys_at(lua_State *L, int index)
{
    return lua_isnoneornil(L, index) ? NULL : array_column(L, index)->keys[ALONG];
}

static bool holds_text(lua_State *L, int list, size_t count)
{
    int type = LUA_TNIL;
    for (size_t i = 0; type == LUA_TNIL && i < count; i++) {
        type = lua_rawgeti(L, list, (lua_Integer)i + 1);
        lua_pop(L, 1);
    }
    return type == LUA_TSTRING;
}

/* The strings are held by a copy of the list, which the script cannot change. */
static void push_text(lua_State *L, int list, Array shape)
{
    size_t count = shape.count[ALONG];
    const char **text = sandbox_scratch(L, count, sizeof *text);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        bool missing = lua_rawgeti(L, list, (lua_Integer)i + 1) == LUA_TNIL;
        text[i] = missing ? NULL : sandbox_text(L, -1, "each cell of a column of text");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setiuservalue(L, -2, 1);
    shape.text = text;
    array_view(L, shape, -1);
}

/* (list, ids or nil). Booleans are 1 and 0, and nil is missing. */
static int column(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    const WfKeys *keys = keys_at(L, 2);
    Array shape = array_line(keys ? keys->count : lua_rawlen(L, 1), keys, NULL);
    if (shape.count[ALONG] > INT32_MAX)
        sandbox_error(L, "the list is too long");
    if (holds_text(L, 1, shape.count[ALONG])) {
        push_text(L, 1, shape);
        return 1;
    }
    double *cells = array_new(L, &shape);
    for (size_t i = 0; i < shape.count[ALONG]; i++) {
        int type = lua_rawgeti(L, 1, (lua_Integer)i + 1);
        if (type != LUA_TNIL && type != LUA_TBOOLEAN && type != LUA_TNUMBER)
            sandbox_error(L, "cell %I of a column of numbers is a %s", (lua_Integer)i + 1,
                          lua_typename(L, type));
        cells[i] = type == LUA_TNIL       ? NAN
                   : type == LUA_TBOOLEAN ? (double)lua_toboolean(L, -1)
                                          : lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    return 1;
}

/* (ids): the column 1, 2, 3, ... on those ids. */
static int positions(lua_State *L)
{
    const Array *ids = array_column(L, 1);
    double *cells = array_new(L, ids);
    for (size_t i = 0; i < ids->count[ALONG]; i++)
        cells[i] = (double)i + 1;
    return 1;
}

/* (column, ids): the column on those ids. */
static int align(lua_State *L)
{
    const Array *ids = array_column(L, 2);
    array_column(L, 1);
    Array aligned = *array_align(L, 1, ALONG, ids->count[ALONG], ids->keys[ALONG]);
    aligned.keys[ALONG] = ids->keys[ALONG];
    array_view(L, aligned, 1);
    return 1;
}

/* (list of distinct text, heading) */
static int ids(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    const char *heading = sandbox_text(L, 2, "the heading of the ids");
    size_t count = lua_rawlen(L, 1), bytes = strlen(heading);
    const char **text = sandbox_scratch(L, count, sizeof *text);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        text[i] = sandbox_text(L, -1, "an id or a name");
        bytes += lua_rawlen(L, -1) + 2 * sizeof *text;
        lua_pop(L, 1);
    }
    const WfKeys *keys = wf_keys_new(sandbox_charge(L, (double)bytes), heading, count, text);
    for (size_t i = 0; i < count; i++)
        if (keys_find(L, keys, text[i]) != i)
            sandbox_error(L, "'%s' is repeated", text[i]);
    push_ids(L, keys);
    return 1;
}

/* (list of columns, ids, names): a matrix. */
static int stack(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    const WfKeys *rows = keys_at(L, 2), *names = keys_at(L, 3);
    luaL_argcheck(L, rows && names, 2, "needs ids and names");
    double *cells =
        array_new(L, &(Array){{rows->count, names->count}, .keys = {rows, names}, .matrix = true});
    for (size_t j = 0; j < names->count; j++) {
        lua_rawgeti(L, 1, (lua_Integer)j + 1);
        const Array *from = array_numbers_for(L, -1, rows->count, rows);
        for (size_t i = 0; i < rows->count; i++)
            cells[i * names->count + j] = array_cell(from, 0, i);
        lua_pop(L, 1);
    }
    return 1;
}

static int id_precedes(lua_State *L)
{
    lua_pushboolean(L, wf_id_compare(luaL_checkstring(L, 1), luaL_checkstring(L, 2)) < 0);
    return 1;
}

void build_open(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"column", column}, {"align", align},       {"positions", positions},     {"ids", ids},
        {"stack", stack},   {"each_row", each_row}, {"id_precedes", id_precedes}, {0}};
    luaL_setfuncs(L, functions, 0);
}
