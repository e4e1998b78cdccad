/* What is done through GDAL. It is given bytes, never a path, and one driver to read them with, so
 * no file can lead it to another file or to the network. Main thread only. */
#pragma once

#include <wardflow/module.h>

#include "../layer.h"

enum { MOST_PARTS = 5 };

typedef struct {
    const char *extension;
    Bytes bytes;
} Part;

/* A file, and for a Shapefile its companions. */
typedef struct {
    const char *path; /* for messages */
    const char *driver;
    size_t parts;
    Part part[MOST_PARTS];
} Dataset;

typedef struct {
    bool (*read)(WfCall *call, const Dataset *dataset, const char *only, bool outlines,
                 Layers *layers);

    /* Fills in the layer's coordinate system from a code such as EPSG 27700, if there is one. */
    bool (*name_crs)(WfCall *call, const char *authority, int code, Layer *layer);
} Gdal;

/* NULL, with the call failed, if the module cannot be loaded. */
static inline const Gdal *gdal_module(WfCall *call)
{
    return wf_module(call, "gdal", "GDAL");
}
