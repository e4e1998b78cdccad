/* The runs of a sweep or a comparison, side by side. */
#include <string.h>

#include "report.h"

enum { MOST_BYTES = 28 << 20 };

static void put_picture(const Report *report, const char *path, size_t *room)
{
    g_autofree char *bytes = NULL, *name = g_path_get_basename(path);
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL) ||
        !g_str_has_prefix(bytes, "\x89PNG\r\n")) {
        put(report, "<p class=\"caption\">%s could not be read.</p>\n", name);
    } else if (size > *room) {
        put(report, "<p class=\"caption\">%s is left out, to keep this page small.</p>\n", name);
    } else {
        *room -= size;
        put(report, "<figure><img alt=\"%s\" src=\"data:image/png;base64,", name);
        put_base64(report, (Bytes){(const uint8_t *)bytes, size});
        put(report, "\"><figcaption>%s</figcaption></figure>\n", name);
    }
}

/* Each variant is a column of a table, so that like pictures sit level. */
void put_variants(const Report *report)
{
    const json_t *variants = json_object_get(report->record, "variants");
    if (json_array_size(variants) == 0)
        return;
    size_t room = MOST_BYTES, pictures = 0;
    put(report, "<h2>Variants</h2>\n<div class=\"variants\"><table>\n<tr>");
    EACH (variant, variants) {
        put(report, "<td><h3>%s</h3>\n", text_of(variant, "name"));
        g_autofree char *folder = g_uri_escape_string(text_of(variant, "folder"), "/=,", false);
        if (*text_of(variant, "failure"))
            put(report, "<p class=\"failure\">Failed: %s</p>\n", text_of(variant, "failure"));
        else if (*folder)
            put(report, "<a href=\"./%s/report.html\">Its own report</a>\n", folder);
        put(report, "<ul>");
        put_items(report, json_object_get(variant, "findings"), NULL);
        put(report, "</ul>");
        pictures = wf_max(pictures, json_array_size(json_object_get(variant, "pictures")));
    }
    for (size_t p = 0; p < pictures; p++) {
        put(report, "\n<tr>");
        EACH (variant, variants) {
            const char *path =
                json_string_value(json_array_get(json_object_get(variant, "pictures"), p));
            put(report, "<td>");
            if (path)
                put_picture(report, path, &room);
        }
    }
    put(report, "</table></div>\n");
}
