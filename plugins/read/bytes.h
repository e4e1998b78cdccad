#pragma once

#include <wardflow/plugin.h>

typedef struct {
    const char *begin, *end;
} Bytes;

/* A file's bytes, unpacked if gzipped. They belong to owner. */
bool read_bytes(WfCall *call, const void *owner, const char *path, Bytes *bytes);
