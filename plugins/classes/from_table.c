#include "common.h"

typedef struct {
    const WfTable *data;
    WfTexts columns;
} Args;

typedef struct {
    const WfClasses *classes;
} Results;

static bool check_nested(WfCall *call, const WfClasses *classes, const WfLevel *level)
{
    const uint32_t *parent = parents_of(call, classes, level);
    for (size_t i = 0; level > classes->levels && i < classes->rows; i++) {
        if (level->of[i] == WF_NO_CLASS)
            continue;
        if (level[-1].of[i] == WF_NO_CLASS)
            return wf_fail(call,
                           "area '%s' has a %s but no %s; fill that in, or leave the area out",
                           classes->keys->id[i], level->name, level[-1].name);
        if (parent[level->of[i]] != level[-1].of[i])
            return wf_fail(call,
                           "%s '%s' lies in more than one %s; list nested columns, coarsest first",
                           level->name, level->code[level->of[i]], level[-1].name);
    }
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfClasses *classes = wf_classes_new(call, a->data->keys);
    for (size_t l = 0; l < a->columns.count; l++) {
        if (wf_texts_find(a->columns, a->columns.item[l]) != (ptrdiff_t)l)
            return wf_fail(call, "the column '%s' is listed twice", a->columns.item[l]);
        const char *const *codes = wf_table_text(call, a->data, a->columns.item[l]);
        WfLevel *level = codes ? wf_classes_add_codes(classes, a->columns.item[l], codes) : NULL;
        if (!level || !check_nested(call, classes, level))
            return false;
        const WfColumn *names = wf_table_find(a->data, wf_format(call, "%s_name", level->name));
        for (size_t i = 0; names && names->text && i < classes->rows; i++)
            if (codes[i] && !level->name_of[level->of[i]])
                level->name_of[level->of[i]] = wf_text(classes, names->text[i]);
    }
    ((Results *)results)->classes = classes;
    return classes->depth > 0 || wf_fail(call, "name at least one column");
}

const WfOp classes_from_table = {
    .name = "classes.from_table",
    .revision = 1,
    .summary = "Takes classes from columns of codes, such as a published classification.",
    .details = "A column X_name beside the column X gives its classes their names.",
    .example = "places: {use: classes.from_table, data: areas, columns: [district, ward]}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."),
            WF_PARAM(Args, columns, "One for each level, coarsest first.")),
    WF_RESULTS(Results, WF_RESULT(Results, classes, "The classes; a blank cell is no class.")),
    .run = run,
};
