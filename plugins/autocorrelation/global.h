/* Global statistics. Each is a sum over links of weight x some measure y of the link's two ends,
 * so one formula gives their moments (Mantel 1967), and one loop their permutations. */
#pragma once

#include "field.h"

/* Cliff and Ord's sums, of the weights or of y over all ordered pairs of different areas. */
typedef struct {
    double s0, s1, s2;
} Sums;

typedef struct {
    const WfGraph *pairs; /* w_ij + w_ji, held once */
    const double *margin; /* row sum + column sum */
    Sums sums;
} Pairing;

/* Data and weights without their islands, for pairing_of to scale. */
#define UNSCALED(call, args)                                                                       \
    wf_linked(call, (args)->graph, (args)->data, (args)->unmatched, WF_ISLANDS_DROP, WF_STYLE_NONE)

Pairing pairing_of(WfCall *call, const WfGraph *graph, WfStyle style);

typedef struct {
    double mean, variance;
} Expectation;

/* Of sum w_ij y_ij, over all arrangements of the values. */
Expectation under_randomisation(const Pairing *pairing, Sums y);

/* (observed - mean) / sd, or NaN if every arrangement gives the same. */
double z_of(double observed, Expectation expected);

typedef enum {
    PRODUCT,            /* y_ij = x_i x_j */
    SQUARED_DIFFERENCE, /* y_ij = (x_i - x_j)^2 */
    SAME_CLASS,         /* y_ij = 1 if x_i = x_j, which are 0, 1, 2 and so on */
} Measure;

/* Room for the observed sum and for each permutation's, in whole batches. */
size_t draws_length(int permutations);

/* sum w_ij y_ij as observed, then for each permutation. For SAME_CLASS, each class has such a run
 * of its own, draws_length apart. */
double *draw_sums(WfCall *call, const Pairing *pairing, Measure measure, const double *x,
                  int permutations, int seed);

/* draws is as above. */
Tails tails_of(const Pairing *pairing, const double *draws, int permutations);

typedef struct {
    WF_LINKED_FIELDS;
    WfTexts variables;
    PERMUTATION_FIELDS;
} GlobalArgs;

typedef struct {
    const WfTable *data;
} TableResult;

/* A statistic of z-scores: scale x sum w_ij y_ij. */
typedef struct {
    const char *title, *column;
    Measure measure;
    double (*scale)(double n, double s0);
    Sums (*sums)(double n, double fourth_powers);
} Statistic;

bool run_global(WfCall *call, const GlobalArgs *a, const Statistic *statistic, TableResult *result);

#define GLOBAL_ARGS(...)                                                                           \
    WF_ARGS(GlobalArgs, WF_LINKED_KEYS(GlobalArgs, "The variables.", "row"),                       \
            WF_PARAM(GlobalArgs, variables, "Names or patterns. By default, all numbers.",         \
                     WF_OPTIONAL),                                                                 \
            PERMUTATION_PARAMS(GlobalArgs)),                                                       \
        WF_RESULTS(TableResult, WF_RESULT(TableResult, data, __VA_ARGS__))

extern const Statistic MORAN;

/* The cells of one variable's row, as run_global names them. */
enum { VALUE, EXPECTED, Z, P, P_ANALYTIC, Z_NORMAL, CELLS };
void test_variable(WfCall *call, const GlobalArgs *a, const Statistic *statistic,
                   const Pairing *pairing, const double *x, double cells[CELLS]);
