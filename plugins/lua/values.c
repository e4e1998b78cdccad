#include "values.h"

static void push_table(lua_State *L, const WfTable *table, WfType type)
{
    push_from_library(L, "wrap");
    lua_pushstring(L, wf_type_name(type));
    push_ids(L, table->keys);
    lua_newtable(L);
    lua_newtable(L);
    for (size_t j = 0; j < table->width; j++) {
        const WfColumn *column = &table->columns[j];
        if (type == WF_CLASSES && column->role != WF_CLASS)
            break;
        lua_pushstring(L, column->name);
        lua_rawseti(L, -3, (lua_Integer)j + 1);
        Array *view = array_view(L, array_line(table->rows, table->keys, column->numbers), 0);
        view->text = column->text;
        view->columns = column;
        view->source = table;
        lua_rawseti(L, -2, (lua_Integer)j + 1);
    }
    lua_call(L, 4, 1);
}

static void push_matrix(lua_State *L, const WfMatrix *matrix)
{
    WfCall *call = sandbox_charge(L, 64.0 * (double)matrix->width);
    array_view(L, matrix_view(call, matrix), 0);
}

Array matrix_view(WfCall *call, const WfMatrix *matrix)
{
    WfTexts names = wf_column_names(call, matrix->columns, matrix->width);
    return (Array){{matrix->rows, matrix->width},
                   {matrix->width, 1},
                   {matrix->keys, wf_keys_new(call, "variable", names.count, names.item)},
                   .matrix = true,
                   .numbers = matrix->cells,
                   .columns = matrix->columns,
                   .source = matrix};
}

void push_value(lua_State *L, const void *value)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    WfType type = wf_type(value);
    if (type == WF_MATRIX) {
        push_matrix(L, value);
    } else if (type & (WF_TABLE | WF_CLASSES)) {
        push_table(L, wf_convert(sandbox_of(L)->call, value, WF_TABLE), type);
    } else {
        *(const void **)lua_newuserdatauv(L, sizeof value, 0) = value;
        luaL_setmetatable(L, VALUE);
    }
}

const void *value_at(lua_State *L, int index, unsigned types)
{
    const void *value = *(const void **)luaL_checkudata(L, index, VALUE);
    if (!(wf_type(value) & types))
        sandbox_error(L, "a %s will not do here", wf_type_name(wf_type(value)));
    return value;
}

static const WfKeys *keys_of(lua_State *L)
{
    const void *value = value_at(L, 1, WF_ANY & ~(WF_MODEL | WF_FIGURE));
    switch (wf_type(value)) {
    case WF_DISTANCE:
        return ((const WfDistance *)value)->keys;
    case WF_SIMILARITY:
        return ((const WfSimilarity *)value)->keys;
    case WF_GRAPH:
        return ((const WfGraph *)value)->keys;
    case WF_LAPLACIAN:
        return ((const WfLaplacian *)value)->keys;
    case WF_TREE:
        return ((const WfTree *)value)->keys;
    default:
        return ((const WfShapes *)value)->keys;
    }
}

static int ids(lua_State *L)
{
    push_ids(L, keys_of(L));
    return 1;
}

static int length(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)keys_of(L)->count);
    return 1;
}

static int type(lua_State *L)
{
    lua_pushstring(L, wf_type_name(wf_type(value_at(L, 1, WF_ANY))));
    return 1;
}

static int table(lua_State *L)
{
    const void *value = value_at(L, 1, WF_GRAPH | WF_TREE | WF_SHAPES);
    size_t rows = wf_type(value) == WF_GRAPH ? wf_graph_links(value) : keys_of(L)->count;
    push_value(L, wf_convert(sandbox_charge(L, 64.0 * (double)rows), value, WF_TABLE));
    return 1;
}

/* What a recipe was made from: a Laplacian's graph, a similarity's distance, a distance's data. */
static int source(lua_State *L)
{
    const void *value = value_at(L, 1, WF_LAPLACIAN | WF_SIMILARITY | WF_DISTANCE);
    if (wf_type(value) == WF_LAPLACIAN)
        push_value(L, ((const WfLaplacian *)value)->graph);
    else if (wf_type(value) == WF_SIMILARITY)
        push_value(L, ((const WfSimilarity *)value)->distance);
    else
        push_value(L, ((const WfDistance *)value)->points);
    return 1;
}

void values_open(lua_State *L)
{
    static const luaL_Reg operators[] = {{"__len", length}, {"__tostring", type}, {0}};
    static const luaL_Reg methods[] = {
        {"type", type}, {"ids", ids}, {"table", table}, {"source", source}, {0}};
    luaL_newlib(L, methods);
    links_open(L);
    luaL_newmetatable(L, VALUE);
    luaL_setfuncs(L, operators, 0);
    lua_pushliteral(L, "value");
    lua_setfield(L, -2, "__metatable");
    lua_insert(L, -2);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}
