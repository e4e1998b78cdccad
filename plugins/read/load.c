#include <errno.h>
#include <glib.h>
#include <libdeflate.h>
#include <stdio.h>

#include "source.h"

enum { GZIP_TRAILER = 8, READ_AT_ONCE = 1 << 16 };

static void free_inflater(void *inflater)
{
    libdeflate_free_decompressor(inflater);
}

static bool gunzip(WfCall *call, Source *source)
{
    Bytes packed = source->bytes;
    const void *owner = wf_alloc(call, 0, 0);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    wf_defer(owner, free_inflater, inflater);
    uint32_t stated = 0;
    memcpy(&stated, packed.end - sizeof stated, sizeof stated);
    size_t most = most_unpacked(size_of(packed)), filled = 0;
    size_t room = wf_min((size_t)GUINT32_FROM_LE(stated) + 1, most);
    char *text = wf_grow(owner, NULL, room, 1);
    for (const char *at = packed.begin; at < packed.end && *at;) {
        size_t taken = 0, made = 0;
        enum libdeflate_result result = libdeflate_gzip_decompress_ex(
            inflater, at, (size_t)(packed.end - at), text + filled, room - filled, &taken, &made);
        if (result == LIBDEFLATE_SUCCESS) {
            at += taken;
            filled += made;
        } else if (result != LIBDEFLATE_INSUFFICIENT_SPACE) {
            return wf_fail(call, "%s: the gzip data is damaged or cut short", source->path);
        } else if (room == most) {
            return refuse_to_unpack(call, source->path, size_of(packed));
        } else {
            text = wf_grow(owner, text, room = wf_min(2 * room, most), 1);
        }
    }
    wf_release(call, source->owner);
    source->owner = owner;
    source->bytes = (Bytes){text, text + filled};
    return true;
}

static void unmap(void *file)
{
    g_mapped_file_unref(file);
}

static void close_file(void *file)
{
    fclose(file);
}

static bool load_bytes(WfCall *call, Source *source)
{
    FILE *file = fopen(source->path, "rbe");
    if (!file)
        return wf_fail(call, "%s: %s", source->path, g_strerror(errno));
    const void *opened = wf_alloc(call, 0, 0);
    wf_defer(opened, close_file, file);
    GMappedFile *mapped = g_mapped_file_new_from_fd(fileno(file), FALSE, NULL);
    wf_defer(source->owner, unmap, mapped);
    size_t size = mapped ? g_mapped_file_get_length(mapped) : 0;
    char *bytes = size ? g_mapped_file_get_contents(mapped) : NULL;
    /* A pipe cannot be mapped. */
    for (bool piped = !bytes; piped; piped = !feof(file)) {
        bytes = wf_grow(source->owner, bytes, size + READ_AT_ONCE, 1);
        size += fread(bytes + size, 1, READ_AT_ONCE, file);
        if (ferror(file))
            return wf_fail(call, "%s: %s", source->path, g_strerror(errno));
    }
    wf_release(call, opened);
    source->bytes = (Bytes){bytes, bytes + size};
    return true;
}

bool source_load(WfCall *call, const char *path, Source *source)
{
    *source = (Source){.path = path, .owner = wf_alloc(call, 0, 0)};
    if (!load_bytes(call, source))
        return false;
    bool gzipped = size_of(source->bytes) > GZIP_TRAILER && begins_with(source->bytes, "\x1f\x8b");
    return !gzipped || gunzip(call, source);
}
