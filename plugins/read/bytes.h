#pragma once

#include "layer.h"

/* A file's bytes, unpacked if gzipped. They belong to owner. */
bool read_bytes(WfCall *call, const void *owner, const char *path, Bytes *bytes);
