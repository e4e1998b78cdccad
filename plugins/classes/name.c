#include "common.h"

typedef struct {
    const WfClasses *classes;
    const WfTable *names;
} Args;

typedef struct {
    const WfClasses *classes;
} Results;

static const char *const *optional_text(WfCall *call, const WfTable *table, const char *name)
{
    return wf_table_find(table, name) ? wf_table_text(call, table, name) : NULL;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const char *const *new_name = optional_text(call, a->names, "name");
    const char *const *new_code = optional_text(call, a->names, "code");
    if (!new_name && !new_code)
        return wf_fail(call, "the table of names needs a column 'name', or 'code' for new codes");
    WfClasses *named = wf_classes_new(call, a->classes->keys);
    const char **used_at = WF_NEW(call, const char *, a->names->rows);
    for (const WfLevel *level = a->classes->levels; level <= lowest_level(a->classes); level++) {
        const uint32_t *row =
            wf_keys_match(call, wf_keys_new(call, NULL, level->count, level->code), a->names->keys);
        const char **code = inherited_codes(call, a->classes, named);
        const char **name = WF_NEW(call, const char *, level->count);
        for (size_t c = 0; c < level->count; c++) {
            name[c] = level->name_of[c];
            if (row[c] == WF_NO_ROW)
                continue;
            if (used_at[row[c]])
                return wf_fail(call,
                               "'%s' is the code of both a %s and a %s, so its row of the names is "
                               "not clear; give each level codes of its own, such as 1 and 1a",
                               level->code[c], used_at[row[c]], level->name);
            used_at[row[c]] = level->name;
            name[c] = new_name && new_name[row[c]] ? new_name[row[c]] : name[c];
            code[c] = new_code && new_code[row[c]] ? new_code[row[c]] : code[c];
        }
        if (!add_recoded(call, named, level, code, name))
            return false;
    }
    WfTexts unused = {0};
    for (size_t row = 0; row < a->names->rows; row++)
        if (!used_at[row])
            wf_texts_add(call, &unused, a->names->keys->id[row]);
    if (unused.count)
        wf_note(call, "no class has the code in %s of the names: %s",
                wf_counted(call, unused.count, "row"), wf_list(call, unused, SIZE_MAX));
    ((Results *)results)->classes = named;
    return true;
}

const WfOp classes_name = {
    .name = "classes.name",
    .revision = 1,
    .summary = "Gives classes names, or new codes, from a table.",
    .details = "When a parent's code changes, its children's follow: 1b becomes 4b.",
    .example = "types: {use: cluster.kmeans, data: scaled, k: 3, starts: 5}\n"
               "words: {use: read.table, path: city/names.csv, id: class}\n"
               "named: {use: classes.name, classes: types, names: words}",
    WF_ARGS(Args, WF_PORT(Args, classes, "The classes."),
            WF_PORT(Args, names, "A table of present codes, with a column name, code or both.")),
    WF_RESULTS(Results, WF_RESULT(Results, classes, "The same classes, named.")),
    .run = run,
};
