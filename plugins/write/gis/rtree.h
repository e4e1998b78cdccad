#pragma once

#include "database.h"
#include "joined.h"

#define NO_BOX ((WfBox){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline WfBox enclosing(WfBox a, WfBox b)
{
    return (WfBox){
        {a.low.x < b.low.x ? a.low.x : b.low.x, a.low.y < b.low.y ? a.low.y : b.low.y},
        {a.high.x > b.high.x ? a.high.x : b.high.x, a.high.y > b.high.y ? a.high.y : b.high.y}};
}

typedef struct {
    int64_t id;
    WfBox box;
} Entry;

/* Gives a GeoPackage layer its spatial index. The ids must increase. */
void add_index(Database database, const Features *features, const Entry *entries, size_t count);
