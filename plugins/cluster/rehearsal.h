/* A start that has already settled on a sample. Most of a run's work goes into the centres' first
 * long strides, and a few of the areas steer those as well as all would. */
#pragma once

#include "problem.h"

/* Room for any number of rehearsals, one after another. NULL if the areas are too few to sample. */
typedef struct Rehearsal Rehearsal;
Rehearsal *rehearsal_new(const void *owner, const Problem *p);

/* Runs k-means on a fresh sample, and labels every area by the centres found. False, with nothing
 * labelled, if the sample has fewer distinct areas than classes. */
bool rehearse(Rehearsal *rehearsal, WfRandom *random, uint32_t *label);
