/* A GeoPackage (OGC 12-128, version 1.2) with one layer and its spatial index. */
#include <glib.h>

#include "../rows.h"
#include "rtree.h"

enum { MOST_FIELDS = 1998, FLAT = -1, OWN_SYSTEM = 100000, HAS_BOX = 2 };
enum { LOW_FIRST = G_BYTE_ORDER == G_LITTLE_ENDIAN };

static const char CATALOGUE[] =
    "PRAGMA application_id = 0x47504B47; PRAGMA user_version = 10200;"
    "CREATE TABLE gpkg_spatial_ref_sys (srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY "
    "KEY,"
    " organization TEXT NOT NULL, organization_coordsys_id INTEGER NOT NULL,"
    " definition TEXT NOT NULL, description TEXT);"
    "CREATE TABLE gpkg_contents (table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL,"
    " identifier TEXT UNIQUE, description TEXT DEFAULT '',"
    " last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),"
    " min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE,"
    " srs_id INTEGER REFERENCES gpkg_spatial_ref_sys(srs_id));"
    "CREATE TABLE gpkg_geometry_columns ("
    " table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents(table_name),"
    " column_name TEXT NOT NULL, geometry_type_name TEXT NOT NULL,"
    " srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id),"
    " z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name));"
    "CREATE TABLE gpkg_extensions (table_name TEXT, column_name TEXT, extension_name TEXT NOT NULL,"
    " definition TEXT NOT NULL, scope TEXT NOT NULL,"
    " UNIQUE (table_name, column_name, extension_name));"
    "INSERT INTO gpkg_spatial_ref_sys VALUES"
    " ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', NULL),"
    " ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', NULL),"
    " ('WGS 84', 4326, 'EPSG', 4326, '" WF_WGS84_WKT "', NULL)";

typedef struct {
    Database database;
    Features features;
    int32_t system;
    Entry *entries;
    size_t count;
    WfBox box;
} Package;

static void add_system(Package *package)
{
    const char *wkt = package->features.crs;
    int code = wkt ? epsg_code(wkt) : 0;
    package->system = !wkt ? FLAT : code ? code : OWN_SYSTEM;
    if (wkt)
        execute(package->database,
                "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES (%Q, %d, %Q, %d, %Q, NULL)",
                crs_name(package->database.call, wkt), package->system, code ? "EPSG" : "NONE",
                package->system, wkt);
}

static const char *type_of(const WfColumn *column, size_t rows)
{
    for (size_t i = 0; column->numbers && i < rows; i++) {
        double x = column->numbers[i];
        if (!isnan(x) && (fabs(x) >= 0x1p53 || x != (double)(int64_t)x))
            return "REAL";
    }
    return column->numbers ? "INTEGER" : "TEXT";
}

static const char *geometry_name(Geometry geometry)
{
    return geometry == POINT ? "POINT" : geometry == MULTIPOINT ? "MULTIPOINT" : "MULTIPOLYGON";
}

/* Returns the statement that adds a feature. */
static sqlite3_stmt *create_layer(const Package *package)
{
    const Features *f = &package->features;
    sqlite3_str *columns = sqlite3_str_new(NULL), *values = sqlite3_str_new(NULL);
    for (const WfColumn *c = f->fields->columns; c < f->fields->columns + f->fields->width; c++) {
        sqlite3_str_appendf(columns, ", \"%w\" %s", c->name, type_of(c, f->fields->rows));
        sqlite3_str_appendall(values, ", ?");
    }
    execute(package->database,
            "CREATE TABLE \"%w\" (%s INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, %s %s%z)", f->name,
            f->number_field, f->shape_field, geometry_name(f->geometry),
            sqlite3_str_finish(columns));
    return prepare(package->database, "INSERT INTO \"%w\" VALUES (?, ?%z)", f->name,
                   sqlite3_str_finish(values));
}

static void put_count(Buffer *blob, size_t count)
{
    put_bytes(blob, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
}

static void put_kind(Buffer *blob, Geometry kind)
{
    put_byte(blob, LOW_FIRST);
    put_count(blob, kind);
}

/* A point, or a polygon with its holes, in well-known binary. */
static void put_part(Buffer *blob, const WfShapes *shapes, Span rings)
{
    put_kind(blob, shapes->polygons ? POLYGON : POINT);
    if (shapes->polygons)
        put_count(blob, rings.end - rings.begin);
    for (size_t r = rings.begin; r < rings.end; r++) {
        size_t count = shapes->first_point[r + 1] - shapes->first_point[r];
        if (shapes->polygons)
            put_count(blob, count);
        put_bytes(blob, shapes->points + shapes->first_point[r], count * sizeof(WfPoint));
    }
}

static WfBox put_shape(Buffer *blob, const Package *package, Span rings)
{
    const WfShapes *shapes = package->features.shapes;
    Geometry geometry = package->features.geometry;
    WfBox box = NO_BOX;
    for (size_t i = shapes->first_point[rings.begin]; i < shapes->first_point[rings.end]; i++)
        box = enclosing(box, (WfBox){shapes->points[i], shapes->points[i]});
    put_bytes(blob, (char[]){'G', 'P', 0, geometry == POINT ? LOW_FIRST : LOW_FIRST | HAS_BOX}, 4);
    put_bytes(blob, &package->system, sizeof package->system);
    if (geometry != POINT) {
        size_t parts = 0;
        for (Span rest = rings; rest.begin < rest.end; rest.begin = polygon_at(shapes, rest).end)
            parts++;
        put_bytes(blob, (double[]){box.low.x, box.high.x, box.low.y, box.high.y},
                  4 * sizeof(double));
        put_kind(blob, geometry);
        put_count(blob, parts);
    }
    for (; rings.begin < rings.end; rings.begin = polygon_at(shapes, rings).end)
        put_part(blob, shapes, polygon_at(shapes, rings));
    return box;
}

/* SQLite takes NaN, and no text, for NULL. */
static void add_features(Package *package)
{
    const WfTable *fields = package->features.fields;
    sqlite3_stmt *insert = create_layer(package);
    Buffer blob = {package->database.call};
    package->entries = WF_NEW(blob.call, Entry, fields->rows);
    for (size_t p = 0; p < fields->rows; p++) {
        size_t row = fields->keys->order[p];
        Span rings = rings_of(&package->features, row);
        blob.length = 0;
        if (rings.begin < rings.end) {
            WfBox box = put_shape(&blob, package, rings);
            package->entries[package->count++] = (Entry){(int64_t)p + 1, box};
            package->box = enclosing(package->box, box);
        }
        sqlite3_bind_int64(insert, 1, (int64_t)p + 1);
        sqlite3_bind_blob64(insert, 2, blob.length ? blob.bytes : NULL, blob.length, SQLITE_STATIC);
        for (size_t j = 0; j < fields->width; j++) {
            const WfColumn *column = &fields->columns[j];
            if (column->numbers)
                sqlite3_bind_double(insert, (int)j + 3, column->numbers[row]);
            else
                sqlite3_bind_text(insert, (int)j + 3, column->text[row], -1, SQLITE_STATIC);
        }
        if (!step(package->database, insert))
            return;
    }
}

/* The date is fixed, since the same run must give the same bytes. */
static void list_layer(const Package *package)
{
    const Features *f = &package->features;
    WfBox box = package->count ? package->box : (WfBox){0};
    sqlite3_stmt *insert =
        prepare(package->database,
                "INSERT INTO gpkg_contents VALUES "
                "(%Q, 'features', %Q, '', '2000-01-01T00:00:00.000Z', ?, ?, ?, ?, %d)",
                f->name, f->name, package->system);
    const double bounds[] = {box.low.x, box.low.y, box.high.x, box.high.y};
    for (int b = 0; b < 4; b++)
        sqlite3_bind_double(insert, b + 1, bounds[b]);
    step(package->database, insert);
    execute(package->database, "INSERT INTO gpkg_geometry_columns VALUES (%Q, %Q, %Q, %d, 0, 0)",
            f->name, f->shape_field, geometry_name(f->geometry), package->system);
}

static bool run(WfCall *call, const void *args, void *)
{
    Package package = {.box = NO_BOX};
    Features *f = &package.features;
    if (!join_features(call, args, f))
        return false;
    if (f->fields->width > MOST_FIELDS)
        return wf_fail(call, "the format holds at most %s; choose some with table.select",
                       wf_counted(call, MOST_FIELDS - 1, "column"));
    /* These beginnings are kept for the format's own tables. */
    if (g_ascii_strncasecmp(f->name, "gpkg", 4) == 0 ||
        g_ascii_strncasecmp(f->name, "sqlite", 6) == 0)
        f->name = wf_format(call, "layer_%s", f->name);
    package.database = open_database(call);
    execute(package.database, "%s", CATALOGUE);
    add_system(&package);
    add_features(&package);
    list_layer(&package);
    add_index(package.database, f, package.entries, package.count);
    execute(package.database, "COMMIT");
    return !wf_failed(call);
}

const WfOp write_gpkg = {
    .name = "write.gpkg",
    .revision = 2,
    .summary = "Writes a table joined to shapes as a GeoPackage, in their coordinate system.",
    .example = "vectors.gpkg: {from: spectrum.vectors, shapes: boundaries}",
    MAP_ARGS,
    .run = run,
};
