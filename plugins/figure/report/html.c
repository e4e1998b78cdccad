#include <errno.h>
#include <string.h>

#include "report.h"

static constexpr double DPI = 160.0;
/* In pixels, so that no figure is too large for the report. */
static constexpr double MOST_SIDE = 14000.0;
static constexpr double CSS_PIXELS_PER_POINT = 1.6;

typedef struct {
    WfValues items;
    WfTexts headings, names;
    const char *record;
} Args;

static const char *nth(WfTexts texts, size_t i, const char *otherwise)
{
    return i < texts.count ? texts.item[i] : otherwise;
}

static void put_opening(const Report *report, bool maps)
{
    const char *title =
        *text_of(report->record, "title") ? text_of(report->record, "title") : "Report";
    put(report,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>%s</title>\n",
        title);
    fprintf(report->file, "<style>%s\n%s</style>\n</head>\n<body>\n", maps ? leaflet_css : "",
            report_css);
    put(report, "<h1>%s</h1>\n<p class=\"about\">%s</p>\n<nav>", title,
        text_of(report->record, "about"));
    if (maps)
        put(report, "<a href=\"#explore\">Explore the map</a>");
    put(report, "<a href=\"#notes\">Notes</a>");
    if (json_array_size(json_object_get(report->record, "steps")))
        put(report, "<a href=\"#workflow\">Workflow</a><a href=\"#methods\">Methods</a>");
    put(report, "<a href=\"#provenance\">Provenance</a></nav>\n<ul class=\"findings\">\n");
    const json_t *steps = json_object_get(report->record, "steps");
    EACH (step, steps)
        put_items(report, json_object_get(step, "findings"), NULL);
    put(report, "</ul>\n");
}

static void put_figure(const Report *report, const WfFigure *figure, const char *heading)
{
    double per_point = fmin(DPI / 72, MOST_SIDE / fmax(figure->width, figure->height));
    WfDrawing drawing = {per_point};
    figure->draw(report->call, figure->state, &drawing);
    Bytes svg = drawing_as_svg(report->call, &drawing, (WfPoint){figure->width, figure->height});
    for (size_t m = drawing.count; m-- > 0;)
        if (drawing.marks[m].pixels)
            wf_release(report->call, drawing.marks[m].pixels);
    put(report,
        "<figure><div class=\"picture\" role=\"group\" aria-label=\"%s\" style=\"width: %ldpx\">",
        figure->title ? figure->title : heading, lround(figure->width * CSS_PIXELS_PER_POINT));
    if (svg.size)
        fwrite(svg.data, svg.size, 1, report->file);
    put(report, "</div><figcaption>%s</figcaption></figure>\n",
        figure->caption ? figure->caption : "");
}

static void put_results(const Report *report, const Args *a)
{
    for (size_t i = 0; i < a->items.count; i++) {
        const char *heading = nth(a->headings, i, "Results");
        const void *item = a->items.item[i];
        if (i == 0 || strcmp(heading, nth(a->headings, i - 1, "Results")) != 0)
            put(report, "<h2>%s</h2>\n", heading);
        if (wf_type(item) == WF_FIGURE)
            put_figure(report, item, heading);
        else
            put_table(report, wf_convert(report->call, item, WF_TABLE), nth(a->names, i, ""));
    }
}

static void forget_record(void *record)
{
    json_decref(record);
}

static bool run(WfCall *call, const void *args, void *)
{
    const Args *a = args;
    json_error_t error;
    json_t *record = json_loads(a->record ? a->record : "{}", 0, &error);
    if (!record)
        return wf_fail(call, "the run record is not JSON: %s", error.text);
    wf_defer(call, forget_record, record);
    const WfFigure **figures = WF_NEW(call, const WfFigure *, a->items.count);
    size_t count = 0;
    bool maps = false;
    for (size_t i = 0; i < a->items.count; i++)
        if (wf_type(a->items.item[i]) == WF_FIGURE) {
            figures[count] = a->items.item[i];
            maps |= figures[count++]->shadings != NULL;
        }
    Report report = {call, fopen(wf_output_path(call), "wb"), record};
    if (report.file) {
        put_opening(&report, maps);
        put_variants(&report);
        put_results(&report, a);
        if (maps)
            put_explorers(&report, figures, count);
        put_notes(&report);
        put_diagram(&report);
        put_methods(&report);
        put_provenance(&report);
        put(&report, "</body>\n</html>\n");
    }
    bool written = report.file && !ferror(report.file);
    written &= report.file && fclose(report.file) == 0;
    if (!written)
        wf_fail(call, "cannot write %s: %s", wf_output_name(call), strerror(errno));
    return !wf_failed(call);
}

const WfOp figure_write_html = {
    .name = "write.html",
    .revision = 2,
    .summary = "Writes the report: one page that works offline.",
    .details = "Every run ends with it. It shows what the workflow lists under `report`.",
    .example = "# report.html is written without being listed",
    WF_ARGS(
        Args,
        WF_PORT(Args, items, "Figures and tables.", WF_OPTIONAL, WF_ACCEPTS(WF_FIGURE | WF_TABLE)),
        WF_PARAM(Args, headings, "The heading that each item is under.", WF_OPTIONAL),
        WF_PARAM(Args, names, "Where each item came from.", WF_OPTIONAL),
        WF_PARAM(Args, record, "The run record, as JSON.", WF_OPTIONAL)),
    .run = run,
};
