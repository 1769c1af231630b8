/* A program laid out for the walk: all that is known of a uop before the run, side by side. */
#ifndef UFS_SIM_CORE_STEP_H
#define UFS_SIM_CORE_STEP_H

#include "sim/core/rob.h"

enum {
    STEP_SOURCES = 3,
    STEP_RESULTS = 2,
};

/* The rules that a uop is subject to. */
enum step_trait {
    STEP_KIND = 7,          /* these bits are its enum uop_kind */
    STEP_FIRST = 1 << 3,    /* of its op */
    STEP_LAST = 1 << 4,     /* likewise */
    STEP_SLOT = 1 << 5,     /* its op takes a rename slot */
    STEP_STORES = 1 << 6,   /* and an entry of the store buffer */
    STEP_PORT = 1 << 7,     /* it needs one */
    STEP_LEADS = 1 << 8,    /* as in struct uop */
    STEP_FORWARDS = 1 << 9, /* it is a load that a store may feed */
    STEP_UNEVEN = 1 << 10,  /* it has more sources, results or latencies than a step, or delays */
    STEP_AWKWARD = 1 << 11, /* it may need more than the first free cycle of its port */
};

/* Step n is that of uop n. */
struct step {
    int32_t room_before, pace_before; /* the reach of its op, negated */
    cause_set room_causes;
    uint32_t access;
    uint16_t traits;
    uint16_t latency; /* its longest */
    uint8_t sources[STEP_SOURCES];
    uint8_t results[STEP_RESULTS];
};

struct walk_layout {
    const struct step *steps;
    uint32_t farthest; /* of their reaches */
};

/* For a run of at most `horizon` ops. Of the limits that a job lifts, only these change it. */
struct walk_layout steps_lay_out(struct arena *arena, const struct job *job, uint64_t horizon);
#define LAYOUT_CAUSES                                                                              \
    (CAUSE_BIT(CAUSE_ROB) | CAUSE_BIT(CAUSE_PRF_INT) | CAUSE_BIT(CAUSE_PRF_VEC) |                  \
     CAUSE_BIT(CAUSE_PRF_MASK) | CAUSE_BIT(CAUSE_PRF_FLAGS) | CAUSE_BIT(CAUSE_LB) |                \
     CAUSE_BIT(CAUSE_RETIRE) | CAUSE_BIT(CAUSE_PORTS) | CAUSE_BIT(CAUSE_RS))

#endif
