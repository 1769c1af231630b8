/* The state of a pipeline, which pipeline.c sets up and reads, and walk.c moves on. */
#ifndef UFS_SIM_CORE_MACHINE_H
#define UFS_SIM_CORE_MACHINE_H

#include "sim/core/cluster.h"
#include "sim/core/step.h"
#include "sim/core/store_buffer.h"

/* Of the polynomial in which an iteration's times are summed. It fits an immediate operand. */
#define SIGNATURE_BASE UINT64_C(0x6d558ccd)

/* Sums since the last reset. */
struct totals {
    uint64_t iterations;
    uint64_t stalls[CAUSE_COUNT];
    uint64_t ports[CORE_MAX_PORTS];
    struct fill_totals fills;
};

/* The in-order stages, at the youngest op. */
struct front {
    uint64_t *op; /* the next one's place in `left_rob` */
    uint64_t renamed;
    uint64_t retired;
    uint32_t slots_left; /* in the cycle `renamed` */
};

struct pipeline {
    uint64_t values[VALUE_COUNT]; /* when each is ready */
    const struct job *job;
    const struct core *core;
    const struct program *program;
    const struct step *steps;
    uint64_t dispatch_delay, retire_delay;
    uint32_t width;
    port_set queued_ports;
    port_set opens;            /* BINDING_OPENS, or 0 if dispatch groups are no limit */
    uint64_t signature_weight; /* what a cycle more for every uop adds to the signature */

    /* The program's tables, and their rows for this iteration. */
    const port_set *bindings, *binding_row;
    const uint8_t *delivery, *delivery_row; /* NULL if the front end is never late */

    uint64_t iteration;
    struct front front;
    const uint64_t *after_redirect; /* the last op that followed one, which opened its group */
    uint64_t delivered; /* the cycle at which the youngest op reached the decoded-uop queue */
    uint64_t settled;
    uint64_t counted_from;               /* the cycle at which the warm-up ended */
    uint64_t signature, store_signature; /* of this iteration so far */
    uint64_t origin;                     /* the cycle at which it began */
    /*
     * The cycle after each op's retirement, for the `history` ops before an iteration and for its
     * own. That of the next op is 0, so a look back by no ops finds no limit.
     */
    uint64_t *left_rob;
    size_t history;
    /* So far from an op's place lie the cycles from which its own entry of the decoded-uop queue
     * is free, and the entry that it takes. The first is also the length of `left_rob`. */
    ptrdiff_t idq_offset, idq_before;
    struct ring left_nsq;
    uint32_t nsq_depth; /* 0 if the queue never fills */
    struct stores stores;
    struct conflicts conflicts;
    struct ring set_turns; /* the cycle from which each overfull set takes the next fill */
    struct fills *fills;   /* NULL if everything hits */
    const bool *uncached;  /* per access, or NULL */
    uint64_t *load_cycles; /* of the fills */
    uint64_t hit_latency;
    struct totals totals;
    struct cluster direct, queued;
};

#endif
