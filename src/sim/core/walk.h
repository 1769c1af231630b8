/* The rules by which each uop passes through the core. */
#ifndef UFS_SIM_CORE_WALK_H
#define UFS_SIM_CORE_WALK_H

#include "sim/core/machine.h"

/* Some whole ops of an iteration. */
struct walk_part {
    uint32_t first_uop, end_uop;
    const uint8_t *delivery; /* of its first op, or NULL */
    const bool *redirects;   /* per uop of the program, or NULL */
    struct event *events;    /* likewise */
};

void walk_ops(struct pipeline *pipeline, const struct walk_part *part);

#endif
