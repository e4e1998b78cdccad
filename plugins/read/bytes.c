#include "bytes.h"

#include <glib.h>
#include <libdeflate.h>
#include <string.h>

static bool gunzip(WfCall *call, const void *owner, const char *path, Bytes *bytes)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    wf_defer(owner, (void (*)(void *))libdeflate_free_decompressor, inflater);
    uint32_t stated = 0;
    memcpy(&stated, bytes->end - sizeof stated, sizeof stated);
    size_t room = wf_min(GUINT32_FROM_LE(stated), 1032 * (size_t)(bytes->end - bytes->begin)) + 1;
    size_t filled = 0;
    char *text = wf_grow(owner, NULL, room, 1);
    for (const char *at = bytes->begin; at < bytes->end;) {
        size_t taken = 0, made = 0;
        enum libdeflate_result result = libdeflate_gzip_decompress_ex(
            inflater, at, (size_t)(bytes->end - at), text + filled, room - filled, &taken, &made);
        if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
            text = wf_grow(owner, text, room *= 2, 1);
            continue;
        }
        if (result != LIBDEFLATE_SUCCESS)
            return wf_fail(call, "%s: the gzip data is damaged or cut short", path);
        at += taken;
        filled += made;
    }
    *bytes = (Bytes){text, text + filled};
    return true;
}

bool read_bytes(WfCall *call, const void *owner, const char *path, Bytes *bytes)
{
    g_autoptr(GError) error = NULL;
    GMappedFile *file = g_mapped_file_new(path, FALSE, &error);
    if (!file)
        return wf_fail(call, "%s", error->message);
    wf_defer(owner, (void (*)(void *))g_mapped_file_unref, file);
    size_t size = g_mapped_file_get_length(file);
    const char *contents = size ? g_mapped_file_get_contents(file) : "";
    *bytes = (Bytes){contents, contents + size};
    bool gzipped = size > sizeof(uint32_t) && memcmp(contents, "\x1f\x8b", 2) == 0;
    return !gzipped || gunzip(call, owner, path, bytes);
}
