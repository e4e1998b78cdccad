#include <wardflow/plugin.h>

extern const WfOp embedding_correlate;
extern const WfOp embedding_pca;

WF_PLUGIN(&embedding_correlate, &embedding_pca);
