#include "archive.h"

#include <libdeflate.h>
#include <zip.h>

static void discard(void *zip)
{
    zip_discard(zip);
}

static Archive *open_archive(WfCall *call, const void *owner, const char *path, Bytes bytes)
{
    zip_source_t *source = zip_source_buffer_create(bytes.begin, size_of(bytes), false, NULL);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!zip) {
        zip_source_free(source);
        wf_fail(call, "%s: the zip data is damaged or cut short", path);
        return NULL;
    }
    wf_defer(owner, discard, zip);
    Archive *archive = WF_NEW(owner, Archive, 1);
    *archive = (Archive){call, path, owner, size_of(bytes), most_unpacked(size_of(bytes)), zip};
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        const char *name = zip_get_name(zip, (zip_uint64_t)i, 0);
        wf_texts_add(archive, &archive->members, name ? name : "");
    }
    return archive;
}

bool spend(Archive *archive, double bytes)
{
    if (bytes > (double)archive->left)
        return refuse_to_unpack(archive->call, archive->path, archive->size);
    archive->left -= (size_t)bytes;
    return true;
}

static bool copy_entry(const Archive *archive, zip_uint64_t index, zip_flags_t flags, char *to,
                       size_t size)
{
    zip_file_t *file = zip_fopen_index(archive->zip, index, flags);
    if (!file)
        return false;
    bool whole = zip_fread(file, to, size) == (zip_int64_t)size;
    zip_fclose(file);
    return whole;
}

/* libdeflate is much faster than the zlib that libzip would use. */
static bool inflate_entry(const Archive *archive, const zip_stat_t *entry, char *to)
{
    if (entry->comp_size > archive->size)
        return false;
    char *packed = WF_NEW(archive->call, char, entry->comp_size);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool whole = inflater &&
                 copy_entry(archive, entry->index, ZIP_FL_COMPRESSED, packed, entry->comp_size) &&
                 libdeflate_deflate_decompress(inflater, packed, entry->comp_size, to, entry->size,
                                               NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    wf_release(archive->call, packed);
    return whole;
}

bool unzip_member(Archive *archive, const char *member, Bytes *bytes)
{
    zip_stat_t entry;
    if (zip_stat(archive->zip, member, 0, &entry) != 0)
        return wf_fail(archive->call, "%s is damaged: it lacks %s", archive->path, member);
    if (entry.encryption_method != ZIP_EM_NONE ||
        !zip_compression_method_supported(entry.comp_method, false))
        return wf_fail(archive->call,
                       "%s: %s is locked, or packed in an unusual way; unpack it first",
                       archive->path, member);
    if (!spend(archive, (double)entry.size))
        return false;
    char *text = WF_NEW(archive->owner, char, entry.size);
    *bytes = (Bytes){text, text + entry.size};
    bool whole = entry.comp_method == ZIP_CM_DEFLATE
                     ? inflate_entry(archive, &entry, text)
                     : copy_entry(archive, entry.index, 0, text, entry.size);
    return (whole && libdeflate_crc32(0, text, entry.size) == entry.crc) ||
           wf_fail(archive->call, "%s: the zip data is damaged or cut short", archive->path);
}

WF_EXPORTED const Zip wardflow_zip = {open_archive, unzip_member, read_xlsx, read_ods};
