#include <wardflow/plugin.h>

extern const WfOp write_csv;

WF_PLUGIN(&write_csv);
