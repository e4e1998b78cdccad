#include <wardflow/plugin.h>

extern const WfOp write_csv;
extern const WfOp write_gal;
extern const WfOp write_gwt;
extern const WfOp write_json;
extern const WfOp write_npy;
extern const WfOp write_tsv;

WF_PLUGIN(&write_csv, &write_gal, &write_gwt, &write_json, &write_npy, &write_tsv);
