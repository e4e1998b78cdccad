#include <wardflow/plugin.h>

extern const WfOp read_model;
extern const WfOp read_shapes;
extern const WfOp read_table;
extern const WfOp read_weights;

WF_PLUGIN(&read_model, &read_shapes, &read_table, &read_weights);
