#include <wardflow/plugin.h>

extern const WfOp table_join;
extern const WfOp table_select;

WF_PLUGIN(&table_join, &table_select);
