/* Which polygons touch. A tree of boxes over the polygons gives the candidates, and a tree over
 * each one's boundary leads to the few segments worth comparing. Only segments are compared, so a
 * polygon need not be valid. */
#include "weights.h"

enum { RUN = 8, SHAPES_AT_ONCE = 1024 };
static const double METRES_IN_A_DEGREE = 111195;

typedef struct {
    WfCall *call;
    const WfShapes *shapes;
    double snap, *perimeter;
    Measure measure;
    bool *ends_ring;    /* for each point */
    size_t *first_box;  /* for each shape */
    WfBox *boxes;       /* of stretches of boundary */
    WfBox *shape_boxes; /* in the order of the tree, once there is one */
    const WfKdTree *tree;
    WfBox *node_boxes;
    Links *found;
} Search;

/* Runs begin to end - 1 of the boundary whose points are first to last. */
typedef struct {
    size_t first, last, begin, end;
    WfBox *boxes;
} Stretch;

/* Two polygons being compared. `unit` turns differences of coordinates into lengths. */
typedef struct {
    const Search *search;
    WfPoint unit, margin;
    bool touch, overlap;
    double shared;
} Contact;

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static WfBox cover(WfBox a, WfBox b)
{
    return (WfBox){{lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y)},
                   {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y)}};
}

static WfBox segment_box(const WfPoint *p)
{
    return cover((WfBox){p[0], p[0]}, (WfBox){p[1], p[1]});
}

static WfBox widen(WfBox box, WfPoint by)
{
    return (WfBox){{box.low.x - by.x, box.low.y - by.y}, {box.high.x + by.x, box.high.y + by.y}};
}

static bool meet(WfBox a, WfBox b)
{
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) &
           (b.low.y <= a.high.y);
}

static Stretch boundary(const Search *s, size_t row)
{
    size_t first = s->shapes->first_point[s->shapes->first_ring[row]];
    size_t after = s->shapes->first_point[s->shapes->first_ring[row + 1]];
    size_t runs = after > first ? wf_chunks(after - first - 1, RUN) : 0;
    return (Stretch){first, after - 1, 0, runs, s->boxes ? s->boxes + s->first_box[row] : NULL};
}

static Stretch half(Stretch stretch, bool second)
{
    *(second ? &stretch.begin : &stretch.end) = (stretch.begin + stretch.end) / 2;
    return stretch;
}

/* Boxes lie in order: a run's at an even place, a longer stretch's between its halves. */
static WfBox *box_of(Stretch s)
{
    return s.boxes + (s.end - s.begin == 1 ? 2 * s.begin : (s.begin + s.end) / 2 * 2 - 1);
}

static WfBox fit_boxes(const WfPoint *points, Stretch s)
{
    if (s.end - s.begin > 1)
        return *box_of(s) = cover(fit_boxes(points, half(s, 0)), fit_boxes(points, half(s, 1)));
    size_t p = s.first + s.begin * RUN;
    WfBox box = {points[p], points[p]};
    for (size_t last = wf_min(p + RUN, s.last); p++ < last;)
        box = cover(box, (WfBox){points[p], points[p]});
    return *box_of(s) = box;
}

static WfPoint unit_at(const Search *s, WfBox box)
{
    if (!s->shapes->geographic)
        return (WfPoint){1, 1};
    double latitude = (box.low.y + box.high.y) / 2 * M_PI / 180;
    return (WfPoint){METRES_IN_A_DEGREE * greater(cos(latitude), 1e-6), METRES_IN_A_DEGREE};
}

static WfPoint from(WfPoint origin, WfPoint p, WfPoint unit)
{
    return (WfPoint){(p.x - origin.x) * unit.x, (p.y - origin.y) * unit.y};
}

static double dot(WfPoint a, WfPoint b)
{
    return a.x * b.x + a.y * b.y;
}

static double cross(WfPoint a, WfPoint b)
{
    return a.x * b.y - a.y * b.x;
}

static void index_shapes(void *context, WfRange rows)
{
    const Search *s = context;
    const WfShapes *shapes = s->shapes;
    for (size_t i = rows.begin; i < rows.end; i++) {
        Stretch all = boundary(s, i);
        if (!all.end)
            continue;
        for (size_t r = shapes->first_ring[i]; r < shapes->first_ring[i + 1]; r++)
            s->ends_ring[wf_max(shapes->first_point[r + 1], all.first + 1) - 1] = true;
        s->shape_boxes[i] = fit_boxes(shapes->points, all);
        for (size_t p = all.first; s->perimeter && p < all.last; p++) {
            WfPoint side =
                from(shapes->points[p], shapes->points[p + 1], unit_at(s, s->shape_boxes[i]));
            s->perimeter[i] += s->ends_ring[p] ? 0 : sqrt(dot(side, side));
        }
    }
}

static bool is_near(const Contact *c, WfPoint point, const WfPoint *segment)
{
    WfPoint p = from(segment[0], point, c->unit), side = from(segment[0], segment[1], c->unit);
    double along = dot(p, side), length2 = dot(side, side),
           snap2 = c->search->snap * c->search->snap;
    if (along > 0 && along < length2)
        return cross(p, side) * cross(p, side) <= snap2 * length2;
    p = along <= 0 ? p : from(segment[1], point, c->unit);
    return dot(p, p) <= snap2;
}

static bool straddles(const Contact *c, const WfPoint *a, const WfPoint *b)
{
    WfPoint side = from(a[0], a[1], c->unit);
    return cross(side, from(a[0], b[0], c->unit)) * cross(side, from(a[0], b[1], c->unit)) < 0;
}

/* Two segments run together between those of their ends that lie on the other. */
static void compare_segments(Contact *c, const WfPoint *a, const WfPoint *b)
{
    WfPoint side = from(a[0], a[1], c->unit);
    double least = INFINITY, most = -INFINITY;
    for (size_t end = 0; end < 4; end++) {
        WfPoint point = end < 2 ? a[end] : b[end - 2];
        if (!is_near(c, point, end < 2 ? b : a))
            continue;
        c->touch = true;
        if (c->search->measure == ANY_CONTACT)
            return;
        double along = dot(from(a[0], point, c->unit), side);
        least = lesser(least, along);
        most = greater(most, along);
    }
    double length2 = dot(side, side), together = lesser(most, length2) - greater(least, 0);
    if (together > 0)
        c->shared += together / sqrt(length2);
    else if (most < least && straddles(c, a, b) && straddles(c, b, a))
        c->touch = c->overlap = true;
}

/* Snapping alone can make a corner seem as long as this. */
static bool has_length(const Contact *c)
{
    return c->overlap || c->shared > 2 * c->search->snap;
}

static bool answered(const Contact *c)
{
    Measure measure = c->search->measure;
    return measure == ANY_CONTACT ? c->touch : measure == ANY_LENGTH && has_length(c);
}

static size_t segments_in(const Search *s, Stretch run, WfBox box, const WfPoint **segments)
{
    size_t count = 0, first = run.first + run.begin * RUN;
    for (size_t p = first; p < wf_min(first + RUN, run.last); p++)
        if (meet(segment_box(s->shapes->points + p), box) & !s->ends_ring[p])
            segments[count++] = s->shapes->points + p;
    return count;
}

static void compare_runs(Contact *c, Stretch a, Stretch b)
{
    const WfPoint *ours[RUN], *theirs[RUN];
    size_t our_count = segments_in(c->search, a, widen(*box_of(b), c->margin), ours);
    size_t their_count =
        our_count ? segments_in(c->search, b, widen(*box_of(a), c->margin), theirs) : 0;
    for (size_t i = 0; i < our_count; i++) {
        WfBox box = widen(segment_box(ours[i]), c->margin);
        for (size_t j = 0; j < their_count; j++)
            if (meet(box, segment_box(theirs[j]))) {
                compare_segments(c, ours[i], theirs[j]);
                if (answered(c))
                    return;
            }
    }
}

static void compare(Contact *c, Stretch a, Stretch b)
{
    if (a.end - a.begin == 1 && b.end - b.begin == 1) {
        compare_runs(c, a, b);
        return;
    }
    bool split_a = a.end - a.begin > b.end - b.begin;
    WfBox other = widen(*box_of(split_a ? b : a), c->margin);
    for (int second = 0; second < 2 && !answered(c); second++) {
        Stretch part = half(split_a ? a : b, second);
        if (meet(*box_of(part), other))
            compare(c, split_a ? part : a, split_a ? b : part);
    }
}

/* Compares the shape at a position of the tree with those after it. */
static void link_shape(const Search *s, size_t position, Links *links)
{
    uint32_t row = s->tree->row[position], pending[64] = {0};
    Stretch ours = boundary(s, row);
    WfPoint unit = unit_at(s, s->shape_boxes[position]);
    WfPoint margin = {s->snap / unit.x, s->snap / unit.y};
    WfBox box = widen(s->shape_boxes[position], margin);
    for (size_t count = ours.end > 0; count > 0;) {
        const WfKdNode *node = &s->tree->nodes[pending[--count]];
        for (int side = 0; node->left && side < 2; side++) {
            uint32_t child = pending[count] = side ? node->left : node->right;
            count += (s->tree->nodes[child].end > position) & meet(box, s->node_boxes[child]);
        }
        for (size_t p = wf_max(node->begin, position + 1); !node->left && p < node->end; p++) {
            if (!meet(box, s->shape_boxes[p]))
                continue;
            Contact c = {s, unit, margin};
            Stretch theirs = boundary(s, s->tree->row[p]);
            if (theirs.end)
                compare(&c, ours, theirs);
            double length = s->measure == WHOLE_LENGTH ? c.shared : has_length(&c);
            if (c.touch)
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
    size_t n = s->shapes->rows;
    double *centres = WF_NEW(s->call, double, 2 * n);
    const WfBox *by_row = s->shape_boxes;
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
    Search s = {call, shapes, snap, perimeter, measure};
    s.ends_ring = WF_NEW(call, bool, shapes->first_point[shapes->first_ring[n]]);
    s.first_box = WF_NEW(call, size_t, n + 1);
    for (size_t i = 0; i < n; i++)
        s.first_box[i + 1] = s.first_box[i] + wf_max(2 * boundary(&s, i).end, 1) - 1;
    s.boxes = WF_NEW(call, WfBox, s.first_box[n]);
    s.shape_boxes = WF_NEW(call, WfBox, n);
    s.found = WF_NEW(call, Links, chunks);
    wf_parallel(call, n, SHAPES_AT_ONCE, index_shapes, &s);
    plant_tree(&s);
    WfBox all = s.node_boxes[0];
    double largest = fmax(fmax(-all.low.x, all.high.x), fmax(-all.low.y, all.high.y));
    if (isnan(snap))
        s.snap = shapes->geographic ? 0.01 : 1e-8 * largest;
    if (!wf_parallel(call, n, SHAPES_AT_ONCE, link_shapes, &s))
        return NULL;
    return links_join(call, shapes->keys, s.found, chunks, false);
}
