#include "regions.h"

enum { IDS_NAMED = 10, LINKS_AT_ONCE = 2048 };

bool check_floor(WfCall *call, const void *request)
{
    const Request *r = request;
    bool by_people = !isnan(r->min_population);
    if (by_people && r->min_areas)
        return wf_fail(call, "give min_areas or min_population, not both");
    return by_people == (r->population != NULL) ||
           wf_fail(call, "min_population and population, the column that it counts, go together; "
                         "give both");
}

static const WfGraph *undirected(WfCall *call, const WfGraph *graph)
{
    if (!graph->directed)
        return graph;
    WfLink *links = WF_NEW(call, WfLink, graph->start[graph->rows]);
    for (uint32_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            links[e] = (WfLink){i, graph->to[e], 1};
    return wf_graph_from_links(call, graph->keys, links, graph->start[graph->rows], false);
}

/* Unlike a weight, a population may be 0. */
static bool count_people(WfCall *call, const Request *r, const WfKeys *areas, double *mass)
{
    if (!r->people)
        return wf_fail(call, "min_population needs `people`, the table that has the column '%s'",
                       r->population);
    const double *given = wf_table_numbers(call, r->people, r->population);
    const uint32_t *row =
        given ? wf_keys_require(call, areas, r->people->keys, "the table of people") : NULL;
    for (size_t i = 0; row && i < areas->count; i++)
        if ((mass[i] = given[row[i]]) < 0)
            return wf_fail(call, "area '%s' has a population of %g; check the column '%s'",
                           areas->id[i], mass[i], r->population);
    return row != NULL;
}

static bool check_magnitude(WfCall *call, const WfMatrix *data)
{
    for (size_t c = 0; c < data->rows * data->width; c++)
        if (fabs(data->cells[c]) > 1e100)
            return wf_fail(call, "'%s' is too large for sums of squares; standardise it first",
                           data->columns[c % data->width].name);
    return true;
}

bool map_init(Map *map, WfCall *call, const Request *r)
{
    WfLinked matched = wf_graph_match(call, r->graph, r->data, r->unmatched);
    const WfMatrix *data = matched.data ? wf_convert(call, matched.data, WF_MATRIX) : NULL;
    if (!data || !check_magnitude(call, data))
        return false;
    double *mass = WF_NEW(call, double, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        mass[i] = 1;
    double floor = r->population ? r->min_population : fmax(r->min_areas, 1);
    *map =
        (Map){call,
              data,
              undirected(call, matched.graph),
              mass,
              floor,
              wf_format(call, "%s = %.15g", r->population ? "min_population" : "min_areas", floor)};
    return !r->population || count_people(call, r, data->keys, mass);
}

bool check_feasible(const Map *map, size_t count)
{
    WfCall *call = map->call;
    size_t n = map->data->rows;
    if (count > n)
        return wf_fail(call, "count = %zu is more than the map's %s; ask for fewer regions", count,
                       wf_counted(call, n, "area"));
    uint32_t *piece = WF_NEW(call, uint32_t, n);
    size_t pieces = wf_graph_components(call, map->graph, piece);
    if (count < pieces)
        return wf_fail(call,
                       "count = %zu is too few, since no region can span a gap and the map has %s. "
                       "Raise count, or link the pieces",
                       count, wf_graph_describe_split(call, map->graph));
    double *mass = WF_NEW(call, double, pieces), total = 0;
    for (size_t i = 0; i < n; i++) {
        mass[piece[i]] += map->mass[i];
        total += map->mass[i];
    }
    if (total < (double)count * map->floor)
        return wf_fail(
            call, "count = %zu with %s needs %.15g in all, but the map has %.15g; lower either",
            count, map->constraint, (double)count * map->floor, total);
    WfTexts stranded = {0};
    for (size_t i = 0; i < n; i++)
        if (mass[piece[i]] < map->floor)
            wf_texts_add(call, &stranded, map->data->keys->id[i]);
    if (stranded.count)
        return wf_fail(call,
                       "%s cannot be met by %s cut off from the rest of the map: %s. Lower it, "
                       "link the islands, or leave them out",
                       map->constraint, wf_counted(call, stranded.count, "area"),
                       wf_list(call, stranded, IDS_NAMED));
    if (pieces > 1)
        wf_note(call, "each piece of the map takes at least one of the regions; it has %s",
                wf_graph_describe_split(call, map->graph));
    return true;
}

typedef struct {
    const WfMatrix *data;
    const WfLink *link;
    double *squared;
} Measuring;

static void measure(void *context, WfRange range)
{
    const Measuring *m = context;
    for (size_t e = range.begin; e < range.end; e++)
        m->squared[e] = wf_squared_distance(wf_row(m->data, m->link[e].from),
                                            wf_row(m->data, m->link[e].to), m->data->width);
}

Links shortest_first(const Map *map)
{
    const WfGraph *graph = map->graph;
    WfLink *link = WF_NEW(map->call, WfLink, graph->start[graph->rows] / 2);
    size_t count = 0;
    for (uint32_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            if (graph->to[e] > i)
                link[count++] = (WfLink){i, graph->to[e]};
    Measuring m = {map->data, link, WF_NEW(link, double, count)};
    wf_parallel(map->call, count, LINKS_AT_ONCE, measure, &m);
    const uint32_t *order = wf_order(link, m.squared, count);
    Links sorted = {count, WF_NEW(map->call, WfLink, count)};
    for (size_t e = 0; e < count; e++)
        sorted.link[e] = (WfLink){link[order[e]].from, link[order[e]].to, m.squared[order[e]]};
    wf_release(map->call, link);
    return sorted;
}

const WfClasses *regions_of(const Map *map, const uint32_t *label, size_t bound)
{
    WfClasses *classes = wf_classes_new(map->call, map->data->keys);
    wf_classes_add_labels(classes, "region", label, bound);
    return classes;
}
