#include <wardflow/plugin.h>

extern const WfOp interpolation_fit;
extern const WfOp interpolation_idw;
extern const WfOp interpolation_variogram;

WF_PLUGIN(&interpolation_fit, &interpolation_idw, &interpolation_variogram);
