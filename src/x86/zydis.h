/* Reading an instruction with Zydis. */
#ifndef UFS_X86_ZYDIS_H
#define UFS_X86_ZYDIS_H

#include "x86/instruction.h"

#include <Zydis/Decoder.h>

/* An instruction as Zydis gives it. */
struct zydis_instruction {
    ZydisDecoder decoder;
    ZydisDecoderContext context;
    ZydisDecodedInstruction head;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

/* Fills all but the operands. */
enum decode_status zydis_identify(const uint8_t *bytes, size_t size,
                                  struct zydis_instruction *from);

/* Fills the operands too. */
enum decode_status zydis_decode(const uint8_t *bytes, size_t size, struct zydis_instruction *from);

/* One operand, as yet neither read nor written. `address` is that of the instruction. */
struct operand zydis_operand(const ZydisDecodedInstruction *head, const ZydisDecodedOperand *from,
                             uint64_t address);

/* Whether the operand is one of an instruction's explicit ones. */
bool zydis_is_explicit(const ZydisDecodedInstruction *head, const ZydisDecodedOperand *operand);

/* Fills the write mask and the explicit operands, given the address. */
void zydis_convert(const struct zydis_instruction *from, struct instruction *instruction);

#endif
