#include <wardflow/plugin.h>

extern const WfOp laplacian_by_columns;
extern const WfOp laplacian_random_walk;
extern const WfOp laplacian_symmetric;
extern const WfOp laplacian_unnormalised;

WF_PLUGIN(&laplacian_by_columns, &laplacian_random_walk, &laplacian_symmetric,
          &laplacian_unnormalised);
