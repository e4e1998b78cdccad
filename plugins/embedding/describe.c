#include <wardflow/plugin.h>

enum { VECTORS_TOLD = 3 };

typedef struct {
    const WfTable *correlations;
    int count;
} Args;

typedef struct {
    const WfTable *extremes;
} Results;

typedef struct {
    const WfColumn *vector;
    uint32_t variable;
    bool most;
} Entry;

/* Appends a vector's highest positive correlations, or its lowest negative ones. */
static size_t add_side(const Args *a, const WfColumn *vector, bool most, Entry *entries)
{
    const double *r = vector->numbers;
    double sign = most ? 1 : -1, least = 0;
    size_t count = 0, room = (size_t)a->count;
    for (uint32_t j = 0; j < a->correlations->rows; j++) {
        if (!(sign * r[j] > least))
            continue;
        count += count < room;
        size_t at = count - 1;
        for (; at > 0 && sign * r[entries[at - 1].variable] < sign * r[j]; at--)
            entries[at] = entries[at - 1];
        entries[at] = (Entry){vector, j, most};
        least = count < room ? 0 : sign * r[entries[count - 1].variable];
    }
    return count;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *given = a->correlations;
    const WfColumn *labels = wf_table_find(given, "label");
    Entry *entries = WF_NEW(call, Entry, given->width * wf_min(given->rows, 2 * (size_t)a->count));
    size_t count = 0;
    for (const WfColumn *c = given->columns; c < given->columns + given->width; c++)
        for (int side = 0; c->numbers && side < 2; side++)
            count += add_side(a, c, side == 0, entries + count);

    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, count));
    wf_keep(table, given);
    const char **vector = wf_table_add_text(table, "vector", WF_PLAIN);
    const char **side = wf_table_add_text(table, "side", WF_PLAIN);
    const char **variable = wf_table_add_text(table, "variable", WF_PLAIN);
    const char **label = wf_table_add_text(table, "label", WF_PLAIN);
    double *r = wf_table_add_numbers(table, "correlation", WF_PLAIN);
    for (size_t e = 0; e < count; e++) {
        const Entry *entry = &entries[e];
        vector[e] = entry->vector->name;
        side[e] = wf_text(table, entry->most ? "most" : "least");
        variable[e] = given->keys->id[entry->variable];
        label[e] = labels && labels->text && labels->text[entry->variable]
                       ? labels->text[entry->variable]
                       : variable[e];
        r[e] = entry->vector->numbers[entry->variable];
        bool first = e == 0 || entry[-1].vector != entry->vector || entry[-1].most != entry->most;
        if (first && entry->vector < given->columns + VECTORS_TOLD)
            wf_finding(call, "%s %s most with %s (r = %.2f).", vector[e],
                       entry->most ? "rises" : "falls", label[e], r[e]);
    }
    ((Results *)results)->extremes = table;
    return true;
}

const WfOp embedding_describe = {
    .name = "embedding.describe",
    .revision = 1,
    .summary = "Lists the variables that each vector is most and least correlated with.",
    .example = "r: {use: embedding.correlate, data: census, vectors: spectrum}\n"
               "meaning: {use: embedding.describe, correlations: r}",
    WF_ARGS(Args, WF_PORT(Args, correlations, "From embedding.correlate."),
            WF_PARAM(Args, count, "Variables on each side.", WF_DEFAULT("5"), WF_AT_LEAST(1),
                     WF_AT_MOST(1000))),
    WF_RESULTS(Results,
               WF_RESULT(Results, extremes, "vector, side, variable, label, correlation.")),
    .run = run,
};
