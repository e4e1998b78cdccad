#include <wardflow/plugin.h>

extern const WfOp weights_contiguity;
extern const WfOp weights_edge;
extern const WfOp weights_lag;
extern const WfOp weights_match;
extern const WfOp weights_order;
extern const WfOp weights_paths;
extern const WfOp weights_standardise;
extern const WfOp weights_summary;

WF_PLUGIN(&weights_contiguity, &weights_edge, &weights_lag, &weights_match, &weights_order,
          &weights_paths, &weights_standardise, &weights_summary);
