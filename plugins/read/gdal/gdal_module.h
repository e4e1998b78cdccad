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
    bool workbook;
    size_t parts;
    Part part[MOST_PARTS];
} Dataset;

typedef struct {
    size_t count;
    Layer *item;
} Layers;

typedef struct {
    /* Every layer is listed, and those named `only` (all, for NULL) are filled in. */
    bool (*read)(WfCall *call, const Dataset *dataset, const char *only, bool outlines,
                 Layers *layers);

    /* The files in a zip archive, and the bytes of one of them. */
    bool (*list)(WfCall *call, const char *path, Bytes archive, WfTexts *members);
    bool (*unzip)(WfCall *call, const void *owner, const char *path, Bytes archive,
                  const char *member, Bytes *bytes);

    /* Fills in the layer's coordinate system from an EPSG code. */
    bool (*name_crs)(WfCall *call, int code, Layer *layer);
} Gdal;

/* NULL, with the call failed, if the module cannot be loaded. */
static inline const Gdal *gdal_module(WfCall *call)
{
    return wf_module(call, "gdal", "GDAL");
}
