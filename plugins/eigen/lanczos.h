/* Two questions that a short run of the plain Lanczos recurrence answers without storing vectors.
 */
#pragma once

#include "krylov.h"

/* Makes the operator a polynomial that damps all but the top of the spectrum. One product with it
 * then does the work of many, which spares ARPACK most of its own dense arithmetic. */
void choose_filter(Operator *op);

/* Whether the operator has an eigenvalue above the bound, judging from this random unit vector. A
 * yes is certain. A no is wrong with a chance of about 1 in 10,000 if there is one. */
bool has_value_above(const Operator *op, double bound, const double *start);
