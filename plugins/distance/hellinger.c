#include "distance.h"

static const char *root_shares(const double *row, size_t width, double *point)
{
    double total = 0;
    for (size_t j = 0; j < width; j++) {
        if (row[j] < 0)
            return "has a negative value, but the Hellinger distance compares shares; give it "
                   "counts, or scale them with standardise.range";
        total += row[j];
    }
    for (size_t j = 0; j < width && total > 0; j++)
        point[j] = sqrt(row[j] / total);
    return total > 0 ? NULL : "is zero in every variable, so it has no shares; leave it out";
}

static bool run(WfCall *call, const void *args, void *results)
{
    WfDistance *distance = place_rows(call, ((const Data *)args)->data, root_shares, NULL);
    if (!distance)
        return false;
    distance->factor = M_SQRT1_2;
    ((Results *)results)->distance = distance;
    return true;
}

const WfOp distance_hellinger = {
    .name = "distance.hellinger",
    .revision = 1,
    .summary = "The distance between two areas' shares of their own totals, from 0 to 1.",
    .formula = "sqrt(sum (sqrt p - sqrt q)^2 / 2), with p = x / sum x and q = y / sum y",
    .example = "apart: {use: distance.hellinger, data: census}",
    DATA_PORT,
    DISTANCE_RESULT,
    .run = run,
};
