/* The parts of the report that are told from the run record. */
#include <string.h>

#include "report.h"

void put_notes(const Report *report)
{
    const json_t *steps = json_object_get(report->record, "steps");
    size_t count = json_array_size(json_object_get(report->record, "notes"));
    put(report, "<h2 id=\"notes\">Notes and warnings</h2>\n<ul class=\"notes\">\n");
    put_items(report, json_object_get(report->record, "notes"), NULL);
    EACH (step, steps) {
        put_items(report, json_object_get(step, "notes"), text_of(step, "name"));
        count += json_array_size(json_object_get(step, "notes"));
    }
    put(report, "</ul>\n");
    if (json_array_size(json_object_get(report->record, "variants")))
        put(report, "<p>Each variant's notes are in its own report.</p>\n");
    else if (count == 0)
        put(report, "<p>None.</p>\n");
}

/* "k = 10; split = stop" */
static const char *settings_of(WfCall *call, const json_t *step, size_t most_items)
{
    const char *key, *all = "";
    json_t *values;
    json_object_foreach (json_object_get(step, "params"), key, values) {
        WfTexts items = {0};
        EACH (value, values)
            if (json_is_string(value))
                wf_texts_add(call, &items, json_string_value(value));
        if (items.count)
            all = wf_format(call, "%s%s%s = %s", all, *all ? "; " : "", key,
                            wf_list(call, items, most_items));
    }
    return all;
}

/* Readers, writers and figures take no part in making the results. */
static bool is_method(const json_t *step)
{
    const char *use = text_of(step, "use");
    return !json_is_true(json_object_get(step, "output")) && !g_str_has_prefix(use, "figure.") &&
           !g_str_has_prefix(use, "read.");
}

void put_methods(const Report *report)
{
    const json_t *steps = json_object_get(report->record, "steps");
    if (json_array_size(steps) == 0)
        return;
    WfTexts cited = {0};
    put(report,
        "<h2 id=\"methods\">Methods</h2>\n<p class=\"methods\">The analysis was run with wardflow "
        "%s.\n",
        text_of(json_object_get(report->record, "wardflow"), "version"));
    EACH (step, steps) {
        if (!is_method(step))
            continue;
        const char *summary = text_of(step, "summary"), *citation = text_of(step, "citation");
        const char *settings = settings_of(report->call, step, 6),
                   *formula = text_of(step, "formula");
        put(report, "<b>%s</b>: %s <span class=\"settings\">(%s%s%s)</span>.",
            text_of(step, "name"),
            wf_text_n(report->call, summary,
                      strlen(summary) - (g_str_has_suffix(summary, ".") ? 1 : 0)),
            text_of(step, "use"), *settings ? "; " : "", settings);
        if (*formula)
            put(report, " The formula is <span class=\"formula\">%s</span>.", formula);
        if (*citation && wf_texts_find(cited, citation) < 0)
            wf_texts_add(report->call, &cited, citation);
        if (*citation)
            put(report, " [%td]", wf_texts_find(cited, citation) + 1);
        put(report, "\n");
    }
    put(report, "</p>\n<ol class=\"references\">\n");
    for (size_t c = 0; c < cited.count; c++)
        put(report, "<li>%s</li>\n", cited.item[c]);
    put(report, "</ol>\n");
}

/* Its members that are text or numbers. */
static void put_facts(const Report *report, const json_t *object)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        if (json_is_string(value))
            put(report, "<dt>%s<dd>%s\n", key, json_string_value(value));
        else if (json_is_number(value))
            put(report, "<dt>%s<dd>%g\n", key, json_number_value(value));
    }
}

static void put_files(const Report *report, const char *list, const char *heading, const char *key)
{
    const json_t *files = json_object_get(report->record, list);
    if (json_array_size(files) == 0)
        return;
    put(report,
        "<div class=\"scroll\"><table><tr><th class=\"text\">%s<th>Bytes<th "
        "class=\"text\">SHA-256\n",
        heading);
    EACH (file, files)
        put(report, "<tr><td class=\"text\">%s<td>%s<td class=\"text hash\">%s\n",
            text_of(file, key),
            wf_count(report->call, (size_t)json_number_value(json_object_get(file, "bytes"))),
            text_of(file, "sha256"));
    put(report, "</table></div>\n");
}

static void put_steps(const Report *report, const json_t *steps)
{
    put(report, "<details><summary>Every step and its settings</summary><table>\n<tr><th "
                "class=\"text\">Step"
                "<th class=\"text\">Operation<th>Revision<th class=\"text\">Settings<th>Seconds\n");
    EACH (step, steps) {
        put(report, "<tr><td class=\"text\">%s<td class=\"text\">%s<td>%g<td class=\"text\">%s<td>",
            text_of(step, "name"), text_of(step, "use"),
            json_number_value(json_object_get(step, "revision")),
            settings_of(report->call, step, SIZE_MAX));
        if (json_is_true(json_object_get(step, "cached")))
            put(report, "cached\n");
        else
            put(report, "%.2f\n", json_number_value(json_object_get(step, "seconds")));
    }
    put(report, "</table></details>\n");
}

void put_provenance(const Report *report)
{
    const json_t *record = report->record, *steps = json_object_get(record, "steps");
    put(report, "<h2 id=\"provenance\">Provenance</h2>\n<dl>\n");
    if (*text_of(record, "started"))
        put(report, "<dt>started<dd>%s\n", text_of(record, "started"));
    put_facts(report, json_object_get(record, "wardflow"));
    put_facts(report, json_object_get(record, "platform"));
    put(report, "</dl>\n");
    put_files(report, "inputs", "Input", "relative");
    put_files(report, "outputs", "Output", "name");
    if (json_array_size(steps))
        put_steps(report, steps);
    const json_t *libraries = json_object_get(json_object_get(record, "platform"), "libraries");
    if (json_object_size(libraries)) {
        put(report, "<details><summary>Libraries</summary><dl>\n");
        put_facts(report, libraries);
        put(report, "</dl></details>\n");
    }
}
