#include "sim/core/rob.h"

#include "base/util.h"
#include "sim/job.h"

ALWAYS_INLINE uint32_t entries_of(const struct op *op, enum cause buffer)
{
    switch (buffer) {
    case CAUSE_PRF_INT:
        return op->int_registers;
    case CAUSE_PRF_VEC:
        return op->vector_registers;
    case CAUSE_PRF_MASK:
        return op->mask_register;
    case CAUSE_PRF_FLAGS:
        return op->flags_register;
    case CAUSE_LB:
        return op->loads;
    default:
        return op->rob;
    }
}

/*
 * Each entry is reused `size` entries later. Per op: how many ops back the last owner of its last
 * entry lies, or 0 for none. `owners` has room for one more than any buffer gives out in a pass,
 * or is NULL if this one gives out none.
 */
ALWAYS_INLINE const uint32_t *distances_in(struct arena *arena, const struct job *job,
                                           enum cause cause, uint32_t size, uint32_t *owners,
                                           uint64_t horizon)
{
    const struct op *ops = job->program->ops;
    const uint32_t op_count = job->program->op_count;
    if (job_limit(job, cause, size) == CORE_UNLIMITED || !owners)
        return ARENA_NEW(arena, uint32_t, op_count);
    uint32_t *distances = ARENA_NEW_RAW(arena, uint32_t, op_count), total = 0;
    for (uint32_t n = 0; n < op_count; n++) {
        const uint32_t count = entries_of(&ops[n], cause);
        owners[total] = n;
        for (uint32_t more = 1; __builtin_expect(more < count, 0); more++)
            owners[total + more] = n;
        total += count;
        /* Without a branch on `count`, as the ops of a recorded run follow no pattern. */
        distances[n] = total > size ? (n - owners[total - 1 - size]) & -(uint32_t)(count > 0) : 0;
    }
    if (!total)
        return distances;

    /* The first entries had their last owners in an earlier pass. */
    const uint32_t passes = size / total, rest = size % total;
    for (uint32_t entry = 0; entry < MIN(total, size); entry++) {
        const bool wraps = entry < rest;
        const uint64_t distance = (uint64_t)(passes + wraps) * op_count + owners[entry] -
                                  owners[entry + (wraps ? total : 0) - rest];
        if (entry + 1 == total || owners[entry + 1] != owners[entry])
            distances[owners[entry]] = distance <= horizon ? (uint32_t)distance : 0;
    }
    return distances;
}

/* Shortens the reaches where a buffer that few programs fill runs out as soon, or sooner. */
ALWAYS_INLINE void narrow(struct reach *reach, const uint32_t *distances, uint32_t n,
                          enum cause buffer)
{
    if (!distances || !distances[n] || distances[n] - 1 > reach->room - 1)
        return;
    reach->causes = (distances[n] == reach->room ? reach->causes : 0) | CAUSE_BIT(buffer);
    reach->room = distances[n];
}

/* An op comes after the one before it, so it may as well wait for what that one waits for. */
ALWAYS_INLINE void inherit(struct reach *reach, struct reach before)
{
    reach->room = reach->room || !before.room ? reach->room : before.room + 1;
    reach->pace = reach->pace || !before.pace ? reach->pace : before.pace + 1;
}

const struct reach *window_reaches(struct arena *arena, const struct job *job, uint64_t horizon,
                                   uint32_t *farthest)
{
    const struct core *core = job->core;
    const uint32_t op_count = job->program->op_count;
    size_t entries = op_count + 1;
    bool has_masks = false;
    uint8_t vectors = 0;
    for (const struct op *op = job->program->ops; op < job->program->ops + op_count; op++) {
        entries += op->int_registers | op->vector_registers | op->loads;
        has_masks |= op->mask_register;
        vectors |= op->vector_registers;
    }
    uint32_t *owners = ARENA_NEW_RAW(arena, uint32_t, entries);
    const uint32_t *rob = distances_in(arena, job, CAUSE_ROB, core->rob, owners, horizon);
    const uint32_t *ints = distances_in(arena, job, CAUSE_PRF_INT, core->prf_int, owners, horizon);
    const uint32_t *vecs =
        distances_in(arena, job, CAUSE_PRF_VEC, core->prf_vec, vectors ? owners : NULL, horizon);
    const uint32_t *loads = distances_in(arena, job, CAUSE_LB, core->lb, owners, horizon);
    const uint32_t *masks =
        has_masks ? distances_in(arena, job, CAUSE_PRF_MASK, core->prf_mask, owners, horizon)
                  : NULL;
    const uint32_t *flags = core->prf_flags ? distances_in(arena, job, CAUSE_PRF_FLAGS,
                                                           core->prf_flags, owners, horizon)
                                            : NULL;
    const uint32_t *paces = distances_in(arena, job, CAUSE_RETIRE, core->retire, owners, horizon);

    struct reach *reaches = ARENA_NEW_RAW(arena, struct reach, op_count), before = {0};
    uint32_t most = 0;
    for (uint32_t n = 0; n < op_count; n++) {
        /* Less 1, so that none is the farthest. */
        const uint32_t room = MIN(MIN(rob[n] - 1, ints[n] - 1), MIN(vecs[n] - 1, loads[n] - 1)) + 1;
        const cause_set causes = (cause_set)(rob[n] == room) << CAUSE_ROB |
                                 (cause_set)(ints[n] == room) << CAUSE_PRF_INT |
                                 (cause_set)(vecs[n] == room) << CAUSE_PRF_VEC |
                                 (cause_set)(loads[n] == room) << CAUSE_LB;
        struct reach reach = {room, paces[n], room ? causes : 0};
        narrow(&reach, masks, n, CAUSE_PRF_MASK);
        narrow(&reach, flags, n, CAUSE_PRF_FLAGS);
        inherit(&reach, before);
        most = MAX(most, MAX(reach.room, reach.pace));
        reaches[n] = before = reach;
    }
    /* The first ops come after the last of the pass before. */
    for (uint32_t n = 0; n < op_count && !(reaches[n].room && reaches[n].pace); n++) {
        inherit(&reaches[n], before);
        before = reaches[n];
        most = MAX(most, MAX(before.room, before.pace));
    }
    *farthest = most;
    return reaches;
}
