#include "loop/loop.h"

#include "base/util.h"
#include "sim/line_plan.h"

static bool fail_decoding(enum decode_status status, const uint8_t *bytes, size_t size,
                          size_t offset, struct error *error)
{
    enum {
        SHOWN_BYTES = 8
    };
    error_set(error, "%s at offset %zu:",
              status == DECODE_TRUNCATED ? "the bytes end in the middle of the instruction"
                                         : "no valid x86-64 instruction",
              offset);
    for (size_t i = offset; i < MIN(size, offset + SHOWN_BYTES); i++)
        error_append(error, " %02x", bytes[i]);
    return false;
}

static bool goes_backward(const struct instruction *instruction)
{
    const bool direct = instruction->control == CONTROL_BRANCH ||
                        (instruction->control == CONTROL_JUMP && !instruction->indirect);
    /* The difference, as a target before address 0 wraps around. */
    return direct && (int64_t)(instruction->target - instruction->address) <= 0;
}

bool loop_from_bytes(struct loop *loop, struct arena *arena, struct decoder *decoder,
                     const uint8_t *bytes, size_t size, uint64_t address, struct error *error)
{
    if (size == 0)
        return FAIL(error, "there is no code");

    /* Few loops average under 3 bytes an instruction, so the array seldom moves. */
    size_t count = 0, capacity = MIN(size / 3 + 2, LOOP_MAX_INSTRUCTIONS);
    struct instruction *instructions = ARENA_NEW_RAW(arena, struct instruction, capacity);
    for (size_t offset = 0; offset < size;) {
        if (count == LOOP_MAX_INSTRUCTIONS)
            return FAIL(error, "a loop may have at most %d instructions", LOOP_MAX_INSTRUCTIONS);
        struct instruction *next = ARENA_APPEND(arena, instructions, count, capacity);
        const enum decode_status status =
            decoder_decode(decoder, bytes + offset, size - offset, address + offset, next);
        if (status != DECODE_OK)
            return fail_decoding(status, bytes, size, offset, error);
        offset += next->length;
    }

    bool *taken = ARENA_NEW(arena, bool, count);
    taken[count - 1] = goes_backward(&instructions[count - 1]);
    *loop = (struct loop){
        .instructions = instructions,
        .taken = taken,
        .count = (uint32_t)count,
        .closed = taken[count - 1],
    };
    return true;
}

void loop_align(struct loop *loop, uint32_t offset)
{
    loop->shift = (uint8_t)((offset - loop->instructions[0].address) % LINE_BYTES);
}

uint64_t loop_written_registers(const struct loop *loop)
{
    uint64_t written = 0;
    for (uint32_t n = 0; n < loop->count; n++)
        for (size_t i = 0; i < loop->instructions[n].operand_count; i++) {
            const struct operand *operand = &loop->instructions[n].operands[i];
            if (operand->kind == OPERAND_REGISTER && operand->written &&
                reg_is_general(operand->reg))
                written |= UINT64_C(1) << operand->reg;
        }
    return written;
}

uint32_t loop_listed(const struct loop *loop)
{
    uint32_t count = loop->count;
    for (uint32_t place = 0; loop->unrolling > 1 && place < loop->count; place++)
        count -= loop->roles[place].repeats;
    return count;
}

uint32_t loop_place(const struct loop *loop, uint32_t number, uint32_t from)
{
    if (loop->unrolling <= 1)
        return number >= from ? MIN(number, loop->count) : loop->count;
    while (from < loop->count && loop->roles[from].number != number)
        from++;
    return from;
}

bool loop_has(const struct loop *loop, enum control control)
{
    for (uint32_t n = 0; n < loop->count; n++)
        if (loop->instructions[n].control == control)
            return true;
    return false;
}

bool loop_find_same(uint32_t *number, const struct loop *loop, const struct loop *other)
{
    const uint32_t place = loop_place(other, *number, 0);
    for (uint32_t n = 0; place < other->count && n < loop->count; n++)
        if (loop->instructions[n].address == other->instructions[place].address) {
            *number = loop_number(loop, n);
            return true;
        }
    return false;
}

struct role *loop_own_roles(struct loop *loop, struct arena *arena)
{
    struct role *roles = ARENA_NEW(arena, struct role, loop->count);
    for (uint32_t n = 0; n < loop->count; n++)
        roles[n] = loop->roles ? loop->roles[n] : (struct role){.number = n};
    loop->roles = roles;
    return roles;
}
