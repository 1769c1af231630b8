#include "x86/accesses.h"

#include "base/util.h"
#include "x86/operation.h"

/* Adds the stores of those operands, or their other accesses, to the `count` that there are. */
ALWAYS_INLINE uint32_t list_side(const struct instruction *instruction, unsigned operands,
                                 bool stores, struct operand_access *accesses, uint32_t count)
{
    for (; operands; operands &= operands - 1) {
        const uint8_t n = (uint8_t)__builtin_ctz(operands);
        const struct operand *operand = &instruction->operands[n];
        struct operand_access access = {.kind = stores ? ACCESS_STORE : ACCESS_LOAD,
                                        .operand = n,
                                        .bytes = (uint16_t)MAX(operand->bits / 8, 1)};
        if (!stores && !operand->read && !operand->written && instruction_prefetches(instruction)) {
            access.kind = ACCESS_PREFETCH;
            access.bytes = 1;
        } else if (!(stores ? operand->written : operand->read)) {
            continue;
        }
        uint32_t end = MIN(count + MAX(operand->elements, 1U), INSTRUCTION_MAX_ACCESSES);
        while (count < end)
            accesses[count++] = access;
    }
    return count;
}

uint32_t instruction_accesses(const struct instruction *instruction,
                              struct operand_access accesses[INSTRUCTION_MAX_ACCESSES])
{
    /* Most have none, and this finds that without a branch. */
    unsigned in_memory = 0;
#pragma GCC unroll 8
    for (unsigned n = 0; n < INSTRUCTION_MAX_OPERANDS; n++)
        in_memory |= (unsigned)(instruction->operands[n].kind == OPERAND_MEMORY) << n;
    in_memory &= (1U << instruction->operand_count) - 1;
    return in_memory ? list_side(instruction, in_memory, true, accesses,
                                 list_side(instruction, in_memory, false, accesses, 0))
                     : 0;
}
