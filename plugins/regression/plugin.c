#include <wardflow/plugin.h>

extern const WfOp regression_gwr;
extern const WfOp regression_ols;

WF_PLUGIN(&regression_gwr, &regression_ols);
