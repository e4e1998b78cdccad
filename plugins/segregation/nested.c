/* The covariance matrix is never formed. A pass up the tree of places gives the likelihood, and a
 * pass down gives its gradient and the effects. Variances are held as ratios to the base's, which
 * is profiled out. */
#include "nested.h"

#include <nlopt.h>

enum { STARTS = 3, MOST_EVALUATIONS = 2000, LARGEST_STEP = 60 };

typedef struct {
    double precision, mean;       /* what the values below say of the sum of effects down to here */
    double shrink;                /* 1 / (1 + ratio x precision) */
    double total, total_variance; /* of that sum, given all the values */
} Node;

typedef struct {
    const Level *level; /* level[0] holds the values */
    size_t depth;
    Node **node;   /* from level 1; node[depth] is a root that stays at zero */
    double within; /* squares about the means of level 1 */
    double squares, deviance, *ratio, *slope, *point;
    nlopt_result outcome;
} Model;

/* Sets model->squares, and returns the log determinant of the covariance. */
static double pass_up(Model *model)
{
    double squares = model->within, logarithm = 0, product = 1;
    for (size_t l = 1; l < model->depth; l++) {
        const Level *level = &model->level[l];
        Node *nodes = model->node[l], *above = model->node[l + 1];
        size_t parents = l + 1 < model->depth ? level[1].count : 0;
        for (size_t p = 0; p < parents; p++)
            above[p] = (Node){0};
        for (size_t j = 0; j < level->count; j++) {
            double inflation = 1 + model->ratio[l] * nodes[j].precision;
            nodes[j].shrink = 1 / inflation;
            product *= inflation;
            if (product > 1e100) {
                logarithm += log(product);
                product = 1;
            }
            double weight = parents ? nodes[j].precision * nodes[j].shrink : 0;
            above[level->parent[j]].precision += weight;
            above[level->parent[j]].mean += weight * nodes[j].mean;
        }
        for (size_t p = 0; p < parents; p++)
            above[p].mean /= above[p].precision;
        for (size_t j = 0; j < level->count; j++) {
            double gap = nodes[j].mean - above[level->parent[j]].mean;
            squares += nodes[j].precision * nodes[j].shrink * gap * gap;
        }
    }
    model->squares = squares;
    return logarithm + log(product);
}

/* Sets the deviance's slope in each ratio and, if asked, fills in the fits above level 0. */
static void pass_down(Model *model, LevelFit *fits)
{
    double base = model->squares / (double)model->level[0].count;
    for (size_t l = model->depth; l-- > 1;) {
        double ratio = model->ratio[l], trace = 0, scores = 0;
        for (size_t j = 0; j < model->level[l].count; j++) {
            Node *node = &model->node[l][j];
            const Node *parent = &model->node[l + 1][model->level[l].parent[j]];
            double weight = node->precision * node->shrink;
            double score = weight * (node->mean - parent->total);
            double inherited = weight * weight * parent->total_variance;
            node->total = parent->total + ratio * score;
            node->total_variance = node->shrink * (ratio + node->shrink * parent->total_variance);
            trace += weight - inherited;
            scores += score * score;
            if (fits) {
                fits[l].effect[j] = ratio > 0 ? ratio * score : 0;
                fits[l].effect_variance[j] = base * ratio * (node->shrink + ratio * inherited);
            }
        }
        model->slope[l] = trace - scores / base;
    }
}

/* The search moves in steps: the log of each level's expected mean square over the last, as in a
 * balanced design, where the deviance is convex in them. A step of 0 is a variance of 0. Each is
 * stretched so that all have about the same curvature. */
static double stretch(const Model *model, size_t l)
{
    return sqrt((double)model->level[l].count);
}

static double mean_size(const Model *model, size_t l)
{
    return (double)model->level[0].count / (double)model->level[l].count;
}

static double deviance(unsigned count, const double *point, double *gradient, void *context)
{
    Model *model = context;
    double mean_square = 1;
    for (size_t l = 1; l <= count; l++) {
        double rise = mean_square * expm1(point[l - 1] / stretch(model, l));
        model->ratio[l] = rise / mean_size(model, l);
        mean_square += rise;
    }
    double log_determinant = pass_up(model), coarser = 0;
    if (gradient)
        pass_down(model, NULL);
    for (size_t l = count; gradient && l > 0; l--) {
        double own = model->slope[l] * mean_square / mean_size(model, l);
        gradient[l - 1] = (own + coarser) / stretch(model, l);
        coarser += model->slope[l] * model->ratio[l];
        mean_square /= exp(point[l - 1] / stretch(model, l));
    }
    return log_determinant + (double)model->level[0].count * log(model->squares);
}

static void search(void *context, WfRange range)
{
    static const double first_step[STARTS] = {1.5, 0, 5};
    Model *model = (Model *)context + range.begin;
    unsigned count = (unsigned)model->depth - 1;
    nlopt_opt optimiser = nlopt_create(NLOPT_LD_SLSQP, count);
    nlopt_set_min_objective(optimiser, deviance, model);
    nlopt_set_lower_bounds1(optimiser, 0);
    for (unsigned l = 1; l <= count; l++) {
        model->point[l - 1] = first_step[range.begin] * stretch(model, l);
        nlopt_set_upper_bound(optimiser, (int)l - 1, LARGEST_STEP * stretch(model, l));
    }
    nlopt_set_xtol_abs1(optimiser, 1e-8);
    nlopt_set_maxeval(optimiser, MOST_EVALUATIONS);
    model->outcome = nlopt_optimize(optimiser, model->point, &model->deviance);
    nlopt_destroy(optimiser);
    for (unsigned k = 0; k < count; k++)
        if (model->point[k] < 1e-8)
            model->point[k] = 0;
}

static Model new_model(WfCall *call, const Level *level, size_t depth, const double *values)
{
    Model model = {level,
                   depth,
                   WF_NEW(call, Node *, depth + 1),
                   .ratio = WF_NEW(call, double, depth),
                   .slope = WF_NEW(call, double, depth),
                   .point = WF_NEW(call, double, depth)};
    for (size_t l = 1; l <= depth; l++)
        model.node[l] = WF_NEW(call, Node, l < depth ? level[l].count : 1);
    Node *nodes = model.node[1];
    for (size_t i = 0; depth > 1 && i < level->count; i++) {
        nodes[level->parent[i]].precision++;
        nodes[level->parent[i]].mean += values[i];
    }
    for (size_t j = 0; depth > 1 && j < level[1].count; j++)
        nodes[j].mean /= nodes[j].precision;
    for (size_t i = 0; i < level->count; i++) {
        double gap = values[i] - nodes[level->parent[i]].mean;
        model.within += gap * gap;
    }
    return model;
}

/* An unbalanced design can have more than one peak, so the search has several starts. */
static Model *best_model(WfCall *call, const Level *level, size_t depth, const double *values)
{
    Model *models = WF_NEW(call, Model, STARTS), *best = NULL;
    for (size_t s = 0; s < STARTS; s++)
        models[s] = new_model(call, level, depth, values);
    if (depth == 1)
        return models;
    wf_parallel(call, STARTS, 1, search, models);
    for (Model *model = models; model < models + STARTS; model++) {
        bool settled = model->outcome == NLOPT_ROUNDOFF_LIMITED ||
                       (model->outcome > 0 && model->outcome != NLOPT_MAXEVAL_REACHED);
        if (settled && (!best || model->deviance < best->deviance))
            best = model;
    }
    if (!best)
        wf_fail(call, "the likelihood's maximum was not found (%s); try fewer levels",
                nlopt_result_to_string(models->outcome));
    return best;
}

/* The one value of each place at the next level, or NULL if the values vary inside some place. */
static const double *uniform_values(WfCall *call, const Level *level, const double *values)
{
    double *uniform = WF_NEW(call, double, level[1].count);
    for (size_t i = 0; i < level->count; i++)
        uniform[level->parent[i]] = values[i];
    for (size_t i = 0; i < level->count; i++)
        if (uniform[level->parent[i]] != values[i])
            return NULL;
    return uniform;
}

const LevelFit *fit_nested(WfCall *call, const Geography *geography, const double *values)
{
    LevelFit *all = WF_NEW(call, LevelFit, geography->depth), *fits = all;
    const Level *level = geography->level;
    size_t depth = geography->depth;
    for (size_t l = 0; l < depth; l++)
        all[l] = (LevelFit){0, WF_NEW(call, double, level[l].count),
                            WF_NEW(call, double, level[l].count)};
    /* Where nothing varies inside the places, the likelihood rises without limit as the base's
     * variance falls to 0. In that limit the places are the base. */
    for (const double *uniform; depth > 1 && (uniform = uniform_values(call, level, values));) {
        values = uniform;
        level++, fits++, depth--;
    }
    Model *model = best_model(call, level, depth, values);
    if (!model)
        return NULL;
    deviance((unsigned)depth - 1, model->point, NULL, model);
    pass_down(model, fits);
    double base = model->squares / (double)level->count;
    for (size_t l = 0; l < depth; l++)
        fits[l].variance = l ? base * model->ratio[l] : base;
    for (size_t i = 0; i < level->count; i++) {
        const Node *parent = &model->node[1][level->parent[i]];
        fits->effect[i] = values[i] - parent->total;
        fits->effect_variance[i] = base * parent->total_variance;
    }
    return all;
}
