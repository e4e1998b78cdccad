/* All pairs are visited, a tile of the k-d tree against a tile. Their boxes leave only a bin or
 * two in question, so each bin is a masked sum that vectorises. */
#include "ground.h"

enum { TILE = 64, LANES = 8, MOST_BINS = 1000 };

typedef struct {
    const WfShapes *points;
    const char *variable;
    int bins;
    double cutoff;
    WfNumbers edges;
} Args;

typedef struct {
    const WfTable *data;
} Results;

/* Unused places hold NaN, which falls in no bin. */
typedef struct {
    double axis[3][TILE], value[TILE];
    double low[3], high[3];
    size_t count;
} Tile;

typedef struct {
    double pairs, distance, squares;
} Bin;

typedef struct {
    WfCall *call;
    const WfDistance *distance;
    const double *edge; /* bin b is above edge[b], up to edge[b + 1] */
    size_t bins, tile_count;
    Tile *tiles;
    Bin *sums; /* for each chunk */
} Job;

static void cut_tiles(Job *job, const WfKdTree *tree, const WfKdNode *node, const double *value)
{
    if (node->end - node->begin > TILE) {
        cut_tiles(job, tree, &tree->nodes[node->left], value);
        cut_tiles(job, tree, &tree->nodes[node->right], value);
        return;
    }
    Tile *tile = &job->tiles[job->tile_count++];
    tile->count = node->end - node->begin;
    for (size_t axis = 0; axis < tree->width; axis++) {
        const double *box = tree->boxes + 2 * (size_t)(node - tree->nodes) * tree->width;
        tile->low[axis] = box[axis];
        tile->high[axis] = box[tree->width + axis];
        for (size_t p = 0; p < TILE; p++)
            tile->axis[axis][p] =
                p < tile->count ? tree->points[(node->begin + p) * tree->width + axis] : NAN;
    }
    for (size_t p = 0; p < tile->count; p++)
        tile->value[p] = value[tree->row[node->begin + p]];
}

/* Returns how many places were filled. Within one tile, each pair is taken once. */
WF_VECTORISED static size_t measure_pairs(const Tile *a, const Tile *b, bool curved,
                                          double *restrict distance, double *restrict squares)
{
    size_t width = wf_chunks(b->count, LANES) * LANES;
    for (size_t i = 0; i < a->count; i++, distance += width, squares += width) {
        for (size_t j = 0; j < width; j++) {
            double x = a->axis[0][i] - b->axis[0][j], y = a->axis[1][i] - b->axis[1][j];
            double z = a->axis[2][i] - b->axis[2][j], difference = a->value[i] - b->value[j];
            distance[j] = x * x + y * y + z * z;
            squares[j] = difference * difference;
        }
        if (curved)
            wf_square_arcs(distance, width);
        for (size_t j = 0; j < width; j++)
            distance[j] = sqrt(distance[j]);
        for (size_t j = 0; a == b && j <= i; j++)
            distance[j] = NAN;
    }
    return a->count * width;
}

typedef int64_t Mask __attribute__((vector_size(sizeof(WfQuad))));

WF_VECTORISED static void add_to_bin(Bin *bin, double above, double up_to, size_t count,
                                     const WfQuad *distance, const WfQuad *squares)
{
    Mask pairs = {0};
    WfQuad lengths[2] = {0}, sums[2] = {0};
    for (size_t v = 0; v < count / (LANES / 2); v += 2)
        for (size_t half = 0; half < 2; half++) {
            Mask inside = (distance[v + half] > above) & (distance[v + half] <= up_to);
            pairs -= inside;
            lengths[half] += (WfQuad)(inside & (Mask)distance[v + half]);
            sums[half] += (WfQuad)(inside & (Mask)squares[v + half]);
        }
    for (size_t l = 0; l < LANES / 2; l++) {
        bin->pairs += (double)pairs[l];
        bin->distance += lengths[0][l] + lengths[1][l];
        bin->squares += sums[0][l] + sums[1][l];
    }
}

static void add_tiles(const Job *job, const Tile *a, const Tile *b, Bin *bins)
{
    double nearest = 0, farthest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double gap = fmax(0, fmax(a->low[axis] - b->high[axis], b->low[axis] - a->high[axis]));
        double span = fmax(a->high[axis] - b->low[axis], b->high[axis] - a->low[axis]);
        nearest += gap * gap;
        farthest += span * span;
    }
    nearest = wf_distance_from_squared(job->distance, nearest) * (1 - 1e-12);
    farthest = wf_distance_from_squared(job->distance, farthest) * (1 + 1e-12);
    if (nearest > job->edge[job->bins])
        return;
    alignas(64) double distance[TILE * TILE], squares[TILE * TILE];
    size_t count = measure_pairs(a, b, job->distance->finish != NULL, distance, squares);
    for (size_t bin = 0; bin < job->bins && job->edge[bin] <= farthest; bin++)
        if (job->edge[bin + 1] >= nearest)
            add_to_bin(&bins[bin], job->edge[bin] > 0 ? job->edge[bin] : -1, job->edge[bin + 1],
                       count, (const WfQuad *)distance, (const WfQuad *)squares);
}

static void add_rows_of_tiles(void *context, WfRange range)
{
    const Job *job = context;
    for (size_t a = range.begin; a < range.end; a++)
        for (size_t b = a; b < job->tile_count; b++)
            add_tiles(job, &job->tiles[a], &job->tiles[b], job->sums + range.chunk * job->bins);
    double left = 1 - (double)range.end / (double)job->tile_count;
    wf_progress(job->call, 1 - left * left);
}

static double diagonal(WfCall *call, const WfShapes *points)
{
    WfBox box = wf_shapes_box(points);
    WfShapes *corners =
        wf_points_new(call, wf_table_new(call, wf_keys_numbered(call, NULL, 2)), points);
    corners->points[0] = box.low;
    corners->points[1] = box.high;
    const WfDistance *apart = ground_distance(call, corners);
    double length = 0;
    if (apart)
        wf_distance_measure(apart, &(WfPairs){1, NULL, (uint32_t[]){0}, (uint32_t[]){1}, call},
                            &length);
    return length;
}

static WfNumbers edges_of(WfCall *call, const Args *a)
{
    if (a->edges.count)
        return a->edges;
    double cutoff = isnan(a->cutoff) ? diagonal(call, a->points) / 3 : a->cutoff;
    double *edge = WF_NEW(call, double, (size_t)a->bins + 1);
    for (int b = 0; b <= a->bins; b++)
        edge[b] = cutoff * b / a->bins;
    return (WfNumbers){(size_t)a->bins + 1, edge};
}

static const WfTable *tabulate(WfCall *call, const Job *job, size_t chunks)
{
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, job->bins));
    double *from = wf_table_add_numbers(table, "from", WF_PLAIN);
    double *to = wf_table_add_numbers(table, "to", WF_PLAIN);
    double *distance = wf_table_add_numbers(table, "distance", WF_PLAIN);
    double *pairs = wf_table_add_numbers(table, "pairs", WF_PLAIN);
    double *gamma = wf_table_add_numbers(table, "gamma", WF_STATISTIC), all = 0;
    for (size_t b = 0; b < job->bins; b++) {
        for (const Bin *bin = job->sums + b; bin < job->sums + chunks * job->bins;
             bin += job->bins) {
            pairs[b] += bin->pairs;
            distance[b] += bin->distance;
            gamma[b] += bin->squares;
        }
        from[b] = job->edge[b];
        to[b] = job->edge[b + 1];
        distance[b] /= pairs[b];
        gamma[b] /= 2 * pairs[b];
        all += pairs[b];
    }
    if (all == 0)
        wf_note(call, "no two points are within the variogram's %g; raise its cutoff",
                job->edge[job->bins]);
    return table;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t n = a->points->rows;
    const double *value = values_at(call, a->points, a->variable);
    const WfDistance *distance = value ? ground_distance(call, a->points) : NULL;
    if (!distance)
        return false;
    WfNumbers edges = edges_of(call, a);
    if (n < 2 || !(edges.item[edges.count - 1] > 0))
        return wf_fail(call, "a variogram needs points at two places or more");
    if (wf_moments(value, n).sd == 0)
        return wf_fail(call, "'%s' is constant, so it has no variogram", a->variable);
    const WfKdTree *tree = wf_kdtree_new(call, distance->points->cells, n, distance->points->width);
    wf_kdtree_note_coincident(call, tree, distance->keys,
                              "their pairs count in a bin that starts at 0");
    Job job = {
        call, distance, edges.item, edges.count - 1, 0, WF_NEW(call, Tile, 2 * n / TILE + 1)};
    cut_tiles(&job, tree, tree->nodes, value);
    size_t grain = wf_chunks(job.tile_count, 256), chunks = wf_chunks(job.tile_count, grain);
    job.sums = WF_NEW(call, Bin, chunks * job.bins);
    if (!wf_parallel(call, job.tile_count, grain, add_rows_of_tiles, &job))
        return false;
    ((Results *)results)->data = tabulate(call, &job, chunks);
    return true;
}

static bool check(WfCall *call, const void *args)
{
    WfNumbers edges = ((const Args *)args)->edges;
    bool rising = edges.count != 1 && edges.count <= MOST_BINS + 1;
    for (size_t e = 0; e < edges.count; e++)
        rising &= e ? edges.item[e] > edges.item[e - 1] : edges.item[e] >= 0;
    return rising ||
           wf_fail(call, "edges must be 2 to %d rising distances, from 0 or more", MOST_BINS + 1);
}

const WfOp interpolation_variogram = {
    .name = "interpolation.variogram",
    .revision = 1,
    .summary = "The empirical variogram: how much values differ, by their distance apart.",
    .details = "Bins are closed on the right, and each pair counts once. Distances between "
               "degrees are in metres.",
    .formula = "gamma = sum (z_i - z_j)^2 / (2 pairs)",
    .citation = "Matheron (1963), Principles of geostatistics",
    .example =
        "variogram: {use: interpolation.variogram, points: centres, variable: planted_students}",
    WF_ARGS(Args,
            WF_PORT(Args, points,
                    "Points or polygons with the data as attributes, from points.locate."),
            WF_PARAM(Args, variable, "The column of values."),
            WF_PARAM(Args, bins, "The number of equal bins.", WF_DEFAULT("15"), WF_AT_LEAST(1),
                     WF_AT_MOST(MOST_BINS)),
            WF_PARAM(Args, cutoff,
                     "Where they end. By default, a third of the bounding box's diagonal.",
                     WF_OPTIONAL, WF_ABOVE(0)),
            WF_PARAM(Args, edges, "Or the edges of the bins.", WF_OPTIONAL)),
    WF_RESULTS(Results,
               WF_RESULT(Results, data, "For each bin: from, to, mean distance, pairs and gamma.")),
    .check = check,
    .run = run,
};
