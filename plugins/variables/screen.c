#include <string.h>

#include "common.h"

typedef struct {
    const WfTable *data, *domains;
    double threshold, skewness;
    WfTexts keep;
} Args;

typedef struct {
    const WfTable *data, *record;
    const WfModel *model;
} Results;

/* All by variable. */
typedef struct {
    const Args *a;
    const WfTable *correlations;
    WfTable *record;
    size_t width;
    const char **domain, **decision, **reason, **closest;
    double *r, *skewness; /* r is with `closest`, the most correlated of the kept variables */
    bool *kept;
} Screen;

static void keep(Screen *s, size_t j, const char *reason)
{
    s->kept[j] = true;
    s->reason[j] = reason;
    const double *r = s->correlations->columns[j].numbers;
    for (size_t other = 0; other < s->width; other++)
        if (other != j && !isnan(r[other]) && !(fabs(r[other]) <= fabs(s->r[other]))) {
            s->r[other] = r[other];
            s->closest[other] = s->record->keys->id[j];
        }
}

/* Why the variable should go, as things stand, or NULL. */
static const char *objection(const Screen *s, size_t j)
{
    if (isnan(s->skewness[j]))
        return "constant";
    if (fabs(s->skewness[j]) > s->a->skewness)
        return wf_format(s->record, "skewness of %.3g", s->skewness[j]);
    if (fabs(s->r[j]) >= s->a->threshold - ROUNDING)
        return wf_format(s->record, "r = %.3f with %s", s->r[j], s->closest[j]);
    return NULL;
}

/* The first of the domain to raise no objection, or failing that the least correlated. */
static bool represent(WfCall *call, Screen *s, const uint32_t *order, const char *domain)
{
    const uint32_t *best = NULL, *clear = NULL;
    for (const uint32_t *j = order; j < order + s->width; j++) {
        if (!s->domain[*j] || strcmp(s->domain[*j], domain) != 0 || isnan(s->skewness[*j]))
            continue;
        if (s->kept[*j])
            return true;
        clear = clear || objection(s, *j) ? clear : j;
        best = !best || fabs(s->r[*j]) < fabs(s->r[*best]) ? j : best;
    }
    if (!best)
        return wf_fail(call, "no variable of the domain '%s' varies", domain);
    keep(s, clear ? *clear : *best,
         clear ? "stands for its domain"
               : wf_format(s->record, "stands for its domain, despite %s", objection(s, *best)));
    return true;
}

/* The variables, from the least to the most correlated with all the others. */
static const uint32_t *by_redundancy(WfCall *call, const Screen *s)
{
    double *sum = WF_NEW(call, double, s->width);
    for (size_t j = 0; j < s->width; j++) {
        for (size_t other = 0; other < s->width; other++)
            sum[j] += fmax(0, fabs(s->correlations->columns[j].numbers[other]));
        sum[j] = round(sum[j] * 1e9); /* so that copies tie, and the first is kept */
    }
    return wf_order(call, sum, s->width);
}

static bool read_domains(WfCall *call, const Screen *s)
{
    const char *const *domain = wf_table_text(call, s->a->domains, "domain");
    const uint32_t *row = wf_keys_match(call, s->record->keys, s->a->domains->keys);
    for (size_t j = 0; domain && j < s->width; j++)
        s->domain[j] = row[j] == WF_NO_ROW ? NULL : wf_text(s->record, domain[row[j]]);
    WfTexts unlisted = wf_keys_unmatched(call, s->record->keys, row);
    if (unlisted.count)
        wf_note(call, "no domain is given for %s", wf_list(call, unlisted, SIZE_MAX));
    return domain != NULL;
}

static bool decide(WfCall *call, Screen *s, const WfTable *variables)
{
    for (size_t k = 0; k < s->a->keep.count; k++) {
        const WfColumn *column = wf_table_column(call, variables, s->a->keep.item[k]);
        if (!column)
            return false;
        keep(s, (size_t)(column - variables->columns), "must be kept");
    }
    const uint32_t *order = by_redundancy(call, s), *end = order + s->width;
    for (const uint32_t *j = order; j < end; j++)
        if (s->domain[*j] && !represent(call, s, order, s->domain[*j]))
            return false;
    for (const uint32_t *j = order; j < end; j++)
        if (!s->kept[*j] && !(s->reason[*j] = objection(s, *j)))
            keep(s, *j, NULL);
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *variables = wf_table_variables(call, a->data);
    Screen s = {a, variables ? correlations_of(call, variables) : NULL};
    if (!s.correlations)
        return false;
    s.width = variables->width;
    s.record = table_by_variable(call, variables);
    s.decision = wf_table_add_text(s.record, "decision", WF_PLAIN);
    s.reason = wf_table_add_text(s.record, "reason", WF_PLAIN);
    s.domain = wf_table_add_text(s.record, "domain", WF_PLAIN);
    s.skewness = wf_table_add_numbers(s.record, "skewness", WF_PLAIN);
    s.closest = wf_table_add_text(s.record, "closest_kept", WF_PLAIN);
    s.r = wf_table_add_numbers(s.record, "r", WF_PLAIN);
    s.kept = WF_NEW(call, bool, s.width);
    const Summary *summaries = summarise(call, variables);
    for (size_t j = 0; j < s.width; j++) {
        s.skewness[j] = summaries[j].skewness;
        s.r[j] = NAN;
    }
    if ((a->domains && !read_domains(call, &s)) || !decide(call, &s, variables))
        return false;

    WfTable *chosen = wf_table_new(call, variables->keys);
    WfTexts dropped = {0};
    for (size_t j = 0; j < s.width; j++) {
        s.decision[j] = s.kept[j] ? "kept" : "dropped";
        if (s.kept[j])
            wf_table_add_from(chosen, variables, &variables->columns[j], NULL);
        else
            wf_texts_add(call, &dropped, variables->columns[j].name);
    }
    if (dropped.count)
        wf_note(call, "screened out %zu of %s: %s", dropped.count,
                wf_counted(call, s.width, "variable"), wf_list(call, dropped, SIZE_MAX));
    WfModel *model = wf_model_new(call);
    WfTexts names = wf_column_names(call, chosen->columns, chosen->width);
    wf_model_add(model, (WfStage){"table.select", WF_SETTINGS({"columns", .items = names})});
    *(Results *)results = (Results){chosen, s.record, model};
    return chosen->width > 0 ||
           wf_fail(call, "every variable is constant%s",
                   isnan(a->skewness) ? "" : " or too skewed; allow more skewness");
}

const WfOp variables_screen = {
    .name = "variables.screen",
    .revision = 3,
    .summary = "Drops variables that repeat others, or are too skewed, and records why.",
    .details = "Those in `keep` come first, then one for each domain that has none. The rest are "
               "taken from the least to the most correlated with all others, and each is kept "
               "unless it is constant, too skewed or too like one that has been kept.",
    .example = "fewer: {use: variables.screen, data: census, threshold: 0.8, keep: [students]}",
    WF_ARGS(Args, WF_PORT(Args, data, "The candidate variables."),
            WF_PARAM(Args, threshold, "The |r| from which two variables are too alike.",
                     WF_DEFAULT("0.8"), WF_ABOVE(0), WF_AT_MOST(1)),
            WF_PARAM(Args, keep, "Variables that must be kept.", WF_OPTIONAL),
            WF_PORT(Args, domains,
                    "A table of variables with a column domain. Each keeps at least one.",
                    WF_OPTIONAL),
            WF_PARAM(Args, skewness, "The greatest absolute skewness. By default, any.",
                     WF_OPTIONAL, WF_AT_LEAST(0))),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The variables kept."),
               WF_RESULT(Results, record, "Each variable's fate, and the reason."),
               WF_RESULT(Results, model, "The choice, as a stage of a model.")),
    .run = run,
};
