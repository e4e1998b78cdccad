#include <wardflow/plugin.h>

extern const WfOp points_grid;
extern const WfOp points_locate;

WF_PLUGIN(&points_grid, &points_locate);
