#include "run/record/compare.h"

#include <math.h>
#include <string.h>

#include "run/record/published.h"

enum { MOST_SIDE_BY_SIDE = 60 }; /* numbers from one file */

static const struct {
    const char *role, *operation;
} COMPARISONS[] = {{"embedding", "compare.vectors"}, {"class", "compare.classes"}};

static void put(WfComparison *comparison, const char *measure, size_t run, double number)
{
    const WfColumn *column = wf_table_find(comparison->table, measure);
    double *cells = column ? (double *)column->numbers
                           : wf_table_add_numbers(comparison->table, measure, WF_STATISTIC);
    for (size_t i = 0; !column && i < comparison->table->rows; i++)
        cells[i] = NAN;
    cells[run] = number;
}

static void note(WfComparison *comparison, size_t run, const char *text)
{
    const char *line = wf_format(comparison, "%s: %s", comparison->runs[run].name, text);
    if (wf_texts_find(comparison->notes, line) >= 0)
        return;
    wf_texts_add(comparison, &comparison->notes, line);
    const char **cell = (const char **)wf_table_find(comparison->table, "note")->text + run;
    *cell = wf_format(comparison->table, "%s%s%s", *cell ? *cell : "", *cell ? "; " : "", text);
}

static size_t count_role(const json_t *output, const char *role)
{
    size_t count = 0;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(json_object_get(output, "table"), "roles"), name, value)
        count += g_strcmp0(json_string_value(value), role) == 0;
    return count;
}

/* The last matrix that a run made is what its method saw. */
static const json_t *analysed(const json_t *record)
{
    const json_t *steps = json_object_get(record, "steps"), *last = NULL;
    for (size_t s = 0; s < json_array_size(steps); s++) {
        const char *name = NULL;
        json_t *result = NULL;
        json_object_foreach (json_object_get(json_array_get(steps, s), "results"), name, result)
            last = json_object_get(result, "variables") ? result : last;
    }
    return last;
}

static WfTexts only_in(const void *owner, const json_t *these, const json_t *those)
{
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
    WfTexts names = {0};
    for (size_t i = 0; i < json_array_size(those); i++)
        if (json_is_string(json_array_get(those, i)))
            g_hash_table_add(others, (void *)json_string_value(json_array_get(those, i)));
    for (size_t i = 0; i < json_array_size(these); i++) {
        const char *name = json_string_value(json_array_get(these, i));
        if (name && !g_hash_table_contains(others, name))
            wf_texts_add(owner, &names, name);
    }
    return names;
}

static void compare_inputs(WfComparison *comparison, size_t base, size_t run)
{
    const json_t *theirs = analysed(comparison->runs[base].record),
                 *ours = analysed(comparison->runs[run].record);
    if (!ours)
        return;
    const json_t *sides[2] = {json_object_get(ours, "variables"),
                              json_object_get(theirs, "variables")};
    put(comparison, "areas", run, json_number_value(json_object_get(ours, "rows")));
    put(comparison, "variables", run, (double)json_array_size(sides[0]));
    for (int side = 0; theirs && side < 2; side++) {
        WfTexts names = only_in(comparison, sides[side], sides[1 - side]);
        if (names.count)
            note(comparison, run,
                 wf_format(comparison, "used different variables, %s %s",
                           side ? "without" : "adding", wf_list(comparison, names, 8)));
    }
}

static const char *stem_of(const void *owner, const json_t *output)
{
    const char *name = wf_json_get(output, "name");
    const char *dot = strrchr(name, '.');
    return dot ? wf_text_n(owner, name, (size_t)(dot - name)) : name;
}

/* A row goes by its id; in a table without ids, by its leading text cells. */
static const char *row_name(const void *owner, const WfTable *table, size_t row)
{
    const char *name = table->keys->name ? wf_format(owner, "%s ", table->keys->id[row]) : "";
    for (size_t j = 0; !table->keys->name && j < table->width && table->columns[j].text; j++)
        if (table->columns[j].text[row])
            name = wf_format(owner, "%s%s ", name, table->columns[j].text[row]);
    return *name || table->rows == 1 ? name : wf_format(owner, "row %zu ", row + 1);
}

static void set_side_by_side(WfComparison *comparison, size_t run, const char *stem,
                             const WfTable *table)
{
    for (size_t p = 0; p < table->rows; p++) {
        size_t row = table->keys->order[p];
        const char *name = row_name(comparison, table, row);
        for (const WfColumn *c = table->columns; c < table->columns + table->width; c++)
            if (c->role == WF_STATISTIC)
                put(comparison, wf_format(comparison, "%s: %s%s", stem, name, c->name), run,
                    c->numbers[row]);
    }
}

static void apply(WfComparison *comparison, size_t run, const char *operation, const char *stem,
                  const WfTable *a, const WfTable *b, bool is_base)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    WfCall *call = wf_call_new(scratch);
    const WfResults *results =
        wf_invoke(call, operation, WF_SETTINGS({"a", .value = a}, {"b", .value = b}));
    for (size_t n = 0; !is_base && n < call->journal->notes.count; n++)
        note(comparison, run, call->journal->notes.item[n]);
    if (!results) {
        note(comparison, run, wf_format(call, "%s not compared: %s", stem, call->journal->failure));
        return;
    }
    const WfTable *summary = results->value[0];
    for (size_t i = 0; i < summary->rows; i++)
        put(comparison, wf_format(call, "%s: %s", stem, summary->keys->id[i]), run,
            summary->columns[0].numbers[i]);
    for (size_t r = 1; !is_base && comparison->table->rows == 2 && r < results->count; r++) {
        if (!results->value[r])
            continue;
        size_t count = comparison->detail_names.count;
        comparison->details = wf_grow(comparison, comparison->details, count + 1, sizeof(void *));
        wf_keep(comparison, comparison->details[count] = results->value[r]);
        wf_texts_add(comparison, &comparison->detail_names,
                     wf_format(comparison, "%s-%s.csv", stem, results->name[r]));
    }
}

/* NULL, with a note, if it cannot be read back. */
static const WfTable *read_back(const void *owner, WfComparison *comparison, size_t run,
                                const char *name)
{
    const WfComparand *from = &comparison->runs[run];
    const json_t *output = wf_record_find(from->record, "outputs", name);
    WfCall *call = wf_call_new(owner);
    const WfTable *table = output ? wf_published_read(call, from->folder, output) : NULL;
    if (from->record && !table)
        note(comparison, run,
             output ? wf_format(call, "%s not compared: %s", name, call->journal->failure)
                    : wf_format(call, "has no %s", name));
    return table;
}

static void compare_file(WfComparison *comparison, size_t base, const json_t *output,
                         const char *stem)
{
    const char *name = wf_json_get(output, "name");
    size_t statistics =
        count_role(output, "statistic") *
        (size_t)json_integer_value(json_object_get(json_object_get(output, "table"), "rows"));
    bool small = statistics > 0 && statistics <= MOST_SIDE_BY_SIDE;
    if (!small && !count_role(output, "embedding") && !count_role(output, "class"))
        return;
    g_autoptr(WfOwner) scratch = wf_owner_new();
    const WfTable *first = read_back(scratch, comparison, base, name);
    for (size_t run = base; first && run < comparison->table->rows; run++) {
        g_autoptr(WfOwner) own = wf_owner_new();
        const WfTable *table = run == base ? first : read_back(own, comparison, run, name);
        for (size_t k = 0; table && k < G_N_ELEMENTS(COMPARISONS); k++)
            if (count_role(output, COMPARISONS[k].role) &&
                *wf_json_get(json_object_get(output, "table"), "id"))
                apply(comparison, run, COMPARISONS[k].operation, stem, first, table, run == base);
        if (table && small && table->rows <= MOST_SIDE_BY_SIDE)
            set_side_by_side(comparison, run, stem, table);
    }
}

/* A table that is written in several formats is compared once, as delimited text if it can be. */
static void compare_files(WfCall *call, WfComparison *comparison, size_t base)
{
    const json_t *outputs = json_object_get(comparison->runs[base].record, "outputs");
    json_auto_t *by_stem = json_object();
    for (int delimited = 1; delimited >= 0; delimited--)
        for (size_t i = 0; i < json_array_size(outputs); i++) {
            const json_t *output = json_array_get(outputs, i);
            const char *name = wf_json_get(output, "name"), *stem = stem_of(call, output);
            json_t *table = json_object_get(output, "table"),
                   *namesake = json_object_get(by_stem, stem);
            if (!table || wf_published_is_delimited(name) != delimited ||
                json_equal(table, namesake))
                continue;
            json_object_set(by_stem, stem, table);
            compare_file(comparison, base, output, namesake ? name : stem);
        }
}

const WfComparison *wf_compare(WfCall *call, const WfComparand *runs, size_t count)
{
    const char **names = WF_NEW(call, const char *, count);
    size_t base = count;
    for (size_t run = count; run-- > 0;) {
        names[run] = runs[run].link;
        base = runs[run].record ? run : base;
    }
    WfComparison *comparison = WF_NEW(call, WfComparison, 1);
    *comparison =
        (WfComparison){runs, wf_table_new(call, wf_keys_new(call, "variant", count, names))};
    const char **status = wf_table_add_text(comparison->table, "status", WF_PLAIN);
    const char **notes = wf_table_add_text(comparison->table, "note", WF_PLAIN);
    for (size_t run = 0; run < count; run++) {
        status[run] = runs[run].record ? "done" : "failed";
        notes[run] = runs[run].failure;
        if (runs[run].record)
            compare_inputs(comparison, base, run);
    }
    if (base < count)
        compare_files(call, comparison, base);
    return comparison;
}
