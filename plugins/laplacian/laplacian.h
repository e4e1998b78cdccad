/* What the Laplacians share; they differ only in their normalisation. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    const WfGraph *graph;
    double alpha;
} Args;

typedef struct {
    const WfLaplacian *laplacian;
} Results;

bool make_laplacian(WfCall *call, const Args *args, WfNormalisation normalisation,
                    Results *results);

#define LAPLACIAN_KEYS                                                                             \
    WF_ARGS(Args, WF_PORT(Args, graph, "A connected graph."),                                      \
            WF_PARAM(Args, alpha,                                                                  \
                     "Coifman and Lafon's density normalisation: each weight is first divided by " \
                     "(d_i d_j)^alpha. 1 removes the effect of density.",                          \
                     WF_DEFAULT("0"), WF_AT_LEAST(0), WF_AT_MOST(1))),                             \
        WF_RESULTS(Results, WF_RESULT(Results, laplacian, "The graph with its normalisation."))
