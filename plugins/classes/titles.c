#include "common.h"

typedef struct {
    const WfClasses *classes;
    int level;
} Args;

typedef struct {
    const WfTable *titles;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    if ((size_t)a->level > a->classes->depth)
        return wf_fail(call, "there is no level %d; the classes have %zu", a->level,
                       a->classes->depth);
    const WfLevel *level = &a->classes->levels[a->level - 1];
    WfTable *table = wf_table_new(call, a->classes->keys);
    const char **title = WF_NEW(call, const char *, level->count);
    for (size_t c = 0; c < level->count; c++)
        title[c] = level->name_of[c] ? wf_format(table, "%s %s", level->code[c], level->name_of[c])
                                     : wf_text(table, level->code[c]);
    const char **column = wf_table_add_text(table, level->name, WF_CLASS);
    for (size_t i = 0; i < table->rows; i++)
        column[i] = level->of[i] == WF_NO_CLASS ? NULL : title[level->of[i]];
    ((Results *)results)->titles = table;
    return true;
}

const WfOp classes_titles = {
    .name = "classes.titles",
    .revision = 1,
    .summary = "One level of classes as a column of codes with their names, for a map.",
    .example = "types: {use: cluster.kmeans, data: scaled, k: 3, starts: 5}\n"
               "legend: {use: classes.titles, classes: types}",
    WF_ARGS(Args, WF_PORT(Args, classes, "The classes."),
            WF_PARAM(Args, level, "Which level, from the top.", WF_DEFAULT("1"), WF_AT_LEAST(1))),
    WF_RESULTS(Results, WF_RESULT(Results, titles, "Such as '3 Student quarters' for each area.")),
    .run = run,
};
