/* Which polygons touch. A tree of boxes over the polygons gives the pairs worth comparing. */
#include "outlines.h"

enum { SHAPES_AT_ONCE = 1024 };

typedef struct {
    WfCall *call;
    Outlines outlines;
    double snap;
    Measure measure;
    const WfKdTree *tree;
    WfBox *shape_boxes, *node_boxes; /* in the order of the tree */
    Links *found;
} Search;

/* Compares the shape at a position of the tree with those after it. */
static void link_shape(const Search *s, size_t position, Links *links)
{
    const WfShapes *shapes = s->outlines.shapes;
    uint32_t row = s->tree->row[position], pending[64] = {0};
    WfPoint unit = unit_at(shapes, s->shape_boxes[position]);
    Gauge gauge = {&s->outlines, s->measure, s->snap, unit, {s->snap / unit.x, s->snap / unit.y}};
    WfBox box = widen(s->shape_boxes[position], gauge.margin);
    for (size_t count = shapes->first_ring[row] < shapes->first_ring[row + 1]; count > 0;) {
        const WfKdNode *node = &s->tree->nodes[pending[--count]];
        for (int side = 0; node->left && side < 2; side++) {
            uint32_t child = pending[count] = side ? node->left : node->right;
            count += (s->tree->nodes[child].end > position) & meet(box, s->node_boxes[child]);
        }
        for (size_t p = wf_max(node->begin, position + 1); !node->left && p < node->end; p++) {
            double length;
            if (meet(box, s->shape_boxes[p]) &&
                outlines_touch(&gauge, row, s->tree->row[p], &length))
                links_add(s->call, links, (WfLink){row, s->tree->row[p], length});
        }
    }
}

static void link_shapes(void *context, WfRange positions)
{
    const Search *s = context;
    Links links = {0};
    for (size_t p = positions.begin; p < positions.end; p++)
        link_shape(s, p, &links);
    s->found[positions.chunk] = links;
}

static void plant_tree(Search *s)
{
    size_t n = s->outlines.shapes->rows;
    double *centres = WF_NEW(s->call, double, 2 * n);
    const WfBox *by_row = s->outlines.shape_boxes;
    for (size_t i = 0; i < n; i++) {
        centres[2 * i] = by_row[i].low.x + by_row[i].high.x;
        centres[2 * i + 1] = by_row[i].low.y + by_row[i].high.y;
    }
    s->tree = wf_kdtree_new(s->call, centres, n, 2);
    s->shape_boxes = WF_NEW(s->call, WfBox, n);
    s->node_boxes = WF_NEW(s->call, WfBox, s->tree->node_count);
    for (size_t index = s->tree->node_count; index-- > 0;) {
        const WfKdNode *node = &s->tree->nodes[index];
        WfBox box = node->left ? cover(s->node_boxes[node->left], s->node_boxes[node->right])
                               : (WfBox){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
        for (size_t p = node->begin; !node->left && p < node->end; p++)
            box = cover(box, s->shape_boxes[p] = by_row[s->tree->row[p]]);
        s->node_boxes[index] = box;
    }
}

WfGraph *find_contacts(WfCall *call, const WfShapes *shapes, double snap, Measure measure,
                       double *perimeter)
{
    if (!shapes->polygons) {
        wf_fail(call, "these shapes are points, which have no boundaries to share; link each to "
                      "its nearest, or to all within a distance");
        return NULL;
    }
    size_t n = shapes->rows, chunks = wf_chunks(n, SHAPES_AT_ONCE);
    Search s = {call, outlines_of(call, shapes, perimeter), snap, measure,
                .found = WF_NEW(call, Links, chunks)};
    plant_tree(&s);
    WfBox all = s.node_boxes[0];
    double largest = fmax(fmax(-all.low.x, all.high.x), fmax(-all.low.y, all.high.y));
    if (isnan(snap))
        s.snap = shapes->geographic ? 0.01 : 1e-8 * largest;
    if (!wf_parallel(call, n, SHAPES_AT_ONCE, link_shapes, &s))
        return NULL;
    return links_join(call, shapes->keys, s.found, chunks, false);
}
