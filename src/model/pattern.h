/* The operand patterns of classes.xml, such as `r/m,i v256,...`. */
#ifndef UFS_MODEL_PATTERN_H
#define UFS_MODEL_PATTERN_H

#include "base/arena.h"
#include "x86/instruction.h"

struct pattern;

/* Compiles one or more blank-separated patterns, or returns NULL. */
const struct pattern *pattern_compile(const char *text, struct arena *arena, struct error *error);

/* Whether any of the patterns fits the instruction's explicit operands. */
bool pattern_matches(const struct pattern *pattern, const struct instruction *instruction);

/* Patterns cannot tell apart two operands for which this is the same. */
uint32_t pattern_view_of(const struct operand *operand);

#endif
