/* Longitude and latitude become points in space, where the nearest by chord is the nearest over
 * the ground. This turns chords back into distances over the ground. */
#pragma once

#include <math.h>
#include <stddef.h>

static constexpr double WF_EARTH_RADIUS = 6371008.8; /* the mean, in metres */
static constexpr double WF_SHORT_CHORD = 1.5e6;

/* arc / chord, by the series of asin(s) / s: exact to rounding for a short chord. */
static inline double wf_short_stretch(double squared_chord)
{
    double u = squared_chord * (1 / (4 * WF_EARTH_RADIUS * WF_EARTH_RADIUS));
    double tail = 63.0 / 2816 + u * (231.0 / 13312 + u * (143.0 / 10240));
    return 1 + u * (1.0 / 6 + u * (3.0 / 40 + u * (5.0 / 112 + u * (35.0 / 1152 + u * tail))));
}

static inline double wf_arc(double chord)
{
    return chord < WF_SHORT_CHORD
               ? chord * wf_short_stretch(chord * chord)
               : 2 * WF_EARTH_RADIUS * asin(fmin(chord / (2 * WF_EARTH_RADIUS), 1));
}

/* Squared chords to squared arcs, in vector code when all are short. NaN and infinity pass. */
__attribute__((always_inline)) static inline void wf_square_arcs(double *squared, size_t count)
{
    size_t far = 0;
    for (size_t p = 0; p < count; p++)
        far += (squared[p] >= WF_SHORT_CHORD * WF_SHORT_CHORD) & (squared[p] < INFINITY);
    for (size_t p = 0; !far && p < count; p++)
        squared[p] *= wf_short_stretch(squared[p]) * wf_short_stretch(squared[p]);
    for (size_t p = 0; far && p < count; p++)
        squared[p] = isfinite(squared[p]) ? pow(wf_arc(sqrt(squared[p])), 2) : squared[p];
}
