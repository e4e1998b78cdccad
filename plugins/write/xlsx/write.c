/* A workbook is a zip file of XML parts: the sheets, and a few that list them. */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib.h>
#include <stdio.h>

#include "sheet.h"

enum { LONGEST_NAME = 31 };

#define RELATION OPEN_XML "officeDocument/2006/relationships"
#define RELATIONS XML_DECLARATION "<Relationships xmlns=\"" OPEN_XML "package/2006/relationships\">"
#define CONTENT "ContentType=\"application/vnd.openxmlformats-"

static const char *const LABELS_SHEET = "Variable labels";

typedef struct {
    WfValues tables;
    WfTexts sheets;
    int headings;
} Args;

static bool check(WfCall *call, const void *args)
{
    WfTexts names = ((const Args *)args)->sheets;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(seen, g_utf8_casefold(LABELS_SHEET, -1));
    for (size_t s = 0; s < names.count; s++) {
        const char *name = names.item[s];
        if (!*name || !g_utf8_validate(name, -1, NULL) || g_utf8_strlen(name, -1) > LONGEST_NAME ||
            strpbrk(name, "[]:*?/\\") || *name == '\'' || g_str_has_suffix(name, "'"))
            return wf_fail(call,
                           "sheet '%s': Excel allows 1 to 31 characters, none of []:*?/\\, and no "
                           "' at either end",
                           name);
        if (!g_hash_table_add(seen, g_utf8_casefold(name, -1)))
            return wf_fail(call, "sheet '%s': that name is taken", name);
    }
    return true;
}

typedef struct {
    struct archive *archive;
    FILE *file;
    int cause; /* errno, once the file could not be written */
} Zip;

/* libarchive is not told of a full disk, since it would then never free its compressor. */
static la_ssize_t to_file(struct archive *, void *context, const void *bytes, size_t count)
{
    Zip *zip = context;
    if (!zip->cause && fwrite(bytes, 1, count, zip->file) != count)
        zip->cause = errno;
    return (la_ssize_t)count;
}

static bool to_zip(void *context, const char *bytes, size_t count)
{
    Zip *zip = context;
    return archive_write_data(zip->archive, bytes, count) == (la_ssize_t)count && !zip->cause;
}

/* Parts carry no date, so the same results make the same bytes. */
static bool begin_part(Zip *zip, const char *name)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    bool begun = archive_write_header(zip->archive, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    return begun;
}

static bool add_part(Zip *zip, const char *name, Buffer head, const char *tail)
{
    return begin_part(zip, name) && stream_rows((Rows){head, .tail = tail}, (Sink){to_zip, zip});
}

static Buffer starting(WfCall *call, const char *text)
{
    Buffer buffer = {call};
    put_string(&buffer, text);
    return buffer;
}

static bool add_lists(WfCall *call, Zip *zip, WfTexts sheets)
{
    Buffer types = starting(call, XML_DECLARATION
                            "<Types xmlns=\"" OPEN_XML "package/2006/content-types\">"
                            "<Default Extension=\"rels\" " CONTENT "package.relationships+xml\"/>"
                            "<Override PartName=\"/xl/workbook.xml\" " CONTENT
                            "officedocument.spreadsheetml.sheet.main+xml\"/>"
                            "<Override PartName=\"/xl/styles.xml\" " CONTENT
                            "officedocument.spreadsheetml.styles+xml\"/>");
    Buffer package = starting(call, RELATIONS "<Relationship Id=\"book\" Type=\"" RELATION
                                              "/officeDocument\" Target=\"xl/workbook.xml\"/>");
    Buffer book =
        starting(call, XML_DECLARATION "<workbook" SPREADSHEET " xmlns:r=\"" RELATION
                                       "\"><bookViews><workbookView/></bookViews><sheets>");
    Buffer parts = starting(call, RELATIONS "<Relationship Id=\"styles\" Type=\"" RELATION
                                            "/styles\" Target=\"styles.xml\"/>");
    for (size_t s = 1; s <= sheets.count; s++) {
        put_string(&types, wf_format(call,
                                     "<Override PartName=\"/xl/worksheets/sheet%zu.xml\" " CONTENT
                                     "officedocument.spreadsheetml.worksheet+xml\"/>",
                                     s));
        put_string(&parts, wf_format(call,
                                     "<Relationship Id=\"rId%zu\" Type=\"" RELATION
                                     "/worksheet\" Target=\"worksheets/sheet%zu.xml\"/>",
                                     s, s));
        put_string(&book, "<sheet name=\"");
        put_escaped(&book, sheets.item[s - 1]);
        put_string(&book, wf_format(call, "\" sheetId=\"%zu\" r:id=\"rId%zu\"/>", s, s));
    }
    return add_part(zip, "[Content_Types].xml", types, "</Types>") &&
           add_part(zip, "_rels/.rels", package, "</Relationships>") &&
           add_part(zip, "xl/workbook.xml", book, "</sheets></workbook>") &&
           add_part(zip, "xl/_rels/workbook.xml.rels", parts, "</Relationships>") &&
           add_part(zip, "xl/styles.xml", starting(call, STYLES), "\n");
}

static void free_zip(void *context)
{
    Zip *zip = context;
    archive_write_free(zip->archive);
    fclose(zip->file);
}

static bool write_parts(WfCall *call, Zip *zip, WfTexts sheets, const WfTable **tables)
{
    struct archive *archive = zip->archive = archive_write_new();
    wf_defer(call, free_zip, zip);
    archive_write_set_format_zip(archive);
    /* Excel is wary of Zip64. */
    archive_write_set_options(archive, "zip:!zip64,zip:compression-level=2");
    archive_write_set_bytes_in_last_block(archive, 1);
    bool written = archive_write_open(archive, zip, NULL, to_file, NULL) == ARCHIVE_OK &&
                   add_lists(call, zip, sheets);
    for (size_t s = 0; written && s < sheets.count; s++)
        written = begin_part(zip, wf_format(call, "xl/worksheets/sheet%zu.xml", s + 1)) &&
                  stream_sheet(call, tables[s], (Sink){to_zip, zip});
    return archive_write_close(archive) == ARCHIVE_OK && written;
}

static bool write_workbook(WfCall *call, WfTexts sheets, const WfTable **tables)
{
    Zip *zip = WF_NEW(call, Zip, 1);
    zip->file = fopen(wf_output_path(call), "wb");
    bool written = zip->file && write_parts(call, zip, sheets, tables);
    if (!zip->cause && (!zip->file || fflush(zip->file) != 0))
        zip->cause = errno;
    return (written && !zip->cause) ||
           wf_fail(call, "cannot write %s: %s", wf_output_name(call),
                   zip->cause ? strerror(zip->cause) : "it may be over the limit of 4 GB a sheet");
}

/* The labelled columns of all the tables, or NULL. */
static const WfTable *labels_of(WfCall *call, const WfTable **tables, size_t count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    WfTexts names = {0}, labels = {0};
    for (size_t t = 0; t < count; t++)
        for (const WfColumn *c = tables[t]->columns; c < tables[t]->columns + tables[t]->width; c++)
            if (c->label && g_hash_table_add(seen, (void *)c->name)) {
                wf_texts_add(call, &names, c->name);
                wf_texts_add(call, &labels, c->label);
            }
    WfTable *table = wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
    wf_table_add(table, (WfColumn){.name = "label", .text = labels.item});
    return names.count ? table_to_write(call, table, NAMES) : NULL;
}

static bool run(WfCall *call, const void *args, void *)
{
    const Args *a = args;
    size_t count = a->tables.count;
    if (a->sheets.count && a->sheets.count != count)
        return wf_fail(call, "'sheets' has %s for %s", wf_counted(call, a->sheets.count, "name"),
                       wf_counted(call, count, "table"));
    const WfTable **tables = WF_NEW(call, const WfTable *, count + 1);
    WfTexts sheets = {0};
    for (size_t t = 0; t < count; t++) {
        tables[t] = table_to_write(call, a->tables.item[t], a->headings);
        if (!tables[t])
            return false;
        wf_texts_add(call, &sheets,
                     a->sheets.count ? a->sheets.item[t] : wf_format(call, "Sheet%zu", t + 1));
    }
    tables[count] = labels_of(call, tables, count);
    if (tables[count])
        wf_texts_add(call, &sheets, LABELS_SHEET);
    return write_workbook(call, sheets, tables);
}

const WfOp write_xlsx = {
    .name = "write.xlsx",
    .revision = 1,
    .summary = "Writes an Excel workbook with one sheet a table, and one for any labels.",
    .example =
        "results.xlsx: {from: [spectrum.vectors, spectrum.values], sheets: [Vectors, Values]}",
    WF_ARGS(Args, WF_PORT(Args, tables, "What to write.", WF_ACCEPTS(WRITABLE)),
            WF_PARAM(Args, sheets, "A name for each sheet.", WF_OPTIONAL), HEADINGS(Args)),
    .check = check,
    .run = run,
};
