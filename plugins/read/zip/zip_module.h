/* Zip archives, and the workbooks that are kept in them. */
#pragma once

#include <wardflow/module.h>

#include "../layer.h"

typedef struct {
    WfCall *call;
    const char *path;  /* for messages */
    const void *owner; /* of the members that are unpacked */
    size_t size, left; /* bytes packed, and bytes that it may yet unpack to */
    struct zip *zip;
    WfTexts members;
} Archive;

typedef struct {
    /* It stays open as long as the owner lasts. NULL if the call fails. */
    Archive *(*open)(WfCall *call, const void *owner, const char *path, Bytes bytes);
    bool (*unzip)(Archive *archive, const char *member, Bytes *bytes);

    /* The stored numbers are written with a decimal comma, if the text is said to have one. */
    bool (*read_xlsx)(Archive *archive, const char *only, bool decimal_comma, Layers *sheets);
    bool (*read_ods)(Archive *archive, const char *only, bool decimal_comma, Layers *sheets);
} Zip;

/* NULL, with the call failed, if the module cannot be loaded. */
static inline const Zip *zip_module(WfCall *call)
{
    return wf_module(call, "zip", "libzip and Expat");
}
