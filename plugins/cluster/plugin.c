#include <wardflow/plugin.h>

extern const WfOp cluster_condense;
extern const WfOp cluster_cut;
extern const WfOp cluster_elbow;
extern const WfOp cluster_kmeans;
extern const WfOp cluster_refine;
extern const WfOp cluster_schedule;
extern const WfOp cluster_stability;
extern const WfOp cluster_top_down;
extern const WfOp cluster_ward;

WF_PLUGIN(&cluster_condense, &cluster_cut, &cluster_elbow, &cluster_kmeans, &cluster_refine,
          &cluster_schedule, &cluster_stability, &cluster_top_down, &cluster_ward);
