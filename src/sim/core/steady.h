/* Finds the steady state: the point at which the machine is as it was some iterations before. */
#ifndef UFS_SIM_CORE_STEADY_H
#define UFS_SIM_CORE_STEADY_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* What one iteration leaves behind. */
struct checkpoint {
    uint64_t signature; /* of all its times, relative to one another */
    uint64_t renamed;   /* its last op */
    uint64_t finished;  /* its last op has retired and its last store has committed */
    uint64_t settled;   /* it holds nothing in the machine after this cycle */
};

struct steady;

/* Recurrences are looked for at multiples of `period`. */
struct steady *steady_new(struct arena *arena, uint32_t period);

/* Adds the next iteration. Returns the iterations since the same state, or 0 if it is new. */
uint64_t steady_add(struct steady *steady, const struct checkpoint *checkpoint);

/* Cycles per iteration over the last `count` iterations, which are one recurrence or one beat. */
double steady_exact_cycles(const struct steady *steady, uint64_t count);

/*
 * The iterations of the shortest pattern in which each of the last `count` finished, if they show
 * it twice and rename keeps up with it; else 0. Buffers may still be filling.
 */
uint64_t steady_beat(const struct steady *steady, uint64_t count);

/* Cycles per iteration where nothing recurred. */
double steady_mean_cycles(const struct steady *steady, uint64_t count);

/* Whether each of the last `count` iterations came about as long after the one a period before. */
bool steady_keeps_period(const struct steady *steady, uint64_t count);

/*
 * Whether a longer run would give about the same: over those iterations, which are at least two
 * periods, no buffer grew or shrank, and both halves ran alike.
 */
bool steady_has_settled(const struct steady *steady, uint64_t count);

#endif
