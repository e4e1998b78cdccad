/* What a script can ask of an array: its cells, by position, id and name, and choices of them. */
#include "array.h"

static const Array *array_matrix(lua_State *L, int index)
{
    const Array *array = luaL_checkudata(L, index, ARRAY);
    if (!array->matrix)
        sandbox_error(L, "expected a matrix, not a column");
    return array;
}

/* The axis that ids and positions refer to. */
static int first_axis(const Array *array)
{
    return array->matrix ? DOWN : ALONG;
}

static int push_line(lua_State *L, const Array *m, int axis)
{
    size_t at = keys_position(L, 2, m->count[axis], m->keys[axis]);
    Array line = array_line(m->count[!axis], m->keys[!axis], m->numbers + at * m->step[axis]);
    line.step[ALONG] = m->step[!axis];
    line.columns = axis == ALONG && m->columns ? &m->columns[at] : NULL;
    array_view(L, line, 1);
    return 1;
}

static int row(lua_State *L)
{
    return push_line(L, array_matrix(L, 1), DOWN);
}

static int column(lua_State *L)
{
    return push_line(L, array_matrix(L, 1), ALONG);
}

static int at(lua_State *L)
{
    const Array *array = array_column(L, 1);
    return push_cell(L, array, keys_position(L, 2, array->count[ALONG], array->keys[ALONG]));
}

/* A number is a row. Text is a method, or else a matrix's column or a column's id. */
static int look_up(lua_State *L)
{
    const Array *array = lua_touserdata(L, 1);
    if (lua_type(L, 2) == LUA_TNUMBER) {
        size_t count = array->count[first_axis(array)];
        if (lua_tonumber(L, 2) == (double)count + 1)
            return 0; /* where ipairs stops */
        return array->matrix ? row(L)
                             : push_cell(L, array, checked_position(L, lua_tonumber(L, 2), count));
    }
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL)
        return 1;
    return array->matrix ? column(L) : at(L);
}

static int assign(lua_State *L)
{
    sandbox_error(L,
                  "columns and matrices cannot be changed; make a new one with map or wf.column");
}

static int length(lua_State *L)
{
    const Array *array = luaL_checkudata(L, 1, ARRAY);
    lua_pushinteger(L, (lua_Integer)array->count[first_axis(array)]);
    return 1;
}

static int type(lua_State *L)
{
    const Array *array = luaL_checkudata(L, 1, ARRAY);
    lua_pushstring(L, array->matrix ? "matrix" : array->text ? "text" : "numbers");
    return 1;
}

static int describe(lua_State *L)
{
    const Array *array = luaL_checkudata(L, 1, ARRAY);
    lua_Integer down = (lua_Integer)array->count[DOWN], along = (lua_Integer)array->count[ALONG];
    if (array->matrix)
        lua_pushfstring(L, "matrix of %I x %I", down, along);
    else
        lua_pushfstring(L, "column of %I", along);
    return 1;
}

static int ids(lua_State *L)
{
    const Array *array = luaL_checkudata(L, 1, ARRAY);
    push_ids(L, array->keys[first_axis(array)]);
    return 1;
}

static int heading(lua_State *L)
{
    const WfKeys *keys = array_column(L, 1)->keys[ALONG];
    lua_pushstring(L, keys ? keys->name : NULL);
    return 1;
}

static int names(lua_State *L)
{
    push_ids(L, array_matrix(L, 1)->keys[ALONG]);
    return 1;
}

static int transposed(lua_State *L)
{
    array_view(L, array_transposed(array_matrix(L, 1)), 1);
    return 1;
}

static int take(lua_State *L)
{
    const Array *array = luaL_checkudata(L, 1, ARRAY), *wanted = array_column(L, 2);
    int axis = first_axis(array);
    size_t count = wanted->count[ALONG];
    uint32_t *positions = sandbox_scratch(L, count, sizeof *positions);
    for (size_t i = 0; wanted->numbers && i < count; i++)
        positions[i] = checked_position(L, array_cell(wanted, 0, i), array->count[axis]);
    for (size_t i = 0; wanted->text && i < count; i++) {
        push_cell(L, wanted, i);
        positions[i] = (uint32_t)keys_position(L, -1, array->count[axis], array->keys[axis]);
        lua_pop(L, 1);
    }
    array_gather(L, 1, axis, count, positions, wanted->keys[ALONG]);
    return 1;
}

static int filter(lua_State *L)
{
    const Array *array = luaL_checkudata(L, 1, ARRAY);
    int axis = first_axis(array);
    const WfKeys *keys = array->keys[axis];
    const Array *mask = array_numbers_for(L, 2, array->count[axis], keys);
    uint32_t *positions = sandbox_scratch(L, array->count[axis], sizeof *positions);
    size_t count = 0;
    for (uint32_t i = 0; i < array->count[axis]; i++)
        if (fabs(array_cell(mask, 0, i)) > 0)
            positions[count++] = i;
    keys = keys && sandbox_of(L)->alone
               ? wf_keys_subset(sandbox_charge(L, 12.0 * (double)count), keys, count, positions)
               : NULL;
    array_gather(L, 1, axis, count, positions, keys);
    return 1;
}

static int map(lua_State *L)
{
    const Array *array = array_numbers(L, 1);
    double *cells = array_new(L, array);
    for (size_t i = 0; i < array->count[DOWN]; i++)
        for (size_t j = 0; j < array->count[ALONG]; j++) {
            lua_pushvalue(L, 2);
            lua_pushnumber(L, array_cell(array, i, j));
            lua_call(L, 1, 1);
            if (lua_type(L, -1) != LUA_TNUMBER)
                sandbox_error(L, "expected a number for %f, not %s", array_cell(array, i, j),
                              luaL_typename(L, -1));
            *cells++ = lua_tonumber(L, -1);
            lua_pop(L, 1);
        }
    return 1;
}

void array_open(lua_State *L)
{
    static const luaL_Reg operators[] = {
        {"__newindex", assign}, {"__len", length}, {"__tostring", describe}, {0}};
    static const luaL_Reg methods[] = {
        {"type", type}, {"ids", ids},         {"names", names},
        {"row", row},   {"column", column},   {"at", at},
        {"take", take}, {"filter", filter},   {"transposed", transposed},
        {"map", map},   {"heading", heading}, {0}};
    build_open(L);
    luaL_newmetatable(L, ARRAY);
    luaL_setfuncs(L, operators, 0);
    lua_pushliteral(L, "array");
    lua_setfield(L, -2, "__metatable");
    luaL_newlib(L, methods);
    arithmetic_open(L);
    statistics_open(L);
    lua_pushcclosure(L, look_up, 1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}
