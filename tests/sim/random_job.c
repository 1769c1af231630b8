#include "sim/random_job.h"

#include "base/random.h"
#include "base/util.h"
#include "loop/address/lines.h"

enum {
    MOST_OPS = 30,
    REGISTERS = 10,
    STREAMS = 4,
};

struct maker {
    struct arena *arena;
    struct random random;
    unsigned features;
    struct core *core;
    struct program *program;
    struct uop *uops;
    struct access *accesses;
    struct access_phases *phases;
};

static uint32_t pick(struct maker *m, uint32_t low, uint32_t high)
{
    return random_between(&m->random, low, high);
}

static bool one_in(struct maker *m, uint32_t n)
{
    return pick(m, 1, n) == 1;
}

static uint32_t pick_size(struct maker *m, uint32_t low, uint32_t high)
{
    return one_in(m, 12) ? CORE_UNLIMITED : pick(m, low, high);
}

static void make_core(struct maker *m)
{
    struct core *core = m->core;
    *core = core_defaults();
    core->width = pick(m, 1, 6);
    core->retire = pick_size(m, 1, 8);
    core->rob = pick(m, 2, 96);
    core->lb = pick_size(m, 1, 40);
    core->sb = pick_size(m, 1, 24);
    core->prf_int = pick_size(m, 2, 80);
    core->prf_vec = pick_size(m, 2, 80);
    core->prf_mask = pick_size(m, 1, 40);
    core->prf_flags = pick_size(m, 1, 80);
    core->nsq = pick_size(m, 1, 12);
    core->idq = pick_size(m, 1, 20);
    core->lfb = m->features & FEATURE_FILL_BUFFERS ? pick(m, 4, 16) : CORE_UNLIMITED;
    core->dispatch_delay = pick(m, 0, 4);
    core->retire_delay = pick(m, 0, 4);
    core->commit_delay = pick(m, 0, 3);
    core->commit_width = pick(m, 1, 2);
    core->commit_merges = one_in(m, 2);
    core->commit_word_busy = pick(m, 1, 4);
    core->commit_word_replay = pick(m, 1, 3);
    core->store_lookahead = pick_size(m, 1, 8);
    core->store_split_cycles = pick(m, 1, 3);
    core->load_split_latency = pick(m, 0, 5);
    core->unit_count = 1;
    core->port_count = pick(m, 3, 10);
    core->bind_gap = one_in(m, 2) ? pick(m, 1, 4) : 0;
    core->scheduler_count = pick(m, 1, 3);
    for (uint32_t n = 0; n < core->scheduler_count; n++)
        core->schedulers[n] =
            (struct scheduler){.size = pick_size(m, 1, 30), .queued = n && one_in(m, 2)};
    core->schedulers[pick(m, 0, core->scheduler_count - 1)].ordered = one_in(m, 3);
    for (uint32_t port = 0; port < core->port_count; port++)
        core->schedulers[port % core->scheduler_count].ports |= (port_set)1 << port;
}

static struct uop *add_uop(struct maker *m, struct op *op, enum uop_kind kind)
{
    struct uop *uop = &m->uops[m->program->uop_count++];
    *uop = (struct uop){
        .ports = pick(m, 1, (1U << m->core->port_count) - 1),
        .results = {VALUE_DISCARDED, VALUE_DISCARDED, VALUE_DISCARDED},
        .latencies = {1},
        .kind = (uint8_t)kind,
        .hold = 1,
    };
    for (uint32_t n = one_in(m, 8) ? UOP_SOURCES : pick(m, 0, 2); n--;) {
        uop->sources[n] = (uint8_t)(VALUE_DISCARDED + pick(m, 1, REGISTERS));
        uop->delays[n] = one_in(m, 6);
    }
    if (kind == UOP_COMPUTE || kind == UOP_LOAD)
        uop->results[0] = (uint8_t)(VALUE_DISCARDED + pick(m, 1, REGISTERS));
    op->uop_count++;
    return uop;
}

/* Every iteration, every other one, one in four, or none. */
static uint64_t pick_phases(struct maker *m)
{
    return pick(m, 0, 15) * UINT64_C(0x1111111111111111);
}

static uint32_t add_access(struct maker *m, enum access_kind kind)
{
    const uint32_t access = m->program->access_count++;
    m->accesses[access] = (struct access){.kind = kind,
                                          .bytes = 8,
                                          .stream = pick(m, 0, STREAMS - 1),
                                          .offset = 4 * (int64_t)pick(m, 0, 40)};
    const bool may_split = kind == ACCESS_STORE || m->features & FEATURE_SLOW_PORTS;
    m->phases[access].split = may_split && one_in(m, 4) ? pick_phases(m) : 0;
    m->phases[access].joined = pick_phases(m);
    m->phases[access].rereads = one_in(m, 4) ? pick_phases(m) : 0;
    return access;
}

static void add_load(struct maker *m, struct op *op)
{
    const bool prefetch = one_in(m, 10);
    struct uop *uop = add_uop(m, op, prefetch ? UOP_PREFETCH : UOP_LOAD);
    uop->access = add_access(m, prefetch ? ACCESS_PREFETCH : ACCESS_LOAD);
    op->loads = 1;
    if (prefetch)
        return;
    uop->latencies[0] = (uint16_t)(core_l1_latency(m->core) + pick(m, 0, 3));
    if (one_in(m, 3)) {
        uop->forwarding = (uint8_t)pick(m, FORWARDING_DATA, FORWARDING_FAILED);
        uop->forward_latency = (uint16_t)pick(m, uop->forwarding != FORWARDING_RENAMED, 12);
        uop->forward_stores = pick(m, 1, 6);
    }
}

static void add_operation(struct maker *m, struct op *op)
{
    struct uop *uop = add_uop(m, op, UOP_COMPUTE);
    uop->latencies[0] = (uint16_t)(one_in(m, 20) ? pick(m, 10, 150) : pick(m, 1, 5));
    if (one_in(m, 4)) {
        uop->results[1] = (uint8_t)(VALUE_DISCARDED + pick(m, 1, REGISTERS));
        uop->latencies[1] = (uint16_t)pick(m, 1, 5);
    }
    if (one_in(m, 8)) {
        uop->ports = 0;
        uop->latencies[0] = 0;
    } else if (m->features & FEATURE_DIVIDER && one_in(m, 8)) {
        uop->unit_time = pick(m, 6, 16) * RATE_SCALE / 2;
        uop->latencies[0] = 14;
    } else if (m->features & FEATURE_SLOW_PORTS && one_in(m, 3)) {
        uop->hold = 2;
    }
}

static void make_op(struct maker *m, struct op *op, bool first)
{
    *op = (struct op){.slots = first || !one_in(m, 10), .rob = first || !one_in(m, 10)};
    op->int_registers = (uint8_t)(one_in(m, 10) ? 2 : pick(m, 0, 1));
    op->vector_registers = one_in(m, 3);
    op->mask_register = one_in(m, 6);
    op->flags_register = one_in(m, 3);
    if (one_in(m, 4))
        add_load(m, op);
    const bool stores = one_in(m, 6);
    if (!one_in(m, 5) || (!stores && !op->uop_count))
        add_operation(m, op);
    if (stores) {
        const uint32_t access = add_access(m, ACCESS_STORE);
        add_uop(m, op, UOP_STORE_ADDRESS)->access = access;
        add_uop(m, op, UOP_STORE_DATA)->access = access;
        op->stores = 1;
        m->program->store_count++;
    }
}

static void make_program(struct maker *m)
{
    struct program *program = m->program;
    struct op *ops = ARENA_NEW(m->arena, struct op, MOST_OPS);
    *program = (struct program){.ops = ops,
                                .uops = m->uops,
                                .op_count = pick(m, 1, MOST_OPS),
                                .phases = m->phases,
                                .phase_period = 4};
    for (uint32_t n = 0; n < program->op_count; n++)
        make_op(m, &ops[n], n == 0);
    if (one_in(m, 2))
        return;
    program->delivery_period = pick(m, 1, 3);
    const size_t count = (size_t)program->delivery_period * program->op_count;
    uint8_t *delivery = ARENA_NEW(m->arena, uint8_t, count);
    for (size_t n = 0; n < count; n++)
        delivery[n] = (uint8_t)(one_in(m, 4) ? pick(m, 1, 3) : 0);
    program->delivery = delivery;
}

/* Some uops get one port in each iteration; of those, some share the entry of the next. */
static void add_bindings(struct maker *m)
{
    struct program *program = m->program;
    program->binding_period = pick(m, 1, 3);
    port_set *bindings =
        ARENA_NEW(m->arena, port_set, (size_t)program->binding_period * program->uop_count);
    for (uint32_t n = 0; n < program->binding_period * program->uop_count; n++) {
        const port_set ports = m->uops[n % program->uop_count].ports;
        const port_set one = ports & (port_set)1 << pick(m, 0, m->core->port_count - 1);
        bindings[n] = one ? one : ports;
    }
    for (uint32_t n = 0; n < program->uop_count; n++) {
        if (m->uops[n].kind != UOP_STORE_ADDRESS || one_in(m, 2))
            continue;
        m->uops[n].leads = true;
        m->uops[n].ports |= 1;
        m->uops[n + 1].ports |= 1;
        for (size_t row = 0; row < program->binding_period; row++)
            bindings[row * program->uop_count + n] = bindings[row * program->uop_count + n + 1] = 1;
    }
    for (uint32_t row = 0, first = 0; row < program->binding_period; row++)
        for (uint32_t n = 0; n < program->op_count; first += program->ops[n++].uop_count)
            bindings[first] |= first && one_in(m, 8) ? BINDING_OPENS : 0;
    program->bindings = bindings;
}

static void add_misses(struct maker *m, struct job *job)
{
    const struct stream kinds[STREAMS] = {
        {.kind = STREAM_INVARIANT},
        {.kind = STREAM_IRREGULAR},
        {.kind = STREAM_STRIDED, .stride = 16},
        {.kind = STREAM_STRIDED, .stride = -32 * (int64_t)pick(m, 1, 4)},
    };
    const struct streams streams = {.streams = kinds,
                                    .stream_count = STREAMS,
                                    .accesses = m->accesses,
                                    .access_count = m->program->access_count};
    struct line_plan *lines = ARENA_NEW(m->arena, struct line_plan, 1);
    line_plan_make(lines, m->arena, &streams, m->core->levels[0].bytes);

    const uint32_t latency = pick(m, 5, 120);
    uint32_t *latencies = ARENA_NEW(m->arena, uint32_t, streams.access_count);
    for (uint32_t n = 0; n < streams.access_count; n++)
        latencies[n] = one_in(m, 4) ? core_l1_latency(m->core) : latency;
    job->lines = lines;
    job->latencies = latencies;
}

/* To the engine, any op may be a branch. */
static void add_mispredictions(struct maker *m)
{
    struct program *program = m->program;
    m->core->mispredict_penalty = pick(m, 0, 20);
    program->mispredict_period = pick(m, 1, 5);
    bool *table =
        ARENA_NEW(m->arena, bool, (size_t)program->mispredict_period * program->uop_count);
    program->mispredicted = table;
    for (uint32_t n = 0; n < program->mispredict_period * program->op_count; n++) {
        table += program->ops[n % program->op_count].uop_count;
        table[-1] = one_in(m, 12);
    }
}

static void add_layout(struct maker *m)
{
    struct program *program = m->program;
    m->core->conflict_load = pick(m, 1, 12);
    m->core->conflict_store = pick(m, 1, 30);
    m->core->alias_latency = pick(m, 1, 6);
    struct crowd *crowds = ARENA_NEW(m->arena, struct crowd, program->access_count);
    for (uint32_t n = 0; n < program->access_count; n++) {
        if (one_in(m, 3))
            crowds[n] = (struct crowd){
                .spacing = 4096, .lines = pick(m, 9, 30), .sets = pick(m, 1, 2), .loads = 1};
        if (m->accesses[n].kind == ACCESS_LOAD && one_in(m, 3))
            m->phases[n].alias_stores = pick(m, 1, 6);
        program->farthest_alias = MAX(program->farthest_alias, m->phases[n].alias_stores);
    }
    program->crowds = crowds;
}

struct job random_job(struct arena *arena, uint64_t seed, unsigned features)
{
    struct maker m = {
        .arena = arena,
        .random = {seed},
        .features = features,
        .core = ARENA_NEW(arena, struct core, 1),
        .program = ARENA_NEW(arena, struct program, 1),
        .uops = ARENA_NEW(arena, struct uop, 4 * (size_t)MOST_OPS),
        .accesses = ARENA_NEW(arena, struct access, 2 * (size_t)MOST_OPS),
        .phases = ARENA_NEW(arena, struct access_phases, 2 * (size_t)MOST_OPS),
    };
    make_core(&m);
    make_program(&m);
    if (one_in(&m, 2))
        add_bindings(&m);
    struct job job = {.core = m.core, .program = m.program};
    if (features & FEATURE_MISSES)
        add_misses(&m, &job);
    if (features & FEATURE_MISPREDICTIONS && one_in(&m, 2))
        add_mispredictions(&m);
    if (features & FEATURE_LAYOUT && one_in(&m, 2))
        add_layout(&m);
    return job;
}
