#include <wardflow/plugin.h>

extern const WfOp laplacian_random_walk;

WF_PLUGIN(&laplacian_random_walk);
