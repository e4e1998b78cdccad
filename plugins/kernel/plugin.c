#include <wardflow/plugin.h>

extern const WfOp kernel_gaussian;
extern const WfOp kernel_inverse;

WF_PLUGIN(&kernel_gaussian, &kernel_inverse);
