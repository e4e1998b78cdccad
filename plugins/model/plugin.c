#include <wardflow/plugin.h>

extern const WfOp model_apply;
extern const WfOp model_chain;

WF_PLUGIN(&model_apply, &model_chain);
