#include "module.h"

#include <cpl_conv.h>
#include <cpl_vsi.h>
#include <glib.h>

static const char *const SETTINGS[][2] = {
    {"GDAL_PAM_ENABLED", "NO"},
    /* SpatiaLite's virtual tables would let a GeoPackage name other files. */
    {"SPATIALITE_LOAD", "NO"},
    /* Sheets are wanted cell for cell: headers and types are found as for any other table. */
    {"OGR_XLSX_HEADERS", "DISABLE"},
    {"OGR_XLSX_FIELD_TYPES", "STRING"},
    {"OGR_ODS_HEADERS", "DISABLE"},
    {"OGR_ODS_FIELD_TYPES", "STRING"},
    /* Past this many columns the rest are dropped, so it is beyond the limit that is enforced. */
    {"OGR_ODS_MAX_FIELD_COUNT", "100001"},
};

static char first_error[512];

static void keep_error(CPLErr level, G_GNUC_UNUSED CPLErrorNum number, const char *message)
{
    if (level >= CE_Failure && !*first_error)
        g_strlcpy(first_error, message, sizeof first_error);
}

void start_gdal(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++)
        CPLSetConfigOption(SETTINGS[i][0], SETTINGS[i][1]);
    OSRSetPROJEnableNetwork(false);
    CPLSetErrorHandler(keep_error);
    *first_error = '\0';
}

static void withdraw_file(void *path)
{
    VSIUnlink(path);
}

const char *lend_file(const void *owner, Part part)
{
    /* GDAL remembers what an archive held by its path, so no path is used for a second one. */
    static unsigned archives;
    archives += g_strv_contains(WF_NAMES("zip", "xlsx", "ods"), part.extension);
    char *path = WF_NEW(owner, char, 64);
    g_snprintf(path, 64, "/vsimem/input%u.%s", archives, part.extension);
    VSIFCloseL(VSIFileFromMemBuffer(path, (GByte *)part.bytes.begin, size_of(part.bytes), false));
    wf_defer(owner, withdraw_file, path);
    return path;
}

GDALDriverH start_driver(WfCall *call, const char *name)
{
    start_gdal();
    if (GDALGetDriverCount() == 0) {
        GDALAllRegister();
        start_gdal();
    }
    GDALDriverH driver = GDALGetDriverByName(name);
    if (!driver)
        wf_fail(call, "the GDAL installed here has no %s driver; use CSV or GeoPackage instead",
                name);
    return driver;
}

bool gdal_is_content(WfCall *call, const char *path)
{
    return *first_error ? wf_fail(call, "%s: %s", path, first_error) : !wf_failed(call);
}

WF_EXPORTED const Gdal wardflow_gdal = {read_layers, list_archive, unzip_member, name_crs};
