#include <wardflow/plugin.h>

extern const WfOp threshold_cutoff;
extern const WfOp threshold_quantile;
extern const WfOp threshold_top_k;

WF_PLUGIN(&threshold_cutoff, &threshold_quantile, &threshold_top_k);
