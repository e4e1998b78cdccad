/* The AVX-512 tile's own source over emulated instructions, so that every machine tests it. */
#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#pragma GCC diagnostic ignored "-Wpsabi"
#include <simde/x86/avx512.h>

#include "unit.h"

#define TILE_TARGET
#define _CMP_GE_OQ SIMDE_CMP_GE_OQ
#define wf_tile_avx512 emulated_tile
#include "numeric/search/tile_avx512.c" /* NOLINT(bugprone-suspicious-include) */

#include "numeric/search/search.h"

static void the_search_is_exact_on_the_emulated_tile(void **state)
{
#ifndef __x86_64__
    skip();
#else
    enum { ROWS = 1400, K = 4 };
    WfCall *call = *state;
    for (size_t width = 33; width < 200; width += 130) {
        WfMatrix *points = wf_matrix_new(call, wf_keys_numbered(call, "row", ROWS), width, NULL);
        WfRandom random = {1};
        for (size_t c = 0; c < ROWS * width; c++)
            points->cells[c] = tan(3.1 * (wf_random_unit(&random) - 0.5)) / (double)(c % width + 1);
        const WfNeighbours *found = wf_tile_search(call, &emulated_tile, points, NULL, NULL, K);
        const WfKdTree *tree = wf_kdtree_new(call, points->cells, ROWS, width);
        for (uint32_t i = 0; i < ROWS; i++) {
            uint32_t rows[K];
            double squared[K];
            wf_kdtree_nearest(tree, wf_row(points, i), i, K, rows, squared);
            assert_memory_equal(found->index + i * K, rows, sizeof rows);
        }
    }
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {WITH_CALL(the_search_is_exact_on_the_emulated_tile)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
