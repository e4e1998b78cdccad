#include "cli/archive.h"
#include "cli/cli.h"
#include "run/record/record.h"

typedef struct {
    WfCall *call;
    bool with_data;
    WfTexts names, files, left_out;
} Packing;

static bool add(Packing *p, const char *name, const char *path, const json_t *entry)
{
    if (entry && !wf_record_matches(entry, path))
        return wf_fail(p->call, "%s is missing, or has changed since the run", path);
    wf_texts_add(p->call, &p->names, name);
    wf_texts_add(p->call, &p->files, path);
    return true;
}

static bool add_input(Packing *p, const char *folder, const char *prefix, const json_t *input)
{
    const char *was = wf_json_get(input, "path"),
               *path = wf_record_find_input(p->call, folder, input);
    if (!p->with_data && !json_is_true(json_object_get(input, "script"))) {
        if (wf_texts_find(p->left_out, was) < 0)
            wf_texts_add(p->call, &p->left_out, was);
        return true;
    }
    const char *name = wf_packed_path(p->call, wf_json_get(input, "parameter"), was);
    return add(p, wf_format(p->call, "%s%s", prefix, name), path ? path : was, input);
}

static bool add_run(Packing *p, const char *folder, const char *prefix)
{
    WfCall *call = p->call;
    const json_t *record = wf_record_read(call, folder);
    bool done = record && add(p, wf_format(call, "%s" WF_RECORD_FILE, prefix),
                              wf_format(call, "%s/" WF_RECORD_FILE, folder), NULL);
    const json_t *outputs = json_object_get(record, "outputs"),
                 *inputs = json_object_get(record, "inputs");
    const json_t *variants = *prefix ? NULL : json_object_get(record, "variants");
    for (size_t i = 0; done && i < json_array_size(outputs); i++) {
        const char *name = wf_json_get(json_array_get(outputs, i), "name");
        done = add(p, wf_format(call, "%s%s", prefix, name), wf_format(call, "%s/%s", folder, name),
                   json_array_get(outputs, i));
    }
    for (size_t i = 0; done && i < json_array_size(inputs); i++)
        done = add_input(p, folder, prefix, json_array_get(inputs, i));
    for (size_t v = 0; done && v < json_array_size(variants); v++) {
        const char *name = wf_json_get(json_array_get(variants, v), "folder");
        if (!*wf_json_get(json_array_get(variants, v), "failure"))
            done = add_run(p, wf_format(call, "%s/%s", folder, name), wf_format(call, "%s/", name));
    }
    return done;
}

static int pack(WfProblems *problems, int, char **argv)
{
    g_autofree char *out = NULL;
    gboolean with_data = FALSE;
    const GOptionEntry entries[] = {
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &out, "The zip to write (default: DIR.zip)", "FILE"},
        {"with-data", 0, 0, G_OPTION_ARG_NONE, &with_data, "Include the input data", NULL},
        {0},
    };
    WfTexts arguments = {0};
    if (!parse_options(problems, &pack_command, entries, argv, 1, 1, &arguments))
        return WF_EXIT_WRONG;
    g_autofree char *folder = g_canonicalize_filename(arguments.item[0], NULL);
    const char *zip = out ? out : wf_format(problems, "%s.zip", folder);
    if (g_file_test(zip, G_FILE_TEST_EXISTS))
        return refuse("%s exists; remove it, or choose another --out", zip);
    Packing p = {.call = wf_call_new(problems), .with_data = with_data};
    if (!add_run(&p, arguments.item[0], "") || !write_pack(p.call, zip, p.names, p.files))
        return report_failure(p.call);
    printf("Wrote %s, with %s.\n", zip, wf_counted(problems, p.names.count, "file"));
    if (p.left_out.count)
        printf("The data is left out (--with-data includes it): %s\n",
               wf_list(problems, p.left_out, 5));
    return WF_EXIT_DONE;
}

const Command pack_command = {
    "pack", "DIR", "Zip a run's workflow, scripts, record and results for another lab.", pack};
