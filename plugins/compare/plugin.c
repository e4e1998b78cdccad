#include <wardflow/plugin.h>

extern const WfOp compare_classes;
extern const WfOp compare_vectors;

WF_PLUGIN(&compare_classes, &compare_vectors);
