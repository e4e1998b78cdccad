#include <wardflow/plugin.h>

extern const WfOp degrees_by_k;

WF_PLUGIN(&degrees_by_k);
