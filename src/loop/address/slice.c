#include "loop/address/slice.h"

_Static_assert(VARIABLE_COUNT <= 64, "a variable_set has a bit for each variable");

struct effects {
    variable_set addressing; /* read for an access, and so always needed */
    variable_set reads, writes, wanted;
    bool gathers; /* or scatters */
};

static struct effects effects_of(const struct instruction *instruction, bool accesses)
{
    struct effects effects = {
        .reads = variables_of_flags(instruction->flags_read) | variables_of_reg(instruction->mask),
        .writes = variables_of_flags(instruction->flags_written),
    };
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_REGISTER) {
            const variable_set variable = variables_of_reg(operand->reg);
            const bool merges = operand->bits < 32 && reg_is_general(operand->reg);
            effects.reads |= operand->read || merges ? variable : 0;
            effects.writes |= operand->written ? variable : 0;
        } else if (operand->kind == OPERAND_MEMORY) {
            const struct address *address = &operand->address;
            *(accesses ? &effects.addressing : &effects.reads) |=
                variables_of_reg(address->base) |
                (reg_is_general(address->index) ? VARIABLE_BIT(address->index) : 0);
            effects.writes |= operand->written ? VARIABLE_BIT(VARIABLE_MEMORY) : 0;
            effects.gathers |= reg_is_vector(address->index);
        }
    }
    if (instruction->repeated)
        effects.addressing |= VARIABLE_BIT(REGISTER_RCX);
    if (instruction->control == CONTROL_CALL)
        effects.writes |= VARIABLE_BIT(REGISTER_RAX) | VARIABLE_BIT(REGISTER_V0);
    return effects;
}

/* Walks the loop backwards from what is needed at its end, to what is needed at its start. */
static variable_set mark_wanted(struct effects *effects, uint32_t count, variable_set needed)
{
    for (uint32_t i = count; i--;) {
        struct effects *at = &effects[i];
        at->wanted = at->writes & needed;
        if (at->wanted)
            needed = (needed & ~(at->writes & ~VARIABLE_BIT(VARIABLE_MEMORY))) | at->reads;
        needed |= at->addressing;
    }
    return needed;
}

/* The FNV-1a hash. */
static uint32_t function_of(const struct instruction *instruction)
{
    uint32_t hash = UINT32_C(2166136261) ^ instruction->operands[0].bits;
    for (const char *letter = instruction->mnemonic; *letter; letter++)
        hash = (hash ^ (uint8_t)*letter) * UINT32_C(16777619);
    return hash | 256;
}

void slice_find(struct slice *slice, struct arena *arena, const struct loop *loop,
                const uint32_t *first_access, bool stored_values)
{
    struct effects *effects = ARENA_NEW_RAW(arena, struct effects, loop->count);
    variable_set needed = stored_values ? VARIABLE_BIT(VARIABLE_MEMORY) : 0;
    variable_set written = 0;
    for (uint32_t i = 0; i < loop->count; i++) {
        effects[i] = effects_of(&loop->instructions[i], first_access[i] < first_access[i + 1]);
        written |= effects[i].writes;
    }
    /* The set only grows, so this ends within as many rounds as there are variables. */
    for (variable_set before = ~needed; needed != before;) {
        before = needed;
        needed = mark_wanted(effects, loop->count, needed);
    }

    *slice = (struct slice){.steps = ARENA_NEW_RAW(arena, struct slice_step, loop->count),
                            .inputs = needed};
    for (uint32_t i = 0; i < loop->count; i++) {
        const struct instruction *instruction = &loop->instructions[i];
        if (effects[i].wanted)
            slice->steps[slice->count++] =
                (struct slice_step){effects[i].wanted,      i,     function_of(instruction),
                                    instruction->operation, false, instruction_sum(instruction)};
        else if (first_access[i] < first_access[i + 1])
            slice->steps[slice->count++] = (struct slice_step){
                .instruction = i,
                .fixed = !effects[i].gathers && !(effects[i].addressing & written)};
    }
}
