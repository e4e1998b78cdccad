#include <glib.h>
#include <stdatomic.h>

#include "rows.h"

typedef struct {
    const WfValue *value;
    int headings;
} Args;

typedef struct {
    char separator;
    atomic_size_t defused;
} Format;

/* A spreadsheet set to another dialect, as they are where the comma is the decimal mark, may
 * start a cell after any of these. */
#define BREAKS ";\t\r\n"

static bool starts_formula(const char *text)
{
    text += strspn(text, " \"");
    if (!*text || !strchr("=+-@", *text))
        return false;
    const char *end = text + strcspn(text, BREAKS);
    double number = 0;
    return end > text + 1 && wf_number_scan(text, end, &number) != end;
}

static void put_text(Format *format, const char *text, Buffer *buffer)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]))
        length++;
    length += text[length] ? strcspn(text + length, BREAKS ",\"=+-@") : 0;
    if (!text[length]) {
        put_bytes(buffer, text, length);
        return;
    }
    char *at = room(buffer, 3 * strlen(text) + 2);
    bool quoted = strchr(text, format->separator) || strpbrk(text, "\"\r\n"), defused = false;
    if (quoted)
        *at++ = '"';
    for (const char *c = text; *c; *at++ = *c++) {
        if ((c == text || strchr(BREAKS, c[-1])) && starts_formula(c)) {
            *at++ = '\'';
            defused = true;
        }
        if (*c == '"')
            *at++ = '"';
    }
    if (quoted)
        *at++ = '"';
    buffer->length = (size_t)(at - buffer->bytes);
    if (defused)
        format->defused++;
}

static void put_row(void *context, const WfTable *table, size_t position, Buffer *buffer)
{
    size_t row = table->keys->order[position];
    Format *format = context;
    size_t start = buffer->length;
    for (const WfColumn *c = table->columns, *end = c + table->width; c < end;) {
        double run[WF_NUMBERS_AT_ONCE];
        size_t count = 0;
        for (; c < end && c->numbers && count < WF_NUMBERS_AT_ONCE; c++)
            run[count++] = c->numbers[row];
        if (count) {
            put_run(buffer, run, count, format->separator);
            continue;
        }
        if (c->text[row])
            put_text(format, c->text[row], buffer);
        put_byte(buffer, format->separator);
        c++;
    }
    if (--buffer->length == start)
        put_string(buffer, "\"\""); /* readers skip a blank line */
    put_byte(buffer, '\n');
}

static bool write_delimited(WfCall *call, const Args *a, char separator)
{
    const WfTable *table = table_to_write(call, a->value, a->headings);
    if (!table)
        return false;
    Format format = {separator};
    Buffer header = {call};
    for (size_t j = 0; j < table->width; j++) {
        put_text(&format, table->columns[j].name, &header);
        put_byte(&header, separator);
    }
    header.length--;
    put_byte(&header, '\n');
    bool written = write_rows((Rows){header, table, put_row, &format, ""});
    if (format.defused)
        wf_note(call,
                "put ' before the text of %s that a spreadsheet would run as a formula; .xlsx and "
                ".json keep it as it is",
                wf_counted(call, format.defused, "cell"));
    return written;
}

static bool run_csv(WfCall *call, const void *args, void *)
{
    return write_delimited(call, args, ',');
}

static bool run_tsv(WfCall *call, const void *args, void *)
{
    return write_delimited(call, args, '\t');
}

const WfOp write_csv = {
    .name = "write.csv",
    .revision = 2,
    .summary = "Writes comma-separated text, with numbers that read back exactly.",
    .example = "vectors.csv: spectrum.vectors",
    WF_ARGS(Args, WF_PORT(Args, value, "What to write.", WF_ACCEPTS(WRITABLE)), HEADINGS(Args)),
    .run = run_csv,
};

const WfOp write_tsv = {
    .name = "write.tsv",
    .revision = 1,
    .summary = "Writes tab-separated text, with numbers that read back exactly.",
    .example = "links.tsv: network",
    WF_ARGS(Args, WF_PORT(Args, value, "What to write.", WF_ACCEPTS(WRITABLE)), HEADINGS(Args)),
    .run = run_tsv,
};
