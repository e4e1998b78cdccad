/* Finding and choosing the cells of arrays, by position, id and name. */
#include "array.h"

#include <string.h>

static Array *push_array(lua_State *L, Array array, size_t cells, int parent)
{
    parent = parent ? lua_absindex(L, parent) : 0;
    size_t header = wf_chunks(sizeof array, sizeof(double));
    Array *pushed = sandbox_scratch(L, header + wf_min(cells, SIZE_MAX / 2), sizeof(double));
    *pushed = array;
    luaL_setmetatable(L, ARRAY);
    if (parent) {
        lua_pushvalue(L, parent);
        lua_setiuservalue(L, -2, 1);
    }
    return pushed;
}

Array *array_view(lua_State *L, Array view, int parent)
{
    return push_array(L, view, 0, parent);
}

static Array *push_like(lua_State *L, const Array *like, int parent)
{
    size_t cells = 0;
    if (__builtin_mul_overflow(like->count[DOWN], like->count[ALONG], &cells))
        cells = SIZE_MAX;
    Array *array = push_array(L, *like, cells, parent);
    array->step[DOWN] = like->count[ALONG];
    array->step[ALONG] = 1;
    array->numbers = like->text ? NULL : (void *)(array + 1);
    array->text = like->text ? (void *)(array + 1) : NULL;
    array->source = NULL;
    return array;
}

double *array_new(lua_State *L, const Array *like)
{
    Array shape = *like;
    shape.text = NULL;
    shape.columns = like->matrix ? like->columns : NULL;
    return (double *)push_like(L, &shape, 0)->numbers;
}

const Array *array_numbers(lua_State *L, int index)
{
    const Array *array = luaL_checkudata(L, index, ARRAY);
    if (!array->numbers)
        sandbox_error(L, "this column holds text, not numbers");
    return array;
}

const Array *array_column(lua_State *L, int index)
{
    const Array *array = luaL_testudata(L, index, ARRAY);
    if (!array || array->matrix)
        sandbox_error(L, "expected a column, not %s", array ? "a matrix" : luaL_typename(L, index));
    return array;
}

static const Array *array_matrix(lua_State *L, int index)
{
    const Array *array = luaL_checkudata(L, index, ARRAY);
    if (!array->matrix)
        sandbox_error(L, "expected a matrix, not a column");
    return array;
}

Array array_transposed(const Array *a)
{
    return (Array){{a->count[ALONG], a->count[DOWN]},
                   {a->step[ALONG], a->step[DOWN]},
                   {a->keys[ALONG], a->keys[DOWN]},
                   a->matrix,
                   a->numbers};
}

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

void push_ids(lua_State *L, const WfKeys *keys)
{
    if (!keys) {
        lua_pushnil(L);
        return;
    }
    array_view(L, array_line(keys->count, keys, NULL), 0)->text = keys->id;
}

static const Array *gather(lua_State *L, int index, int axis, size_t count,
                           const uint32_t *positions, const WfKeys *keys)
{
    const Array *from = lua_touserdata(L, index);
    Array shape = *from;
    shape.count[axis] = count;
    shape.keys[axis] = keys;
    if (from->matrix && axis == ALONG)
        shape.columns = NULL;
    Array *to = push_like(L, &shape, from->text ? index : 0);
    for (size_t i = 0, cell = 0; i < to->count[DOWN]; i++)
        for (size_t j = 0; j < to->count[ALONG]; j++, cell++) {
            size_t row = axis == DOWN ? positions[i] : i, column = axis == DOWN ? j : positions[j];
            if (from->text)
                ((const char **)(to + 1))[cell] = from->text[column];
            else
                ((double *)(to + 1))[cell] = array_cell(from, row, column);
        }
    return to;
}

static bool same_ids(const WfKeys *a, const WfKeys *b)
{
    for (size_t i = 0; a != b && i < a->count; i++)
        if (a->count != b->count || strcmp(a->id[i], b->id[i]) != 0)
            return false;
    return a->count == b->count;
}

const Array *array_align(lua_State *L, int index, int axis, size_t count, const WfKeys *keys)
{
    index = lua_absindex(L, index);
    const Array *array = luaL_checkudata(L, index, ARRAY);
    const WfKeys *own = array->keys[axis];
    if ((!keys || !own) && array->count[axis] != count)
        sandbox_error(L, "expected %I values, not %I", (lua_Integer)count,
                      (lua_Integer)array->count[axis]);
    if (!keys || !own || same_ids(keys, own))
        return array;
    uint32_t *positions = sandbox_scratch(L, count, sizeof *positions);
    for (size_t i = 0; i < count; i++)
        if ((positions[i] = keys_find(L, own, keys->id[i])) == WF_NO_ROW)
            sandbox_error(L, "'%s' is on one side and not on the other", keys->id[i]);
    array = gather(L, index, axis, count, positions, keys);
    lua_replace(L, index);
    lua_pop(L, 1);
    return array;
}

const Array *array_numbers_for(lua_State *L, int index, size_t count, const WfKeys *keys)
{
    array_column(L, index);
    array_align(L, index, ALONG, count, keys);
    return array_numbers(L, index);
}

/* The axis that ids and positions refer to. */
static int first_axis(const Array *array)
{
    return array->matrix ? DOWN : ALONG;
}

static int push_cell(lua_State *L, const Array *column, size_t position)
{
    if (column->text)
        lua_pushstring(L, column->text[position]);
    else
        lua_pushnumber(L, array_cell(column, 0, position));
    return 1;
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
    for (size_t i = 0; i < count; i++) {
        push_cell(L, wanted, i);
        positions[i] = (uint32_t)keys_position(L, -1, array->count[axis], array->keys[axis]);
        lua_pop(L, 1);
    }
    gather(L, 1, axis, count, positions, wanted->keys[ALONG]);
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
    gather(L, 1, axis, count, positions, keys);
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
