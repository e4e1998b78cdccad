#include <wardflow/plugin.h>

extern const WfOp embedding_correlate;

WF_PLUGIN(&embedding_correlate);
