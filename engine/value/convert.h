#pragma once

#include <wardflow/value.h>

/* The types that may be wired to a port that wants any of these. */
unsigned wf_types_accepted(unsigned wanted);

/* "table or graph" */
const char *wf_types_name(const void *owner, unsigned types);
