/* Reads any bytes as a GeoPackage, or else as one of its geometries. What the module declines is
 * not passed on to GDAL. */
#include "../../plugins/read/gpkg/geometry.c" /* NOLINT(bugprone-suspicious-include) */
#include "../../plugins/read/gpkg/gpkg_module.h"
#include "fuzz.h"

static bool read_package(const Sample *sample)
{
    Bytes bytes = {(const char *)sample->bytes, (const char *)sample->bytes + sample->size};
    if (!starts_with(sample->bytes, sample->size, "SQLite"))
        return add_geometry(&(Outlines){sample->call}, bytes);
    return gpkg_module(sample->call)->read(sample->call, bytes, NULL, true, &(Layers){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return fuzz_file("map.gpkg", bytes, size, read_package);
}
