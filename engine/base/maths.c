#include <math.h>
#include <wardflow/maths.h>

#include "base/call.h"

enum { LANES = 8 };

WfRandom wf_random(const WfCall *call, int seed, uint64_t item)
{
    WfRandom random = {(uint64_t)seed};
    for (const char *c = call->operation_name; *c; c++)
        random.state = wf_random_bits(&random) ^ (unsigned char)*c;
    random.state = wf_random_bits(&random) ^ item;
    random.state = wf_random_bits(&random);
    return random;
}

WF_VECTORISED static void find_range(const double *x, size_t count, WfMoments *moments)
{
    double low[LANES], high[LANES];
    for (size_t l = 0; l < LANES; l++)
        low[l] = high[l] = x[0];
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
#pragma GCC unroll 1
        for (size_t l = 0; l < LANES; l++) {
            low[l] = x[i + l] < low[l] ? x[i + l] : low[l];
            high[l] = x[i + l] > high[l] ? x[i + l] : high[l];
        }
    moments->min = moments->max = x[0];
    for (size_t l = 0; l < LANES; l++) {
        double rest = i + l < count ? x[i + l] : x[0];
        moments->min = fmin(moments->min, fmin(low[l], rest));
        moments->max = fmax(moments->max, fmax(high[l], rest));
    }
}

/* The means of (x - centre) * scale and of its square. */
WF_VECTORISED static void average(const double *x, size_t count, double centre, double scale,
                                  double mean[2])
{
    double sum[LANES] = {0}, squares[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
#pragma GCC unroll 1
        for (size_t l = 0; l < LANES; l++) {
            double z = (x[i + l] - centre) * scale;
            sum[l] += z;
            squares[l] += z * z;
        }
    mean[0] = mean[1] = 0;
    for (size_t l = 0; l < LANES; l++) {
        double z = i + l < count ? (x[i + l] - centre) * scale : 0;
        mean[0] += sum[l] + z;
        mean[1] += squares[l] + z * z;
    }
    mean[0] /= (double)count;
    mean[1] /= (double)count;
}

WfMoments wf_moments(const double *x, size_t count)
{
    WfMoments moments = {.mean = x[0]};
    find_range(x, count, &moments);
    if (moments.min == moments.max)
        return moments;
    /* A power of two loses nothing, and keeps the squares of huge or tiny values in range. */
    int exponent = ilogb(moments.max - moments.min);
    double unit = ldexp(1, CLAMP(exponent, -1000, 1000)), mean[2];
    average(x, count, moments.min, 1 / unit, mean);
    moments.mean = moments.min + mean[0] * unit;
    average(x, count, moments.mean, 1 / unit, mean);
    moments.sd = sqrt(mean[1] - mean[0] * mean[0]) * unit;
    return moments;
}
