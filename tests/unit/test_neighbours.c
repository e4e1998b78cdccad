/* Every route to the nearest neighbours against brute force. */
#include <stdlib.h>
#include <string.h>

#include "numeric/search/tile.h"
#include "unit.h"

typedef enum { CLUSTERS, NOISE, TIES, DUPLICATES, OFFSET, OUTLIERS, TINY, KINDS } Kind;

static double cell(Kind kind, WfRandom *random, size_t row, size_t column)
{
    WfRandom of_cluster = {row % 7 * 1000 + column}, of_twin = {row % 11 * 1000 + column};
    double noise = wf_random_unit(random) - 0.5;
    double clustered = 8 * wf_random_unit(&of_cluster) / (double)(column + 1) + noise;
    switch (kind) {
    case NOISE:
        return noise;
    case TIES:
        return noise > 0.3;
    case DUPLICATES:
        return row % 3 ? wf_random_unit(&of_twin) : clustered;
    case OFFSET:
        return (row % 2 ? 1e9 : 1e9 + 1e4) + clustered;
    case OUTLIERS:
        return row % 97 == 5 && column % 5 == 0 ? noise * pow(10, (double)(row % 40)) : clustered;
    case TINY:
        return 1e-120 * clustered;
    default:
        return clustered;
    }
}

static const WfMatrix *points_of(WfCall *call, Kind kind, size_t rows, size_t width)
{
    WfMatrix *points = wf_matrix_new(call, wf_keys_numbered(call, "row", rows), width, NULL);
    WfRandom random = {rows};
    for (size_t c = 0; c < rows * width; c++)
        points->cells[c] = cell(kind, &random, c / width, c % width);
    return points;
}

static void assert_brute_force(WfCall *call, const WfNeighbours *found, const WfMatrix *queries,
                               const WfMatrix *among)
{
    assert_non_null(found);
    double *squared = WF_NEW(call, double, among->rows);
    for (size_t i = 0; i < queries->rows; i++) {
        for (size_t j = 0; j < among->rows; j++)
            squared[j] =
                queries == among && i == j
                    ? INFINITY
                    : wf_squared_distance(wf_row(queries, i), wf_row(among, j), among->width);
        for (size_t place = 0; place < found->k; place++) {
            size_t best = 0;
            for (size_t j = 1; j < among->rows; j++)
                best = squared[j] < squared[best] ? j : best;
            assert_int_equal(found->index[i * found->k + place], best);
            assert_true(found->distance[i * found->k + place] == sqrt(squared[best]));
            squared[best] = INFINITY;
        }
    }
}

static void check_shapes(WfCall *call, const size_t (*shapes)[3], size_t count)
{
    for (Kind kind = 0; kind < KINDS; kind++)
        for (size_t s = 0; s < count; s++) {
            const WfMatrix *points = points_of(call, kind, shapes[s][0], shapes[s][1]);
            const WfMatrix *queries = points_of(call, kind, 211, shapes[s][1]);
            size_t k = shapes[s][2];
            assert_brute_force(call, wf_neighbours(call, wf_distance_new(call, points), k), points,
                               points);
            assert_brute_force(call, wf_nearest(call, queries, points, k), queries, points);
        }
}

static void check_tile(WfCall *call, const char *name)
{
    setenv("WARDFLOW_SIMD", name, true);
    if (!wf_tile_choose())
        skip();
    /* Rows, columns and k: with the rows turned and not, in one stage and in many. */
    static const size_t shapes[][3] = {{12, 9, 11}, {700, 6, 40}, {400, 300, 10}, {1500, 36, 3}};
    check_shapes(call, shapes, 4);
    const WfMatrix *points = points_of(call, CLUSTERS, 4100, 101);
    assert_brute_force(call, wf_neighbours(call, wf_distance_new(call, points), 2), points, points);
}

static void the_avx512_tile_is_exact(void **state)
{
    check_tile(*state, "avx512");
}

static void the_avx2_tile_is_exact(void **state)
{
    check_tile(*state, "avx2");
}

static void the_portable_tile_is_exact(void **state)
{
    check_tile(*state, "portable");
}

static void the_tree_is_exact_in_few_dimensions(void **state)
{
    static const size_t shapes[][3] = {
        {2, 1, 1}, {900, 1, 5}, {900, 2, 30}, {900, 3, 4}, {900, 5, 10}};
    check_shapes(*state, shapes, 5);
}

static void ten_thousand_and_its_successor_are_one_apart(void **state)
{
    WfMatrix *points = wf_matrix_new(*state, wf_keys_numbered(*state, "row", 3), 20, NULL);
    wf_row(points, 1)[0] = 10000;
    wf_row(points, 2)[0] = 10001;
    assert_true(wf_neighbours(*state, wf_distance_new(*state, points), 1)->distance[2] == 1);
}

static void scaled_kernel(const void *args, const WfPairs *pairs, double *weight)
{
    const double *scale = args;
    for (size_t p = 0; p < pairs->count; p++) {
        double d = pairs->distance[p];
        weight[p] = 1 / (1 + d * d / (scale ? scale[pairs->from[p]] * scale[pairs->to[p]] : 1));
    }
}

static void the_fast_route_and_the_streaming_route_agree(void **state)
{
    WfCall *call = *state;
    enum { ROWS = 900, K = 7 };
    double *scale = WF_NEW(call, double, ROWS);
    for (int trial = 0; trial < 8; trial++) {
        for (size_t i = 0; i < ROWS; i++)
            scale[i] = pow(0.5 + (double)(i * i % 101) / 37, trial < 6 ? 1 : 8);
        const double *scales = trial % 2 ? scale : NULL;
        const WfMatrix *points = points_of(call, trial / 2 == 2 ? DUPLICATES : CLUSTERS, ROWS,
                                           trial < 2   ? 3
                                           : trial < 6 ? 20
                                                       : 150);
        const WfDistance *distance = wf_distance_new(call, points);
        WfSimilarity *fast =
            wf_similarity_new(call, distance, scaled_kernel, scales, WF_DECREASING);
        fast->scale = scales;
        const WfNeighbours *a = wf_strongest(call, fast, K);
        const WfNeighbours *b = wf_strongest(
            call, wf_similarity_new(call, distance, scaled_kernel, scales, WF_ANY_SHAPE), K);
        assert_memory_equal(a->index, b->index, sizeof(uint32_t[ROWS * K]));
        assert_memory_equal(a->weight, b->weight, sizeof(double[ROWS * K]));
    }
}

static void rows_turned_in_pieces_are_exact(void **state)
{
    const WfMatrix *points = points_of(*state, CLUSTERS, 8000, 200);
    WfMatrix *some = wf_matrix_new(*state, wf_keys_numbered(*state, "row", 50), 200, NULL);
    memcpy(some->cells, points->cells, sizeof(double[50 * 200]));
    assert_brute_force(*state, wf_nearest(*state, points, points, 3), some, points);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_CALL(the_tree_is_exact_in_few_dimensions),
        WITH_CALL(ten_thousand_and_its_successor_are_one_apart),
        WITH_CALL(the_fast_route_and_the_streaming_route_agree),
        WITH_CALL(rows_turned_in_pieces_are_exact),
        WITH_CALL(the_avx512_tile_is_exact),
        WITH_CALL(the_avx2_tile_is_exact),
        WITH_CALL(the_portable_tile_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
