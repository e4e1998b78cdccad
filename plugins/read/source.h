/* From a path to the bytes of one table or map. */
#pragma once

#include "gdal/gdal_module.h"
#include "zip/zip_module.h"

typedef enum { DELIMITED, GEOJSON, NUMPY, XLSX, ODS, THROUGH_GDAL } Format;

typedef struct {
    const char *path; /* for messages */
    const void *owner;
    Bytes bytes;
    Format format;
    Dataset dataset;   /* if THROUGH_GDAL */
    Archive *archive;  /* if a workbook */
    const char *sheet; /* the sheet or layer that was asked for, or NULL */
    bool decimal_comma;
} Source;

static inline bool begins_with(Bytes bytes, const char *start)
{
    return size_of(bytes) >= strlen(start) && memcmp(bytes.begin, start, strlen(start)) == 0;
}

static inline bool is_workbook(const Source *source)
{
    return source->format == XLSX || source->format == ODS;
}

/* Loads the file, and unpacks gzip. On any thread. Release source->owner when done. */
bool source_load(WfCall *call, const char *path, Source *source);

/* Finds the format. `sheet` chooses the file of a zip archive, or else the sheet or layer. */
bool source_open(WfCall *call, Source *source, const char *sheet);

/* Makes the bytes UTF-8. The encoding may be NULL. */
bool decode_text(WfCall *call, const void *owner, const char *path, const char *encoding,
                 Bytes *bytes);

/* The named sheet or layer, or else the only one that could be meant. NULL if the call fails. */
const Layer *source_layer(WfCall *call, const Source *source, bool outlines);

const Layer *read_geojson(WfCall *call, const Source *source, bool outlines);
const WfTable *read_numpy(WfCall *call, const Source *source);
