/* A response and its predictors, and the small dense algebra that both regressions need. */
#pragma once

#include <wardflow/plugin.h>

enum { MOST_PREDICTORS = 500 };

/* A column is explained by others if they leave only this share of its length. */
static constexpr double NOTHING_LEFT = 1e-7;

/* The first column is the intercept, until fixed effects absorb it. */
typedef struct {
    const WfKeys *keys;
    size_t n, p;
    const char **name;
    double *x, *y;  /* x by column: n values, then the next n */
    double *length; /* of each column about its mean, as it was read */
    double y_length;
} Design;

bool design_of(WfCall *call, const WfTable *data, const char *y, WfTexts x, Design *design);

/* x = Q R, by Householder reflections; q is by column and r, which is p x p, by row. Fails on
 * collinear columns, naming them. `absorber` names what was already taken out of x, or is NULL. */
bool factorise(WfCall *call, const Design *design, const char *absorber, double **q, double **r);

/* out = a b a', all p x p by row. */
void sandwich(size_t p, const double *a, const double *b, double *out);

/* Hurvich, Simonoff and Tsai's corrected AIC; infinite where it is not defined. */
double corrected_aic(double n, double rss, double parameters);

double dot(const double *a, const double *b, size_t count);
