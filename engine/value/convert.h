#pragma once

#include <wardflow/value.h>

/* The types that may be wired to a port that wants any of these. */
unsigned wf_types_accepted(unsigned wanted);

/* "table or graph" */
const char *wf_types_name(const void *owner, unsigned types);

/* Sets to[i * step + l] to lines[l][i], for `count` lines of this length. */
void wf_transpose(const double *const *lines, size_t count, size_t length, double *to, size_t step);
