#include <wardflow/plugin.h>

extern const WfOp regions_redcap;
extern const WfOp regions_refine;
extern const WfOp regions_skater;
extern const WfOp regions_ward;

WF_PLUGIN(&regions_redcap, &regions_refine, &regions_skater, &regions_ward);
