#include "common.h"

typedef struct {
    const WfTable *data;
    WfTexts columns, exclude;
} Args;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *chosen = choose_columns(call, a->data, a->columns, a->exclude);
    if (!chosen)
        return false;
    WfTexts names = wf_column_names(call, chosen->columns, chosen->width);
    *(Staged *)results =
        (Staged){chosen, model_of_step(call, WF_SETTINGS({"columns", .items = names}))};
    return true;
}

const WfOp table_select = {
    .name = "table.select",
    .revision = 1,
    .summary = "Chooses columns, by name or by pattern with * and ?.",
    .example = "ages: {use: table.select, data: census, columns: [age_*], exclude: [age_0_15]}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."),
            CHOICE_OF_COLUMNS(Args, "The columns to keep, in this order. By default, all.")),
    STAGED_RESULTS("The chosen columns; nothing is copied."),
    .run = run,
};
