#include <cpl_conv.h>
#include <glib.h>

#include "module.h"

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

bool name_crs(WfCall *call, int code, Layer *layer)
{
    start_gdal();
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    bool known = OSRImportFromEPSG(crs, code) == OGRERR_NONE;
    describe_crs(call, known ? crs : NULL, layer);
    OSRRelease(crs);
    return known;
}

static void add_ring(Outlines *outlines, OGRGeometryH ring, RingKind kind)
{
    size_t count = OGR_G_IsEmpty(ring) ? 0 : (size_t)OGR_G_GetPointCount(ring);
    outlines->point =
        wf_grow(outlines->owner, outlines->point, outlines->points + count + 1, sizeof(WfPoint));
    WfPoint *to = outlines->point + outlines->points;
    if (count)
        OGR_G_GetPoints(ring, &to->x, sizeof *to, &to->y, sizeof *to, NULL, 0);
    outlines->points += count;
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

static void read_layer(WfCall *call, OGRLayerH source, bool workbook, bool outlines, Layer *layer)
{
    if (!workbook)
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

static GDALDatasetH open_dataset(const void *owner, const Dataset *dataset)
{
    const char *name = NULL;
    for (size_t p = dataset->parts; p-- > 0;)
        name = lend_file(owner, dataset->part[p]);
    GDALDatasetH opened =
        GDALOpenEx(name, GDAL_OF_VECTOR | GDAL_OF_READONLY, WF_NAMES(dataset->driver), NULL, NULL);
    wf_defer(owner, close_dataset, opened);
    return opened;
}

bool read_layers(WfCall *call, const Dataset *dataset, const char *only, bool outlines,
                 Layers *layers)
{
    if (!start_driver(call, dataset->driver))
        return false;
    const void *held = wf_alloc(call, 0, 0);
    GDALDatasetH opened = open_dataset(held, dataset);
    if (!opened)
        return gdal_is_content(call, dataset->path) &&
               wf_fail(call, "%s: the %s file is damaged or cut short", dataset->path,
                       dataset->driver);
    layers->count = (size_t)GDALDatasetGetLayerCount(opened);
    layers->item = WF_NEW(call, Layer, layers->count);
    for (size_t i = 0; i < layers->count; i++) {
        OGRLayerH source = GDALDatasetGetLayer(opened, (int)i);
        Layer *layer = &layers->item[i];
        *layer = (Layer){.name = wf_text(call, OGR_L_GetName(source)),
                         .cells = {call},
                         .has_geometry = OGR_L_GetGeomType(source) != wkbNone,
                         .outlines = {call}};
        if (!only || strcmp(only, layer->name) == 0)
            read_layer(call, source, dataset->workbook, outlines, layer);
    }
    wf_release(call, held);
    return gdal_is_content(call, dataset->path);
}
