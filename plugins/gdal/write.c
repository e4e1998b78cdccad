#include <cpl_conv.h>
#include <glib.h>

#include "module.h"

enum { WGS84 = 4326 };

typedef struct {
    WfCall *call;
    const WfTable *table;
    const WfShapes *shapes;
    OGRLayerH layer;
    OGRwkbGeometryType type;
    OGRCoordinateTransformationH to_wgs84; /* or NULL */
} Writer;

static OGRwkbGeometryType type_of(const WfShapes *shapes)
{
    if (shapes->polygons)
        return wkbMultiPolygon;
    for (size_t i = 0; i < shapes->rows; i++)
        if (shapes->first_ring[i + 1] - shapes->first_ring[i] > 1)
            return wkbMultiPoint;
    return wkbPoint;
}

static OGRGeometryH ring_of(const WfShapes *shapes, size_t ring)
{
    OGRGeometryH made = OGR_G_CreateGeometry(shapes->polygons ? wkbLinearRing : wkbPoint);
    const WfPoint *first = shapes->points + shapes->first_point[ring];
    int count = (int)(shapes->first_point[ring + 1] - shapes->first_point[ring]);
    OGR_G_SetPoints(made, count, &first->x, sizeof *first, &first->y, sizeof *first, NULL, 0);
    return made;
}

static OGRGeometryH geometry_of(const Writer *writer, size_t row)
{
    const WfShapes *shapes = writer->shapes;
    if (row == WF_NO_ROW || shapes->first_ring[row] == shapes->first_ring[row + 1])
        return NULL;
    if (writer->type == wkbPoint)
        return ring_of(shapes, shapes->first_ring[row]);
    OGRGeometryH whole = OGR_G_CreateGeometry(writer->type), part = whole;
    for (size_t ring = shapes->first_ring[row]; ring < shapes->first_ring[row + 1]; ring++) {
        if (shapes->polygons && (!shapes->hole[ring] || part == whole))
            OGR_G_AddGeometryDirectly(whole, part = OGR_G_CreateGeometry(wkbPolygon));
        OGR_G_AddGeometryDirectly(part, ring_of(shapes, ring));
    }
    return whole;
}

static OGRFieldType field_type(const WfTable *table, const WfColumn *column)
{
    if (!column->numbers)
        return OFTString;
    for (size_t i = 0; i < table->rows; i++) {
        double x = column->numbers[i];
        if (!isnan(x) && (x != floor(x) || fabs(x) >= 0x1p53))
            return OFTReal;
    }
    return OFTInteger64;
}

/* SQLite takes names that differ only in case to be the same, so later ones are numbered. */
static const char *unused_name(WfCall *call, GHashTable *taken, const char *wanted)
{
    const char *name = wanted;
    for (int n = 2; !g_hash_table_add(taken, g_ascii_strdown(name, -1)); n++)
        name = wf_format(call, "%s_%d", wanted, n);
    return name;
}

static WfTexts field_names(WfCall *call, const WfTable *table, GHashTable *taken)
{
    WfTexts names = {0};
    for (size_t j = 0; j <= table->width; j++) {
        const char *wanted = j ? table->columns[j - 1].name : table->keys->name;
        wf_texts_add(call, &names, unused_name(call, taken, wanted ? wanted : "id"));
        if (wanted && names.item[j] != wanted)
            wf_note(call, "wrote the column '%s' as '%s'", wanted, names.item[j]);
    }
    return names;
}

static void add_fields(const Writer *writer, WfTexts names)
{
    for (size_t j = 0; j < names.count; j++) {
        const WfColumn *column = j ? &writer->table->columns[j - 1] : &(WfColumn){0};
        OGRFieldDefnH field = OGR_Fld_Create(names.item[j], field_type(writer->table, column));
        if (column->label)
            OGR_Fld_SetAlternativeName(field, column->label);
        OGR_L_CreateField(writer->layer, field, false);
        OGR_Fld_Destroy(field);
    }
}

static bool add_feature(const Writer *writer, size_t row, size_t shape)
{
    OGRFeatureH feature = OGR_F_Create(OGR_L_GetLayerDefn(writer->layer));
    OGR_F_SetFieldString(feature, 0, writer->table->keys->id[row]);
    for (size_t j = 0; j < writer->table->width; j++) {
        const WfColumn *column = &writer->table->columns[j];
        if (column->numbers && isfinite(column->numbers[row]))
            OGR_F_SetFieldDouble(feature, (int)j + 1, column->numbers[row]);
        else if (column->text && column->text[row])
            OGR_F_SetFieldString(feature, (int)j + 1, column->text[row]);
        else
            OGR_F_SetFieldNull(feature, (int)j + 1);
    }
    OGRGeometryH geometry = geometry_of(writer, shape);
    bool placed = !geometry || !writer->to_wgs84 || !OGR_G_Transform(geometry, writer->to_wgs84);
    OGR_F_SetGeometryDirectly(feature, geometry);
    bool added = placed && OGR_L_CreateFeature(writer->layer, feature) == OGRERR_NONE;
    OGR_F_Destroy(feature);
    return added;
}

static void release_crs(void *crs)
{
    OSRRelease(crs);
}

static void release_transformation(void *transformation)
{
    OCTDestroyCoordinateTransformation(transformation);
}

/* With no WKT, longitude and latitude on WGS 84. */
static OGRSpatialReferenceH crs_of(WfCall *call, const char *wkt)
{
    OGRSpatialReferenceH crs = OSRNewSpatialReference(wkt);
    wf_defer(call, release_crs, crs);
    if (!wkt)
        OSRImportFromEPSG(crs, WGS84);
    if (crs)
        OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

/* GeoJSON is always in longitude and latitude (RFC 7946). */
static OGRSpatialReferenceH choose_crs(Writer *writer, bool geojson)
{
    WfCall *call = writer->call;
    const WfShapes *shapes = writer->shapes;
    if (!shapes->crs && !shapes->geographic) {
        wf_note(call, "the shapes have no coordinate system, so their coordinates are unchanged");
        return NULL;
    }
    OGRSpatialReferenceH own = crs_of(call, shapes->crs), wgs84 = crs_of(call, NULL);
    if (!geojson || !own || OSRIsSame(own, wgs84))
        return own;
    writer->to_wgs84 = OCTNewCoordinateTransformation(own, wgs84);
    wf_defer(call, release_transformation, writer->to_wgs84);
    wf_note(call, "converted %s to longitude and latitude, as GeoJSON requires", OSRGetName(own));
    return wgs84;
}

static bool fill(Writer *writer, GDALDatasetH file, bool geojson, const uint32_t *rows)
{
    WfCall *call = writer->call;
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    WfTexts names = field_names(call, writer->table, taken);
    const char *const *json_options = WF_NAMES("SIGNIFICANT_FIGURES=17");
    const char *const *package_options =
        WF_NAMES(wf_format(call, "FID=%s", unused_name(call, taken, "fid")),
                 wf_format(call, "GEOMETRY_NAME=%s", unused_name(call, taken, "geom")));
    writer->layer = GDALDatasetCreateLayer(file, CPLGetBasename(wf_output_name(call)),
                                           choose_crs(writer, geojson), writer->type,
                                           (char **)(geojson ? json_options : package_options));
    if (!writer->layer)
        return false;
    add_fields(writer, names);
    bool written = geojson || GDALDatasetStartTransaction(file, false) == OGRERR_NONE;
    for (size_t p = 0; written && p < writer->table->rows; p++) {
        size_t row = writer->table->keys->order[p];
        written = add_feature(writer, row, rows[row]);
    }
    return written && (geojson || GDALDatasetCommitTransaction(file) == OGRERR_NONE);
}

/* GDAL does not report every failed write, so the file is made in memory and saved by GLib. */
bool write_layer(WfCall *call, const char *driver_name, const WfTable *table,
                 const WfShapes *shapes, const uint32_t *rows)
{
    GDALDriverH driver = start_driver(call, driver_name);
    if (!driver)
        return false;
    const char *draft = wf_format(call, "/vsimem/output.%s", driver_name);
    GDALDatasetH file = GDALCreate(driver, draft, 0, 0, 0, GDT_Unknown, NULL);
    Writer writer = {call, table, shapes, .type = type_of(shapes)};
    bool written = file && fill(&writer, file, strcmp(driver_name, "GeoJSON") == 0, rows);
    if (file)
        GDALClose(file);
    vsi_l_offset size = 0;
    GByte *bytes = VSIGetMemFileBuffer(draft, &size, true);
    wf_defer(call, VSIFree, bytes);
    if (!gdal_is_content(call, wf_output_name(call)) || !written)
        return wf_fail(call, "%s could not be written", wf_output_name(call));
    g_autoptr(GError) error = NULL;
    return g_file_set_contents_full(wf_output_path(call), (const char *)bytes, (gssize)size,
                                    G_FILE_SET_CONTENTS_NONE, 0666, &error) ||
           wf_fail(call, "%s", error->message);
}
