#include <wardflow/plugin.h>

extern const WfOp read_table;
extern const WfOp read_shapes;

WF_PLUGIN(&read_table, &read_shapes);
