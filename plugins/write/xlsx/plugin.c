#include <wardflow/plugin.h>

extern const WfOp write_xlsx;

WF_PLUGIN(&write_xlsx);
