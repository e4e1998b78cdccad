#include <string.h>

#include "common.h"

typedef struct {
    const WfTable *data, *crosswalk;
    WfTexts names;
    const char *from, *to, *id;
} Args;

static bool names_a_column(const WfTable *data, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && wf_table_find(data, names[i]))
            return true;
    return false;
}

/* The column that is named, or else the one of the first two that the other side leaves. */
static const char *const *side_of(WfCall *call, const WfTable *crosswalk, const char *own,
                                  const char *other, bool first)
{
    const char *taken = first ? crosswalk->keys->name : crosswalk->columns[0].name;
    if (own)
        return wf_table_text(call, crosswalk, own);
    bool swapped = other && taken && strcmp(other, taken) == 0;
    return first != swapped ? crosswalk->keys->id
                            : wf_table_text(call, crosswalk, crosswalk->columns[0].name);
}

static bool read_crosswalk(WfCall *call, const Args *a, WfTexts *old, WfTexts *new)
{
    const WfTable *crosswalk = a->crosswalk;
    if (crosswalk->width == 0 || (!a->to && crosswalk->width > 1))
        return wf_fail(call, "the crosswalk should have two columns, old and new; if it has more, "
                             "name them with 'from' and 'to'");
    const char *const *from = side_of(call, crosswalk, a->from, a->to, true);
    const char *const *to = side_of(call, crosswalk, a->to, a->from, false);
    if (from && to && !a->from && !a->to && !names_a_column(a->data, from, crosswalk->rows) &&
        names_a_column(a->data, to, crosswalk->rows)) {
        wf_note(call,
                "the data's names are in the crosswalk's second column, so it is read backwards");
        const char *const *first = from;
        from = to;
        to = first;
    }
    for (size_t i = 0; from && to && i < crosswalk->rows; i++)
        if (from[i] && to[i]) {
            wf_texts_add(call, old, from[i]);
            wf_texts_add(call, new, to[i]);
        }
    return from && to;
}

static WfTable *with_id_named(WfCall *call, const WfTable *data, const char *id)
{
    WfKeys *keys = WF_NEW(call, WfKeys, 1);
    *keys = *data->keys;
    keys->name = wf_text(keys, id ? id : keys->name);
    wf_keep(keys, data->keys);
    WfTable *table = wf_table_new(call, id ? keys : data->keys);
    for (size_t j = 0; j < data->width; j++)
        wf_table_add_from(table, data, &data->columns[j], NULL);
    return table;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfTexts old = {0}, new = {0}, unused = {0};
    for (size_t n = 0; n < a->names.count; n++) {
        const char *text = a->names.item[n], *side[2];
        if (!split_definition(call, text, strrchr(text, '='), "old = new", side) ||
            !wf_table_column(call, a->data, side[0]))
            return false;
        wf_texts_add(call, &old, side[0]);
        wf_texts_add(call, &new, side[1]);
    }
    if (a->crosswalk && !read_crosswalk(call, a, &old, &new))
        return false;
    WfTable *table = with_id_named(call, a->data, a->id);
    WfTexts names = wf_column_names(call, table->columns, table->width);
    const uint32_t *at = wf_keys_match(call, wf_keys_new(call, NULL, old.count, old.item),
                                       wf_keys_new(call, NULL, names.count, names.item));
    for (size_t n = 0; n < old.count; n++) {
        if (at[n] == WF_NO_ROW)
            wf_texts_add(call, &unused, old.item[n]);
        else if (table->columns[at[n]].name != names.item[at[n]])
            return wf_fail(call, "'%s' is given two new names", old.item[n]);
        else
            table->columns[at[n]].name = wf_text(table, new.item[n]);
    }
    if (unused.count && unused.count == old.count)
        return wf_fail(call,
                       "the data have none of the crosswalk's old names (%s); 'from' and 'to' say "
                       "which way it runs",
                       wf_list(call, unused, IDS_NAMED));
    if (unused.count)
        wf_note(call, "the data lack %s of the crosswalk: %s",
                wf_counted(call, unused.count, "name"), wf_list(call, unused, IDS_NAMED));
    const WfSetting *crosswalk =
        a->crosswalk ? WF_SETTINGS({"crosswalk", .value = a->crosswalk}) : NULL;
    *(Staged *)results = (Staged){table, model_of_step(call, wf_settings(call, crosswalk))};
    return check_names_differ(call, table);
}

const WfOp table_rename = {
    .name = "table.rename",
    .revision = 2,
    .summary = "Renames columns, one by one or through a crosswalk.",
    .example = "renamed: {use: table.rename, data: census, names: [residents = people], id: code}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."),
            WF_PARAM(Args, names, "Each as 'old = new'.", WF_OPTIONAL),
            WF_PORT(Args, crosswalk, "A table of old and new names.", WF_OPTIONAL),
            WF_PARAM(Args, from, "The crosswalk's column of old names. By default, its ids.",
                     WF_OPTIONAL),
            WF_PARAM(Args, to, "Its column of new names. By default, the other one.", WF_OPTIONAL),
            WF_PARAM(Args, id, "A new name for the id column.", WF_OPTIONAL)),
    STAGED_RESULTS("The table with its new names; nothing is copied."),
    .run = run,
};
