/* What the fuzz targets share. */
#pragma once

#include <glib.h>
#include <wardflow/plugin.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

typedef struct {
    WfCall *call;
    const char *folder, *path;
    const uint8_t *bytes;
    size_t size;
} Sample;

/* Returns whether the parser accepted the sample. */
typedef bool Parser(const Sample *sample);

/* Saves the bytes under the name, in a folder of their own, and parses them. */
int fuzz_file(const char *name, const uint8_t *bytes, size_t size, Parser *parse);

bool starts_with(const uint8_t *bytes, size_t size, const char *prefix);

/* Whether a reader would pass the bytes on to GDAL or libzip, whose parsers are not ours. */
bool is_for_a_library(const uint8_t *bytes, size_t size);

/* Runs an operation, and checks that its result survives the cache. NULL if it refuses. */
const void *result_of(const Sample *sample, const char *op, const char *result,
                      const WfSetting *settings);
