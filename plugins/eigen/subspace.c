#include "block.h"
#include "krylov.h"

enum { SPARE_VECTORS = 5, SETTLING_ROUNDS = 5, MOST_ROUNDS = 40 };

/* Logs of how much a filter may favour the top of the spectrum. The other vectors must not drown in
 * the first, and the better that is known, the less of it their residuals hold. */
static constexpr double GROWTH = 12;
static constexpr double MOST_GROWTH = 30;

/* Floats cannot tell apart eigenvalues in a narrower range, and residuals get no smaller. */
static constexpr double NARROWEST = 1e-5;
static constexpr double LEAST_ERROR = 1e-14;

/* Damps the spectrum from -1 to the cut. */
static Filter filter_below(double cut)
{
    return (Filter){.scale = 2 / (cut + 1), .shift = (1 - cut) / (cut + 1)};
}

/* The log of what each degree multiplies an eigenvector by. */
static double rate(Filter filter, double value)
{
    return acosh(fmax(1, filter.scale * value + filter.shift));
}

/* The degree that should bring every wanted vector within the tolerance, with some to spare. */
static double degree_needed(const Block *block, Filter filter, double goal)
{
    double needed = 0;
    for (int c = 0; c < block->problem->request->count; c++)
        if (!(block->errors[c] <= goal))
            needed =
                fmax(needed, 1 + log(4 * block->errors[c] / goal) / rate(filter, block->values[c]));
    return needed;
}

/* False if the wanted eigenvalues lie too close to the rest. */
static bool converge(const Block *block)
{
    const Request *request = block->problem->request;
    int rounds = (int)wf_min(MOST_ROUNDS, (size_t)request->iterations);
    Filter filter = filter_below(0.5);
    filter.degree = (int)(GROWTH / rate(filter, 1));
    for (int round = 1; round <= rounds; round++) {
        block_filter(block, filter);
        if (!block_refine(block))
            return false;
        double cut = block->values[block->width - 1];
        if (!(1 - cut > NARROWEST && cut + 1 > NARROWEST))
            return false;
        filter = filter_below(cut);
        double goal = fmax(request->tolerance * (1 - cut), LEAST_ERROR);
        double needed = degree_needed(block, filter, goal);
        if (needed == 0)
            return true;
        if (round >= SETTLING_ROUNDS && needed > (rounds - round) * MOST_GROWTH / rate(filter, 1))
            return false;
        double growth = fmin(GROWTH - log(block->errors[0]), MOST_GROWTH);
        filter.degree = (int)ceil(fmin(needed, growth / rate(filter, 1)));
        wf_progress(block->problem->call, 0.9 * round / (round + 2));
    }
    return false;
}

static bool solve(const Problem *problem, Eigenpairs *pairs)
{
    if (problem->matrix->directed || too_small_to_iterate(problem))
        return solve_arpack(problem, pairs);
    size_t count = (size_t)problem->request->count;
    Block *block = block_new(problem, count + wf_max(SPARE_VECTORS, count / 4));
    bool converged = converge(block);
    if (converged)
        *pairs = block_pairs(block, problem->wanted);
    else
        wf_note(problem->call, "the eigenvalues lie close together, so eigen.arpack took over");
    wf_release(problem->call, block);
    return converged || solve_arpack(problem, pairs);
}

static bool run(WfCall *call, const void *args, void *results)
{
    return find_spectrum(call, args, solve, results);
}

const WfOp eigen_subspace = {
    .name = "eigen.subspace",
    .revision = 1,
    .summary = "The eigenvectors of a Laplacian's smallest positive eigenvalues, all at once.",
    .details = "Filters a block of vectors by Chebyshev polynomials, so that one reading of the "
               "matrix serves them all, and copies of a repeated eigenvalue are found together. It "
               "stops when each residual is under the tolerance times the block's largest "
               "eigenvalue. A directed or small graph, or one whose eigenvalues lie too close "
               "together for this, goes to eigen.arpack.",
    .citation = "Kodali, Ramakrishnan and Motamarri (2025), Residual-based Chebyshev filtered "
                "subspace iteration, arXiv:2503.22652",
    .example = "fast: {use: eigen.subspace, laplacian: laplacian, count: 4}",
    WF_ARGS(Request, SPECTRUM_KEYS, ITERATION_KEYS),
    SPECTRUM_RESULTS,
    .run = run,
};
