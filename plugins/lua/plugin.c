#include <wardflow/plugin.h>

extern const WfOp script_lua;

/* The operations that are written in Lua lie in lua/operations. */
WF_PLUGIN(&script_lua);
