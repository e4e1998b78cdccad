#include "links.h"

#include <glib.h>
#include <stdlib.h>

enum { STOP, SUM, SMALLEST, LARGEST };
enum { AUTO, KEEP, IGNORE };

typedef struct {
    WfFile path;
    const WfTable *data;
    const char *from, *to, *weight;
    bool directed;
    int values, decimal, repeated, zeros;
} Args;

typedef struct {
    const WfGraph *graph;
} Results;

static LinkFormat format_of(const char *path)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    return g_regex_match_simple("\\.gal(\\.gz)?$", name, 0, 0)      ? LINKS_GAL
           : g_regex_match_simple("\\.[gk]wt(\\.gz)?$", name, 0, 0) ? LINKS_GWT
                                                                    : LINKS_PAIRS;
}

/* A list of links cannot name an island. Areas that it leaves out are taken as islands only when
 * it is plainly about these areas: it has nearly all of them, or most of them and no others. */
static bool absent_are_islands(const LinkFile *file, size_t known)
{
    size_t absent = 0;
    for (size_t i = 0; i < known; i++)
        absent += !file->named[i];
    return 100 * absent <= known || (2 * absent <= known && file->ids.count == known);
}

/* Renumbers the links as rows of the keys. */
static const WfKeys *sort_ids(WfCall *call, LinkFile *file, bool with_absent)
{
    WfTexts ids = {0};
    uint32_t *place = WF_NEW(call, uint32_t, file->ids.count);
    for (size_t i = 0; i < file->ids.count; i++) {
        place[i] = (uint32_t)ids.count;
        if (with_absent || file->named[i])
            wf_texts_add(call, &ids, file->ids.item[i]);
    }
    const WfKeys *keys = wf_keys_sorted(call, file->id_name, ids.count, ids.item, NULL);
    for (WfLink *link = file->links; link < file->links + file->count; link++)
        *link =
            (WfLink){keys->order[place[link->from]], keys->order[place[link->to]], link->weight};
    return keys;
}

static int compare_links(const void *a, const void *b)
{
    const WfLink *first = a, *second = b;
    if (first->from != second->from)
        return first->from < second->from ? -1 : 1;
    if (first->to != second->to)
        return first->to < second->to ? -1 : 1;
    return (first->weight > second->weight) - (first->weight < second->weight);
}

static bool merge_repeats(WfCall *call, const WfKeys *keys, LinkFile *file, bool directed, int rule)
{
    WfLink *end = file->links + file->count, *kept = file->links;
    for (WfLink *link = file->links; !directed && link < end; link++)
        if (link->from > link->to)
            *link = (WfLink){link->to, link->from, link->weight};
    qsort(file->links, file->count, sizeof *end, compare_links);
    for (const WfLink *link = kept + 1; link < end; link++)
        if (link->from != kept->from || link->to != kept->to)
            *++kept = *link;
        else if (rule == STOP && link->weight != kept->weight)
            return wf_fail(call,
                           "the link between '%s' and '%s' has two weights, %g and %g; set "
                           "repeated to sum, smallest or largest%s",
                           keys->id[link->from], keys->id[link->to], kept->weight, link->weight,
                           directed ? "" : ", or directed to true");
        else if (rule == SUM || rule == LARGEST)
            kept->weight = link->weight + (rule == SUM ? kept->weight : 0);
    file->count = (size_t)(kept + 1 - file->links);
    return true;
}

/* As a flow, 0 is no link; as a cost, it is the best one. */
static bool has_no_zero(WfCall *call, const WfKeys *keys, const LinkFile *file)
{
    for (const WfLink *link = file->links; link < file->links + file->count; link++)
        if (link->weight == 0 && link->from != link->to)
            return wf_fail(call,
                           "the link between '%s' and '%s' is 0, which could mean no link or a "
                           "free one; set zeros to drop, or give it a small cost",
                           keys->id[link->from], keys->id[link->to]);
    return true;
}

static void drop_empty_links(WfCall *call, LinkFile *file)
{
    size_t kept = 0, loops = 0;
    for (const WfLink *link = file->links; link < file->links + file->count; link++)
        if (link->from == link->to)
            loops++;
        else if (link->weight > 0)
            file->links[kept++] = *link;
    if (loops)
        wf_note(call, "left out %s from an area to itself", wf_counted(call, loops, "link"));
    if (kept + loops < file->count)
        wf_note(call, "left out %s of weight 0",
                wf_counted(call, file->count - kept - loops, "link"));
    file->count = kept;
}

static bool is_symmetric(const WfGraph *graph)
{
    for (uint32_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            if (wf_graph_weight(graph, graph->to[e], i) != graph->weight[e])
                return false;
    return true;
}

/* Whether each area's links add up to 1, which distances would not. */
static bool are_shares(WfCall *call, const LinkFile *file)
{
    double *sum = WF_NEW(call, double, file->ids.count);
    for (size_t e = 0; e < file->count; e++)
        sum[file->links[e].from] += file->links[e].weight;
    for (size_t e = 0; e < file->count; e++)
        if (fabs(sum[file->links[e].from] - 1) > 1e-3)
            return false;
    return true;
}

static LinkFile *load_links(WfCall *call, const char *path, LinkOptions options)
{
    Source source;
    if (!source_load(call, path, &source) ||
        (options.format == LINKS_PAIRS && !source_open(call, &source, NULL)))
        return NULL;
    Bytes bytes = source.bytes;
    if (options.format == LINKS_PAIRS && source.format != DELIMITED && source.format != NUMPY) {
        const Layer *layer = source_layer(call, &source, false);
        if (!layer)
            return NULL;
        bytes = cells_bytes(&layer->cells);
    }
    return decode_text(call, call, source.path, NULL, &bytes)
               ? parse_links(call, source.path, bytes, options)
               : NULL;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    LinkOptions options = {format_of(a->path.path),        a->from,   a->to, a->weight,
                           a->data ? a->data->keys : NULL, a->decimal};
    LinkFile *file = load_links(call, a->path.path, options);
    if (!file)
        return false;
    const WfKeys *keys =
        sort_ids(call, file,
                 a->data && options.format != LINKS_GAL && absent_are_islands(file, a->data->rows));
    bool directed = a->directed || options.format != LINKS_PAIRS, varied = false;
    for (WfLink *link = file->links; link < file->links + file->count; link++) {
        link->weight = a->values == IGNORE ? 1 : link->weight;
        varied |= link->weight != file->links->weight;
    }
    if (varied && options.format == LINKS_GWT && a->values == AUTO && !are_shares(call, file))
        return wf_fail(call,
                       "%s: the third column could hold weights, or distances as GeoDa's files "
                       "do; set values to keep if they are weights, or else to ignore",
                       a->path.path);
    if ((varied || a->repeated == SUM) && !merge_repeats(call, keys, file, directed, a->repeated))
        return false;
    if (options.format == LINKS_PAIRS && a->zeros == STOP && !has_no_zero(call, keys, file))
        return false;
    drop_empty_links(call, file);
    WfGraph *graph = wf_graph_from_links(call, keys, file->links, file->count, directed);
    graph->directed = directed && !is_symmetric(graph);
    ((Results *)results)->graph = graph;
    return true;
}

const WfOp read_weights = {
    .name = "read.weights",
    .revision = 4,
    .summary = "Reads spatial weights or a network: GAL, GWT, or a table of id pairs.",
    .details = "The extension gives the format. GAL and GWT links run one way, and pairs both.",
    .example = "roads: {use: read.weights, path: spatial/roads.csv, weight: minutes}",
    WF_ARGS(Args, WF_PARAM(Args, path, "The file, plain or gzipped."),
            WF_PORT(Args, data, "The areas, so that those in no link are kept as islands.",
                    WF_OPTIONAL),
            WF_PARAM(Args, from, "A table's column of origins. By default `from`, or the first.",
                     WF_OPTIONAL),
            WF_PARAM(Args, to, "Its column of destinations. By default `to`, or the next.",
                     WF_OPTIONAL),
            WF_PARAM(Args, weight, "Its column of flows or costs. By default, one named weight.",
                     WF_OPTIONAL),
            WF_PARAM(Args, directed, "Whether a table's pairs run one way only."),
            WF_PARAM(Args, values,
                     "Whether to keep the file's numbers as weights, or give every link 1. auto "
                     "keeps them, but stops at a GWT file that may hold distances.",
                     WF_CHOICES("auto", "keep", "ignore")),
            WF_PARAM(Args, decimal, "Their decimal mark.", WF_CHOICES("auto", "point", "comma")),
            WF_PARAM(Args, repeated, "What to make of a link that is given different weights.",
                     WF_CHOICES("stop", "sum", "smallest", "largest")),
            WF_PARAM(Args, zeros, "What to do about a table's links of 0, which a cost may be.",
                     WF_CHOICES("stop", "drop"))),
    WF_RESULTS(Results, WF_RESULT(Results, graph, "The links.")),
    .run = run,
};
