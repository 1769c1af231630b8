#include "sim/core/pipeline.h"

#include "sim/core/redirect.h"
#include "sim/core/walk.h"

static const port_set *bindings_of(struct arena *arena, const struct program *program)
{
    if (program->bindings)
        return program->bindings;
    port_set *bindings = ARENA_NEW(arena, port_set, program->uop_count);
    for (uint32_t n = 0; n < program->uop_count; n++)
        bindings[n] = program->uops[n].ports;
    return bindings;
}

static void add_window(struct pipeline *p, struct arena *arena, const struct job *job, uint64_t ops)
{
    const struct walk_layout layout = job->layout ? *job->layout : steps_lay_out(arena, job, ops);
    const uint32_t idq = p->delivery ? ring_depth(job->core->idq, ops) : 0;
    p->steps = layout.steps;
    p->history = MAX(layout.farthest, idq);
    const size_t length = 2 * p->history + job->program->op_count + 1;
    p->idq_offset = (ptrdiff_t)length;
    p->idq_before = idq ? p->idq_offset - idq : 0;
    p->left_rob = ARENA_NEW_RAW(arena, uint64_t, 2 * length);
    p->front.op = p->left_rob + p->history;
    memset(p->left_rob, 0, (p->history + 1) * sizeof *p->left_rob);
    memset(p->left_rob + length, 0, p->history * sizeof *p->left_rob);
}

/* Makes room for the ops of another iteration. */
static void slide_window(struct pipeline *p)
{
    uint64_t *oldest = p->front.op - p->history;
    if (oldest <= p->left_rob + p->history)
        return;
    memmove(p->left_rob, oldest, (p->history + 1) * sizeof *oldest);
    if (p->delivery)
        memmove(p->left_rob + p->idq_offset, oldest + p->idq_offset, p->history * sizeof *oldest);
    p->after_redirect = p->after_redirect == p->front.op ? p->left_rob + p->history : NULL;
    p->front.op = p->left_rob + p->history;
}

struct pipeline *pipeline_new(struct arena *arena, const struct job *job, uint64_t iterations,
                              struct run_log *log, struct arena *log_arena)
{
    const struct core *core = job->core;
    const struct program *program = job->program;
    struct pipeline *p = ARENA_NEW(arena, struct pipeline, 1);
    p->job = job;
    p->core = core;
    p->program = program;
    p->binding_row = p->bindings = bindings_of(arena, program);
    p->delivery_row = p->delivery = job_lifts(job, CAUSE_FRONTEND) ? NULL : program->delivery;
    p->front.slots_left = p->width = job_limit(job, CAUSE_WIDTH, core->width);
    p->opens = job_keeps_groups(job) ? BINDING_OPENS : 0;
    p->dispatch_delay = core->dispatch_delay;
    p->retire_delay = core->retire_delay;
    for (uint32_t n = 0; n < core->scheduler_count; n++)
        p->queued_ports |= core->schedulers[n].queued ? core->schedulers[n].ports : 0;
    for (uint32_t n = 0; !job->plan && n < program->uop_count; n++)
        p->signature_weight = p->signature_weight * SIGNATURE_BASE + PORT_RANGE;

    add_window(p, arena, job, iterations * program->op_count);
    p->nsq_depth = ring_depth(job_limit(job, CAUSE_RS, core->nsq), iterations * program->uop_count);
    p->left_nsq = ring_new(arena, p->nsq_depth);
    stores_init(&p->stores, arena, job, iterations);
    p->conflicts = conflicts_find(arena, job);
    p->set_turns = ring_new(arena, p->conflicts.sets);
    if (job->latencies || job->plan) {
        p->fills = fills_new(arena, job, iterations, &p->totals.fills, log, log_arena);
        p->uncached = fills_uncached(p->fills);
        p->load_cycles = fills_load_cycles(p->fills);
        p->hit_latency = core_l1_latency(core);
    }
    cluster_init(&p->direct, arena, job);
    cluster_init(&p->queued, arena, job);
    return p;
}

static uint64_t mix(uint64_t signature, uint64_t value)
{
    return (signature + value) * UINT64_C(0xff51afd7ed558ccd) + (signature >> 32);
}

/* Of the iteration that has just run. */
static uint64_t sign_iteration(struct pipeline *p)
{
    const struct front *f = &p->front;
    /* Beside the uops' times, the state that none of them shows. */
    uint64_t signature = mix(p->signature - p->origin * p->signature_weight, p->store_signature);
    uint64_t rest = mix(f->renamed - p->origin, (f->retired - f->renamed) << 32 | f->slots_left);
    signature = mix(signature, (uint64_t)(p->binding_row - p->bindings) << 32 |
                                   2 * p->stores.commit_room | p->stores.may_open);
    rest = mix(rest, p->delivery ? f->renamed - p->delivered : 0);
    signature =
        mix(signature, p->direct.unit_remainders ^ p->queued.unit_remainders * SIGNATURE_BASE);
    if (p->conflicts.of)
        rest = mix(rest, p->conflicts.phases[0] * CONFLICT_SCALE + p->conflicts.phases[1]);
    if (p->fills && p->job->mixes)
        rest = mix(rest, fills_end(p->fills, p->origin, &p->settled));
    return mix(signature, rest);
}

static void next_iteration(struct pipeline *p)
{
    const struct program *program = p->program;
    p->iteration++;
    p->totals.iterations++;
    p->binding_row += program->uop_count;
    if (!program->bindings ||
        p->binding_row == p->bindings + (size_t)program->binding_period * program->uop_count)
        p->binding_row = p->bindings;
    if (!p->delivery)
        return;
    p->delivery_row += program->op_count;
    if (p->delivery_row == p->delivery + (size_t)program->delivery_period * program->op_count)
        p->delivery_row = p->delivery;
}

void pipeline_step(struct pipeline *pipeline, struct event *events, struct checkpoint *checkpoint)
{
    slide_window(pipeline);
    pipeline->origin = pipeline->front.renamed;
    pipeline->signature = pipeline->store_signature = 0;
    if (pipeline->fills)
        fills_begin(pipeline->fills, pipeline->iteration);
    walk_ops(pipeline,
             &(struct walk_part){0, pipeline->program->uop_count, pipeline->delivery_row,
                                 redirects_of(pipeline->job, pipeline->iteration), events});
    next_iteration(pipeline);
    const uint64_t signature = sign_iteration(pipeline);
    const uint64_t finished = MAX(pipeline->front.retired, pipeline->stores.commit_cycle);
    pipeline->settled = MAX(pipeline->settled, finished);
    *checkpoint =
        (struct checkpoint){signature, pipeline->front.renamed, finished, pipeline->settled};
}

void pipeline_step_after_warm_up(struct pipeline *pipeline, struct event *events)
{
    const struct program *program = pipeline->program;
    struct walk_part part = {0, 0, pipeline->delivery, redirects_of(pipeline->job, 0), events};
    for (uint32_t op = 0; op < program->warm_up_ops; op++)
        part.end_uop += program->ops[op].uop_count;
    if (pipeline->fills)
        fills_begin(pipeline->fills, 0);
    walk_ops(pipeline, &part);

    pipeline->counted_from = pipeline_elapsed(pipeline);
    pipeline_reset_counters(pipeline);
    part.first_uop = part.end_uop;
    part.end_uop = program->uop_count;
    part.delivery = part.delivery ? part.delivery + program->warm_up_ops : NULL;
    walk_ops(pipeline, &part);
    next_iteration(pipeline);
}

uint64_t pipeline_elapsed(const struct pipeline *pipeline)
{
    return pipeline->front.retired + 1 - pipeline->counted_from;
}

const uint64_t *pipeline_retirements(const struct pipeline *pipeline)
{
    return pipeline->left_rob + pipeline->history;
}

void pipeline_reset_counters(struct pipeline *pipeline)
{
    pipeline->totals = (struct totals){0};
}

const struct totals *pipeline_mark(const struct pipeline *pipeline, struct arena *arena)
{
    return memcpy(ARENA_NEW_RAW(arena, struct totals, 1), &pipeline->totals, sizeof(struct totals));
}

void pipeline_count_from(struct pipeline *pipeline, const struct totals *mark)
{
    /* All its members are such sums. */
    uint64_t now[sizeof *mark / sizeof(uint64_t)], then[COUNT_OF(now)];
    memcpy(now, &pipeline->totals, sizeof now);
    memcpy(then, mark, sizeof then);
    for (size_t n = 0; n < COUNT_OF(now); n++)
        now[n] -= then[n];
    memcpy(&pipeline->totals, now, sizeof now);
}

static void read_memory_counters(const struct fill_totals *totals, double iterations,
                                 struct counters *counters)
{
    counters->stalls[CAUSE_LFB] = (double)totals->waited / iterations;
    counters->misses = (double)totals->started / iterations;
    counters->fill_cycles = (double)totals->held / iterations;
    counters->queue_cycles = (double)totals->queued / iterations;
    counters->prefetches = (double)totals->prefetches / iterations;
    counters->walks = (double)totals->walks / iterations;
    counters->walk_cycles = (double)totals->walked / iterations;
    for (size_t n = 0; n < CORE_MAX_LEVELS; n++) {
        const uint64_t *bytes = totals->bytes[n], *ticks = totals->ticks[n];
        const uint64_t own =
            MAX(MAX(ticks[DIRECTION_READ], ticks[DIRECTION_WRITE]), ticks[DIRECTION_BOTH]);
        counters->links[n] = (struct traffic){
            .read = (double)bytes[DIRECTION_READ] / iterations,
            .written = (double)bytes[DIRECTION_WRITE] / iterations,
            .busy = (double)MAX(own, ticks[DIRECTION_SHARED]) / STATS_TICKS / iterations,
            .shared = ticks[DIRECTION_SHARED] > own,
        };
    }
}

void pipeline_read_counters(const struct pipeline *pipeline, struct counters *counters)
{
    const struct totals *totals = &pipeline->totals;
    const double iterations = (double)totals->iterations * program_unrolling(pipeline->program);
    for (size_t n = 0; n < CAUSE_COUNT; n++)
        counters->stalls[n] = (double)totals->stalls[n] / iterations;
    for (size_t n = 0; n < CORE_MAX_PORTS; n++)
        counters->ports[n] = (double)totals->ports[n] / iterations;
    read_memory_counters(&totals->fills, iterations, counters);
    counters->uops_simulated = pipeline->iteration * pipeline->program->uop_count;
}
