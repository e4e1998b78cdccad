#include "sheet.h"

#include <glib.h>
#include <string.h>

enum { MOST_ROWS = 1048575, MOST_COLUMNS = 16384, MOST_CHARACTERS = 32767 };

/* 0 is for numbers, 1 for text and 2 for headings. Number format 49 is Text, which keeps a cell
 * from becoming a formula even after it is edited. */
const char STYLES[] = XML_DECLARATION
    "<styleSheet" SPREADSHEET "><fonts><font><sz val=\"11\"/><name val=\"Calibri\"/></font>"
    "<font><b/><sz val=\"11\"/><name val=\"Calibri\"/></font></fonts>"
    "<fills><fill><patternFill patternType=\"none\"/></fill>"
    "<fill><patternFill patternType=\"gray125\"/></fill></fills>"
    "<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
    "<cellStyleXfs><xf numFmtId=\"0\" fontId=\"0\"/></cellStyleXfs>"
    "<cellXfs><xf numFmtId=\"0\" fontId=\"0\" xfId=\"0\"/>"
    "<xf numFmtId=\"49\" fontId=\"0\" xfId=\"0\" applyNumberFormat=\"1\"/>"
    "<xf numFmtId=\"49\" fontId=\"1\" xfId=\"0\" applyNumberFormat=\"1\" "
    "applyFont=\"1\"/></cellXfs>"
    "<cellStyles><cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/></cellStyles></styleSheet>";

static bool looks_escaped(const char *text)
{
    return g_str_has_prefix(text, "_x") && strspn(text + 2, "0123456789abcdefABCDEF") == 4 &&
           text[6] == '_';
}

void put_escaped(Buffer *buffer, const char *text)
{
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        gunichar code = g_utf8_get_char(c);
        char escape[sizeof "_x0000_"];
        /* What XML cannot hold at all, the format spells in a way of its own. */
        if (code < 0x80 && strchr("<>&\"\t\n\r", (int)code))
            put_bytes(buffer, escape, (size_t)g_snprintf(escape, sizeof escape, "&#%u;", code));
        else if (code < ' ' || code == 0xfffe || code == 0xffff || looks_escaped(c))
            put_bytes(buffer, escape, (size_t)g_snprintf(escape, sizeof escape, "_x%04X_", code));
        else
            put_bytes(buffer, c, (size_t)(g_utf8_next_char(c) - c));
    }
}

/* A to Z, then AA and so on. */
static void put_letters(Buffer *buffer, size_t column)
{
    if (column >= 26)
        put_letters(buffer, column / 26 - 1);
    put_byte(buffer, (char)('A' + column % 26));
}

/* Row WF_NO_ROW is the headings. */
static void put_line(const WfTable *table, size_t row, size_t line, Buffer *buffer)
{
    char digits[WF_NUMBER_WIDTH];
    wf_number_write(digits, (double)line);
    put_string(buffer, "<row r=\"");
    put_string(buffer, digits);
    put_string(buffer, "\">");
    for (size_t j = 0; j < table->width; j++) {
        const WfColumn *c = &table->columns[j];
        const char *text = row == WF_NO_ROW ? c->name : c->text ? c->text[row] : NULL;
        if (!text && (c->text || !isfinite(c->numbers[row])))
            continue;
        if (text &&
            (!g_utf8_validate(text, -1, NULL) || g_utf8_strlen(text, -1) > MOST_CHARACTERS)) {
            wf_fail(buffer->call,
                    "row %zu of '%s': a cell holds at most 32,767 characters of UTF-8; write .csv",
                    line, c->name);
            return;
        }
        put_string(buffer, "<c r=\"");
        put_letters(buffer, j);
        put_string(buffer, digits);
        if (text) {
            put_string(buffer, row == WF_NO_ROW ? "\" s=\"2" : "\" s=\"1");
            put_string(buffer, "\" t=\"inlineStr\"><is><t xml:space=\"preserve\">");
            put_escaped(buffer, text);
            put_string(buffer, "</t></is></c>");
        } else {
            put_string(buffer, "\"><v>");
            put_number(buffer, c->numbers[row]);
            put_string(buffer, "</v></c>");
        }
    }
    put_string(buffer, "</row>");
}

static void put_row(void *, const WfTable *table, size_t position, Buffer *buffer)
{
    put_line(table, table->keys->order[position], position + 2, buffer);
}

bool stream_sheet(WfCall *call, const WfTable *table, Sink sink)
{
    if (table->rows > MOST_ROWS || table->width > MOST_COLUMNS)
        return wf_fail(
            call,
            "a sheet holds at most 1,048,575 rows and 16,384 columns, not %s and %s; write .csv",
            wf_count(call, table->rows), wf_count(call, table->width));
    Buffer head = {call};
    put_string(&head, XML_DECLARATION "<worksheet" SPREADSHEET "><dimension ref=\"A1:");
    put_letters(&head, table->width - 1);
    put_string(&head, wf_format(call, "%zu\"/>", table->rows + 1));
    put_string(
        &head,
        "<sheetViews><sheetView workbookViewId=\"0\"><pane ySplit=\"1\" "
        "topLeftCell=\"A2\" activePane=\"bottomLeft\" state=\"frozen\"/></sheetView></sheetViews>"
        "<sheetFormatPr defaultColWidth=\"14\" defaultRowHeight=\"15\"/><sheetData>");
    put_line(table, WF_NO_ROW, 1, &head);
    return stream_rows((Rows){head, table, put_row, NULL, "</sheetData></worksheet>"}, sink);
}
