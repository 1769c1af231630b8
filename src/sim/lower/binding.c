#include "sim/lower/binding.h"

#include "base/hash.h"
#include "base/util.h"
#include "sim/lower/dispatch_group.h"

#include <string.h>

/* A deal that has not recurred within these is cut off, and repeated from there. */
enum {
    MOST_ITERATIONS = 32,
    MOST_UOPS = 768,
    LEAST_ITERATIONS = 4,
};

#define GROUP_NO_LANE (UINT32_C(1) << 31) /* beside a group's size: it ends with slots to spare */

enum {
    RANK_PORT_BITS = 5,
    RANK_COUNT_SHIFT = 34,
};
#define RANK_COUNT_UNIT (UINT64_C(1) << RANK_COUNT_SHIFT)

/* A uop that is bound in turn. */
struct deal {
    uint32_t uop;
    port_set ports;
    uint32_t follows; /* 1 + the uop whose scheduler it takes if it can, or 0 */
};

struct binder {
    const struct builder *builder;
    uint32_t memory; /* bind.memory */
    uint32_t bound;
    uint32_t iterations; /* the most that are dealt */
    /*
     * From the top: the uops dealt to the port and those that it was let off, the number of its
     * last one, and the port. So the least rank is next.
     */
    uint64_t ranks[CORE_MAX_PORTS];
    port_set neighbours[CORE_MAX_PORTS]; /* all the ports of its scheduler, if rename feeds that */
    uint8_t lanes[CORE_MAX_PORTS];       /* its scheduler, as a bit of `struct dispatch_need` */
    struct deal *deals, *end;            /* of an iteration, in their order */

    struct dispatch_need *needs; /* per op; NULL if the core has no dispatch groups */
    uint32_t *group_sizes;       /* per op: of a group that it opens, once known; or 0 */
    uint64_t next_group;         /* the op that opens it, counted from this iteration's first */
    port_set opening;            /* what that op's binding gets */
};

static uint32_t first_port(port_set ports)
{
    return (uint32_t)__builtin_ctz(ports);
}

/* Raises the count of each port to `floor`, and returns the least rank. */
static uint64_t let_off(struct binder *binder, port_set ports, uint64_t floor)
{
    uint64_t least = UINT64_MAX;
    for (; ports; ports &= ports - 1) {
        uint64_t *rank = &binder->ranks[first_port(ports)];
        *rank = MAX(*rank, floor * RANK_COUNT_UNIT + *rank % RANK_COUNT_UNIT);
        least = MIN(least, *rank);
    }
    return least;
}

/* The port that has got fewest, as far back as the binder remembers; then the one idle longest. */
static uint32_t bind_port(struct binder *binder, port_set ports)
{
    uint64_t least = binder->ranks[first_port(ports)], most = least;
    for (port_set rest = ports & (ports - 1); rest; rest &= rest - 1) {
        const uint64_t rank = binder->ranks[first_port(rest)];
        least = MIN(least, rank);
        most = MAX(most, rank);
    }
    if (most / RANK_COUNT_UNIT - least / RANK_COUNT_UNIT > binder->memory)
        least = let_off(binder, ports, most / RANK_COUNT_UNIT - binder->memory);
    const uint32_t port = least % (1U << RANK_PORT_BITS);
    binder->ranks[port] = (least / RANK_COUNT_UNIT + 1) * RANK_COUNT_UNIT +
                          ((uint64_t)++binder->bound << RANK_PORT_BITS) + port;
    return port;
}

static bool is_bound_in_turn(const struct core *core, const struct uop *uop)
{
    return uop->ports && !uop->borrows && !(uop->ports & ~core->bind_turns);
}

static port_set neighbours_of(const struct binder *binder, port_set ports)
{
    port_set all = 0;
    for (; ports; ports &= ports - 1)
        all |= binder->neighbours[first_port(ports)];
    return all;
}

/*
 * A uop that shares the entry of the next can only go where that one can. The store of a
 * read-modify-write is dealt apart, as it does not take its load's port a second time.
 */
static void share_entry(const struct binder *binder, struct uop *uops, uint32_t count)
{
    const struct core *core = binder->builder->core;
    for (struct uop *leader = uops + count - 1; leader-- > uops;) {
        if (!is_bound_in_turn(core, leader) || !is_bound_in_turn(core, leader + 1) ||
            leader[1].kind == UOP_STORE_ADDRESS)
            continue;
        const port_set shared = leader->ports & neighbours_of(binder, leader[1].ports);
        leader->leads = shared;
        leader->ports = shared ? shared : leader->ports;
    }
}

static struct dispatch_need need_of(const struct binder *binder, const struct op *op,
                                    const struct uop *key, port_set ports)
{
    struct dispatch_need need = {
        .lane = key->kind != UOP_COMPUTE                               ? LANE_ADDRESS
                : key->ports & ~binder->builder->core->dispatch_branch ? LANE_MAIN
                                                                       : LANE_BRANCH,
        .slot = op->slots,
        .load = op->loads,
        .operation = !op->loads && !op->stores,
    };
    for (; ports; ports &= ports - 1)
        need.schedulers |= binder->lanes[first_port(ports)];
    return need;
}

/*
 * Lists the op's deals, and returns what it needs of its group. The first operation that is dealt
 * chooses the scheduler, or else the first access.
 */
static struct dispatch_need add_deals(struct binder *binder, const struct op *op, uint32_t first)
{
    const struct core *core = binder->builder->core;
    struct uop *uops = binder->builder->uops;
    const uint32_t end = first + op->uop_count;
    if (op->uop_count > 1 && core->entry_fusion)
        share_entry(binder, uops + first, op->uop_count);
    uint32_t key = end;
    for (uint32_t at = first; at < end && (key == end || uops[key].kind != UOP_COMPUTE); at++)
        if (is_bound_in_turn(core, &uops[at]) && (key == end || uops[at].kind == UOP_COMPUTE))
            key = at;
    if (key == end)
        return (struct dispatch_need){.slot = op->slots};

    port_set ports = uops[key].ports;
    if (key > first && uops[key - 1].leads)
        ports &= neighbours_of(binder, uops[key - 1].ports);
    *binder->end++ = (struct deal){key, ports, 0};
    for (uint32_t at = first; op->uop_count > 1 && at < end; at++) {
        const bool led = at > first && uops[at - 1].leads;
        if (at != key && is_bound_in_turn(core, &uops[at]))
            *binder->end++ = (struct deal){at, uops[at].ports,
                                           led              ? at
                                           : uops[at].leads ? key + 1
                                                            : 0};
    }
    return binder->needs ? need_of(binder, op, &uops[key], ports) : (struct dispatch_need){0};
}

/* Of the group that op `first` opens. It goes on into the next iteration. */
static uint32_t group_size(const struct binder *binder, uint32_t first)
{
    const uint32_t count = binder->builder->op_count;
    /* Only a core without limits has a group that outlasts all the iterations that are dealt. */
    const uint64_t most = MIN((uint64_t)count * binder->iterations, GROUP_NO_LANE - 1);
    struct dispatch_group group = dispatch_group_new(binder->builder->core);
    uint32_t size = 0;
    for (uint32_t at = first; size < most && dispatch_group_add(&group, binder->needs[at]); size++)
        at = at + 1 < count ? at + 1 : 0;
    return MAX(size, 1) | (group.slots ? GROUP_NO_LANE : 0);
}

/* Returns the hash with the marks added. */
static uint64_t mark_groups(struct binder *binder, const uint32_t *first_uops, port_set *row,
                            uint64_t hash)
{
    while (binder->next_group < binder->builder->op_count) {
        const uint32_t op = (uint32_t)binder->next_group;
        row[first_uops[op]] |= binder->opening;
        hash = hash_number(hash, op + binder->opening);
        uint32_t *size = &binder->group_sizes[op];
        *size = *size ? *size : group_size(binder, op);
        binder->next_group += *size & ~GROUP_NO_LANE;
        binder->opening = BINDING_OPENS | (*size & GROUP_NO_LANE ? BINDING_NO_LANE : 0);
    }
    binder->next_group -= binder->builder->op_count;
    return hash;
}

/* `row` holds each uop's own ports. Returns a hash of the deal. */
static uint64_t deal_iteration(struct binder *binder, port_set *row)
{
    uint64_t hash = 1;
    for (const struct deal *deal = binder->deals; deal < binder->end; deal++) {
        const port_set near =
            deal->follows ? deal->ports & binder->neighbours[first_port(row[deal->follows - 1])]
                          : 0;
        row[deal->uop] = (port_set)1 << bind_port(binder, near ? near : deal->ports);
        hash = hash_number(hash, row[deal->uop]);
    }
    return hash;
}

/* An instruction comes with the line in which it ends, and a fused pair with that of its branch. */
static void mark_fetches(const struct builder *builder, struct dispatch_need *needs)
{
    const struct body *body = builder->body;
    uint64_t last = UINT64_MAX;
    for (uint32_t n = 0; body->repetition != REPEAT_END_TO_END && n < body->count; n++) {
        const uint32_t op = builder->first_ops[n];
        n += builder->lowered[n].macro_fused;
        const struct instruction *instruction = body_instruction(body, n);
        const uint64_t line =
            (instruction->address + body->shift + instruction->length - 1) / LINE_BYTES;
        if (line != last && op < builder->op_count)
            needs[op].fetch = true;
        last = body->order[n].taken ? UINT64_MAX : line;
    }
}

/*
 * The period of the last of `count` rows, once two whole periods and two rows repeat; else 0.
 * `hashes` has one for each row.
 */
static uint32_t period_of(const uint64_t *hashes, uint32_t count)
{
    const uint64_t *end = hashes + count;
    for (uint32_t period = 1; period + MAX(period, 2) <= count; period++) {
        const size_t span = MAX(period, 2);
        if (end[-1] == *(end - 1 - period) &&
            !memcmp(end - span, end - span - period, span * sizeof *end))
            return period;
    }
    return 0;
}

static void binder_init(struct binder *binder, const struct builder *builder)
{
    const struct core *core = builder->core;
    const uint32_t most = MIN(MOST_ITERATIONS, MOST_UOPS / MAX(builder->uop_count, 1));
    *binder = (struct binder){
        .builder = builder,
        .memory = core->bind_memory,
        .iterations = builder->body->repetition == REPEAT_NEVER ? 1 : MAX(most, LEAST_ITERATIONS),
    };
    for (uint32_t n = 0; n < core->scheduler_count; n++) {
        const struct scheduler *scheduler = &core->schedulers[n];
        for (port_set ports = scheduler->ports; ports; ports &= ports - 1) {
            binder->neighbours[first_port(ports)] = scheduler->queued ? 0 : scheduler->ports;
            binder->lanes[first_port(ports)] = (uint8_t)((n < LANE_SCHEDULERS) << n);
        }
    }
    for (uint32_t port = 0; port < core->port_count; port++)
        binder->ranks[port] = port;
    binder->end = binder->deals = ARENA_NEW_RAW(builder->arena, struct deal, builder->uop_count);
    if (!core->dispatch_branch)
        return;
    binder->needs = ARENA_NEW_RAW(builder->arena, struct dispatch_need, builder->op_count);
    binder->group_sizes = ARENA_NEW(builder->arena, uint32_t, builder->op_count);
}

void binding_assign(struct program *program, struct builder *builder)
{
    struct binder binder;
    binder_init(&binder, builder);
    const size_t length = builder->uop_count;
    uint32_t *first_uops = ARENA_NEW_RAW(builder->arena, uint32_t, builder->op_count);
    for (uint32_t n = 0, uop = 0; n < builder->op_count; uop += builder->ops[n++].uop_count) {
        const struct dispatch_need need = add_deals(&binder, &builder->ops[n], uop);
        first_uops[n] = uop;
        if (binder.needs)
            binder.needs[n] = need;
    }
    if (binder.needs)
        mark_fetches(builder, binder.needs);

    port_set *own_ports = ARENA_NEW_RAW(builder->arena, port_set, length);
    for (size_t n = 0; n < length; n++)
        own_ports[n] = builder->uops[n].ports;
    port_set *rows = ARENA_NEW_RAW(builder->arena, port_set, binder.iterations * length);
    uint32_t count = 0, period = 0;
    uint64_t hashes[MOST_ITERATIONS];
    while (!period && count < binder.iterations) {
        port_set *row = memcpy(rows + count * length, own_ports, length * sizeof *rows);
        const uint64_t hash = deal_iteration(&binder, row);
        hashes[count++] = binder.needs ? mark_groups(&binder, first_uops, row, hash) : hash;
        period = period_of(hashes, count);
    }
    program->binding_period = period ? period : MAX(count - 1, 1);
    program->bindings = rows + (count - program->binding_period) * length;
}
