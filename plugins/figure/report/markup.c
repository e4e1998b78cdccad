#include "report.h"

enum { BASE64_AT_ONCE = 3 << 14, MOST_ROWS = 400, MOST_COLUMNS = 60 };

void put(const Report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fputs(markup, report->file);
}

void put_base64(const Report *report, Bytes bytes)
{
    for (size_t done = 0; done < bytes.size; done += BASE64_AT_ONCE) {
        g_autofree char *text =
            g_base64_encode(bytes.data + done, wf_min(bytes.size - done, BASE64_AT_ONCE));
        fputs(text, report->file);
    }
}

const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

void put_items(const Report *report, const json_t *texts, const char *label)
{
    EACH (text, texts) {
        put(report, "<li>");
        if (label)
            put(report, "<code>%s</code> ", label);
        put(report, "%s</li>\n", json_is_string(text) ? json_string_value(text) : "");
    }
}

static void put_number(const Report *report, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (!isnan(number))
        g_ascii_formatd(text, sizeof text,
                        fabs(number) >= 1e4 && fabs(number) < 1e15 ? "%.0f" : "%.5g", number);
    fprintf(report->file, "<td>%s", text);
}

void put_table(const Report *report, const WfTable *table, const char *name)
{
    size_t rows = wf_min(table->rows, MOST_ROWS), width = wf_min(table->width, MOST_COLUMNS);
    const WfColumn *end = table->columns + width;
    put(report, "<div class=\"scroll\"><table>\n<tr>");
    if (table->keys->name)
        put(report, "<th class=\"text\">%s", table->keys->name);
    for (const WfColumn *c = table->columns; c < end; c++)
        put(report, "<th class=\"%s\">%s", c->text ? "text" : "", c->label ? c->label : c->name);
    for (const uint32_t *row = table->keys->order; row < table->keys->order + rows; row++) {
        fputs("\n<tr>", report->file);
        if (table->keys->name)
            put(report, "<td class=\"text\">%s", table->keys->id[*row]);
        for (const WfColumn *c = table->columns; c < end; c++)
            if (c->text)
                put(report, "<td class=\"text\">%s", c->text[*row] ? c->text[*row] : "");
            else
                put_number(report, c->numbers[*row]);
    }
    put(report, "\n</table></div>\n<p class=\"caption\"><code>%s</code>", name);
    if (rows < table->rows)
        put(report, " · the first %zu of %s rows", rows, wf_count(report->call, table->rows));
    if (width < table->width)
        put(report, " · the first %zu of %s columns", width, wf_count(report->call, table->width));
    put(report, "</p>\n");
}
