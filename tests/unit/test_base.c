/* Numbers as text, memory and the thread pool. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "unit.h"

static size_t digits_in(const char *text)
{
    char digits[WF_NUMBER_WIDTH];
    size_t count = 0;
    for (const char *c = text; *c && *c != 'e'; c++)
        if (g_ascii_isdigit(*c) && (count || *c != '0'))
            digits[count++] = *c;
    while (count && digits[count - 1] == '0')
        count--;
    return count;
}

static void numbers_are_written_shortest_and_read_back_exactly(void **state)
{
    assert_string_equal(wf_number_text(*state, 0.1), "0.1");
    assert_string_equal(wf_number_text(*state, -1234.5), "-1234.5");
    assert_string_equal(wf_number_text(*state, 0.1 + 0.2), "0.30000000000000004");
    assert_string_equal(wf_number_text(*state, 1e300), "1e+300");
    assert_string_equal(wf_number_text(*state, NAN), "");
    const double row[] = {0, -7, 1e8, 0x1p53 - 1, NAN, 0.00025, 1234567890123.5, 9.5, -INFINITY};
    char line[sizeof row / sizeof *row * WF_NUMBER_WIDTH];
    line[wf_numbers_write(line, row, sizeof row / sizeof *row, ';')] = '\0';
    assert_string_equal(line, "0;-7;100000000;9007199254740991;;0.00025;1234567890123.5;9.5;-inf;");
    WfRandom random = {1};
    for (int trial = 0; trial < 200000; trial++) {
        double mantissa = trial % 5 ? wf_random_unit(&random) - 0.5 : 1, back = 0;
        double x = ldexp(mantissa, (int)wf_random_below(&random, 120) - 60);
        x = trial % 3 ? x : round(x * 1e4) / 1e4;
        char text[WF_NUMBER_WIDTH], shorter[2 * WF_NUMBER_WIDTH];
        wf_number_write(text, x);
        assert_true(strtod(text, NULL) == x && wf_number_parse(text, &back) && back == x);
        if (fabs(x) < 1e15 && fabs(x) > 1e-9 && digits_in(text) > 1) {
            snprintf(shorter, sizeof shorter, "%.*e", (int)digits_in(text) - 2, x);
            assert_true(strtod(shorter, NULL) != x);
        }
    }
}

static void only_plain_decimals_are_numbers(void **)
{
    double x = 0;
    for (const char *const *text =
             WF_NAMES("", "-", ".", "0x10", "nan", "inf", "1O7", "1e", "1e999", "1,5");
         *text; text++)
        assert_false(wf_number_parse(*text, &x));
    assert_true(wf_number_parse("1e-5", &x) && x == 1e-5);
    assert_true(wf_number_parse("123456789012345678901234567890", &x) &&
                x == 123456789012345678901234567890.0);
}

static void moments_hold_at_any_offset_and_scale(void **)
{
    assert_true(wf_moments((double[]){0.1, 0.1, 0.1}, 3).sd == 0);
    assert_near(wf_moments((double[]){1e-200, 2e-200, 3e-200}, 3).sd * 1e200, sqrt(2.0 / 3), 1e-14);
    assert_near(wf_moments((double[]){1e15 + 1, 1e15 + 2, 1e15 + 3}, 3).sd, sqrt(2.0 / 3), 1e-14);
}

static void fail_from_the_fifth(void *call, WfRange range)
{
    if (range.begin >= 5)
        wf_fail(call, "item %zu", range.begin);
}

static void the_earliest_failure_wins_on_any_thread(void **state)
{
    for (int trial = 0; trial < 200; trial++) {
        WfCall *call = wf_call_new(*state);
        assert_false(wf_parallel(call, 1000, 1, fail_from_the_fifth, call));
        assert_string_equal(call->journal->failure, "item 5");
    }
}

static void ask_for_too_much(void *call, WfRange range)
{
    wf_alloc(call, range.begin == 7 ? SIZE_MAX / 4 : 1, 1);
}

static void loop_that_runs_out(void *call)
{
    wf_parallel(call, 100, 1, ask_for_too_much, call);
}

static void running_out_of_memory_abandons_the_step_and_leaks_nothing(void **state)
{
    size_t before = wf_memory_left();
    WfOwner *owner = wf_owner_new();
    assert_int_equal(wf_memory_guard(loop_that_runs_out, wf_call_new(owner)), SIZE_MAX / 4);
    wf_unref(owner);
    assert_int_equal(wf_memory_left(), before);
    assert_false(wf_failed(*state));
}

static void ids_sort_as_numbers_then_as_text_and_remember_their_order(void **state)
{
    const WfKeys *keys = wf_keys_sorted(*state, "id", 4, WF_NAMES("b", "10", "9", "a"), NULL);
    assert_string_equal(wf_list(*state, (WfTexts){4, (const char **)keys->id}, 4), "9, 10, a, b");
    assert_memory_equal(keys->order, ((uint32_t[]){3, 1, 0, 2}), sizeof(uint32_t[4]));
}

static void links_in_any_order_make_sorted_rows_of_the_strongest(void **state)
{
    enum { ROWS = 301, LINKS = 40000 };
    WfLink *links = WF_NEW(*state, WfLink, LINKS);
    for (int directed = 0; directed < 2; directed++) {
        double *strongest = WF_NEW(*state, double, ROWS *ROWS);
        WfRandom random = {1};
        for (WfLink *link = links; link < links + LINKS; link++) {
            /* No link has an end in the last 40 rows. */
            *link = (WfLink){(uint32_t)wf_random_below(&random, ROWS - 40),
                             (uint32_t)wf_random_below(&random, ROWS - 40),
                             1 + wf_random_unit(&random)};
            double *cell = &strongest[link->from * ROWS + link->to];
            *cell = fmax(*cell, link->weight);
            if (!directed)
                strongest[link->to * ROWS + link->from] = *cell;
        }
        const WfGraph *graph = wf_graph_from_links(*state, wf_keys_numbered(*state, "row", ROWS),
                                                   links, LINKS, directed);
        for (size_t i = 0, e = 0; i < ROWS; i++) {
            for (size_t j = 0; j < ROWS; j++)
                if (strongest[i * ROWS + j] > 0) {
                    assert_int_equal(graph->to[e], j);
                    assert_true(graph->weight[e++] == strongest[i * ROWS + j]);
                }
            assert_int_equal(graph->start[i + 1], e);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_CALL(numbers_are_written_shortest_and_read_back_exactly),
        WITH_CALL(only_plain_decimals_are_numbers),
        WITH_CALL(moments_hold_at_any_offset_and_scale),
        WITH_CALL(the_earliest_failure_wins_on_any_thread),
        WITH_CALL(running_out_of_memory_abandons_the_step_and_leaks_nothing),
        WITH_CALL(ids_sort_as_numbers_then_as_text_and_remember_their_order),
        WITH_CALL(links_in_any_order_make_sorted_rows_of_the_strongest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
