#include "model/pattern.h"

#include "base/util.h"
#include "model/value.h"

enum test {
    TEST_GENERAL, /* these have the letters below, in this order */
    TEST_VECTOR,
    TEST_MEMORY,
    TEST_MASK,
    TEST_MMX,
    TEST_X87,
    TEST_TILE,
    TEST_IMMEDIATE,
    TEST_ANY,
    TEST_CL,
    TEST_CONSTANT,
    TEST_REST, /* `...` */
};

enum {
    MOST_CONSTANT = 1
};

static const char letters[] = "rvmkxsti*";

/* A compiled pattern is an array of tests, each with the separator that followed it. */
struct pattern {
    uint8_t test;    /* enum test */
    char separator;  /* `/`, `,`, a blank, or 0 at the end */
    uint16_t number; /* bits, or 0 for any; the value of a constant */
};

static bool compile_test(struct span text, struct pattern *pattern, struct error *error)
{
    const char *letter = text.length ? strchr(letters, letter_lower(text.text[0])) : NULL;
    uint32_t number = 0;
    if (letter) {
        const struct span digits = {text.text + 1, text.length - 1};
        pattern->test = (uint8_t)(letter - letters);
        if (!digits.length)
            return true;
        if (pattern->test == TEST_IMMEDIATE)
            pattern->test = TEST_CONSTANT;
        const bool valid = pattern->test == TEST_CONSTANT
                               ? value_parse_whole(digits, 0, MOST_CONSTANT, &number, error)
                               : pattern->test <= TEST_MEMORY &&
                                     value_parse_whole(digits, 8, UINT16_MAX, &number, error);
        pattern->number = (uint16_t)number;
        if (valid)
            return true;
    } else if (span_is_nocase(text, "cl")) {
        pattern->test = TEST_CL;
        return true;
    } else if (span_is_nocase(text, "...")) {
        pattern->test = TEST_REST;
        return pattern->separator == ' ' || !pattern->separator ||
               FAIL(error, "'...' must end its pattern");
    }
    return FAIL(error, "'%.*s' is no operand, such as r, v256, m, i, cl or *",
                SPAN_ARGUMENTS(text));
}

static bool is_separator(char c)
{
    return c == '/' || c == ',' || c == ' ';
}

const struct pattern *pattern_compile(const char *text, struct arena *arena, struct error *error)
{
    size_t count = 1;
    for (const char *c = text; *c; c++)
        count += is_separator(*c);
    struct pattern *tests = ARENA_NEW(arena, struct pattern, count);
    for (size_t i = 0; i < count; i++) {
        struct span test = {text, 0};
        while (text[test.length] && !is_separator(text[test.length]))
            test.length++;
        tests[i].separator = text[test.length];
        if (!compile_test(test, &tests[i], error))
            return NULL;
        text += test.length + 1;
    }
    return tests;
}

static bool passes(const struct pattern *pattern, const struct operand *operand)
{
    const unsigned reg = operand->kind == OPERAND_REGISTER ? operand->reg : REGISTER_NONE;
    const bool sized = !pattern->number || pattern->number == operand->bits;
    switch ((enum test)pattern->test) {
    case TEST_GENERAL:
        return reg_is_general(reg) && sized;
    case TEST_VECTOR:
        return reg_is_vector(reg) && sized;
    case TEST_MEMORY:
        return operand->kind == OPERAND_MEMORY && sized;
    case TEST_MASK:
        return reg_is_mask(reg);
    case TEST_MMX:
        return reg_is_mmx(reg);
    case TEST_X87:
        return reg_is_x87(reg);
    case TEST_TILE:
        return reg >= REGISTER_TMM0 && reg < REGISTER_X87_STATUS;
    case TEST_IMMEDIATE:
        return operand->kind == OPERAND_IMMEDIATE;
    case TEST_CL:
        return reg == REGISTER_RCX && operand->bits == 8 && !operand->high_byte;
    case TEST_CONSTANT:
        return operand->kind == OPERAND_IMMEDIATE && operand->immediate == pattern->number;
    case TEST_ANY:
    case TEST_REST:
        break;
    }
    return true;
}

uint32_t pattern_view_of(const struct operand *operand)
{
    const unsigned reg = operand->reg;
    /* One register stands for all that passes() takes alike. */
    const unsigned like = reg_is_vector(reg)                           ? REGISTER_V0
                          : reg_is_general(reg) && reg != REGISTER_RCX ? REGISTER_RAX
                                                                       : reg;
    const unsigned detail = operand->kind == OPERAND_REGISTER ? 2 * like + operand->high_byte
                            : operand->kind == OPERAND_IMMEDIATE
                                ? (unsigned)MIN((uint64_t)operand->immediate, MOST_CONSTANT + 1)
                                : 0;
    return (uint32_t)operand->bits << 16 | detail << 2 | operand->kind;
}

bool pattern_matches(const struct pattern *pattern, const struct instruction *instruction)
{
    unsigned position = 0;
    bool fits = true, passed = false;
    for (;; pattern++) {
        if (fits && pattern->test == TEST_REST)
            return true;
        passed = passed || (fits && position < instruction->explicit_count &&
                            passes(pattern, &instruction->operands[position]));
        if (pattern->separator == '/')
            continue;
        fits = passed;
        passed = false;
        position++;
        if (pattern->separator == ',')
            continue;
        if (fits && position == instruction->explicit_count)
            return true;
        if (!pattern->separator)
            return false;
        position = 0;
        fits = true;
    }
}
