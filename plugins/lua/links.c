/* Graphs, distances and similarities in scripts. Links are columns of positions and weights. */
#include "values.h"

enum { BYTES_A_LINK = 64 };

static double *push_column(lua_State *L, size_t count, const WfKeys *keys)
{
    Array shape = array_line(count, keys, NULL);
    return array_new(L, &shape);
}

/* An undirected link is given from both ends. */
static int links(lua_State *L)
{
    const WfGraph *graph = value_at(L, 1, WF_GRAPH);
    size_t count = graph->start[graph->rows];
    double *from = push_column(L, count, NULL), *to = push_column(L, count, NULL);
    for (size_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++) {
            from[e] = (double)i + 1;
            to[e] = graph->to[e] + 1;
        }
    array_view(L, array_line(count, NULL, graph->weight), 0);
    return 3;
}

static int neighbours(lua_State *L)
{
    const WfGraph *graph = value_at(L, 1, WF_GRAPH);
    size_t row = keys_position(L, 2, graph->rows, graph->keys);
    size_t first = graph->start[row], count = graph->start[row + 1] - first;
    double *to = push_column(L, count, NULL);
    for (size_t e = 0; e < count; e++)
        to[e] = graph->to[first + e] + 1;
    array_view(L, array_line(count, NULL, graph->weight + first), 0);
    return 2;
}

static int weight(lua_State *L)
{
    const WfGraph *graph = value_at(L, 1, WF_GRAPH);
    size_t from = keys_position(L, 2, graph->rows, graph->keys);
    size_t to = keys_position(L, 3, graph->rows, graph->keys);
    size_t e = graph->start[from], end = graph->start[from + 1];
    while (e < end && graph->to[e] < to)
        e++;
    lua_pushnumber(L, e < end && graph->to[e] == to ? graph->weight[e] : 0);
    return 1;
}

static int directed(lua_State *L)
{
    lua_pushboolean(L, ((const WfGraph *)value_at(L, 1, WF_GRAPH))->directed);
    return 1;
}

/* With no column, multiplies ones: the degrees. */
static int times(lua_State *L)
{
    const WfGraph *graph = value_at(L, 1, WF_GRAPH);
    const Array *given =
        lua_isnone(L, 2) ? NULL : array_numbers_for(L, 2, graph->rows, graph->keys);
    double *x = push_column(L, graph->rows, NULL), *y = push_column(L, graph->rows, graph->keys);
    for (size_t i = 0; i < graph->rows; i++)
        x[i] = given ? array_cell(given, 0, i) : 1;
    wf_graph_multiply(sandbox_of(L)->call, graph, x, y);
    if (wf_failed(sandbox_of(L)->call))
        sandbox_error(L, "stopped");
    return 1;
}

static int components(lua_State *L)
{
    const WfGraph *graph = value_at(L, 1, WF_GRAPH);
    WfCall *call = sandbox_charge(L, 8.0 * (double)graph->rows);
    uint32_t *component = WF_NEW(call, uint32_t, graph->rows);
    wf_graph_components(call, graph, component);
    double *numbers = push_column(L, graph->rows, graph->keys);
    for (size_t i = 0; i < graph->rows; i++)
        numbers[i] = component[i] + 1;
    return 1;
}

/* from, to, then the weights of a similarity, then the distances. */
static int search(lua_State *L, const WfDistance *distance, const WfSimilarity *similarity)
{
    lua_Integer k = luaL_checkinteger(L, 2), rows = (lua_Integer)distance->keys->count;
    if (k < 1 || k >= rows)
        sandbox_error(L, "k must be from 1 to %I, not %I", rows - 1, k);
    WfCall *call = sandbox_charge(L, (double)rows * (double)k * BYTES_A_LINK);
    sandbox_of(L)->in_engine = true;
    const WfNeighbours *best = similarity ? wf_strongest(call, similarity, (size_t)k)
                                          : wf_neighbours(call, distance, (size_t)k);
    sandbox_of(L)->in_engine = false;
    if (!best)
        sandbox_error(L, "stopped");
    size_t count = best->rows * best->k;
    double *from = push_column(L, count, NULL), *to = push_column(L, count, NULL);
    for (size_t i = 0, e = 0; i < best->rows; i++)
        for (; e < (i + 1) * best->k; e++) {
            from[e] = (double)i + 1;
            to[e] = best->index[e] + 1;
        }
    if (similarity)
        array_view(L, array_line(count, NULL, best->weight), 0);
    array_view(L, array_line(count, NULL, best->distance), 0);
    return similarity ? 4 : 3;
}

static int nearest(lua_State *L)
{
    return search(L, value_at(L, 1, WF_DISTANCE), NULL);
}

static int strongest(lua_State *L)
{
    const WfSimilarity *similarity = value_at(L, 1, WF_SIMILARITY);
    return search(L, similarity->distance, similarity);
}

static int between(lua_State *L)
{
    const void *value = value_at(L, 1, WF_DISTANCE | WF_SIMILARITY);
    const WfSimilarity *similarity = wf_type(value) == WF_SIMILARITY ? value : NULL;
    const WfDistance *distance = similarity ? similarity->distance : value;
    uint32_t from = (uint32_t)keys_position(L, 2, distance->keys->count, distance->keys);
    uint32_t to = (uint32_t)keys_position(L, 3, distance->keys->count, distance->keys);
    double measured = 0, weighed = 0;
    WfPairs pair = {1, &measured, &from, &to, sandbox_of(L)->call, 0};
    wf_distance_measure(distance, &pair, &measured);
    if (similarity)
        similarity->kernel(similarity->args, &pair, &weighed);
    lua_pushnumber(L, similarity ? weighed : measured);
    return 1;
}

/* (ids, from, to, weight, directed) */
static int graph_new(lua_State *L)
{
    const WfKeys *keys = array_column(L, 1)->keys[ALONG];
    luaL_argcheck(L, keys, 1, "needs ids");
    size_t count = array_column(L, 2)->count[ALONG], kept = 0;
    const Array *from = array_numbers_for(L, 2, count, NULL),
                *to = array_numbers_for(L, 3, count, NULL);
    const Array *weights = array_numbers_for(L, 4, count, NULL);
    bool one_way = lua_toboolean(L, 5);
    WfLink *list = sandbox_scratch(L, count, sizeof *list);
    for (size_t e = 0; e < count; e++) {
        WfLink link = {checked_position(L, array_cell(from, 0, e), keys->count),
                       checked_position(L, array_cell(to, 0, e), keys->count),
                       array_cell(weights, 0, e)};
        if (!(link.weight >= 0 && isfinite(link.weight)))
            sandbox_error(L,
                          "the link between '%s' and '%s' has the weight %f; weights must be "
                          "finite and not negative",
                          keys->id[link.from], keys->id[link.to], link.weight);
        if (link.weight > 0)
            list[kept++] = link;
    }
    WfCall *call = sandbox_charge(L, (double)(kept + keys->count) * BYTES_A_LINK);
    push_value(L, wf_graph_from_links(call, keys, list, kept, one_way));
    return 1;
}

void links_open(lua_State *L)
{
    static const luaL_Reg methods[] = {{"links", links},
                                       {"neighbours", neighbours},
                                       {"weight", weight},
                                       {"directed", directed},
                                       {"times", times},
                                       {"degree", times},
                                       {"components", components},
                                       {"nearest", nearest},
                                       {"strongest", strongest},
                                       {"between", between},
                                       {0}};
    luaL_setfuncs(L, methods, 0);
    lua_pushcfunction(L, graph_new);
    lua_setfield(L, -3, "graph");
}
