#include <cpl_string.h>
#include <cpl_vsi.h>

#include "module.h"

static void free_names(void *names)
{
    CSLDestroy(names);
}

static void close_file(void *file)
{
    VSIFCloseL(file);
}

static const char *lend_archive(const void *owner, Bytes archive)
{
    start_gdal();
    return wf_format(owner, "/vsizip/{%s}", lend_file(owner, (Part){"zip", archive}));
}

static size_t stated_size(const char *path)
{
    VSIStatBufL status;
    return VSIStatL(path, &status) == 0 ? (size_t)status.st_size : 0;
}

bool list_archive(WfCall *call, const char *path, Bytes archive, WfTexts *members)
{
    const void *held = wf_alloc(call, 0, 0);
    const char *folder = lend_archive(held, archive);
    char **names = VSIReadDirRecursive(folder);
    wf_defer(held, free_names, names);
    size_t left = most_unpacked(size_of(archive));
    for (char **name = names; name && *name && !wf_failed(call); name++) {
        size_t size = stated_size(wf_format(held, "%s/%s", folder, *name));
        if (size > left)
            refuse_to_unpack(call, path, size_of(archive));
        left -= size;
        wf_texts_add(call, members, wf_text(call, *name));
    }
    wf_release(call, held);
    return members->count ? !wf_failed(call)
                          : wf_fail(call, "%s: the zip data is damaged or cut short", path);
}

bool unzip_member(WfCall *call, const void *owner, const char *path, Bytes archive,
                  const char *member, Bytes *bytes)
{
    const void *held = wf_alloc(call, 0, 0);
    const char *inner = wf_format(held, "%s/%s", lend_archive(held, archive), member);
    size_t size = stated_size(inner);
    char *text = WF_NEW(owner, char, size + 1);
    VSILFILE *file = VSIFOpenL(inner, "rb");
    wf_defer(held, close_file, file);
    bool whole = file && VSIFReadL(text, 1, size + 1, file) == size;
    wf_release(call, held);
    *bytes = (Bytes){text, text + size};
    return gdal_is_content(call, path) &&
           (whole || wf_fail(call, "%s: the zip data is damaged, cut short or locked", path));
}
