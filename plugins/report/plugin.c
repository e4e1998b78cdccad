#include <wardflow/plugin.h>

extern const WfOp write_html;

WF_PLUGIN(&write_html);
