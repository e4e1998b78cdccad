/* What the module `transform` exports. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    /* Turns points of the system that the WKT describes into longitude and latitude. */
    bool (*to_wgs84)(WfCall *call, const char *wkt, WfPoint *points, size_t count);
} Transform;
