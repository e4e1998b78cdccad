/* Radar and bar charts of the profiles of classes. */
#include <glib.h>

#include "layer/bars.h"

enum { MOST_PANELS = 60, RINGS = 2 };

typedef struct {
    const WfTable *profiles;
    const char *level;
    int against, variables;
    PAGE_KEYS;
} Args;

/* One row a variable and one column a class, with their headings as labels. NULL after wf_fail. */
static const WfTable *scores_of(WfCall *call, const Args *a)
{
    const WfTable *p = a->profiles;
    const char *const *level = wf_table_text(call, p, "level"), *const *class =
                                                                    wf_table_text(call, p, "class");
    const char *const *name = wf_table_text(call, p, "name"), *const *label =
                                                                  wf_table_text(call, p, "label");
    const char *const *variable = wf_table_text(call, p, "variable");
    const double *z = wf_table_numbers(call, p, a->against ? "parent_z" : "z");
    if (wf_failed(call))
        return NULL;
    size_t first = 0;
    while (a->level && first < p->rows && g_strcmp0(level[first], a->level) != 0)
        first++;
    WfTexts titles = {0};
    for (size_t row = first; row < p->rows && g_strcmp0(class[row], class[first]) == 0 &&
                             g_strcmp0(level[row], level[first]) == 0;
         row++)
        wf_texts_add(call, &titles, label[row] ? label[row] : variable[row] ? variable[row] : "");
    if (titles.count == 0 && a->level) {
        wf_fail(call, "the profiles have no level '%s'", a->level);
        return NULL;
    }
    WfTable *scores = wf_table_new(call, wf_keys_new(call, NULL, titles.count, titles.item));
    for (size_t row = first;
         titles.count && row + titles.count <= p->rows && g_strcmp0(level[row], level[first]) == 0;
         row += titles.count) {
        if (scores->width == MOST_PANELS) {
            wf_note(call, "drew only the first %d classes", MOST_PANELS);
            break;
        }
        wf_table_add(scores,
                     (WfColumn){wf_format(call, "%s %s", name[row] ? class[row] : level[row],
                                          name[row] ? name[row] : class[row]),
                                .numbers = z + row});
    }
    return scores;
}

static void draw_notice(Canvas *canvas, const void *text, size_t, Box box)
{
    draw_text(canvas, box.x, box.y + box.height / 2, text, (Pen){.colour = MUTED});
}

static bool draw_nothing(WfCall *call, WfFigure *figure)
{
    return figure_finish(call, figure,
                         (Page){.panel_height = 2 * LINE_HEIGHT,
                                .draw = draw_notice,
                                .state = "There are no classes."});
}

static bool run_bars(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    const WfTable *scores = scores_of(call, a);
    if (!scores || scores->width == 0)
        return scores && draw_nothing(call, figure);
    Bars *panels = WF_NEW(figure, Bars, scores->width);
    for (size_t c = 0; c < scores->width; c++) {
        panels[c] = bars_of(call, figure, scores, &scores->columns[c], scores->keys->id,
                            ((size_t)a->variables + 1) / 2);
        panels[c].x.title = a->against ? "Standard deviations from its parent"
                                       : "Standard deviations from the mean";
    }
    bars_align(panels, scores->width);
    return figure_finish(call, figure,
                         (Page){scores->width, wf_min(scores->width, 2), bars_height(panels),
                                column_titles(figure, scores).item, .draw = draw_bar_panel,
                                .state = panels});
}

typedef struct {
    WfTexts spokes;
    double *z; /* by class and spoke */
    double reach;
} Radar;

/* The mean is the ring half way out. */
static WfPoint radar_at(const Radar *radar, Box box, size_t spoke, double z)
{
    double radius =
        (fmin(box.height, 0.5 * box.width) / 2 - LINE_HEIGHT) * (1 + z / radar->reach) / 2;
    double angle = 2 * G_PI * ((double)spoke + 0.5) / (double)radar->spokes.count;
    return (WfPoint){box.x + box.width / 2 + radius * sin(angle),
                     box.y + box.height / 2 - radius * cos(angle)};
}

static WfMark ring_mark(WfCall *call, const Radar *radar, Box box, const double *z, double level,
                        double width, WfColour colour)
{
    WfPoint *points = WF_NEW(call, WfPoint, radar->spokes.count);
    for (size_t s = 0; s < radar->spokes.count; s++)
        points[s] = radar_at(radar, box, s, z ? z[s] : level);
    WfMark ring = path_mark(points, radar->spokes.count, width, colour);
    ring.closed = true;
    return ring;
}

static void draw_radar(Canvas *canvas, const void *state, size_t panel, Box box)
{
    const Radar *radar = state;
    WfPoint middle = radar_at(radar, box, 0, -radar->reach);
    for (size_t s = 0; s < radar->spokes.count; s++) {
        WfPoint tip = radar_at(radar, box, s, radar->reach),
                end = radar_at(radar, box, s, 1.1 * radar->reach);
        draw_line(canvas, middle, tip, 0.4, GRID);
        /* Labels are spaced evenly down each side, since the tips crowd at the top and bottom. */
        size_t side = (radar->spokes.count + 1) / 2,
               place = s < side ? s : radar->spokes.count - 1 - s;
        double y = middle.y + (((double)place + 0.5) / (double)side - 0.5) * (box.height - 8);
        double x = end.x + (s < side ? 3 : -3);
        draw_line(canvas, tip, (WfPoint){end.x, y}, 0.4, GRID);
        draw_text(canvas, x, y, radar->spokes.item[s],
                  (Pen){s < side ? LEFT : RIGHT, 6, box.width / 2 - fabs(x - middle.x), MUTED});
    }
    const double *z = radar->z + panel * radar->spokes.count;
    WfMark outline = ring_mark(canvas->call, radar, box, z, 0, 1.3, category_colour(panel));
    WfMark inside = outline;
    inside.fill = mix_colours(outline.stroke, WHITE, 0.75);
    inside.stroke_width = 0;
    add_mark(canvas, inside);
    for (int ring = 1 - RINGS; ring <= RINGS; ring++)
        add_mark(canvas, ring_mark(canvas->call, radar, box, NULL, radar->reach * ring / RINGS,
                                   ring ? 0.4 : 0.7, ring ? GRID : MUTED));
    add_mark(canvas, outline);
    for (int ring = 0; ring <= RINGS; ring++) {
        double value = radar->reach * ring / RINGS;
        WfPoint at = radar_at(radar, box, 0, value);
        draw_text(canvas, middle.x, at.y, number_label(canvas->call, value, 3),
                  (Pen){CENTRE, 5.5, .colour = MUTED});
    }
}

static bool run_radar(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    const WfTable *scores = scores_of(call, a);
    if (!scores || scores->width == 0)
        return scores && draw_nothing(call, figure);
    double *sameness = WF_NEW(call, double, scores->rows);
    for (size_t c = 0; c < scores->width; c++)
        for (size_t j = 0; j < scores->rows; j++)
            sameness[j] -= fabs(scores->columns[c].numbers[j]);
    size_t count = wf_min(scores->rows, (size_t)a->variables);
    const uint32_t *order = wf_order(call, sameness, scores->rows);
    bool *shown = WF_NEW(call, bool, scores->rows);
    for (size_t s = 0; s < count; s++)
        shown[order[s]] = true;

    Radar *radar = WF_NEW(figure, Radar, 1);
    radar->z = WF_NEW(figure, double, count * scores->width);
    for (size_t j = 0; j < scores->rows; j++) {
        for (size_t c = 0; shown[j] && c < scores->width; c++) {
            radar->z[c * count + radar->spokes.count] = scores->columns[c].numbers[j];
            radar->reach = fmax(radar->reach, ceil(fabs(scores->columns[c].numbers[j])));
        }
        if (shown[j])
            wf_texts_add(figure, &radar->spokes, wf_text(figure, scores->keys->id[j]));
    }
    radar->reach = fmax(radar->reach, 1);
    size_t across = wf_min(scores->width, 2);
    return figure_finish(call, figure,
                         (Page){scores->width, across, 0.56 * panel_width(figure, across),
                                column_titles(figure, scores).item, .draw = draw_radar,
                                .state = radar});
}

#define PROFILE_KEYS                                                                               \
    WF_PORT(Args, profiles, "What classes.profile gives."),                                        \
        WF_PARAM(Args, level, "The level to draw. By default, the top.", WF_OPTIONAL),             \
        WF_PARAM(Args, against, "The mean to set classes against.",                                \
                 WF_CHOICES("overall", "parent"))
#define PROFILE_EXAMPLE                                                                            \
    "types: {use: cluster.kmeans, data: scaled, k: 3, starts: 5}\n"                                \
    "profiles: {use: classes.profile, data: census, classes: types}\n"

const WfOp figure_profile = {
    .name = "figure.profile",
    .revision = 1,
    .summary = "Draws bars of each class's highest and lowest variables.",
    .example = PROFILE_EXAMPLE "bars: {use: figure.profile, profiles: profiles}",
    WF_ARGS(Args, PROFILE_KEYS,
            WF_PARAM(Args, variables, "Bars for each class.", WF_DEFAULT("10"), WF_AT_LEAST(2),
                     WF_AT_MOST(80)),
            PAGE_PARAMS(Args)),
    FIGURE_RESULTS,
    .run = run_bars,
};

const WfOp figure_radar = {
    .name = "figure.radar",
    .revision = 1,
    .summary = "Draws a radar chart of each class, in standard deviations from the mean.",
    .example = PROFILE_EXAMPLE "radar: {use: figure.radar, profiles: profiles}",
    WF_ARGS(Args, PROFILE_KEYS,
            WF_PARAM(Args, variables,
                     "The most spokes: the variables on which classes differ most.",
                     WF_DEFAULT("30"), WF_AT_LEAST(3), WF_AT_MOST(80)),
            PAGE_PARAMS(Args)),
    FIGURE_RESULTS,
    .run = run_radar,
};
