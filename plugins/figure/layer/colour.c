#include <glib.h>

#include "chart.h"

/* From Okabe and Ito (2008) and Tol (2021), with like hues late, since nested classes take
 * shades of them. Grey is kept for missing values. */
static const WfColour CATEGORIES[] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x332288, 0xf0e442,
                                      0xd55e00, 0x56b4e9, 0x882255, 0x999933, 0x44d4c0, 0x663300};
/* ColorBrewer's YlGnBu and RdBu (Harrower and Brewer 2003). */
static const WfColour SEQUENCE[] = {0xedf8b1, 0xc7e9b4, 0x7fcdbb, 0x41b6c4,
                                    0x1d91c0, 0x225ea8, 0x0c2c84};
static const WfColour DIVERGENCE[] = {0xb2182b, 0xd6604d, 0xf4a582, 0xfddbc7, 0xf7f7f7,
                                      0xd1e5f0, 0x92c5de, 0x4393c3, 0x2166ac};

static double channel(WfColour colour, int shift)
{
    return (colour >> shift & 0xff) / 255.0;
}

WfColour mix_colours(WfColour a, WfColour b, double share_of_b)
{
    WfColour mixed = 0, share = (WfColour)(256 * share_of_b);
    for (int shift = 0; shift <= 16; shift += 8)
        mixed |= ((a >> shift & 0xff) * (256 - share) + (b >> shift & 0xff) * share) >> 8 << shift;
    return mixed;
}

WfColour readable_on(WfColour background)
{
    double luma = 0.3 * channel(background, 16) + 0.59 * channel(background, 8) +
                  0.11 * channel(background, 0);
    return luma > 0.5 ? INK : WHITE;
}

WfColour category_colour(size_t category)
{
    static const double lighter[] = {0, 0.5, -0.35, 0.25};
    double change = lighter[category / G_N_ELEMENTS(CATEGORIES) % G_N_ELEMENTS(lighter)];
    return mix_colours(CATEGORIES[category % G_N_ELEMENTS(CATEGORIES)], change > 0 ? WHITE : 0,
                       fabs(change));
}

static WfColour along(const WfColour *stops, size_t count, double share)
{
    double place = fmin(fmax(share, 0), 1) * (double)(count - 1);
    size_t stop = wf_min((size_t)place, count - 2);
    return mix_colours(stops[stop], stops[stop + 1], place - (double)stop);
}

WfColour sequential_colour(double from_0_to_1)
{
    return along(SEQUENCE, G_N_ELEMENTS(SEQUENCE), from_0_to_1);
}

WfColour diverging_colour(double from_0_to_1)
{
    return along(DIVERGENCE, G_N_ELEMENTS(DIVERGENCE), from_0_to_1);
}
