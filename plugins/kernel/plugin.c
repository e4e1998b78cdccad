#include <wardflow/plugin.h>

extern const WfOp kernel_cauchy;
extern const WfOp kernel_constant;
extern const WfOp kernel_exponential;
extern const WfOp kernel_gaussian;
extern const WfOp kernel_inverse;
extern const WfOp kernel_linear;
extern const WfOp kernel_local_gaussian;

WF_PLUGIN(&kernel_cauchy, &kernel_constant, &kernel_exponential, &kernel_gaussian, &kernel_inverse,
          &kernel_linear, &kernel_local_gaussian);
