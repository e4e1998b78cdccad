#include "local_fit.h"

#include <lapacke.h>

void standardise(WfCall *call, Fit *fit)
{
    Local *local = &fit->local;
    const Design *design = fit->design;
    size_t n = local->n = design->n, p = local->p = design->p;
    local->width = wf_chunks(triangle(p) + p, BLOCK) * BLOCK;
    local->x = WF_NEW(call, double, n *p);
    local->y = WF_NEW(call, double, n);
    local->products = WF_NEW(call, double, n * local->width);
    for (size_t j = 0; j < p; j++) {
        WfMoments m = j ? wf_moments(design->x + j * n, n) : (WfMoments){.sd = 1};
        fit->from_z[j * p] = m.mean;
        fit->from_z[j * p + j] = m.sd;
        fit->to_raw[j] = -m.mean / m.sd;
        fit->to_raw[j * p + j] = 1 / m.sd;
        for (size_t i = 0; i < n; i++)
            local->x[i * p + j] = (design->x[j * n + local->tree->row[i]] - m.mean) / m.sd;
    }
    WfMoments response = wf_moments(design->y, n);
    fit->y_mean = response.mean;
    local->y_sd = response.sd;
    for (size_t i = 0; i < n; i++) {
        double *x = local->x + i * p, *product = local->products + i * local->width;
        local->y[i] = (design->y[local->tree->row[i]] - response.mean) / response.sd;
        for (size_t j = 0; j < p; j++) {
            for (size_t k = 0; k <= j; k++)
                product[triangle(j) + k] = x[j] * x[k];
            product[triangle(p) + j] = x[j] * local->y[i];
        }
    }
}

/* Of the weighted predictors scaled to unit length, from X' W^2 X. */
static double condition_number(const Fit *fit, const double *squared_weights)
{
    size_t p = fit->local.p;
    double raw[SQUARE], unit[SQUARE], eigenvalue[MOST_TERMS], work[3 * MOST_TERMS];
    sandwich(p, fit->from_z, squared_weights, raw);
    for (size_t j = 0; j < p; j++)
        for (size_t k = 0; k < p; k++)
            unit[j * p + k] = raw[j * p + k] / sqrt(raw[j * p + j] * raw[k * p + k]);
    int failed = LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'N', 'L', (int)p, unit, (int)p, eigenvalue,
                                    work, 3 * MOST_TERMS);
    return failed || !(eigenvalue[0] > 0) ? NAN : sqrt(eigenvalue[p - 1] / eigenvalue[0]);
}

static void invert(size_t p, const double *lower, double *inverse)
{
    double column[SQUARE];
    for (size_t j = 0; j < p; j++) {
        for (size_t k = 0; k < p; k++)
            column[j * p + k] = j == k;
        forward_solve(p, lower, column + j * p);
        for (size_t k = 0; k <= j; k++)
            inverse[j * p + k] = inverse[k * p + j] = dot(column + j * p, column + k * p, p);
    }
}

static double quadratic(size_t p, const double *matrix, const double *x)
{
    double sum = 0;
    for (size_t j = 0; j < p; j++)
        sum += x[j] * dot(matrix + j * p, x, p);
    return sum;
}

static bool refuse_singular(const Fit *fit, size_t position, size_t count, size_t column)
{
    WfCall *call = fit->local.call;
    const char *cause =
        count == 0 ? "its nearest are all at the same place"
        : count <= fit->local.p
            ? wf_format(call, "it takes in only %s", wf_counted(call, count, "area"))
            : wf_format(call, "around it '%s' is constant, or collinear with other predictors",
                        fit->design->name[column]);
    return wf_fail(
        call,
        "at bandwidth %g the local fit for '%s' is singular: %s. Widen the bandwidth, or "
        "use fewer predictors",
        fit->bandwidth, fit->design->keys->id[fit->local.tree->row[position]], cause);
}

static bool fit_area(const Fit *fit, Nearby *nearby, size_t i)
{
    const Local *local = &fit->local;
    size_t p = local->p;
    double sum[MOST_PRODUCTS], beta[MOST_TERMS], *weight = nearby->weight;
    double inverse[SQUARE], meat[SQUARE], covariance[SQUARE];
    find_nearby(local, nearby, i, fit->bandwidth);
    size_t count = weigh(local, nearby, fit->bandwidth, weight);
    sum_products(local, nearby, weight, count, sum);
    size_t rank = cholesky(p, sum, 1e-10);
    if (rank < p)
        return refuse_singular(fit, i, count, rank);
    invert(p, sum, inverse);
    for (size_t j = 0; j < p; j++)
        beta[j] = dot(inverse + j * p, sum + triangle(p), p);

    for (size_t k = 0; k < count; k++)
        weight[k] *= weight[k];
    sum_products(local, nearby, weight, count, sum);
    for (size_t j = 0; j < p; j++)
        for (size_t k = 0; k <= j; k++)
            meat[j * p + k] = meat[k * p + j] = sum[triangle(j) + k];
    sandwich(p, inverse, meat, covariance);
    for (size_t j = 0; j < p; j++) {
        fit->coefficient[i * p + j] =
            local->y_sd * dot(fit->to_raw + j * p, beta, p) + (j ? 0 : fit->y_mean);
        fit->variance[i * p + j] = quadratic(p, covariance, fit->to_raw + j * p);
    }
    const double *x = local->x + i * p;
    fit->residual[i] = local->y_sd * (local->y[i] - dot(x, beta, p));
    fit->influence[i] = quadratic(p, inverse, x);
    fit->hat_squares[i] = quadratic(p, covariance, x);
    fit->condition[i] = condition_number(fit, meat);
    return true;
}

static void fit_areas(void *context, WfRange areas)
{
    const Fit *fit = context;
    Nearby *nearby = start_areas(&fit->local, areas);
    for (size_t i = areas.begin; i < areas.end && fit_area(fit, nearby, i);)
        i++;
}

static void explain_areas(void *context, WfRange areas)
{
    const Fit *fit = context;
    const Local *local = &fit->local;
    Nearby *nearby = start_areas(local, areas);
    for (size_t i = areas.begin; i < areas.end; i++) {
        find_nearby(local, nearby, i, fit->bandwidth);
        double total = 0, sum = 0, squares = 0, rss = 0, *weight = nearby->weight;
        for (size_t k = 0, count = weigh(local, nearby, fit->bandwidth, weight); k < count; k++) {
            size_t j = nearby->item[k].position;
            double y = local->y_sd * (local->y[j] - local->y[i]);
            total += weight[k];
            sum += weight[k] * y;
            squares += weight[k] * y * y;
            rss += weight[k] * fit->residual[j] * fit->residual[j];
        }
        fit->r_squared[i] = squares > 0 ? 1 - rss / (squares - sum * sum / total) : NAN;
    }
}

bool fit_all(WfCall *call, Fit *fit)
{
    size_t n = fit->local.n;
    fit->coefficient = WF_NEW(call, double, n * fit->local.p);
    fit->variance = WF_NEW(call, double, n * fit->local.p);
    double **each[] = {&fit->residual, &fit->influence, &fit->hat_squares, &fit->condition,
                       &fit->r_squared};
    for (size_t c = 0; c < sizeof each / sizeof *each; c++)
        *each[c] = WF_NEW(call, double, n);
    return wf_parallel(call, n, AREAS_AT_ONCE, fit_areas, fit) &&
           wf_parallel(call, n, AREAS_AT_ONCE, explain_areas, fit);
}
