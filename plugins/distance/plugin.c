#include <wardflow/plugin.h>

extern const WfOp distance_bray_curtis;
extern const WfOp distance_cosine;
extern const WfOp distance_euclidean;
extern const WfOp distance_geodesic;
extern const WfOp distance_hellinger;
extern const WfOp distance_mahalanobis;
extern const WfOp distance_manhattan;
extern const WfOp distance_pearson;
extern const WfOp distance_spearman;
extern const WfOp distance_squared_euclidean;

WF_PLUGIN(&distance_bray_curtis, &distance_cosine, &distance_euclidean, &distance_geodesic,
          &distance_hellinger, &distance_mahalanobis, &distance_manhattan, &distance_pearson,
          &distance_spearman, &distance_squared_euclidean);
