#pragma once

#include <wardflow/plugin.h>

/* The areas that both have; the others are noted. NULL, with the call failed, below `fewest`. */
const WfKeys *common_areas(WfCall *call, const WfKeys *a, const WfKeys *b, size_t fewest);
