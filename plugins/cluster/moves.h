/* Finding the areas that would be cheaper in another class. Only where an area's bounds overlap is
 * the grid consulted, and only where the grid cannot tell are doubles. */
#pragma once

#include "bounds.h"

/* Lists the moves of one block, in row order, and returns how many. Renews its bounds. */
size_t find_moves(const Tally *t, const Bounds *bounds, WfRange block, Move *moves);
