/* The classes that a run of k-means starts from. */
#pragma once

#include "problem.h"

/* Classes of equal size, dealt at random. */
void deal(const Problem *p, WfRandom *random, uint32_t *label);

/* Room for any number of draws, one after another. */
typedef struct Seeding Seeding;
Seeding *seeding_new(const void *owner, const Problem *p);

/* Greedy k-means++, on the grid: a start need not be exact. */
void seed_plus_plus(Seeding *seeding, WfRandom *random, uint32_t *label);
