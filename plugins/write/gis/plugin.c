#include <wardflow/plugin.h>

extern const WfOp write_geojson;
extern const WfOp write_gpkg;

WF_PLUGIN(&write_geojson, &write_gpkg);
