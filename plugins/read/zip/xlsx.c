/* Excel workbooks (ECMA-376): a list of sheets, the text that their cells share, and each sheet. */
#include <glib.h>

#include "dates.h"
#include "grid.h"
#include "xml.h"

enum { LETTERS = 26, MOST_LETTERS = 4, ESCAPE = sizeof "_x0000_" - 1 };

typedef struct {
    Xml xml;
    Grid grid;
    GHashTable *parts; /* by the id of their relationship */
    const char *strings_part, *styles_part;
    WfTexts names, ids, strings;
    Dates dates;
    size_t rows, column, style;
    enum { NUMBER, SHARED, OTHER } type;
} Reader;

static void start_relationship(void *reader, const char *name, Attributes attributes)
{
    Reader *r = reader;
    if (!is(name, "Relationship"))
        return;
    const char *target = attribute(attributes, "Target"), *type = attribute(attributes, "Type");
    g_autofree char *path = g_canonicalize_filename(target, "/xl");
    const char *part = wf_text(r->xml.archive, path + 1);
    g_hash_table_insert(r->parts, g_strdup(attribute(attributes, "Id")), (void *)part);
    if (g_str_has_suffix(type, "/sharedStrings"))
        r->strings_part = part;
    if (g_str_has_suffix(type, "/styles"))
        r->styles_part = part;
}

/* What XML cannot hold, such as a carriage return, is spelt as _x000D_. */
static size_t unescape(char *text)
{
    char *to = text;
    for (const char *c = text; *c;) {
        bool escaped = c[0] == '_' && c[1] == 'x' && strspn(c + 2, "0123456789abcdefABCDEF") == 4 &&
                       c[ESCAPE - 1] == '_';
        gunichar code = escaped ? (gunichar)g_ascii_strtoull(c + 2, NULL, 16) : 0;
        if (code && g_unichar_validate(code)) {
            to += g_unichar_to_utf8(code, to);
            c += ESCAPE;
        } else {
            *to++ = *c++;
        }
    }
    *to = '\0';
    return (size_t)(to - text);
}

static void start_listing(void *reader, const char *name, Attributes attributes)
{
    Reader *r = reader;
    Archive *archive = r->xml.archive;
    if (is(name, "sheet")) {
        char *title = (char *)wf_text(archive, attribute(attributes, "name"));
        unescape(title);
        wf_texts_add(archive, &r->names, title);
        wf_texts_add(archive, &r->ids, wf_text(archive, attribute(attributes, "id")));
    } else if (is(name, "workbookPr")) {
        r->dates.from_1904 |=
            g_strv_contains(WF_NAMES("1", "true"), attribute(attributes, "date1904"));
    }
}

/* From "AB12". */
static size_t column_of(const char *place, size_t otherwise)
{
    size_t column = 0;
    for (size_t i = 0; i < MOST_LETTERS && g_ascii_isupper(place[i]); i++)
        column = LETTERS * column + (size_t)(place[i] - 'A') + 1;
    return column ? column - 1 : otherwise;
}

/* For sheets, and for the shared text. */
static void start(void *reader, const char *name, Attributes attributes)
{
    Reader *r = reader;
    if (is(name, "v") || is(name, "t")) {
        r->xml.listening = true;
    } else if (is(name, "c")) {
        const char *type = attribute(attributes, "t");
        r->type = !*type || is(type, "n") ? NUMBER : is(type, "s") ? SHARED : OTHER;
        r->column = column_of(attribute(attributes, "r"), r->column);
        r->style = count_of(attribute(attributes, "s"), 0);
        r->xml.text[r->xml.length = 0] = '\0';
    } else if (is(name, "row")) {
        size_t row = count_of(attribute(attributes, "r"), r->rows + 1);
        if (row <= r->rows)
            wf_fail(r->xml.archive->call, "%s is damaged: its rows are out of order",
                    r->xml.archive->path);
        else if (row > r->rows + 1)
            grid_end_row(&r->grid, row - r->rows - 1);
        r->rows = row;
        r->column = 0;
    }
}

static void end_cell(Reader *r)
{
    const char *text = r->xml.text;
    g_autofree char *date = r->type == NUMBER ? date_text(&r->dates, r->style, text) : NULL;
    if (r->type == OTHER) {
        unescape(r->xml.text);
    } else if (r->type == SHARED && *text) {
        size_t place = count_of(text, SIZE_MAX);
        text = place < r->strings.count ? r->strings.item[place] : "";
        if (place >= r->strings.count)
            wf_fail(r->xml.archive->call, "%s is damaged: the text of a cell in row %zu is lost",
                    r->xml.archive->path, r->rows);
    }
    text = date ? date : text;
    grid_put(&r->grid, r->column++, text, strlen(text), r->type == NUMBER);
}

static void end(void *reader, const char *name)
{
    Reader *r = reader;
    r->xml.listening = false;
    if (is(name, "c")) {
        end_cell(r);
    } else if (is(name, "row")) {
        grid_end_row(&r->grid, 1);
    } else if (is(name, "si")) {
        wf_texts_add(r->xml.archive, &r->strings,
                     wf_text_n(r->xml.archive, r->xml.text, unescape(r->xml.text)));
        r->xml.text[r->xml.length = 0] = '\0';
    }
}

static bool read_listing(Reader *r)
{
    r->xml.start = start_relationship;
    if (!read_xml(&r->xml, "xl/_rels/workbook.xml.rels"))
        return false;
    r->xml.start = start_listing;
    return read_xml(&r->xml, "xl/workbook.xml");
}

/* Some programs name a part that they had no need to write. */
static bool has_part(const Archive *archive, const char *part)
{
    return part && wf_texts_find(archive->members, part) >= 0;
}

bool read_xlsx(Archive *archive, const char *only, bool decimal_comma, Layers *sheets)
{
    g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* Guides to pronunciation, and later additions to the format, reuse the names of elements. */
    Reader r = {{archive, .ignored = WF_NAMES("rPh", "extLst", "AlternateContent")},
                {archive, decimal_comma},
                parts};
    if (!read_listing(&r) ||
        (has_part(archive, r.styles_part) && !read_styles(archive, r.styles_part, &r.dates)))
        return false;
    r.xml.start = start;
    r.xml.end = end;
    if (has_part(archive, r.strings_part) && !read_xml(&r.xml, r.strings_part))
        return false;
    for (size_t s = 0; s < r.names.count && !wf_failed(archive->call); s++) {
        const char *part = g_hash_table_lookup(parts, r.ids.item[s]);
        bool wanted = part && (!only || is(only, r.names.item[s]));
        r.rows = 0;
        if (!wanted || read_xml(&r.xml, part))
            grid_end_sheet(&r.grid, r.names.item[s], wanted, sheets);
    }
    return !wf_failed(archive->call);
}
