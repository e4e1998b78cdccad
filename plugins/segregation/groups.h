/* Counts of people, checked, and the differences between two groups' shares. */
#pragma once

#include <wardflow/plugin.h>

#define HARRIS_2017 "Harris (2017), Fitting a multilevel index of segregation in R"

/* The keys of an operation on two groups. */
#define TWO_GROUPS(Args)                                                                           \
    WF_PORT(Args, data, "Counts, one row an area."),                                               \
        WF_PARAM(Args, y, "The column of the group of interest."),                                 \
        WF_PARAM(Args, x, "The column of the group that it is compared with.")

enum { SLICE = 2048 }; /* so few areas that their counts stay in the cache */

typedef struct {
    const char *name;
    const double *count; /* in each area */
    double sum;
} Group;

typedef struct {
    size_t count;
    Group *item;
} Groups;

typedef struct {
    size_t areas;
    Group y, x;
    const double *difference; /* e = y / sum y - x / sum x */
    double dissimilarity;     /* sum |e| / 2 */
    double scale;             /* sqrt(sum e^2 / n) */
} Shares;

/* These return false with the call failed. */
bool read_groups(WfCall *call, const WfTable *data, WfTexts patterns, Groups *groups);
bool read_shares(WfCall *call, const WfTable *data, const char *y, const char *x, Shares *shares);

/* Everyone in each area: the named column, or else the sum of the groups. */
bool read_total(WfCall *call, const WfTable *data, const char *name, Groups groups, Group *total);

/* The index of dissimilarity; NaN if either group is empty. */
double dissimilarity(size_t areas, Group y, Group x);

/* Their dot product with a group's counts is its share of the people in the average y's area. */
void exposure_weights(size_t areas, Group y, Group total, double *weight);
double dot(const double *a, const double *b, size_t count);

/* A table whose rows have no ids to write. */
WfTable *plain_table(WfCall *call, size_t rows);
void add_statistic(WfTable *one_row, const char *name, double value);
