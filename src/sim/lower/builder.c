#include "sim/lower/builder.h"

#include <string.h>

static void add_op(struct builder *builder, bool takes_slot)
{
    builder_reserve(builder, 1, 0);
    builder->ops[builder->op_count++] =
        (struct op){.instruction = builder->number, .slots = takes_slot, .rob = takes_slot};
    builder->lowered[builder->number].slots += takes_slot;
}

void builder_next_slot(struct builder *builder)
{
    if (!builder->slots_left)
        return;
    builder->slots_left--;
    builder_close_op(builder);
    add_op(builder, true);
}

static struct uop *append_uop(struct builder *builder, enum uop_kind kind, port_set ports,
                              const uint8_t *sources, uint32_t source_count)
{
    /* A store closes its op, and the two uops of the next must fit. */
    const struct op *op = builder_op(builder);
    if (kind != UOP_STORE_DATA && (op->stores || op->uop_count >= UINT8_MAX - 1))
        add_op(builder, false);
    builder_op(builder)->uop_count++;
    if (ports)
        builder->lowered[builder->number].uops++;

    builder_reserve(builder, 0, 1);
    struct uop *uop = &builder->uops[builder->uop_count++];
    *uop = (struct uop){
        .ports = ports,
        .results = {VALUE_DISCARDED, VALUE_DISCARDED, VALUE_DISCARDED},
        .kind = (uint8_t)kind,
        .hold = 1,
        .instruction = builder->number,
    };
    for (uint32_t n = 0; n < source_count; n++)
        uop->sources[n] = sources[n];
    return uop;
}

struct uop *builder_add_uop(struct builder *builder, enum uop_kind kind, port_set ports,
                            const struct value_list *sources)
{
    const bool fenced = builder->order && ports && kind != UOP_STORE_DATA &&
                        (kind != UOP_COMPUTE || builder->order == ORDER_EXECUTION);
    if (sources->count <= UOP_SOURCES && !fenced)
        return append_uop(builder, kind, ports, sources->values, sources->count);

    struct value_list rest = *sources;
    if (fenced)
        value_list_add(&rest, VALUE_FENCE);
    while (rest.count > UOP_SOURCES) {
        rest.count -= UOP_SOURCES;
        append_uop(builder, UOP_COMPUTE, 0, rest.values + rest.count, UOP_SOURCES)->results[0] =
            VALUE_JOINED;
        rest.values[rest.count++] = VALUE_JOINED;
    }
    return append_uop(builder, kind, ports, rest.values, rest.count);
}

void builder_close_op(struct builder *builder)
{
    if (builder->op_count && !builder_op(builder)->uop_count)
        append_uop(builder, UOP_COMPUTE, 0, NULL, 0)->instruction =
            builder_op(builder)->instruction;
}

void builder_add_copy(struct builder *builder, uint8_t to, const struct value_list *sources)
{
    builder_add_uop(builder, UOP_COMPUTE, 0, sources)->results[0] = to;
}

void builder_add_helper(struct builder *builder, const char *class_name, unsigned bits, uint8_t to,
                        const struct value_list *sources)
{
    const struct timing *timing = model_timing(builder->model, class_name, bits);
    const bool runs = timing && timing->group_count;
    struct uop *uop =
        builder_add_uop(builder, UOP_COMPUTE, runs ? timing->groups[0].ports : 0, sources);
    uop->results[0] = to;
    if (runs) {
        uop->latencies[0] = timing->latency;
        uop->hold = timing->hold;
    }
}

void builder_insert_op(struct builder *builder, uint8_t to, const struct value_list *sources)
{
    builder->slots_left = 1;
    builder_next_slot(builder);
    builder_add_helper(builder, "alu", 64, to, sources);
    builder_op(builder)->int_registers = 1;
}

void builder_spread(const struct builder *builder, bool *flags, uint32_t count, uint32_t reach)
{
    const uint64_t steps = (builder->body->repetition == REPEAT_NEVER ? 1 : 2) * (uint64_t)count;
    const bool *set = memcpy(ARENA_NEW(builder->arena, bool, count), flags, count);
    for (int backward = 0; backward < 2; backward++) {
        uint64_t until = 0;
        for (uint64_t step = 0; step < steps; step++) {
            const uint64_t at = backward ? count - 1 - step % count : step % count;
            until = set[at] ? step + 1 + reach : until;
            flags[at] |= step < until;
        }
    }
}

void builder_add_hazard(struct builder *builder, uint32_t instance, uint8_t hazard)
{
    if (!builder->hazards)
        builder->hazards = ARENA_NEW(builder->arena, uint8_t, builder->body->count);
    builder->hazards[instance] |= hazard;
}
