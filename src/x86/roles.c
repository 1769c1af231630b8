#include "x86/roles.h"

#include "x86/operation.h"
#include "x86/role_table.h"

#include <string.h>

/* Three names cover several instructions each, which their number of operands tells apart. */
static struct role_entry find_roles(struct role_index *index, ZydisMnemonic mnemonic,
                                    const struct instruction *instruction)
{
    const bool shared = mnemonic == ZYDIS_MNEMONIC_IMUL || mnemonic == ZYDIS_MNEMONIC_MOVSD ||
                        mnemonic == ZYDIS_MNEMONIC_CMPSD;
    const unsigned count = instruction->explicit_count;
    struct role_entry *row = &index->rows[mnemonic];
    if (shared)
        row = &index->shared_rows[mnemonic == ZYDIS_MNEMONIC_IMUL    ? 0
                                  : mnemonic == ZYDIS_MNEMONIC_MOVSD ? 1
                                                                     : 2][count];
    if (!row->row) {
        char name[MNEMONIC_SIZE + 2];
        char *end = stpcpy(name, instruction->mnemonic);
        if (shared)
            memcpy(end, (const char[]){'/', (char)('0' + count), '\0'}, 3);
        *row = (struct role_entry){role_table_find(name) + 1, operation_named(name)};
    }
    return *row;
}

static void mark_explicit(const struct roles *roles, struct instruction *instruction)
{
    for (unsigned i = 0; i < instruction->explicit_count; i++) {
        struct operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_IMMEDIATE)
            continue;
        switch (i < sizeof roles->letters ? roles->letters[i] : 'r') {
        case '-':
            break;
        case 'w':
            operand->written = true;
            break;
        case 'x':
            operand->read = operand->written = true;
            break;
        case 'm':
            operand->read = operand->kind == OPERAND_REGISTER;
            operand->written = true;
            break;
        case 'd':
            operand->read = instruction->encoding == ENCODING_LEGACY;
            operand->written = true;
            break;
        default:
            operand->read = true;
            break;
        }
    }
}

static unsigned bits_of(unsigned size, const struct layout *layout,
                        const struct instruction *instruction)
{
    switch (size) {
    case SIZE_OF_FIRST:
        return instruction->operands[0].bits;
    case SIZE_OF_ELEMENT:
        return layout->opcode & 1 ? layout_operand_bits(layout, 32) : 8;
    case SIZE_OF_STACK:
        return layout_operand_bits(layout, 64);
    case SIZE_OF_ADDRESS:
        return layout->prefixes & PREFIX_ADDRESS_SIZE ? 32 : 64;
    case SIZE_OF_LENGTH:
        return layout->wide ? 64 : 32;
    case SIZE_HIGH_BYTE:
        return 8;
    default:
        return size;
    }
}

static void add_implicit(struct implicit from, const struct layout *layout,
                         struct instruction *instruction)
{
    struct operand operand = {
        .kind = from.place == PLACE_REGISTER ? OPERAND_REGISTER : OPERAND_MEMORY,
        .read = from.access & ACCESS_READ,
        .written = from.access & ACCESS_WRITE,
        .high_byte = from.size == SIZE_HIGH_BYTE,
        .bits = (uint16_t)bits_of(from.size, layout, instruction),
        .elements = 1,
    };
    if (from.place == PLACE_REGISTER) {
        operand.reg = from.reg;
    } else {
        const bool stack = from.place == PLACE_STACK || from.place == PLACE_BELOW;
        operand.address = (struct address){
            .displacement = from.place == PLACE_BELOW ? -(operand.bits / 8) : 0,
            .base = from.reg,
            .scale = 1,
            .segment = from.place == PLACE_AT ? layout->segment : SEGMENT_FLAT,
            .narrow = !stack && layout->prefixes & PREFIX_ADDRESS_SIZE,
        };
    }
    instruction->operands[instruction->operand_count++] = operand;
}

static void add_register(unsigned reg, unsigned access, unsigned size, const struct layout *layout,
                         struct instruction *instruction)
{
    add_implicit((struct implicit){(uint8_t)reg, (uint8_t)access, PLACE_REGISTER, (uint16_t)size},
                 layout, instruction);
}

/* The opcode's low four bits are the condition, and the lowest of them negates it. */
static uint8_t condition_flags(uint8_t opcode)
{
    static const uint8_t flags[] = {
        FLAG_OF, FLAG_CF, FLAG_ZF,           FLAG_CF | FLAG_ZF,
        FLAG_SF, FLAG_PF, FLAG_SF | FLAG_OF, FLAG_ZF | FLAG_SF | FLAG_OF};
    return flags[opcode >> 1 & 7];
}

static void follow_count(struct instruction *instruction)
{
    const struct operand *count = &instruction->operands[instruction->explicit_count - 1];
    if (count->kind == OPERAND_REGISTER)
        instruction->flags_read |= instruction->flags_written;
    else if ((count->immediate & (instruction->operands[0].bits == 64 ? 63 : 31)) == 0)
        instruction->flags_read = instruction->flags_written = 0;
}

/* `mul` reads al and `div` reads ax; both write ax. */
static void widen_byte(const struct layout *layout, struct instruction *instruction)
{
    const bool divides = instruction->operands[2].read;
    instruction->operand_count = 1;
    add_register(REGISTER_RAX, ACCESS_WRITE | (divides ? ACCESS_READ : 0), 16, layout, instruction);
    if (!divides)
        add_register(REGISTER_RAX, ACCESS_READ, 8, layout, instruction);
}

static void repeat(const struct layout *layout, struct instruction *instruction)
{
    instruction->repeated = true;
    instruction->flags_read |= instruction->flags_written; /* the count may be 0 */
    add_register(REGISTER_RCX, ACCESS_READ | ACCESS_WRITE, SIZE_OF_ADDRESS, layout, instruction);
}

/* Adds the others of the `count` aligned registers among which the operand's lies. */
static void add_group(const struct operand *named, unsigned first_of_kind, unsigned count,
                      const struct layout *layout, struct instruction *instruction)
{
    const unsigned first = named->reg - (named->reg - first_of_kind) % count;
    for (unsigned reg = first; reg < first + count; reg++)
        if (reg != named->reg)
            add_register(reg, named->written ? ACCESS_WRITE : ACCESS_READ, named->bits, layout,
                         instruction);
}

static void apply_rule(enum rule rule, const struct layout *layout, struct instruction *instruction)
{
    struct operand *first = &instruction->operands[0];
    const struct operand *second = &instruction->operands[1];
    switch (rule) {
    case RULE_NONE:
    case RULE_SELECT:
        break;
    case RULE_CONDITION:
        instruction->flags_read = condition_flags(layout->opcode);
        break;
    case RULE_SHIFT:
        follow_count(instruction);
        break;
    case RULE_WIDENING:
        if (first->bits == 8)
            widen_byte(layout, instruction);
        break;
    case RULE_STRING:
        if (layout->prefixes & (PREFIX_REP | PREFIX_REPNE))
            repeat(layout, instruction);
        break;
    case RULE_EXCHANGE:
        instruction->locked = first->kind == OPERAND_MEMORY;
        break;
    case RULE_SCALAR:
        first->read = first->kind == OPERAND_REGISTER && second->kind == OPERAND_REGISTER;
        break;
    case RULE_LANES:
        if (instruction->mask)
            add_register(instruction->mask, ACCESS_WRITE, 64, layout, instruction);
        break;
    case RULE_X87:
        if (first->kind == OPERAND_MEMORY) {
            first->written = false;
            add_register(REGISTER_ST0, ACCESS_READ | ACCESS_WRITE, 80, layout, instruction);
        }
        break;
    case RULE_BLOCK:
        add_group(second, REGISTER_V0, 4, layout, instruction);
        break;
    case RULE_PAIR:
        add_group(first, REGISTER_K0, 2, layout, instruction);
        break;
    case RULE_TARGET:
        add_implicit((struct implicit){first->reg, ACCESS_WRITE, PLACE_DESTINATION, 512}, layout,
                     instruction);
        break;
    }
}

void roles_apply(struct role_index *index, ZydisMnemonic mnemonic, const struct layout *layout,
                 struct instruction *instruction)
{
    const struct role_entry entry = find_roles(index, mnemonic, instruction);
    const struct roles *roles = role_table_row(entry.row - 1);
    instruction->operation = entry.operation;
    instruction->flags_read = roles->reads;
    instruction->flags_written = roles->writes;
    instruction->x87_pushes = roles->pushes;
    instruction->x87_pops = roles->pops;
    instruction->control = roles->control;
    instruction->locked = layout->prefixes & PREFIX_LOCK;

    mark_explicit(roles, instruction);
    for (const struct implicit *implicit = roles->implicit; implicit->reg; implicit++)
        add_implicit(*implicit, layout, instruction);
    apply_rule(roles->rule, layout, instruction);

    struct operand *first = &instruction->operands[0];
    if (instruction->mask && !instruction->zeroing && roles->rule != RULE_SELECT &&
        first->kind == OPERAND_REGISTER && reg_is_vector(first->reg))
        first->read = true;
    instruction->indirect = (roles->control == CONTROL_JUMP || roles->control == CONTROL_CALL) &&
                            first->kind != OPERAND_IMMEDIATE;
}
