/* From a path to the bytes of one table or map. */
#pragma once

#include "gdal/gdal_module.h"

typedef enum { DELIMITED, GEOJSON, NUMPY, THROUGH_GDAL } Format;

typedef struct {
    const char *path; /* for messages */
    const void *owner;
    Bytes bytes;
    Format format;
    Dataset dataset; /* if THROUGH_GDAL */
    bool zipped;
} Source;

static inline bool begins_with(Bytes bytes, const char *start)
{
    return size_of(bytes) >= strlen(start) && memcmp(bytes.begin, start, strlen(start)) == 0;
}

/* Loads the file, and unpacks gzip. On any thread. Release source->owner when done. */
bool source_load(WfCall *call, const char *path, Source *source);

/* Finds the format. Of a zip archive, `sheet` chooses the file. */
bool source_open(WfCall *call, Source *source, const char *sheet);

/* Makes the bytes UTF-8. The encoding may be NULL. */
bool decode_text(WfCall *call, const void *owner, const char *path, const char *encoding,
                 Bytes *bytes);

/* The named sheet or layer, or else the only one that could be meant. NULL if the call fails. */
const Layer *source_layer(WfCall *call, const Source *source, const char *sheet, bool outlines);

/* Gives the layer the coordinate system that has this EPSG code. */
bool use_epsg(WfCall *call, const char *path, int code, Layer *layer);

const Layer *read_geojson(WfCall *call, const Source *source, bool outlines);
const WfTable *read_numpy(WfCall *call, const Source *source);
