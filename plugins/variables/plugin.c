#include <wardflow/plugin.h>

extern const WfOp variables_correlate;
extern const WfOp variables_describe;
extern const WfOp variables_screen;

WF_PLUGIN(&variables_correlate, &variables_describe, &variables_screen);
