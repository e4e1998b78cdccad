/* GAL and GWT, as GeoDa, PySAL and spdep read them. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wardflow/plugin.h>

typedef struct {
    const WfGraph *value;
} Args;

static bool is_one_word(const char *text)
{
    return text && *text && !strpbrk(text, " \t\r\n\"");
}

static void put_gal(FILE *file, const WfGraph *graph, size_t row)
{
    const char *const *id = graph->keys->id;
    fprintf(file, "%s %zu\n", id[row], graph->start[row + 1] - graph->start[row]);
    for (size_t e = graph->start[row]; e < graph->start[row + 1]; e++)
        fprintf(file, "%s%s", e > graph->start[row] ? " " : "", id[graph->to[e]]);
    fputc('\n', file);
}

static void put_gwt(FILE *file, const WfGraph *graph, size_t row)
{
    for (size_t e = graph->start[row]; e < graph->start[row + 1]; e++) {
        char weight[WF_NUMBER_WIDTH];
        wf_number_write(weight, graph->weight[e]);
        fprintf(file, "%s %s %s\n", graph->keys->id[row], graph->keys->id[graph->to[e]], weight);
    }
}

static bool write_rows(WfCall *call, const WfGraph *graph,
                       void (*put)(FILE *, const WfGraph *, size_t))
{
    const WfKeys *keys = graph->keys;
    for (size_t i = 0; i < graph->rows; i++)
        if (!is_one_word(keys->id[i]))
            return wf_fail(call,
                           "this format cannot hold the id '%s', with its space or quote; "
                           "write a .csv of pairs",
                           keys->id[i]);
    FILE *file = fopen(wf_output_path(call), "wb");
    if (file)
        fprintf(file, "0 %zu areas %s\n", graph->rows, is_one_word(keys->name) ? keys->name : "id");
    for (size_t p = 0; file && p < graph->rows; p++)
        put(file, graph, keys->order[p]);
    bool written = file && !ferror(file);
    written &= file && fclose(file) == 0;
    return written || wf_fail(call, "cannot write %s: %s", wf_output_name(call), strerror(errno));
}

static bool run_gal(WfCall *call, const void *args, void *results)
{
    (void)results;
    const WfGraph *graph = ((const Args *)args)->value;
    bool varied = false;
    for (size_t e = 1; e < graph->start[graph->rows]; e++)
        varied |= graph->weight[e] != graph->weight[0];
    if (varied)
        wf_note(call, "GAL holds the links but not their weights, which GWT would keep");
    return write_rows(call, graph, put_gal);
}

static bool run_gwt(WfCall *call, const void *args, void *results)
{
    (void)results;
    return write_rows(call, ((const Args *)args)->value, put_gwt);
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
