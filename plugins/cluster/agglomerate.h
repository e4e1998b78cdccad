/* Ward's method by nearest-neighbour chain, in memory that grows with the number of points. */
#pragma once

#include <wardflow/plugin.h>

/* Fills in the rows - 1 merges, cheapest first. The centres and masses are used up. */
bool agglomerate(WfCall *call, WfMatrix *centres, double *mass, WfMerge *merges);
