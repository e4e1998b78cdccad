/* Logarithms and powers with no branch or call, so that loops over them are vectorised. Each is
 * within a few units of the last place. */
#pragma once

#include <string.h>
#include <wardflow/plugin.h>

/* ln 2, in a part whose multiples are exact and the rest. */
static constexpr double LN2_HIGH = 0x1.62e42feep-1;
static constexpr double LN2_LOW = 0x1.a39ef35793c76p-33;

static inline uint64_t bits_of(double x)
{
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline double from_bits(uint64_t bits)
{
    double x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline double either(bool first, double a, double b)
{
    uint64_t mask = -(uint64_t)first;
    return from_bits((bits_of(a) & mask) | (bits_of(b) & ~mask));
}

/* With x = 2^k (1 + f) and s = f / (2 + f), ln(1 + f) is 2 atanh s, whose series is short. */
static inline double logarithm(double x)
{
    bool tiny = x < 0x1p-1000;
    uint64_t bits = bits_of(x * either(tiny, 0x1p100, 1));
    uint64_t exponent = (bits + (bits_of(1) - bits_of(M_SQRT1_2))) >> 52;
    double k = from_bits(bits_of(0x1p52) | exponent) - (0x1p52 + 1023) - either(tiny, 100, 0);
    double f = from_bits(bits - ((exponent - 1023) << 52)) - 1;
    double s = f / (2 + f), z = s * s, w = z * z;
    double odd = 2. / 3 + w * (2. / 7 + w * (2. / 11 + w * (2. / 15 + w * (2. / 19))));
    double even = 2. / 5 + w * (2. / 9 + w * (2. / 13 + w * (2. / 17 + w * (2. / 21))));
    double y = k * LN2_HIGH + (f - (s * (f - (z * odd + w * even)) - k * LN2_LOW));
    return either((x > 0) & (x < INFINITY), y, NAN);
}

/* ln(1 + x), with what the sum lost put back. */
static inline double log_one_plus(double x)
{
    double sum = 1 + x;
    return logarithm(sum) + (x - (sum - 1)) / sum;
}

/* e^x - 1, from x = k ln 2 + r and the series in r. */
static inline double exp_minus_one(double x)
{
    double held = either(x < -700, -700, x), shifted = held * M_LOG2E + 0x1.8p52;
    double k = shifted - 0x1.8p52, r = held - k * LN2_HIGH - k * LN2_LOW, q = r * r;
    double even =
        1. / 2 + q * (1. / 24 + q * (1. / 720 +
                                     q * (1. / 40320 + q * (1. / 3628800 + q * (1. / 479001600)))));
    double odd =
        1. / 6 +
        q * (1. / 120 +
             q * (1. / 5040 + q * (1. / 362880 + q * (1. / 39916800 + q * (1. / 6227020800)))));
    double power = from_bits((bits_of(shifted) + 1023) << 52);
    return either(x <= 709, power * (r + q * (even + r * odd)) + (power - 1), NAN);
}
