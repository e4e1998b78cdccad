#include "bandwidth.h"

enum { NEIGHBOUR = 10 };

bool choose_bandwidth(WfCall *call, Width *width, const WfSimilarity *similarity, double reach)
{
    if (!isnan(width->bandwidth))
        return true;
    size_t n = similarity->keys->count, k = wf_max(1, wf_min(NEIGHBOUR, n - 1));
    const WfNeighbours *near = wf_neighbours(call, similarity->distance, k);
    if (!near)
        return false;
    double *radius = WF_NEW(near, double, n);
    for (size_t i = 0; i < n; i++)
        radius[i] = near->distance[i * k + k - 1];
    size_t remotest = 0;
    for (size_t i = 0; i < n; i++)
        remotest = radius[i] > radius[remotest] ? i : remotest;
    double median = wf_quantile(wf_sorted(near, radius, n), n, 0.5, 7);
    width->bandwidth = fmax(median, radius[remotest] / reach);
    if (width->bandwidth == 0)
        return wf_fail(call, "most areas are identical to their neighbours, so no bandwidth can "
                             "be chosen; give 'bandwidth'");
    if (width->bandwidth > median)
        wf_note(call, "took the bandwidth %s, widened from %g to reach '%s'",
                wf_number_text(call, width->bandwidth), median, similarity->keys->id[remotest]);
    else
        wf_note(call, "took the bandwidth %s, the median distance to neighbour %zu",
                wf_number_text(call, median), k);
    wf_release(call, near);
    return true;
}
