/* What the eigensolvers share. Each finds the largest eigenvalues of S = D^-1/2 W D^-1/2, which is
 * symmetric and similar to I - L, apart from the known one at 1. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    const WfTable *vectors, *values;
} Spectrum;

#define SPECTRUM_RESULTS                                                                           \
    WF_RESULTS(Spectrum, WF_RESULT(Spectrum, vectors, "ev1, ev2 and so on, each of unit length."), \
               WF_RESULT(Spectrum, values, "Each vector's eigenvalue and residual."))

/* S; NULL, with the call failed, if the Laplacian has fewer than count informative vectors. */
const WfGraph *symmetric_form(WfCall *call, const WfLaplacian *laplacian, size_t count);

/* From count eigenvectors of S, one after another, largest eigenvalue first. */
void finish_spectrum(WfCall *call, const WfLaplacian *laplacian, const double *vectors,
                     size_t count, Spectrum *spectrum);
