#pragma once

#include <gdal.h>
#include <ogr_srs_api.h>

#include "gdal_module.h"

/* Sets GDAL up, and forgets its earlier errors. */
void start_gdal(void);

/* Shows bytes to GDAL as a file, for as long as the owner lasts. Returns its path. */
const char *lend_file(const void *owner, Part part);

/* The named driver; NULL, with the call failed, if GDAL was built without it. */
GDALDriverH start_driver(WfCall *call, const char *name);

/* False, with the call failed, if GDAL has reported an error since the driver was started. */
bool gdal_is_content(WfCall *call, const char *path);

bool read_layers(WfCall *call, const Dataset *dataset, const char *only, bool outlines,
                 Layers *layers);
bool list_archive(WfCall *call, const char *path, Bytes archive, WfTexts *members);
bool unzip_member(WfCall *call, const void *owner, const char *path, Bytes archive,
                  const char *member, Bytes *bytes);
bool name_crs(WfCall *call, int code, Layer *layer);
