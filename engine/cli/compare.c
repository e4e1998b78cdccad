#include "run/record/compare.h"
#include "cli/cli.h"
#include "run/ceiling.h"
#include "run/folder.h"
#include "workflow/paths.h"

static bool write_files(WfCall *call, const WfComparison *comparison, const char *out)
{
    WfTexts names = {0}, inputs = {0};
    for (const char *const *name = WF_NAMES(WF_RECORD_FILE, WF_REPORT_FILE, WF_COMPARISON_FILE);
         *name; name++)
        wf_texts_add(call, &names, *name);
    for (size_t i = 0; i < comparison->detail_names.count; i++)
        wf_texts_add(call, &names, comparison->detail_names.item[i]);
    for (size_t run = 0; run < comparison->table->rows; run++)
        wf_texts_add(call, &inputs,
                     wf_format(call, "%s/" WF_RECORD_FILE, comparison->runs[run].folder));
    json_t *record = wf_record_new(call, NULL, NULL);
    json_object_set_new(record, "title", json_string("Comparison of runs"));
    WfFolder *folder = wf_folder_open(call, out, names, inputs);
    return folder &&
           wf_comparison_write(call, comparison, record, "compared", folder->staging, true) &&
           wf_folder_publish(call, folder);
}

static int compare(WfProblems *problems, int, char **argv)
{
    g_autofree char *out = NULL;
    const GOptionEntry entries[] = {
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &out, "Also write the tables in full, and a report",
         "DIR"},
        {0},
    };
    WfTexts folders = {0};
    if (!parse_options(problems, &compare_command, entries, argv, 2, SIZE_MAX, &folders))
        return WF_EXIT_WRONG;
    wf_ceiling_apply();
    WfCall *call = wf_call_new(problems);
    WfComparand *runs = WF_NEW(call, WfComparand, folders.count);
    for (size_t run = 0; run < folders.count; run++) {
        const char *folder = folders.item[run];
        const json_t *record = wf_record_read(call, folder);
        if (!record)
            return refuse("%s", call->journal->failure);
        if (!wf_record_check_outputs(call, record, folder))
            return report_failure(call);
        if (json_object_get(record, "variants"))
            return refuse("%s is a sweep; name the folder of one of its variants", folder);
        runs[run] = (WfComparand){folder, wf_path_from(call, out ? out : ".", folder), folder,
                                  record, NULL};
    }
    const WfComparison *comparison = wf_compare(call, runs, folders.count);
    if (out && !write_files(call, comparison, out))
        return report_failure(call);
    fputs(wf_comparison_text(call, comparison), stdout);
    if (comparison->detail_names.count)
        printf("\n%s %s%s%s\n", out ? "Wrote" : "With --out DIR, it also writes",
               wf_list(call, comparison->detail_names, SIZE_MAX), out ? " in " : ".",
               out ? out : "");
    return WF_EXIT_DONE;
}

const Command compare_command = {"compare", "DIR DIR...",
                                 "Compare the results of runs with the first.", compare};
