/* Which of the data goes on which shapes. */
#include "map.h"

enum { IDS_NAMED = 5, FEW_IS_ONE_IN = 10 };

static const uint32_t *rows_within(WfCall *call, const WfTable *places, const char *by,
                                   const WfKeys *data)
{
    const char *const *within = wf_table_text(call, places, by);
    if (!within)
        return NULL;
    uint32_t *rows = WF_NEW(call, uint32_t, places->rows);
    g_autoptr(GHashTable) index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < data->count; i++)
        g_hash_table_insert(index, (void *)data->id[i], GSIZE_TO_POINTER(i + 1));
    for (size_t i = 0; i < places->rows; i++)
        rows[i] =
            within[i] ? GPOINTER_TO_UINT(g_hash_table_lookup(index, within[i])) - 1 : WF_NO_ROW;
    return rows;
}

static bool note_unmatched(WfCall *call, const WfKeys *shapes, const WfKeys *data,
                           const uint32_t *rows)
{
    uint32_t *drawn = WF_NEW(call, uint32_t, data->count);
    for (size_t i = 0; i < data->count; i++)
        drawn[i] = WF_NO_ROW;
    for (uint32_t i = 0; i < shapes->count; i++)
        if (rows[i] != WF_NO_ROW)
            drawn[rows[i]] = i;
    WfTexts grey = wf_keys_unmatched(call, shapes, rows),
            lost = wf_keys_unmatched(call, data, drawn);
    if (grey.count == shapes->count)
        return wf_fail(call,
                       "no id of the data (%s) is among those of the boundaries (%s); check "
                       "the boundaries' id column",
                       wf_list(call, lost, 3), wf_list(call, grey, 3));
    if (grey.count)
        wf_note(call, "drew in grey %s with no data: %s", wf_counted(call, grey.count, "area"),
                wf_list(call, grey, IDS_NAMED));
    if (lost.count)
        wf_note(call, "could not draw %s with no boundary: %s",
                wf_counted(call, lost.count, "area"), wf_list(call, lost, IDS_NAMED));
    return true;
}

const uint32_t *match_rows(WfCall *call, const WfTable *places, const char *by, const WfKeys *data)
{
    const uint32_t *rows =
        by ? rows_within(call, places, by, data) : wf_keys_match(call, places->keys, data);
    return rows && note_unmatched(call, places->keys, data, rows) ? rows : NULL;
}

static bool is_named(const WfTable *places, size_t row, const char *name)
{
    bool named = g_str_equal(places->keys->id[row], name);
    for (const WfColumn *c = places->columns; !named && c < places->columns + places->width; c++)
        named = c->text && g_strcmp0(c->text[row], name) == 0;
    return named;
}

WfBox extent_shown(WfCall *call, const WfShapes *shapes, const WfTable *places,
                   const uint32_t *rows, WfTexts zoom)
{
    WfBox extent = EMPTY_EXTENT;
    size_t blank = 0;
    for (size_t i = 0; i < shapes->rows; i++)
        blank += rows[i] == WF_NO_ROW;
    for (size_t i = 0; i < shapes->rows && !zoom.count; i++)
        if (rows[i] != WF_NO_ROW || blank * FEW_IS_ONE_IN <= shapes->rows)
            extent_include(&extent, shapes, i);
    for (size_t z = 0; z < zoom.count; z++) {
        size_t found = 0;
        for (size_t i = 0; i < shapes->rows; i++)
            if (is_named(places, i, zoom.item[z])) {
                extent_include(&extent, shapes, i);
                found++;
            }
        if (!found)
            wf_fail(call, "cannot zoom to '%s': it is no area's id, nor a name in the %s",
                    zoom.item[z], places == shapes->attributes ? "boundaries" : "lookup");
    }
    if (extent.low.x > extent.high.x)
        wf_fail(call, "the areas to draw have no shapes");
    return extent;
}
