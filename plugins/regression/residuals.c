#include "residuals.h"

/* With S = (W + W') / 2 and M = I - Q Q', only tr MS and tr (MS)^2 are needed. */
ResidualTest test_residuals(WfCall *call, const WfGraph *graph, const double *residual,
                            const double *q, size_t p)
{
    size_t n = graph->rows;
    double *lag = WF_NEW(call, double, n), total = 0, linked = 0, trace = 0, trace2 = 0;
    for (uint32_t i = 0; i < n; i++) {
        linked += graph->start[i] < graph->start[i + 1];
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++) {
            total += graph->weight[e];
            trace2 +=
                graph->weight[e] * (graph->weight[e] + wf_graph_weight(graph, graph->to[e], i)) / 2;
        }
    }
    for (size_t j = 0; j < p; j++) {
        wf_graph_multiply(call, graph, q + j * n, lag);
        for (size_t i = 0; i < n; i++)
            for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
                lag[graph->to[e]] += graph->weight[e] * q[j * n + i];
        trace2 -= dot(lag, lag, n) / 2;
        for (size_t k = 0; k < p; k++) {
            double cell = dot(q + k * n, lag, n) / 2;
            trace -= k == j ? cell : 0;
            trace2 += cell * cell;
        }
    }
    wf_graph_multiply(call, graph, residual, lag);
    double ratio = dot(residual, lag, n) / dot(residual, residual, n), freedom = (double)(n - p);
    double mean = trace / freedom;
    double z = (ratio - mean) /
               sqrt((2 * trace2 + trace * trace) / (freedom * (freedom + 2)) - mean * mean);
    return (ResidualTest){ratio * linked / total, mean * linked / total, z,
                          erfc(fabs(z) / M_SQRT2)};
}

/* The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22). */
static double incomplete_beta(double a, double b, double x)
{
    if (x > (a + 1) / (a + b + 2))
        return 1 - incomplete_beta(b, a, 1 - x);
    double fraction = 1;
    for (int step = 500; step > 0; step--) {
        double m = floor(step / 2.0);
        double top = step % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        fraction = 1 + top * x / ((a + step - 1) * (a + step)) / fraction;
    }
    return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * fraction);
}

double student_p(double t, double freedom)
{
    return incomplete_beta(freedom / 2, 0.5, freedom / (freedom + t * t));
}
