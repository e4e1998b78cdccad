/* Telling formats apart, and gathering the files that make up one. */
#include "source.h"

#include <fnmatch.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#include "options.h"

static const struct {
    const char *extension, *driver;
    const char *magic;
    size_t length;
} FORMATS[] = {
    {"shp", "ESRI Shapefile", "\0\0\x27\x0a", 4},
    {"gpkg", "GPKG", "SQLite format 3", 16},
    {"fgb", "FlatGeobuf", "fgb\3", 4},
    {"parquet", "Parquet", "PAR1\x15", 5},
    {"dbf", "ESRI Shapefile"},
};

static const char *const COMPANIONS[] = {"shx", "dbf", "prj", "cpg"};
enum { NEEDED = 2 };

static const char *const TABLE_FILES[] = {
    "*.csv", "*.tsv",  "*.txt", "*.shp",     "*.gpkg", "*.fgb",
    "*json", "*.xlsx", "*.ods", "*.parquet", "*.npy",
};

static void use_gdal(Source *source, const char *extension)
{
    for (size_t f = 0; f < G_N_ELEMENTS(FORMATS); f++) {
        if (g_strcmp0(FORMATS[f].extension, extension) != 0)
            continue;
        source->format = THROUGH_GDAL;
        source->dataset =
            (Dataset){source->path, FORMATS[f].driver, 1, {{extension, source->bytes}}};
    }
}

static bool is_named(const char *path, const char *pattern)
{
    return fnmatch(pattern, path, FNM_CASEFOLD) == 0;
}

static bool is_json(Bytes bytes)
{
    bytes.begin += begins_with(bytes, "\xef\xbb\xbf") ? 3 : 0;
    while (size_of(bytes) && (g_ascii_isspace(*bytes.begin) || *bytes.begin == '\x1e'))
        bytes.begin++;
    return begins_with(bytes, "{");
}

static void recognise(Source *source)
{
    Bytes bytes = source->bytes;
    source->format = begins_with(bytes, "\x93NUMPY") ? NUMPY : is_json(bytes) ? GEOJSON : DELIMITED;
    for (size_t f = 0; f < G_N_ELEMENTS(FORMATS); f++)
        if (FORMATS[f].magic && size_of(bytes) >= FORMATS[f].length &&
            memcmp(bytes.begin, FORMATS[f].magic, FORMATS[f].length) == 0)
            use_gdal(source, FORMATS[f].extension);
    if (is_named(source->path, "*.dbf"))
        use_gdal(source, "dbf");
}

static bool is_shapefile(const Source *source)
{
    return source->format == THROUGH_GDAL && strcmp(source->dataset.part->extension, "shp") == 0;
}

static const char *companion_of(WfCall *call, const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    g_autofree char *upper = g_ascii_strup(extension, -1);
    return wf_format(call, "%.*s.%s", (int)stem, path,
                     g_str_has_suffix(path, ".SHP") ? upper : extension);
}

static char *real_folder(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return real ? g_path_get_dirname(real) : NULL;
}

/* The engine has allowed only the file that was named, so a link must not lead anywhere else. */
static bool add_companions(WfCall *call, Source *source)
{
    if (!g_str_has_suffix(source->path, ".shp") && !g_str_has_suffix(source->path, ".SHP"))
        return wf_fail(call, "%s: a Shapefile must be named .shp, or be in a zip archive",
                       source->path);
    g_autofree char *home = real_folder(source->path);
    for (size_t c = 0; c < G_N_ELEMENTS(COMPANIONS); c++) {
        const char *path = companion_of(call, source->path, COMPANIONS[c]);
        g_autofree char *folder = real_folder(path);
        if (!folder && c < NEEDED)
            return wf_fail(call, "%s: a Shapefile needs %s beside it", source->path, path);
        if (!folder)
            continue;
        if (g_strcmp0(folder, home) != 0 || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return wf_fail(call, "%s must be a file in the same folder as %s, not a link out of it",
                           path, source->path);
        Source companion;
        if (!source_load(call, path, &companion))
            return false;
        source->dataset.part[source->dataset.parts++] = (Part){COMPANIONS[c], companion.bytes};
    }
    return true;
}

/* A name that fits no file is left for a sheet or layer of the only one. */
static const char *choose_member(WfCall *call, const char *path, WfTexts all, const char **asked)
{
    const char *sheet = *asked;
    WfTexts tables = {0}, chosen = {0};
    for (size_t i = 0; i < all.count; i++) {
        const char *slash = strrchr(all.item[i], '/'), *name = slash ? slash + 1 : all.item[i];
        bool table = false;
        for (size_t t = 0; t < G_N_ELEMENTS(TABLE_FILES); t++)
            table |= *name != '.' && is_named(name, TABLE_FILES[t]);
        if (table)
            wf_texts_add(call, &tables, all.item[i]);
        bool describes = is_named(name, "*.txt") || is_named(name, "*metadata*");
        if (sheet ? strcmp(all.item[i], sheet) == 0 || (table && is_named(name, sheet))
                  : table && !describes)
            wf_texts_add(call, &chosen, all.item[i]);
    }
    if (chosen.count == 1)
        *asked = NULL;
    if (chosen.count == 1 || tables.count == 1)
        return chosen.count ? chosen.item[0] : tables.item[0];
    if (tables.count)
        wf_fail(call, "%s: choose one file of the archive with sheet=NAME; it has %s", path,
                wf_list(call, tables, 2 * (size_t)NAMED));
    else
        wf_fail(call, "%s: the archive holds no table or map", path);
    return NULL;
}

static bool is_zip(Bytes bytes)
{
    return begins_with(bytes, "PK\3\4");
}

static bool open_zip(WfCall *call, const Zip *zip, Source *source)
{
    source->archive = zip->open(call, source->owner, source->path, source->bytes);
    if (source->archive && wf_texts_find(source->archive->members, "xl/workbook.xml") >= 0)
        source->format = XLSX;
    else if (source->archive && wf_texts_find(source->archive->members, "content.xml") >= 0)
        source->format = ODS;
    return source->archive != NULL;
}

static bool open_archive(WfCall *call, Source *source)
{
    const Zip *zip = zip_module(call);
    if (!zip || !open_zip(call, zip, source))
        return false;
    if (is_workbook(source))
        return true;
    Archive *archive = source->archive;
    const char *member = choose_member(call, source->path, archive->members, &source->sheet);
    if (!member || !zip->unzip(archive, member, &source->bytes))
        return false;
    source->path = wf_format(call, "%s/%s", source->path, member);
    if (is_zip(source->bytes))
        return open_zip(call, zip, source) &&
               (is_workbook(source) ||
                wf_fail(call, "%s is an archive within an archive; unpack it first", source->path));
    recognise(source);
    for (size_t c = 0; is_shapefile(source) && c < G_N_ELEMENTS(COMPANIONS); c++) {
        const char *name = companion_of(call, member, COMPANIONS[c]);
        bool present = wf_texts_find(archive->members, name) >= 0;
        if (!present && c < NEEDED)
            return wf_fail(call, "%s: a Shapefile needs %s beside it", source->path, name);
        if (!present)
            continue;
        Part *part = &source->dataset.part[source->dataset.parts++];
        part->extension = COMPANIONS[c];
        if (!zip->unzip(archive, name, &part->bytes))
            return false;
    }
    return true;
}

/* A program that has a GeoPackage open keeps its latest changes in a second file. */
static bool is_settled(WfCall *call, const Source *source)
{
    GStatBuf log;
    const char *path = wf_format(call, "%s-wal", source->path);
    return g_lstat(path, &log) != 0 || log.st_size == 0 ||
           wf_fail(call, "%s has changes waiting in %s; close the program that has it open",
                   source->path, path);
}

static bool find_format(WfCall *call, Source *source)
{
    if (is_zip(source->bytes))
        return open_archive(call, source);
    if (begins_with(source->bytes, "\xd0\xcf\x11\xe0"))
        return wf_fail(call, "%s: this is an old or locked Excel file; save it as .xlsx or .csv",
                       source->path);
    recognise(source);
    if (is_shapefile(source))
        return add_companions(call, source);
    return source->format != THROUGH_GDAL || is_settled(call, source);
}

bool source_open(WfCall *call, Source *source, const char *sheet)
{
    source->sheet = sheet;
    if (!find_format(call, source))
        return false;
    if (source->archive && source->sheet && !is_workbook(source) && source->format != THROUGH_GDAL)
        return wf_fail(call, "%s is the archive's only table; there is no '%s'", source->path,
                       sheet);
    return true;
}
