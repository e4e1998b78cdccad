#include <wardflow/plugin.h>

extern const WfOp density_dbscan;
extern const WfOp density_hdbscan;
extern const WfOp density_k_distance;

WF_PLUGIN(&density_dbscan, &density_hdbscan, &density_k_distance);
