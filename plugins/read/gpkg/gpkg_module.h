/* GeoPackages, with SQLite alone: loading GDAL takes ten times as long as reading a city. */
#pragma once

#include <wardflow/module.h>

#include "../layer.h"

typedef struct {
    /* Reads plain tables of polygons or points. For anything else, such as views, curves or
     * damage, it returns false without failing the call, and GDAL is asked. */
    bool (*read)(WfCall *call, Bytes bytes, const char *only, bool outlines, Layers *layers);
} Gpkg;

/* NULL, with the call failed, if the module cannot be loaded. */
static inline const Gpkg *gpkg_module(WfCall *call)
{
    return wf_module(call, "gpkg", "SQLite");
}
