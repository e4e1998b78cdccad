/* Reads any bytes as the parts of an xlsx file, cut at each NUL, or with none as that of an ods. */
#include <stdlib.h>
#include <zip.h>

#include "fuzz.h"

/* The sample is first saved, and then replaced by an archive of it. */
static bool read_as(const Sample *sample, const char *const *names)
{
    zip_t *zip = zip_open(sample->path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (size_t at = 0; zip && *names && at <= sample->size; names++) {
        size_t size = strnlen((const char *)sample->bytes + at, sample->size - at);
        zip_int64_t index =
            zip_file_add(zip, *names, zip_source_buffer(zip, sample->bytes + at, size, false), 0);
        zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0);
        at += size + 1;
    }
    if (!zip || zip_close(zip) != 0)
        abort();
    const char *decimal = sample->size % 4 ? "auto" : "comma";
    return result_of(sample, "read.table", "data",
                     WF_SETTINGS({"path", sample->path}, {"decimal", decimal})) != NULL;
}

static bool read_workbook(const Sample *sample)
{
    return read_as(sample, memchr(sample->bytes, 0, sample->size)
                               ? WF_NAMES("xl/_rels/workbook.xml.rels", "xl/workbook.xml",
                                          "xl/a.xml", "xl/s.xml", "xl/t.xml")
                               : WF_NAMES("content.xml"));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return size ? fuzz_file("book.zip", bytes, size, read_workbook) : 0;
}
