#include "sim/core/step.h"

#include "base/util.h"
#include "sim/job.h"

#include <string.h>

/* Nothing here branches on a uop, as those of a recorded run follow no pattern. */

/* Fills in the step's own sources and results, and returns whether they say all of the uop. */
static bool copy_values(struct step *step, const struct uop *uop)
{
    _Static_assert(UOP_SOURCES == 4 && STEP_SOURCES == 3 && UOP_RESULTS == 3 && STEP_RESULTS == 2,
                   "they are spelt out");
    const uint8_t *results = uop->results;
    const uint16_t *latencies = uop->latencies;
    const uint16_t latency = MAX(latencies[0], MAX(latencies[1], latencies[2]));
    uint32_t delays = 0;
    memcpy(&delays, uop->delays, sizeof delays);
    memcpy(step->sources, uop->sources, STEP_SOURCES);
    step->results[0] = results[0];
    step->results[1] = results[2];
    step->latency = latency;
    return !(delays | (uop->sources[3] ^ VALUE_READY) | (results[1] ^ VALUE_DISCARDED) |
             (results[0] ^ VALUE_DISCARDED) * (latency - latencies[0]) |
             (results[2] ^ VALUE_DISCARDED) * (latency - latencies[2]));
}

static bool may_run_again(const struct program *program, uint32_t access)
{
    return program->phases[access].split | program->phases[access].alias_stores |
           (program->crowds ? program->crowds[access].lines : 0);
}

struct walk_layout steps_lay_out(struct arena *arena, const struct job *job, uint64_t horizon)
{
    uint32_t farthest = 0;
    const struct reach *reaches = window_reaches(arena, job, horizon, &farthest);
    const struct program *program = job->program;
    struct step *steps = ARENA_NEW_RAW(arena, struct step, program->uop_count), *step = steps;
    const struct op *op = program->ops;
    const port_set awkward_ports = job_lifts(job, CAUSE_PORTS) ? ~0U : job_ordered_ports(job);
    uint32_t at = 0;
    for (const struct uop *uop = program->uops, *end = uop + program->uop_count; uop < end;
         uop++, step++) {
        const bool first = !at++, last = at == op->uop_count, even = copy_values(step, uop);
        const bool awkward = (uop->ports & awkward_ports) | uop->unit_time | uop->bus_delay |
                             ((uop->hold != 1) & !!uop->ports) |
                             (uop->kind == UOP_LOAD && may_run_again(program, uop->access));
        step->room_before = -(int32_t)reaches->room;
        step->pace_before = -(int32_t)reaches->pace;
        step->room_causes = reaches->causes;
        step->access = uop->access;
        step->traits =
            (uint16_t)(uop->kind | first * STEP_FIRST | last * STEP_LAST | op->slots * STEP_SLOT |
                       !!op->stores * STEP_STORES | !!uop->ports * STEP_PORT |
                       uop->leads * STEP_LEADS | !!uop->forwarding * STEP_FORWARDS |
                       !even * STEP_UNEVEN | awkward * STEP_AWKWARD);
        op += last;
        reaches += last;
        at *= !last;
    }
    return (struct walk_layout){steps, farthest};
}
