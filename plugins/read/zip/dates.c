#include "dates.h"

#include <glib.h>

#include "xml.h"

enum { DAY = 86400, DAYS_TO_1904 = 1462, DAYS_TO_1970 = 25569, LAST_DAY = 2950000 };

typedef struct {
    Xml xml;
    Dates *dates;
    GHashTable *custom; /* from a format's number to 1 + whether it shows a date */
} Reader;

/* Whether it has days, months, years, hours or seconds outside its literal text and conditions. */
static bool shows_date(const char *format)
{
    for (const char *c = format; *c; c++) {
        if (strchr("dmyhs", g_ascii_tolower(*c)))
            return true;
        if (*c == '"' || *c == '[')
            c = strchr(c + 1, *c == '"' ? '"' : ']');
        else if (strchr("\\_*", *c))
            c++;
        if (!c || !*c)
            break;
    }
    return false;
}

static bool is_built_in_date(size_t format)
{
    return (format >= 14 && format <= 22) || (format >= 27 && format <= 36) ||
           (format >= 45 && format <= 47) || (format >= 50 && format <= 58);
}

static void start(void *reader, const char *name, Attributes attributes)
{
    Reader *r = reader;
    Dates *dates = r->dates;
    size_t format = count_of(attribute(attributes, "numFmtId"), 0);
    if (is(name, "numFmt")) {
        size_t shown = 1 + shows_date(attribute(attributes, "formatCode"));
        g_hash_table_insert(r->custom, GSIZE_TO_POINTER(format), GSIZE_TO_POINTER(shown));
    } else if (is(name, "xf")) {
        size_t shown = GPOINTER_TO_SIZE(g_hash_table_lookup(r->custom, GSIZE_TO_POINTER(format)));
        dates->is_date = wf_grow(r->xml.archive, dates->is_date, dates->styles + 1, sizeof(bool));
        dates->is_date[dates->styles++] = shown ? shown > 1 : is_built_in_date(format);
    }
}

bool read_styles(Archive *archive, const char *member, Dates *dates)
{
    g_autoptr(GHashTable) custom = g_hash_table_new(NULL, NULL);
    Reader r = {{archive, start, NULL, WF_NAMES("cellStyleXfs", "dxfs", "extLst")}, dates, custom};
    return read_xml(&r.xml, member);
}

char *date_text(const Dates *dates, size_t style, const char *value)
{
    double days = 0;
    if (style >= dates->styles || !dates->is_date[style] || !wf_number_parse(value, &days) ||
        days < 0 || days > LAST_DAY)
        return NULL;
    /* The count from 1900 has a 29 February in that year. */
    int64_t seconds = llround(days * DAY), shift = dates->from_1904 ? DAYS_TO_1904 : days < 60;
    g_autoptr(GDateTime) time =
        g_date_time_new_from_unix_utc(seconds + (shift - DAYS_TO_1970) * DAY);
    return g_date_time_format(time, seconds < DAY ? "%T" : seconds % DAY ? "%FT%T" : "%F");
}
