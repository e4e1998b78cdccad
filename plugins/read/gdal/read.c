#include <cpl_conv.h>
#include <cpl_vsi.h>
#include <gdal.h>
#include <glib.h>
#include <ogr_srs_api.h>

#include "gdal_module.h"

static char first_error[512];

static void keep_error(CPLErr level, CPLErrorNum, const char *message)
{
    if (level >= CE_Failure && !*first_error)
        g_strlcpy(first_error, message, sizeof first_error);
}

static void start_gdal(void)
{
    CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
    /* SpatiaLite's virtual tables would let a GeoPackage name other files. */
    CPLSetConfigOption("SPATIALITE_LOAD", "NO");
    OSRSetPROJEnableNetwork(false);
    CPLSetErrorHandler(keep_error);
}

/* False, with the call failed, if GDAL has reported an error. */
static bool gdal_is_content(WfCall *call, const char *path)
{
    return !*first_error || wf_fail(call, "%s: %s", path, first_error);
}

static void describe_crs(WfCall *call, OGRSpatialReferenceH crs, Layer *layer)
{
    /* A GeoPackage has to name some system, and has two that mean none. */
    if (!crs || !OSRGetName(crs) || g_str_has_prefix(OSRGetName(crs), "Undefined"))
        return;
    char *wkt = NULL;
    /* A GeoPackage wants the first version of WKT, which cannot say everything. */
    CPLPushErrorHandler(CPLQuietErrorHandler);
    if (OSRExportToWktEx(crs, &wkt, WF_NAMES("FORMAT=WKT1_GDAL")) != OGRERR_NONE) {
        CPLFree(wkt);
        OSRExportToWktEx(crs, &wkt, WF_NAMES("FORMAT=WKT2_2018"));
    }
    CPLPopErrorHandler();
    layer->crs = wf_text(call, wkt);
    layer->geographic = OSRIsGeographic(crs);
    CPLFree(wkt);
}

static bool name_crs(WfCall *call, const char *authority, int code, Layer *layer)
{
    start_gdal();
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    const char *urn = wf_format(call, "urn:ogc:def:crs:%s::%d", authority, code);
    bool known = OSRSetFromUserInput(crs, urn) == OGRERR_NONE;
    describe_crs(call, known ? crs : NULL, layer);
    OSRRelease(crs);
    return known;
}

static void add_ring(Outlines *outlines, OGRGeometryH ring, RingKind kind)
{
    size_t count = OGR_G_IsEmpty(ring) ? 0 : (size_t)OGR_G_GetPointCount(ring);
    WfPoint *to = outlines_add_points(outlines, count);
    if (count)
        OGR_G_GetPoints(ring, &to->x, sizeof *to, &to->y, sizeof *to, NULL, 0);
    outlines_end_ring(outlines, kind);
}

/* Lines have no place in either kind of shapes, and add nothing. */
static void add_geometry(Outlines *outlines, OGRGeometryH geometry)
{
    OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    if (type == wkbPoint)
        add_ring(outlines, geometry, RING_POINT);
    for (int i = 0, parts = OGR_G_GetGeometryCount(geometry); i < parts; i++) {
        OGRGeometryH part = OGR_G_GetGeometryRef(geometry, i);
        if (type == wkbPolygon)
            add_ring(outlines, part, i == 0 ? RING_OUTER : RING_HOLE);
        else
            add_geometry(outlines, part);
    }
}

static void add_outline(Outlines *outlines, OGRFeatureH feature)
{
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
    if (geometry && OGR_G_HasCurveGeometry(geometry, false))
        OGR_F_SetGeometryDirectly(feature, geometry = OGR_G_GetLinearGeometry(geometry, 0, NULL));
    if (geometry)
        add_geometry(outlines, geometry);
    outlines_end_row(outlines);
}

static void add_header(WfCall *call, OGRFeatureDefnH fields, Layer *layer)
{
    layer->is_text = WF_NEW(call, bool, (size_t)OGR_FD_GetFieldCount(fields));
    for (int j = 0; j < OGR_FD_GetFieldCount(fields); j++) {
        OGRFieldDefnH field = OGR_FD_GetFieldDefn(fields, j);
        const char *name = OGR_Fld_GetNameRef(field);
        cells_add(&layer->cells, name, strlen(name), ',');
        layer->is_text[j] = OGR_Fld_GetType(field) != OFTReal &&
                            OGR_Fld_GetType(field) != OFTInteger &&
                            OGR_Fld_GetType(field) != OFTInteger64;
    }
    cells_add(&layer->cells, "", 0, '\n');
}

static void add_row(Cells *cells, OGRFeatureH feature)
{
    for (int j = 0; j < OGR_F_GetFieldCount(feature); j++) {
        char number[WF_NUMBER_WIDTH] = "";
        const char *text = number;
        if (OGR_Fld_GetType(OGR_F_GetFieldDefnRef(feature, j)) != OFTReal)
            text = OGR_F_GetFieldAsString(feature, j);
        else if (OGR_F_IsFieldSetAndNotNull(feature, j))
            wf_number_write(number, OGR_F_GetFieldAsDouble(feature, j));
        cells_add(cells, text, strlen(text), ',');
    }
    cells_add(cells, "", 0, '\n');
}

static void read_layer(WfCall *call, OGRLayerH source, bool outlines, Layer *layer)
{
    add_header(call, OGR_L_GetLayerDefn(source), layer);
    if (outlines)
        describe_crs(call, OGR_L_GetSpatialRef(source), layer);
    for (OGRFeatureH feature; (feature = OGR_L_GetNextFeature(source)); OGR_F_Destroy(feature)) {
        add_row(&layer->cells, feature);
        if (outlines)
            add_outline(&layer->outlines, feature);
    }
}

static void close_dataset(void *dataset)
{
    GDALClose(dataset);
}

static void withdraw_file(void *path)
{
    VSIUnlink(path);
}

/* GDAL is shown the bytes as files, for as long as the owner lasts. */
static GDALDatasetH open_dataset(const void *owner, const Dataset *dataset)
{
    char *path = NULL;
    for (size_t p = dataset->parts; p-- > 0;) {
        Bytes bytes = dataset->part[p].bytes;
        path = (char *)wf_format(owner, "/vsimem/input.%s", dataset->part[p].extension);
        VSIFCloseL(VSIFileFromMemBuffer(path, (GByte *)bytes.begin, size_of(bytes), false));
        wf_defer(owner, withdraw_file, path);
    }
    GDALDatasetH opened =
        GDALOpenEx(path, GDAL_OF_VECTOR | GDAL_OF_READONLY, WF_NAMES(dataset->driver), NULL, NULL);
    wf_defer(owner, close_dataset, opened);
    return opened;
}

static bool read_layers(WfCall *call, const Dataset *dataset, const char *only, bool outlines,
                        Layers *layers)
{
    start_gdal();
    if (GDALGetDriverCount() == 0)
        GDALAllRegister();
    if (!GDALGetDriverByName(dataset->driver))
        return wf_fail(call,
                       "the GDAL installed here has no %s driver; use CSV or GeoPackage instead",
                       dataset->driver);
    *first_error = '\0';
    const void *held = wf_alloc(call, 0, 0);
    GDALDatasetH opened = open_dataset(held, dataset);
    if (!opened && gdal_is_content(call, dataset->path))
        wf_fail(call, "%s: the %s file is damaged or cut short", dataset->path, dataset->driver);
    for (int i = 0; opened && i < GDALDatasetGetLayerCount(opened); i++) {
        OGRLayerH source = GDALDatasetGetLayer(opened, i);
        Layer *layer = layers_add(call, layers, OGR_L_GetName(source));
        layer->has_geometry = OGR_L_GetGeomType(source) != wkbNone;
        if (only && strcmp(only, layer->name) != 0)
            continue;
        if (outlines)
            outlines_expect(&layer->outlines, size_of(dataset->part->bytes));
        read_layer(call, source, outlines, layer);
    }
    wf_release(call, held);
    return opened && gdal_is_content(call, dataset->path);
}

WF_EXPORTED const Gdal wardflow_gdal = {read_layers, name_crs};
