/* Boxes and vectors. */
#pragma once

#include <wardflow/plugin.h>

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline WfBox cover(WfBox a, WfBox b)
{
    return (WfBox){{lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y)},
                   {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y)}};
}

static inline WfBox segment_box(const WfPoint *p)
{
    return cover((WfBox){p[0], p[0]}, (WfBox){p[1], p[1]});
}

static inline WfBox widen(WfBox box, WfPoint by)
{
    return (WfBox){{box.low.x - by.x, box.low.y - by.y}, {box.high.x + by.x, box.high.y + by.y}};
}

static inline bool meet(WfBox a, WfBox b)
{
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) &
           (b.low.y <= a.high.y);
}

static inline WfPoint from(WfPoint origin, WfPoint p, WfPoint unit)
{
    return (WfPoint){(p.x - origin.x) * unit.x, (p.y - origin.y) * unit.y};
}

static inline double dot(WfPoint a, WfPoint b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double cross(WfPoint a, WfPoint b)
{
    return a.x * b.y - a.y * b.x;
}
