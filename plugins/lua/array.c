/* Making arrays, and matching one to another by id. */
#include "array.h"

#include <stdckdint.h>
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
    if (ckd_mul(&cells, like->count[DOWN], like->count[ALONG]))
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

Array array_transposed(const Array *a)
{
    return (Array){{a->count[ALONG], a->count[DOWN]},
                   {a->step[ALONG], a->step[DOWN]},
                   {a->keys[ALONG], a->keys[DOWN]},
                   a->matrix,
                   a->numbers};
}

void push_ids(lua_State *L, const WfKeys *keys)
{
    if (!keys) {
        lua_pushnil(L);
        return;
    }
    array_view(L, array_line(keys->count, keys, NULL), 0)->text = keys->id;
}

const Array *array_gather(lua_State *L, int index, int axis, size_t count,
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
    array = array_gather(L, index, axis, count, positions, keys);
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
