#include <wardflow/plugin.h>

extern const WfOp threshold_top_k;

WF_PLUGIN(&threshold_top_k);
