/* The workflow as boxes in ranks. A result that skips ranks keeps a narrow lane through each, so
 * that no line passes behind a box (Sugiyama, Tagawa and Toda 1981). */
#include <string.h>

#include "report.h"

enum { MOST_STEPS = 300, BOX_HEIGHT = 36, RANK_HEIGHT = 60, LETTER = 7, GAP = 14 };

typedef struct {
    const json_t *step;
    size_t rank, last_use;
    int width;
    int *x; /* by rank: of its box, then of its lane */
} Node;

typedef struct {
    size_t count, ranks;
    Node *nodes;
    bool *feeds; /* [from * count + to] */
} Diagram;

/* Whether "step.result" is a result of that step. */
static bool comes_from(const char *source, const char *step)
{
    const char *dot = source ? strrchr(source, '.') : NULL;
    return dot && (size_t)(dot - source) == strlen(step) && g_str_has_prefix(source, step);
}

static void link_steps(Diagram *d)
{
    for (size_t to = 0; to < d->count; to++) {
        const char *port;
        json_t *sources;
        json_object_foreach (json_object_get(d->nodes[to].step, "ports"), port, sources) {
            EACH (source, sources)
                for (size_t from = 0; from < to; from++)
                    if (comes_from(json_string_value(source),
                                   text_of(d->nodes[from].step, "name"))) {
                        d->feeds[from * d->count + to] = true;
                        d->nodes[to].rank = wf_max(d->nodes[to].rank, d->nodes[from].rank + 1);
                    }
        }
        d->ranks = wf_max(d->ranks, d->nodes[to].rank + 1);
    }
    for (size_t from = 0; from < d->count; from++) {
        Node *node = &d->nodes[from];
        size_t first_use = d->ranks;
        for (size_t to = from + 1; to < d->count; to++)
            if (d->feeds[from * d->count + to]) {
                first_use = wf_min(first_use, d->nodes[to].rank);
                node->last_use = wf_max(node->last_use, d->nodes[to].rank);
            }
        if (node->rank == 0 && node->last_use) /* an input waits until it is needed */
            node->rank = first_use - 1;
    }
}

static int room_in(const Node *node, size_t rank)
{
    return node->rank == rank                           ? node->width + GAP
           : node->rank < rank && rank < node->last_use ? GAP
                                                        : 0;
}

/* Orders a rank by where its lines come from, and centres it on 0. Returns its width. */
static int place_rank(WfCall *call, Diagram *d, size_t rank)
{
    double *wish = WF_NEW(call, double, d->count);
    int width = 0;
    for (size_t n = 0; n < d->count; n++) {
        const Node *node = &d->nodes[n];
        double sources = 0;
        for (size_t from = 0; from < n && node->rank == rank; from++)
            if (d->feeds[from * d->count + n])
                wish[n] += (d->nodes[from].x[rank - 1] - wish[n]) / ++sources;
        if (node->rank == rank)
            wish[n] = sources > 0 ? wish[n] : INFINITY;
        else
            wish[n] = node->rank < rank ? node->x[rank - 1] : 0;
        width += room_in(node, rank);
    }
    const uint32_t *order = wf_order(call, wish, d->count);
    int x = -width / 2;
    for (const uint32_t *n = order; n < order + d->count; n++) {
        Node *node = &d->nodes[*n];
        int room = room_in(node, rank);
        node->x[rank] = x + room / 2;
        x += room;
    }
    return width;
}

static void put_line(const Report *report, const Node *from, size_t rank, int x, int drop)
{
    int y = (int)rank * RANK_HEIGHT, bend = y - (RANK_HEIGHT - BOX_HEIGHT) / 2,
        start = from->x[rank - 1];
    put(report, "<path d=\"M%d %dC%d %d %d %d %d %dv%d\"/>\n", start, y - RANK_HEIGHT + BOX_HEIGHT,
        start, bend, x, bend, x, y, drop);
}

static void put_node(const Report *report, const Diagram *d, size_t n)
{
    const Node *node = &d->nodes[n];
    for (size_t rank = node->rank + 1; rank < node->last_use; rank++)
        put_line(report, node, rank, node->x[rank], BOX_HEIGHT);
    for (size_t from = 0; from < n; from++)
        if (d->feeds[from * d->count + n])
            put_line(report, &d->nodes[from], node->rank, node->x[node->rank], 0);
    put(report,
        "<g class=\"%s\" transform=\"translate(%d %zu)\"><title>%s</title>"
        "<rect x=\"%d\" width=\"%d\" height=\"%d\" rx=\"5\"/>"
        "<text y=\"15\">%s</text><text class=\"use\" y=\"29\">%s</text></g>\n",
        json_is_true(json_object_get(node->step, "output")) ? "output" : "step",
        node->x[node->rank], node->rank * RANK_HEIGHT, text_of(node->step, "summary"),
        -node->width / 2, node->width, BOX_HEIGHT, text_of(node->step, "name"),
        text_of(node->step, "use"));
}

void put_diagram(const Report *report)
{
    WfCall *call = report->call;
    const json_t *steps = json_object_get(report->record, "steps");
    Diagram d = {json_array_size(steps)};
    if (d.count == 0)
        return;
    put(report, "<h2 id=\"workflow\">Workflow</h2>\n");
    if (d.count > MOST_STEPS) {
        put(report, "<p>Its %zu steps are too many to draw; they are listed below.</p>\n", d.count);
        return;
    }
    d.nodes = WF_NEW(call, Node, d.count);
    d.feeds = WF_NEW(call, bool, d.count *d.count);
    for (size_t n = 0; n < d.count; n++) {
        const json_t *step = json_array_get(steps, n);
        long letters =
            MAX(g_utf8_strlen(text_of(step, "name"), -1), g_utf8_strlen(text_of(step, "use"), -1));
        d.nodes[n] =
            (Node){step, .width = (int)letters * LETTER + GAP, .x = WF_NEW(call, int, d.count)};
    }
    link_steps(&d);
    int width = 0, height = (int)d.ranks * RANK_HEIGHT;
    for (size_t rank = 0; rank < d.ranks; rank++) {
        int needed = place_rank(call, &d, rank);
        width = MAX(width, needed);
    }
    put(report,
        "<svg class=\"diagram\" role=\"img\" aria-label=\"The steps, from the top down\" "
        "width=\"%d\" viewBox=\"%d -2 %d %d\">\n",
        width, -width / 2, width, height);
    for (size_t n = 0; n < d.count; n++)
        put_node(report, &d, n);
    put(report, "</svg>\n");
}
