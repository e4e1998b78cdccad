#include <wardflow/plugin.h>

extern const WfOp eigen_arnoldi;
extern const WfOp eigen_arpack;
extern const WfOp eigen_dense;
extern const WfOp eigen_subspace;

WF_PLUGIN(&eigen_arnoldi, &eigen_arpack, &eigen_dense, &eigen_subspace);
