#include <wardflow/plugin.h>

extern const WfOp standardise_zscore;

WF_PLUGIN(&standardise_zscore);
