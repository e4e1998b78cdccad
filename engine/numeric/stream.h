/* The route for any distance and any kernel: every pair is measured, a tile at a time. */
#pragma once

#include <wardflow/neighbours.h>

/* The k best for each row by similarity, or by distance alone if similarity is NULL. */
WfNeighbours *wf_stream_best(WfCall *call, const WfDistance *distance,
                             const WfSimilarity *similarity, size_t k);
