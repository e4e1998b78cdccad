/* Which polygon lies under each sample of a raster. */
#pragma once

#include "geometry.h"

typedef struct Cover Cover;

/* Owned by the call. It serves any raster of this size. */
const Cover *cover_new(WfCall *call, const View *view, const WfShapes *shapes, Raster raster);

/* Each row in its colour, with a coast, and borders between polygons that are large enough. */
void cover_fill(WfCall *call, const Cover *cover, Raster raster, const WfColour *colours);
void cover_outline(WfCall *call, const Cover *cover, Raster raster, WfColour colour);
