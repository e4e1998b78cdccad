/* SHA-256 of files and text, and what identifies this build. */
#pragma once

#include <sys/stat.h>

#include "registry/operation.h"
#include "run/json.h"

typedef struct {
    const char *path, *sha256; /* sha256 is NULL, with errno set, if it cannot be read */
    size_t bytes;
    size_t cells; /* for an input, a guess at how many it holds */
    struct stat status;
} WfFileDigest;

WfFileDigest wf_digest_file(const void *owner, const char *path);
const char *wf_digest_json(const void *owner, const json_t *json);
const char *wf_hex(const void *owner, const unsigned char *bytes, size_t count);

/* False if the file has been written or replaced since its digest was taken. */
bool wf_file_unchanged(const WfFileDigest *digest);

/* The engine's and its modules' code, with the BLAS build and core type. */
const char *wf_digest_build(void);

/* The plugin that holds an operation; for a script, the script with its language's plugin. */
const char *wf_digest_operation(const WfOperation *operation);
