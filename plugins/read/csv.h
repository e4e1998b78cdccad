#pragma once

#include "bytes.h"

/* id names the id column; with NULL it is the first, if that holds text. */
const WfTable *parse_csv(WfCall *call, const char *path, Bytes bytes, const char *id);
