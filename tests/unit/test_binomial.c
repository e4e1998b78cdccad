#include "unit.h"

#include "../../plugins/segregation/binomial.c" /* NOLINT(bugprone-suspicious-include) */

enum { DRAWS = 400000, BINS = 4001 };

/* Pearson's statistic against the exact probabilities, in standard deviations above its mean. */
static double misfit(WfCall *call, double n, double p)
{
    WfRandom random = {1};
    Chance chance = chance_of(p);
    double *seen = WF_NEW(call, double, BINS), first = fmax(round(n * p) - 2000, 0);
    for (int draw = 0; draw < DRAWS; draw++) {
        double k = draw_binomial(&random, n, &chance);
        assert_true(k >= first && k <= n && k < first + BINS);
        seen[(size_t)(k - first)]++;
    }
    double statistic = 0, bins = 0;
    for (size_t bin = 0; bin < BINS && first + (double)bin <= n; bin++) {
        double k = first + (double)bin;
        double expected = DRAWS * exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) +
                                      k * log(p) + (n - k) * log1p(-p));
        statistic += expected > 10 ? pow(seen[bin] - expected, 2) / expected : 0;
        bins += expected > 10;
    }
    return (statistic - bins) / sqrt(2 * bins);
}

static void draws_follow_the_binomial_distribution(void **state)
{
    const double cases[][2] = {{1, 0.3},   {19, 0.5},   {20, 0.5},     {300, 0.008},
                               {300, 0.8}, {300, 0.99}, {5.6e7, 5e-6}, {1e5, 0.4}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++)
        assert_near(misfit(*state, cases[c][0], cases[c][1]), 0, 4);
}

static void certainties_are_exact(void **)
{
    WfRandom random = {1};
    Chance never = chance_of(0), always = chance_of(1), even = chance_of(0.5);
    assert_near(draw_binomial(&random, 50, &never), 0, 0);
    assert_near(draw_binomial(&random, 50, &always), 50, 0);
    assert_near(draw_binomial(&random, 0, &even), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {WITH_CALL(draws_follow_the_binomial_distribution),
                                       cmocka_unit_test(certainties_are_exact)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
