#include "sim/lower/macro_ops.h"

#include "base/util.h"

/* No decoder has room for both in one uop. */
static bool has_rip_and_immediate(const struct instruction *instruction)
{
    for (uint32_t n = 0; instruction->immediate_bytes && n < instruction->explicit_count; n++)
        if (instruction->operands[n].kind == OPERAND_MEMORY)
            return instruction->operands[n].address.rip_relative;
    return false;
}

static uint32_t decoded_uops(const struct builder *builder, uint32_t number)
{
    const uint32_t first_access[] = {builder->body->order[number].first_access,
                                     body_end_access(builder->body, number)};
    const uint32_t stores =
        builder->stores_before[first_access[1]] - builder->stores_before[first_access[0]];
    const uint32_t loads = first_access[1] - first_access[0] - stores;
    const uint32_t renamed = MAX(builder->lowered[number].slots, 1U);
    if (renamed == 1 || !builder->core->micro_fusion ||
        has_rip_and_immediate(body_instruction(builder->body, number)))
        return renamed;

    const struct timing *timing = builder_class(builder, number)->timing;
    const uint32_t fused = timing->group_count ? timing->slots + loads - (loads > 0) + stores
                                               : MAX(timing->slots, loads + stores);
    return MIN(fused, renamed);
}

/* Instructions are steered to a decoder by their opcode, before their uops are known. */
static void steer(struct macro_op *macro, const struct core *core, const struct timing *timing)
{
    enum {
        POP_RSP = 0x5c
    };
    const struct instruction *first = macro->first;
    const bool like_pop_rsp = first->length <= 2 && first->bytes[first->opcode_offset] == POP_RSP;
    macro->opens_group = macro->microcoded || timing->complex_decoder ||
                         (core->decode_simple && macro->uops > core->decode_simple) ||
                         (like_pop_rsp && core->decode_pop_first);
    macro->ends_group = macro->microcoded || macro->taken ||
                        (core->decode_branch && macro->last->control != CONTROL_NEXT) ||
                        (like_pop_rsp && core->decode_pop_last);
}

/* Returns the end of the macro-ops. `seen` is NULL, or has a flag per instruction. */
static struct macro_op *find_between(struct macro_op *macro, const struct builder *builder,
                                     uint32_t number, uint32_t end, uint32_t op, bool *seen)
{
    const struct body *body = builder->body;
    for (; number < end; macro++) {
        const uint32_t last = number + builder->lowered[number].macro_fused;
        const struct timing *timing = builder_class(builder, number)->timing;
        const struct instruction *first = body_instruction(body, number);
        *macro = (struct macro_op){
            .first = first,
            .last = body_instruction(body, last),
            .address = first->address + body->shift,
            .first_op = op,
            .instruction = body->order[number].instruction,
            .uops = decoded_uops(builder, number),
            .length = first->length + (last > number ? body_instruction(body, last)->length : 0),
            .fusible = timing->fusion != FUSION_NONE,
            .microcoded = timing->microcoded && builder->core->microcode_width,
            .taken = body->order[last].taken,
            .op_cache_miss = body->order[number].op_cache_miss,
            .repeats = seen && seen[body->order[number].instruction],
        };
        if (seen)
            seen[macro->instruction] = true;
        steer(macro, builder->core, timing);
        while (op < builder->op_count && builder->ops[op].instruction <= last)
            op++;
        macro->op_count = op - macro->first_op;
        number = last + 1;
    }
    return macro;
}

struct stretch macro_ops_between(const struct builder *builder, uint32_t begin, uint32_t end,
                                 uint32_t first_op)
{
    struct macro_op *macros = ARENA_NEW(builder->arena, struct macro_op, end - begin);
    return stretch_part(macros, find_between(macros, builder, begin, end, first_op, NULL));
}

struct stretch macro_ops_find(const struct builder *builder)
{
    const struct body *body = builder->body;
    bool *seen = ARENA_NEW(builder->arena, bool, body->instruction_count);
    struct macro_op *macros = ARENA_NEW_RAW(builder->arena, struct macro_op, body->count);
    struct stretch all =
        stretch_part(macros, find_between(macros, builder, 0, body->count, 0, seen));
    for (const struct macro_op *macro = all.begin;
         body->repetition == REPEAT_END_TO_END && macro < all.end; macro++)
        all.stride += macro->length;
    return all;
}

uint32_t stretch_period(const struct stretch *stretch, uint32_t bytes)
{
    uint32_t copies = 1;
    while ((uint64_t)copies * stretch->stride % bytes)
        copies++;
    return copies;
}

struct op_delivery delivery_new(struct arena *arena, const struct stretch *stretch, uint32_t period)
{
    return (struct op_delivery){ARENA_NEW(arena, uint8_t, (size_t)period * stretch->row_size),
                                period, 0, stretch->first_op};
}

void delivery_spread(struct op_delivery *delivery, size_t row, const struct macro_op *macro,
                     uint32_t width)
{
    for (uint32_t n = width; n < MIN(macro->uops, macro->op_count); n += width)
        delivery_delay(delivery, row + macro->first_op + n, 1);
}

void delivery_add_microcode(struct op_delivery *delivery, size_t row, const struct macro_op *macro,
                            const struct core *core)
{
    delivery_delay(delivery, row + macro->first_op, core->microcode_switch);
    delivery_spread(delivery, row, macro, core->microcode_width);
}
