#pragma once

#include "../layer.h"

/* Adds the rings of a GeoPackage's geometry. False unless it is sound polygons or points. */
bool add_geometry(Outlines *outlines, Bytes blob);
