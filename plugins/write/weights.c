/* GAL and GWT, as GeoDa, PySAL and spdep read them. */
#include "rows.h"

typedef struct {
    const WfGraph *value;
} Args;

static bool is_one_word(const char *text)
{
    return text && *text && !strpbrk(text, " \t\r\n\"");
}

static void put_word(Buffer *buffer, const char *word)
{
    put_string(buffer, word);
    put_byte(buffer, ' ');
}

static void put_gal(void *format, const WfTable *areas, size_t position, Buffer *buffer)
{
    const WfGraph *graph = format;
    size_t row = areas->keys->order[position], count = graph->start[row + 1] - graph->start[row];
    put_word(buffer, graph->keys->id[row]);
    put_number(buffer, (double)count);
    put_byte(buffer, '\n');
    for (size_t e = graph->start[row]; e < graph->start[row + 1]; e++)
        put_word(buffer, graph->keys->id[graph->to[e]]);
    buffer->length -= count > 0;
    put_byte(buffer, '\n');
}

static void put_gwt(void *format, const WfTable *areas, size_t position, Buffer *buffer)
{
    const WfGraph *graph = format;
    size_t row = areas->keys->order[position];
    for (size_t e = graph->start[row]; e < graph->start[row + 1]; e++) {
        put_word(buffer, graph->keys->id[row]);
        put_word(buffer, graph->keys->id[graph->to[e]]);
        put_number(buffer, graph->weight[e]);
        put_byte(buffer, '\n');
    }
}

static bool write_links(WfCall *call, const WfGraph *graph, PutRow *put)
{
    const WfKeys *keys = graph->keys;
    for (size_t i = 0; i < graph->rows; i++)
        if (!is_one_word(keys->id[i]))
            return wf_fail(call,
                           "this format cannot hold the id '%s', with its space or quote; "
                           "write a .csv of pairs",
                           keys->id[i]);
    Buffer head = {call};
    put_string(&head, wf_format(call, "0 %zu areas %s\n", graph->rows,
                                is_one_word(keys->name) ? keys->name : "id"));
    size_t links_each = graph->start[graph->rows] / wf_max(graph->rows, 1);
    return write_rows((Rows){head, wf_table_new(call, keys), put, (void *)graph, "", links_each});
}

static bool run_gal(WfCall *call, const void *args, void *)
{
    const WfGraph *graph = ((const Args *)args)->value;
    bool varied = false;
    for (size_t e = 1; e < graph->start[graph->rows]; e++)
        varied |= graph->weight[e] != graph->weight[0];
    if (varied)
        wf_note(call, "GAL holds the links but not their weights, which GWT would keep");
    return write_links(call, graph, put_gal);
}

static bool run_gwt(WfCall *call, const void *args, void *)
{
    return write_links(call, ((const Args *)args)->value, put_gwt);
}

const WfOp write_gal = {
    .name = "write.gal",
    .revision = 1,
    .summary = "Writes each area's neighbours, without weights.",
    .example = "queen.gal: touching",
    WF_ARGS(Args, WF_PORT(Args, value, "The links.")),
    .run = run_gal,
};

const WfOp write_gwt = {
    .name = "write.gwt",
    .revision = 1,
    .summary = "Writes each link, from both its ends, with its weight.",
    .example = "network.gwt: network",
    WF_ARGS(Args, WF_PORT(Args, value, "The links.")),
    .run = run_gwt,
};
