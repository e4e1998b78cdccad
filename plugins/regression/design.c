#include "design.h"

#include <lapacke.h>
#include <string.h>

double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

void sandwich(size_t p, const double *a, const double *b, double *out)
{
    double row[MOST_PREDICTORS + 1];
    for (size_t i = 0; i < p; i++) {
        for (size_t k = 0; k < p; k++)
            row[k] = dot(a + i * p, b + k * p, p);
        for (size_t j = 0; j < p; j++)
            out[i * p + j] = dot(row, a + j * p, p);
    }
}

double corrected_aic(double n, double rss, double parameters)
{
    double left = n - 2 - parameters;
    return left > 0 ? n * log(2 * M_PI * rss / n) + n * (n + parameters) / left : INFINITY;
}

/* The standard deviation, or NaN after wf_fail. */
static double spread_of(WfCall *call, const double *x, size_t n, const char *name)
{
    WfMoments moments = wf_moments(x, n);
    if (fmax(-moments.min, moments.max) <= 1e50)
        return moments.sd;
    wf_fail(call, "'%s' is too large for sums of squares; rescale it", name);
    return NAN;
}

bool design_of(WfCall *call, const WfTable *data, const char *y, WfTexts x, Design *design)
{
    const double *response = wf_table_numbers(call, data, y);
    if (response && wf_texts_find(x, y) >= 0)
        return wf_fail(call, "'%s' is both the response and a predictor", y);
    const WfTable *chosen =
        response ? wf_result(wf_invoke(call, "table.select",
                                       WF_SETTINGS({"data", .value = data}, {"columns", .items = x},
                                                   {"exclude", .items = {1, (const char *[]){y}}})),
                             "data")
                 : NULL;
    if (!chosen)
        return false;
    size_t n = data->rows, p = chosen->width + 1;
    if (chosen->width > MOST_PREDICTORS)
        return wf_fail(call, "%zu predictors are above the limit of %d", chosen->width,
                       MOST_PREDICTORS);
    if (n <= p)
        return wf_fail(call, "%s need more than %s", wf_counted(call, p, "coefficient"),
                       wf_counted(call, n, "area"));
    double y_length = spread_of(call, response, n, y) * sqrt((double)n);
    if (y_length == 0)
        return wf_fail(call, "the response '%s' is constant, so there is nothing to explain", y);
    *design = (Design){data->keys,
                       n,
                       p,
                       WF_NEW(call, const char *, p),
                       WF_NEW(call, double, n *p),
                       memcpy(WF_NEW(call, double, n), response, n * sizeof *response),
                       WF_NEW(call, double, p),
                       y_length};
    design->name[0] = "intercept";
    for (size_t i = 0; i < n; i++)
        design->x[i] = 1;
    for (size_t j = 1; j < p; j++) {
        const char *name = design->name[j] = chosen->columns[j - 1].name;
        const double *column = wf_table_numbers(call, chosen, name);
        if (!column)
            return false;
        design->length[j] = spread_of(call, column, n, name) * sqrt((double)n);
        if (design->length[j] == 0)
            return wf_fail(
                call,
                "the predictor '%s' is constant, so collinear with the intercept; leave it out",
                name);
        if (strcmp(name, design->name[0]) == 0)
            return wf_fail(call, "a predictor cannot be called 'intercept'; rename it");
        memcpy(design->x + j * n, column, n * sizeof *column);
    }
    return !wf_failed(call);
}

/* Column j is a combination of those before it, whose coefficients R gives. */
static bool name_collinear(WfCall *call, const Design *design, const double *r, size_t j,
                           const char *absorber)
{
    size_t p = design->p;
    double *share = WF_NEW(call, double, p);
    for (size_t k = j; k-- > 0;)
        share[k] = (r[k * p + j] - dot(r + k * p + k + 1, share + k + 1, j - k - 1)) / r[k * p + k];
    WfTexts others = {0};
    for (size_t k = 0; k < j; k++)
        if (fabs(share[k]) * design->length[k] > 1e-6 * design->length[j])
            wf_texts_add(call, &others, wf_format(call, "'%s'", design->name[k]));
    if (absorber)
        wf_texts_add(call, &others, absorber);
    return wf_fail(call, "the predictor '%s' is collinear with %s; leave one out", design->name[j],
                   wf_list(call, others, 20));
}

bool factorise(WfCall *call, const Design *design, const char *absorber, double **q, double **r)
{
    size_t n = design->n, p = design->p;
    double *scales = WF_NEW(call, double, p);
    *q = memcpy(WF_NEW(call, double, n *p), design->x, n * p * sizeof **q);
    *r = WF_NEW(call, double, p *p);
    if (LAPACKE_dgeqrf(LAPACK_COL_MAJOR, (int)n, (int)p, *q, (int)n, scales) != 0)
        return wf_fail(call, "the predictors cannot be factorised");
    for (size_t j = 0; j < p; j++) {
        for (size_t k = 0; k <= j; k++)
            (*r)[k * p + j] = (*q)[j * n + k];
        if (fabs((*r)[j * p + j]) <= NOTHING_LEFT * design->length[j])
            return name_collinear(call, design, *r, j, absorber);
    }
    return LAPACKE_dorgqr(LAPACK_COL_MAJOR, (int)n, (int)p, (int)p, *q, (int)n, scales) == 0 ||
           wf_fail(call, "the predictors cannot be factorised");
}
