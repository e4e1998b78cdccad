#include <wardflow/plugin.h>

extern const WfOp read_table;

WF_PLUGIN(&read_table);
