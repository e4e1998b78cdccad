#include <wardflow/plugin.h>

extern const WfOp compare_classes;

WF_PLUGIN(&compare_classes);
