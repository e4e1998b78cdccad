/* OpenDocument spreadsheets, in which a cell or a row may stand for a run of them. */
#include <glib.h>

#include "grid.h"
#include "xml.h"

typedef struct {
    Xml xml;
    Grid grid;
    const char *only, *sheet;
    Layers *sheets;
    bool wanted;
    size_t column, cells_alike, rows_alike;
    bool stored, is_number; /* whether an attribute gave the cell's value */
    size_t paragraphs;
} Reader;

/* A formula that failed may be stored as 0, and shows its error only in its text. */
static bool shows_error(Attributes attributes)
{
    for (; *attributes; attributes += 2)
        if (is(attributes[1], "error") && is(attributes[0], "calcext:value-type"))
            return true;
    return false;
}

static void start_cell(Reader *r, Attributes attributes)
{
    const char *value = attribute(attributes, "value");
    r->is_number = *value != '\0';
    if (!*value)
        value = attribute(attributes, "date-value");
    if (!*value && *attribute(attributes, "boolean-value"))
        value = is(attribute(attributes, "boolean-value"), "true") ? "1" : "0";
    r->stored = *value && !shows_error(attributes);
    r->cells_alike = count_of(attribute(attributes, "number-columns-repeated"), 1);
    r->xml.length = r->paragraphs = 0;
    add_characters(&r->xml, value, r->stored ? strlen(value) : 0);
}

static void start_text(Reader *r, const char *name, Attributes attributes)
{
    if (is(name, "p")) {
        r->xml.listening = true;
        add_characters(&r->xml, "\n", r->paragraphs++ > 0);
    } else if (is(name, "s")) {
        size_t spaces = count_of(attribute(attributes, "c"), 1);
        g_autofree char *run =
            spend(r->xml.archive, (double)spaces) ? g_strnfill(spaces, ' ') : NULL;
        if (run)
            add_characters(&r->xml, run, spaces);
    } else if (is(name, "tab") || is(name, "line-break")) {
        add_characters(&r->xml, is(name, "tab") ? "\t" : "\n", 1);
    }
}

static bool is_cell(const char *name)
{
    return is(name, "table-cell") || is(name, "covered-table-cell");
}

static void start(void *reader, const char *name, Attributes attributes)
{
    Reader *r = reader;
    if (is_cell(name)) {
        start_cell(r, attributes);
    } else if (is(name, "table-row")) {
        r->rows_alike = count_of(attribute(attributes, "number-rows-repeated"), 1);
        r->column = 0;
    } else if (is(name, "table")) {
        r->sheet = wf_text(r->xml.archive, attribute(attributes, "name"));
        r->wanted = !r->only || is(r->only, r->sheet);
    } else if (!r->stored) {
        start_text(r, name, attributes);
    }
}

static void end(void *reader, const char *name)
{
    Reader *r = reader;
    if (is(name, "p")) {
        r->xml.listening = false;
    } else if (is_cell(name)) {
        for (size_t c = 0; r->wanted && r->xml.length && c < r->cells_alike; c++)
            if (!grid_put(&r->grid, r->column + c, r->xml.text, r->xml.length, r->is_number))
                return;
        r->column += r->cells_alike;
    } else if (is(name, "table-row")) {
        grid_end_row(&r->grid, r->rows_alike);
    } else if (is(name, "table")) {
        grid_end_sheet(&r->grid, r->sheet, r->wanted, r->sheets);
    }
}

bool read_ods(Archive *archive, const char *only, bool decimal_comma, Layers *sheets)
{
    /* Comments and drawings have paragraphs of their own, and links have tables. */
    const char *const *ignored = WF_NAMES("annotation", "frame", "custom-shape", "g", "dde-links");
    Reader r = {{archive, start, end, ignored}, {archive, decimal_comma}, only, .sheets = sheets};
    return read_xml(&r.xml, "content.xml");
}
