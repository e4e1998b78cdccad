/* Sorting numbers and ids, against qsort; long decimals, against strtod. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "unit.h"

static double drawn(WfRandom *random, int kind)
{
    double unit = wf_random_unit(random);
    if (kind == 0)
        return floor(unit * 50) * (wf_random_below(random, 2) ? -1 : 1);
    if (kind == 1)
        return wf_random_below(random, 9) ? 1 + unit * 1e-12 : -1e300;
    return kind == 2 ? unit : ldexp(unit - 0.5, (int)wf_random_below(random, 600) - 300);
}

static void numbers_are_ordered_with_ties_in_place(void **state)
{
    WfRandom random = {1};
    for (size_t count = 0; count < 30000; count = 3 * count + 1)
        for (int kind = 0; kind < 4; kind++) {
            double *x = WF_NEW(*state, double, count);
            for (size_t i = 0; i < count; i++)
                x[i] = drawn(&random, kind);
            const uint32_t *order = wf_order(*state, x, count);
            for (const uint32_t *i = order + 1; i < order + count; i++)
                assert_true(x[i[-1]] < x[*i] || (x[i[-1]] == x[*i] && i[-1] < *i));
        }
}

static void many_ids_of_every_kind_are_put_in_id_order(void **state)
{
    const char *const *prefixes = WF_NAMES("", "0", "9999999999999999", "E00", "E00000", "Môn ");
    WfRandom random = {1};
    WfTexts ids = {0};
    for (int i = 0; i < 6000; i++) {
        const char *prefix = prefixes[wf_random_below(&random, 6)];
        wf_texts_add(*state, &ids, wf_format(*state, "%s%d", prefix, i * 7919 % 6000 + 1));
    }
    wf_texts_add(*state, &ids, "E00000");
    const WfKeys *keys = wf_keys_sorted(*state, "id", ids.count, ids.item, NULL);
    for (size_t i = 0; i < ids.count; i++) {
        assert_string_equal(keys->id[keys->order[i]], ids.item[i]);
        assert_true(i == 0 || wf_id_compare(keys->id[i - 1], keys->id[i]) < 0);
    }
}

static void long_decimals_are_rounded_correctly(void **)
{
    WfRandom random = {1};
    for (int trial = 0; trial < 200000; trial++) {
        char text[2 * WF_NUMBER_WIDTH];
        unsigned long long digits = wf_random_bits(&random) >> wf_random_below(&random, 14);
        digits = trial % 2 ? digits : digits >> 11 << 11 | 1 << 10; /* halfway between doubles */
        int tens = trial % 4 ? (int)wf_random_below(&random, 30) : 0;
        snprintf(text, sizeof text, trial % 3 ? "%llue-%d" : "-0.00%llue%d", digits, tens);
        double x = 0;
        assert_true(wf_number_parse(text, &x) && x == strtod(text, NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_CALL(numbers_are_ordered_with_ties_in_place),
        WITH_CALL(many_ids_of_every_kind_are_put_in_id_order),
        WITH_CALL(long_decimals_are_rounded_correctly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
