#include <wardflow/plugin.h>

extern const WfOp write_csv;
extern const WfOp write_gal;
extern const WfOp write_gwt;

WF_PLUGIN(&write_csv, &write_gal, &write_gwt);
