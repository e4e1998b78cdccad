#include <wardflow/plugin.h>

extern const WfOp distance_euclidean;

WF_PLUGIN(&distance_euclidean);
