#include <wardflow/plugin.h>

extern const WfOp embedding_correlate;
extern const WfOp embedding_describe;
extern const WfOp embedding_fit;
extern const WfOp embedding_localise;
extern const WfOp embedding_orient;
extern const WfOp embedding_pca;
extern const WfOp embedding_transfer;

WF_PLUGIN(&embedding_correlate, &embedding_describe, &embedding_fit, &embedding_localise,
          &embedding_orient, &embedding_pca, &embedding_transfer);
