#include "sim/lower/upper_halves.h"

#include "base/util.h"

#include <limits.h>
#include <string.h>

enum {
    LEGACY_REGISTERS = 16 /* SSE cannot name the others, so they are never dirty */
};

enum upper_state {
    UPPER_CLEAN,
    UPPER_DIRTY,
    UPPER_SAVED,
};

enum upper_use upper_use_of(const struct builder *builder, uint32_t number)
{
    const struct instruction *instruction = body_instruction(builder->body, number);
    const bool legacy = instruction->encoding == ENCODING_LEGACY;
    if (!legacy && !memcmp(instruction->mnemonic, "vzero", 5))
        return UPPER_USE_CLEANS;
    enum upper_use use = UPPER_USE_NONE;
    for (uint32_t n = 0; n < instruction->operand_count; n++) {
        const struct operand *operand = &instruction->operands[n];
        if (operand->kind != OPERAND_REGISTER || !reg_is_vector(operand->reg) ||
            operand->reg >= REGISTER_V0 + LEGACY_REGISTERS)
            continue;
        if (legacy && (operand->written || builder->core->upper_reads))
            return UPPER_USE_LEGACY;
        if (!legacy && operand->written && operand->bits > 128)
            return UPPER_USE_DIRTIES;
        use = legacy ? use : UPPER_USE_VEX;
    }
    return use;
}

/* Returns the hazard of the use, or 0. */
static uint8_t advance(enum upper_state *state, enum upper_use use, const struct core *core)
{
    if (use == UPPER_USE_LEGACY) {
        if (*state != UPPER_DIRTY)
            return 0;
        *state = core->upper_transition ? UPPER_SAVED : UPPER_DIRTY;
        return core->upper_transition ? HAZARD_TRANSITION : HAZARD_MERGE;
    }
    const bool restores = *state == UPPER_SAVED;
    if (use == UPPER_USE_CLEANS)
        *state = UPPER_CLEAN;
    else if (use == UPPER_USE_DIRTIES || restores)
        *state = UPPER_DIRTY;
    return restores ? HAZARD_TRANSITION : 0;
}

void upper_halves_find(struct builder *builder)
{
    const struct core *core = builder->core;
    const struct body *body = builder->body;
    if (!core->upper_transition && !core->upper_merge)
        return;
    enum upper_state state = core->upper_dirty ? UPPER_DIRTY : UPPER_CLEAN;
    /* A loop finds what its first pass has left. Only SSE among dirty halves costs anything. */
    unsigned uses = UINT_MAX; /* a bit for each enum upper_use that a pass has */
    for (int passes = body->repetition == REPEAT_NEVER ? 1 : 2;
         passes-- > 0 && uses >> UPPER_USE_LEGACY & 1 &&
         (core->upper_dirty || uses >> UPPER_USE_DIRTIES & 1);) {
        uses = 0;
        for (uint32_t n = 0; n < body->count; n++) {
            const enum upper_use use = builder->upper_uses
                                           ? builder->upper_uses[body->order[n].instruction]
                                           : upper_use_of(builder, n);
            uses |= 1U << use;
            const uint8_t hazard = use ? advance(&state, use, core) : 0;
            if (hazard && !passes)
                builder_add_hazard(builder, n, hazard);
        }
    }
}

void upper_halves_add_transition(struct builder *builder)
{
    builder->slots_left = 1;
    builder_next_slot(builder);
    struct uop *uop = builder_add_uop(builder, UOP_COMPUTE, 0,
                                      &(struct value_list){{VALUE_PENDING, VALUE_FENCE}, 2});
    uop->results[0] = VALUE_FENCE;
    uop->latencies[0] = (uint16_t)MIN(builder->core->upper_transition, UINT16_MAX);
}
