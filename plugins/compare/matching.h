/* The one-to-one matching of two sets of classes that keeps the most areas together. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    uint32_t a, b;
    double areas;
} Overlap;

/* For each a, its b or WF_NO_CLASS. Overlaps are in order of a; those of a class numbered a_count
 * or b_count, or higher, are passed over. */
const uint32_t *match_classes(WfCall *call, const Overlap *overlaps, size_t count, size_t a_count,
                              size_t b_count);
