/* A comparison on the terminal, and as files. */
#include <math.h>
#include <string.h>

#include "run/record/compare.h"

enum { MOST_ACROSS = 5, MEASURES_ACROSS = 4, NUMBER_WIDTH = 11 };

static void append_number(GString *text, int width, double number)
{
    if (isnan(number))
        g_string_append_printf(text, "  %*s", width, "-");
    else
        g_string_append_printf(text, "  %*.6g", width, number);
}

static int width_of(const char *heading)
{
    return (int)wf_max(strlen(heading), NUMBER_WIDTH);
}

/* Few runs go across the page with every measure; many go down it with the first measures. */
const char *wf_comparison_text(WfCall *call, const WfComparison *comparison)
{
    const WfTable *table = comparison->table;
    WfTexts measures = {0}, runs = {0};
    for (size_t j = 0; j < table->width; j++)
        if (table->columns[j].numbers)
            wf_texts_add(call, &measures, table->columns[j].name);
    size_t page = 0;
    for (size_t run = 0; run < table->rows; run++) {
        wf_texts_add(call, &runs, comparison->runs[run].name);
        page += (size_t)width_of(runs.item[run]);
    }
    bool runs_across = runs.count == 2 || (runs.count <= MOST_ACROSS && page <= 70);
    measures.count = runs_across ? measures.count : wf_min(measures.count, MEASURES_ACROSS);
    WfTexts across = runs_across ? runs : measures, down = runs_across ? measures : runs;
    int margin = 0;
    for (size_t i = 0; i < down.count; i++)
        margin = MAX(margin, (int)strlen(down.item[i]));

    g_autoptr(GString) text = g_string_new("");
    g_string_append_printf(text, "%*s", margin, "");
    for (size_t j = 0; j < across.count; j++)
        g_string_append_printf(text, "  %*s", width_of(across.item[j]), across.item[j]);
    for (size_t i = 0; i < down.count; i++) {
        g_string_append_printf(text, "\n%-*s", margin, down.item[i]);
        for (size_t j = 0; j < across.count; j++)
            append_number(text, width_of(across.item[j]),
                          wf_table_find(table, measures.item[runs_across ? i : j])
                              ->numbers[runs_across ? j : i]);
    }
    g_string_append_c(text, '\n');
    for (size_t n = 0; n < comparison->notes.count; n++)
        g_string_append_printf(text, "note: %s\n", comparison->notes.item[n]);
    return wf_text(call, text->str);
}

static json_t *describe_run(WfCall *call, const WfComparand *run, bool with_pictures)
{
    json_t *findings = json_array(), *pictures = json_array();
    const json_t *steps = json_object_get(run->record, "steps"),
                 *outputs = json_object_get(run->record, "outputs");
    for (size_t s = 0; s < json_array_size(steps); s++)
        json_array_extend(findings, json_object_get(json_array_get(steps, s), "findings"));
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        const char *name = wf_json_get(json_array_get(outputs, i), "name");
        g_autofree char *path =
            g_canonicalize_filename(wf_format(call, "%s/%s", run->folder, name), NULL);
        if (with_pictures && g_str_has_suffix(name, ".png") &&
            !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            json_array_append_new(pictures, wf_json_text(path));
    }
    json_t *description = json_pack("{so so so so}", "name", wf_json_text(run->name), "folder",
                                    wf_json_text(run->link), "failure", wf_json_text(run->failure),
                                    "findings", findings);
    json_object_set(description, "pictures", with_pictures ? pictures : NULL);
    json_decref(pictures);
    return description;
}

static json_t *describe_runs(WfCall *call, const WfComparison *comparison, bool with_pictures)
{
    json_t *runs = json_array();
    for (size_t run = 0; run < comparison->table->rows; run++)
        json_array_append_new(runs, describe_run(call, &comparison->runs[run], with_pictures));
    return runs;
}

static bool write_with(WfCall *call, const char *writer, const WfSetting *settings, json_t *record,
                       const char *folder, const char *name)
{
    call->journal->output_path = wf_format(call, "%s/%s", folder, name);
    call->journal->output_name = name;
    return wf_invoke(call, writer, settings) && wf_record_add_output(record, folder, name);
}

bool wf_comparison_write(WfCall *call, const WfComparison *comparison, json_t *record,
                         const char *member, const char *folder, bool report)
{
    size_t tables = comparison->detail_names.count + 1;
    WfSetting *shown = WF_NEW(call, WfSetting, tables + 4);
    WfTexts names = {0}, headings = {0};
    for (size_t t = 0; t < tables; t++) {
        const char *name = t ? comparison->detail_names.item[t - 1] : WF_COMPARISON_FILE;
        shown[t] =
            (WfSetting){"items", .value = t ? comparison->details[t - 1] : comparison->table};
        wf_texts_add(call, &names, name);
        wf_texts_add(call, &headings, t ? "In detail" : "Compared with the first");
        if (!write_with(call, "write.csv", WF_SETTINGS({"value", .value = shown[t].value}), record,
                        folder, name))
            return false;
    }
    json_object_set_new(record, "notes", wf_json_texts(comparison->notes));
    json_t *for_report = wf_json_own(call, json_copy(record));
    json_object_set_new(for_report, "variants", describe_runs(call, comparison, true));
    g_autofree char *text = json_dumps(for_report, JSON_COMPACT);
    shown[tables] = (WfSetting){"names", .items = names};
    shown[tables + 1] = (WfSetting){"headings", .items = headings};
    shown[tables + 2] = (WfSetting){"record", text};
    json_object_set_new(record, member, describe_runs(call, comparison, false));
    return (!report || write_with(call, "write.html", shown, record, folder, WF_REPORT_FILE)) &&
           wf_record_write(call, record, folder);
}
