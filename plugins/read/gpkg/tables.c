#include <glib.h>
#include <sqlite3.h>

#include "geometry.h"
#include "gpkg_module.h"

/* A system is taken only if its text ends with its EPSG code, which would otherwise overrule it. */
static const char LAYERS[] =
    "SELECT c.table_name, g.column_name, iif(g.srs_id IN (-1, 0) OR s.srs_name GLOB 'Undefined*', "
    "'',"
    " iif(substr(s.definition, 1, 7) IN ('GEOGCS[', 'PROJCS[') AND s.definition GLOB"
    " '*\"EPSG\",\"' || CAST(s.organization_coordsys_id AS INTEGER) || '\"]]', s.definition, NULL))"
    " FROM gpkg_contents c LEFT JOIN gpkg_geometry_columns g USING (table_name)"
    " LEFT JOIN gpkg_spatial_ref_sys s ON s.srs_id = g.srs_id"
    " WHERE c.data_type IN ('features', 'attributes')";

typedef struct {
    WfCall *call;
    const void *held; /* owns what SQLite allocates */
    sqlite3 *database;
    size_t size;
} Package;

static void close_database(void *database)
{
    sqlite3_close(database);
}

static void finalise(void *statement)
{
    sqlite3_finalize(statement);
}

/* With no views or virtual tables, a query reads only what the bytes hold. */
static bool open_package(Package *p, Bytes bytes)
{
    sqlite3_open_v2(":memory:", &p->database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
    wf_defer(p->held, close_database, p->database);
    return p->database && !sqlite3_drop_modules(p->database, NULL) &&
           !sqlite3_db_config(p->database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL) &&
           !sqlite3_db_config(p->database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL) &&
           !sqlite3_deserialize(p->database, "main", (unsigned char *)bytes.begin,
                                (sqlite3_int64)p->size, (sqlite3_int64)p->size,
                                SQLITE_DESERIALIZE_READONLY);
}

/* Stepping a query that could not be made gives an error. */
static sqlite3_stmt *query(const Package *p, const char *format, const char *name)
{
    char *sql = sqlite3_mprintf(format, name);
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(p->database, sql, -1, &statement, NULL);
    sqlite3_free(sql);
    wf_defer(p->held, finalise, statement);
    return statement;
}

static const char *text_of(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

static bool holds_numbers(const char *type)
{
    g_autofree char *upper = g_ascii_strup(type, -1);
    return g_strv_contains(WF_NAMES("BOOLEAN", "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER",
                                    "FLOAT", "DOUBLE", "REAL"),
                           upper);
}

/* Which of a table's columns are fields, and which holds the shapes. Its rows' numbers are neither.
 */
typedef struct {
    size_t count;
    int *field, shape;
} Columns;

static bool add_header(const Package *p, const char *shape, Layer *layer, Columns *columns)
{
    enum { PLACE, NAME, TYPE, IS_KEY = 5, IS_COMPUTED };
    sqlite3_stmt *column = query(p, "PRAGMA table_xinfo(%Q)", layer->name);
    while (sqlite3_step(column) == SQLITE_ROW) {
        const char *name = text_of(column, NAME), *type = text_of(column, TYPE);
        if (sqlite3_column_int(column, IS_COMPUTED))
            return false;
        if (layer->has_geometry && g_ascii_strcasecmp(name, shape) == 0) {
            columns->shape = sqlite3_column_int(column, PLACE);
        } else if (!sqlite3_column_int(column, IS_KEY) || !holds_numbers(type)) {
            size_t j = columns->count++;
            columns->field = wf_grow(p->held, columns->field, j + 1, sizeof(int));
            layer->is_text = wf_grow(p->call, layer->is_text, j + 1, sizeof(bool));
            columns->field[j] = sqlite3_column_int(column, PLACE);
            layer->is_text[j] = !holds_numbers(type);
            cells_add(&layer->cells, name, strlen(name), ',');
        }
    }
    cells_add(&layer->cells, "", 0, '\n');
    return layer->has_geometry == (columns->shape >= 0);
}

static bool add_row(Cells *cells, sqlite3_stmt *row, const Columns *columns)
{
    for (const int *j = columns->field; j < columns->field + columns->count; j++) {
        int type = sqlite3_column_type(row, *j);
        char number[WF_NUMBER_WIDTH];
        if (type == SQLITE_BLOB)
            return false;
        if (type == SQLITE_FLOAT)
            wf_number_write(number, sqlite3_column_double(row, *j));
        const char *text = type == SQLITE_FLOAT ? number : text_of(row, *j);
        cells_add(cells, text, strlen(text), ',');
    }
    cells_add(cells, "", 0, '\n');
    return true;
}

static bool add_outline(Outlines *outlines, sqlite3_stmt *row, int column)
{
    const char *blob = sqlite3_column_blob(row, column);
    if (blob && !add_geometry(outlines, (Bytes){blob, blob + sqlite3_column_bytes(row, column)}))
        return false;
    outlines_end_row(outlines);
    return true;
}

static bool read_layer(const Package *p, const char *shape, bool outlines, Layer *layer)
{
    Columns columns = {.shape = -1};
    if (!add_header(p, shape, layer, &columns))
        return false;
    sqlite3_stmt *row = query(p, "SELECT * FROM \"%w\" NOT INDEXED", layer->name);
    int status = SQLITE_OK;
    if (outlines)
        outlines_expect(&layer->outlines, p->size);
    /* A column's default, or damage, can make rows that are longer than the file. */
    while ((status = sqlite3_step(row)) == SQLITE_ROW)
        if (!add_row(&layer->cells, row, &columns) || layer->cells.size > most_unpacked(p->size) ||
            (outlines && !add_outline(&layer->outlines, row, columns.shape)) ||
            layer->outlines.points > p->size)
            return false;
    return status == SQLITE_DONE;
}

static bool read_layers(const Package *p, const char *only, bool outlines, Layers *layers)
{
    enum { NAME, SHAPE, CRS };
    sqlite3_stmt *listed = query(p, "%s", LAYERS);
    int status = SQLITE_OK;
    while ((status = sqlite3_step(listed)) == SQLITE_ROW) {
        Layer *layer = layers_add(p->call, layers, text_of(listed, NAME));
        layer->has_geometry = *text_of(listed, SHAPE) != '\0';
        if (only && strcmp(only, layer->name) != 0)
            continue;
        bool shapes = outlines && layer->has_geometry;
        if ((shapes && sqlite3_column_type(listed, CRS) == SQLITE_NULL) ||
            !read_layer(p, text_of(listed, SHAPE), shapes, layer))
            return false;
        layer->crs = *text_of(listed, CRS) ? wf_text(p->call, text_of(listed, CRS)) : NULL;
        layer->geographic = g_str_has_prefix(text_of(listed, CRS), "GEOGCS");
    }
    return status == SQLITE_DONE && layers->count > 0;
}

static bool read_package(WfCall *call, Bytes bytes, const char *only, bool outlines, Layers *layers)
{
    Package p = {call, wf_alloc(call, 0, 0), .size = size_of(bytes)};
    bool read = open_package(&p, bytes) && read_layers(&p, only, outlines, layers);
    wf_release(call, p.held);
    return read;
}

WF_EXPORTED const Gpkg wardflow_gpkg = {read_package};
