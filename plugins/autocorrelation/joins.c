#include "global.h"

enum { MOST_CLASSES = 1000 };
static const char *const NO_CLASS = "(none)";

typedef struct {
    WF_LINKED_FIELDS;
    const char *column;
    PERMUTATION_FIELDS;
} Args;

static const WfLevel *classes_of(WfCall *call, const WfTable *data, const char *name)
{
    const char *const *label = wf_table_text(call, data, name);
    const char **code = WF_NEW(call, const char *, data->rows);
    bool blanks = false;
    for (size_t i = 0; i < data->rows; i++) {
        code[i] = label[i] && *label[i] ? label[i] : NO_CLASS;
        blanks |= code[i] == NO_CLASS;
    }
    if (blanks)
        wf_note(call, "counted the areas with nothing in '%s', such as noise, as the class %s",
                name, NO_CLASS);
    return wf_classes_add_codes(wf_classes_new(call, data->keys), name, code);
}

static void add_row(const Args *a, const Pairing *pairing, const double *draws,
                    Expectation expected, double **column, size_t row)
{
    double z = z_of(draws[0], expected);
    column[VALUE][row] = draws[0] / 2;
    column[EXPECTED][row] = expected.mean / 2;
    column[Z][row] = z;
    column[P][row] = a->permutations ? permutation_p(tails_of(pairing, draws, a->permutations),
                                                     a->permutations, a->sides)
                                     : normal_p(z);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Field field;
    if (!field_of(call, UNSCALED(call, a), (WfTexts){0}, &field))
        return false;
    const char *name = a->column || !a->data->width ? a->column : a->data->columns[0].name;
    size_t n = field.data->rows;
    if (!wf_table_column(call, a->data, name ? name : "class"))
        return false;
    const WfLevel *classes = classes_of(call, field.data, name);
    if (classes->count > MOST_CLASSES)
        return wf_fail(call, "'%s' has over %d classes; for a quantity use Moran's I", name,
                       MOST_CLASSES);
    if (classes->count < 2)
        return wf_fail(call, "'%s' is constant, so it has no spatial pattern to measure", name);
    WfTexts rows = {0};
    for (size_t c = 0; c <= classes->count; c++)
        wf_texts_add(call, &rows, c < classes->count ? classes->code[c] : "(different classes)");
    WfTable *table = wf_table_new(call, wf_keys_new(call, "class", rows.count, rows.item));
    double *column[P + 1];
    for (size_t c = 0; c <= P; c++)
        column[c] =
            wf_table_add_numbers(table, (WF_NAMES("joins", "expected", "z", "p"))[c], WF_STATISTIC);

    Pairing pairing = pairing_of(call, field.graph, a->style);
    double *x = WF_NEW(call, double, n), *sizes = WF_NEW(call, double, classes->count);
    for (size_t i = 0; i < n; i++) {
        x[i] = classes->of[i];
        sizes[classes->of[i]]++;
    }
    const double *draws = draw_sums(call, &pairing, SAME_CLASS, x, a->permutations, a->seed);
    double *mixed = WF_NEW(call, double, (size_t)a->permutations + 1);
    Sums alike = {0};
    for (size_t c = 0; c < classes->count; c++) {
        double size = sizes[c];
        Sums y = {size * (size - 1), 2 * size * (size - 1), 4 * size * (size - 1) * (size - 1)};
        alike = (Sums){alike.s0 + y.s0, alike.s1 + y.s1, alike.s2 + y.s2};
        add_row(a, &pairing, draws, under_randomisation(&pairing, y), column, c);
        for (int p = 0; p <= a->permutations; p++)
            mixed[p] = (c ? mixed[p] : pairing.sums.s0) - draws[p];
        draws += draws_length(a->permutations);
    }
    Expectation expected = under_randomisation(&pairing, alike);
    expected.mean = pairing.sums.s0 - expected.mean;
    add_row(a, &pairing, mixed, expected, column, classes->count);
    wf_finding(call,
               "%.1f%% of joins are between different classes, where chance would give %.1f%%.",
               100 * mixed[0] / pairing.sums.s0, 100 * expected.mean / pairing.sums.s0);
    ((TableResult *)results)->data = table;
    return true;
}

const WfOp autocorrelation_joins = {
    .name = "autocorrelation.joins",
    .revision = 3,
    .summary = "Join counts: how often neighbours are of the same class.",
    .formula = "sum w_ij / 2 over the links with both ends in the class",
    .citation = "Cliff and Ord (1981), Spatial processes: models and applications",
    .example =
        "joins: {use: autocorrelation.joins, data: areas, column: district, graph: touching}",
    WF_ARGS(Args, WF_LINKED_KEYS(Args, "Classes, or a table that holds them.", "binary"),
            WF_PARAM(Args, column, "The column of classes. By default, the first.", WF_OPTIONAL),
            PERMUTATION_PARAMS(Args)),
    WF_RESULTS(TableResult,
               WF_RESULT(TableResult, data,
                         "For each class, then for unlike neighbours: joins, expected, z and p.")),
    .run = run,
};
