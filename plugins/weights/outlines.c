#include "outlines.h"

enum { RUN = 8, SHAPES_AT_ONCE = 1024 };
static constexpr double METRES_IN_A_DEGREE = 111195;

/* Runs begin to end - 1 of the boundary whose points are first to last. */
typedef struct {
    size_t first, last, begin, end;
    WfBox *boxes;
} Stretch;

/* What has been found of two polygons so far. */
typedef struct {
    Gauge gauge;
    bool touch, overlap;
    double shared;
} Contact;

static Stretch boundary(const Outlines *s, size_t row)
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

WfPoint unit_at(const WfShapes *shapes, WfBox box)
{
    if (!shapes->geographic)
        return (WfPoint){1, 1};
    double latitude = (box.low.y + box.high.y) / 2 * M_PI / 180;
    return (WfPoint){METRES_IN_A_DEGREE * greater(cos(latitude), 1e-6), METRES_IN_A_DEGREE};
}

static void index_shapes(void *context, WfRange rows)
{
    const Outlines *s = context;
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
                from(shapes->points[p], shapes->points[p + 1], unit_at(shapes, s->shape_boxes[i]));
            s->perimeter[i] += s->ends_ring[p] ? 0 : sqrt(dot(side, side));
        }
    }
}

Outlines outlines_of(WfCall *call, const WfShapes *shapes, double *perimeter)
{
    size_t n = shapes->rows;
    Outlines s = {shapes, WF_NEW(call, WfBox, n),
                  WF_NEW(call, bool, shapes->first_point[shapes->first_ring[n]]),
                  WF_NEW(call, size_t, n + 1), .perimeter = perimeter};
    for (size_t i = 0; i < n; i++)
        s.first_box[i + 1] = s.first_box[i] + wf_max(2 * boundary(&s, i).end, 1) - 1;
    s.boxes = WF_NEW(call, WfBox, s.first_box[n]);
    wf_parallel(call, n, SHAPES_AT_ONCE, index_shapes, &s);
    return s;
}

static bool is_near(const Contact *c, WfPoint point, const WfPoint *segment)
{
    WfPoint p = from(segment[0], point, c->gauge.unit),
            side = from(segment[0], segment[1], c->gauge.unit);
    double along = dot(p, side), length2 = dot(side, side), snap2 = c->gauge.snap * c->gauge.snap;
    if (along > 0 && along < length2)
        return cross(p, side) * cross(p, side) <= snap2 * length2;
    p = along <= 0 ? p : from(segment[1], point, c->gauge.unit);
    return dot(p, p) <= snap2;
}

static bool straddles(const Contact *c, const WfPoint *a, const WfPoint *b)
{
    WfPoint side = from(a[0], a[1], c->gauge.unit);
    return cross(side, from(a[0], b[0], c->gauge.unit)) *
               cross(side, from(a[0], b[1], c->gauge.unit)) <
           0;
}

/* Two segments run together between those of their ends that lie on the other. */
static void compare_segments(Contact *c, const WfPoint *a, const WfPoint *b)
{
    WfPoint side = from(a[0], a[1], c->gauge.unit);
    double least = INFINITY, most = -INFINITY;
    for (size_t end = 0; end < 4; end++) {
        WfPoint point = end < 2 ? a[end] : b[end - 2];
        if (!is_near(c, point, end < 2 ? b : a))
            continue;
        c->touch = true;
        if (c->gauge.measure == ANY_CONTACT)
            return;
        double along = dot(from(a[0], point, c->gauge.unit), side);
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
    return c->overlap || c->shared > 2 * c->gauge.snap;
}

static bool answered(const Contact *c)
{
    Measure measure = c->gauge.measure;
    return measure == ANY_CONTACT ? c->touch : measure == ANY_LENGTH && has_length(c);
}

static size_t segments_in(const Outlines *s, Stretch run, WfBox box, const WfPoint **segments)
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
    size_t our_count = segments_in(c->gauge.outlines, a, widen(*box_of(b), c->gauge.margin), ours);
    size_t their_count =
        our_count ? segments_in(c->gauge.outlines, b, widen(*box_of(a), c->gauge.margin), theirs)
                  : 0;
    for (size_t i = 0; i < our_count; i++) {
        WfBox box = widen(segment_box(ours[i]), c->gauge.margin);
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
    WfBox other = widen(*box_of(split_a ? b : a), c->gauge.margin);
    for (int second = 0; second < 2 && !answered(c); second++) {
        Stretch part = half(split_a ? a : b, second);
        if (meet(*box_of(part), other))
            compare(c, split_a ? part : a, split_a ? b : part);
    }
}

bool outlines_touch(const Gauge *gauge, size_t a, size_t b, double *length)
{
    Stretch ours = boundary(gauge->outlines, a), theirs = boundary(gauge->outlines, b);
    Contact c = {*gauge};
    if (ours.end && theirs.end)
        compare(&c, ours, theirs);
    *length = gauge->measure == WHOLE_LENGTH ? c.shared : has_length(&c);
    return c.touch;
}
