#include "x86/zydis.h"

#include "base/util.h"

/* The largest tile, 16 rows of 64 bytes: its real shape is set only when the code runs. */
enum {
    TILE_BITS = 16 * 64 * 8
};

enum decode_status zydis_identify(const uint8_t *bytes, size_t size, struct zydis_instruction *from)
{
    ZydisDecoderInit(&from->decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    /* No current core has MPX: its instructions run as the nops whose encodings they took. */
    ZydisDecoderEnableMode(&from->decoder, ZYDIS_DECODER_MODE_MPX, ZYAN_FALSE);

    const ZyanStatus status =
        ZydisDecoderDecodeInstruction(&from->decoder, &from->context, bytes, size, &from->head);
    if (size == 0 || status == ZYDIS_STATUS_NO_MORE_DATA)
        return DECODE_TRUNCATED;
    if (!ZYAN_SUCCESS(status))
        return DECODE_INVALID;

    /* Knights Corner had encodings of its own, which every x86-64 core refuses. */
    const ZydisISAExt extension = from->head.meta.isa_ext;
    const bool foreign = extension == ZYDIS_ISA_EXT_KNC || extension == ZYDIS_ISA_EXT_KNCE ||
                         extension == ZYDIS_ISA_EXT_KNCV;
    return foreign ? DECODE_INVALID : DECODE_OK;
}

/* With 32-bit addressing and REX.B, Zydis 4.0 takes a SIB byte without a base for r13d. */
static void mend_missing_base(struct zydis_instruction *from)
{
    const ZydisDecodedInstructionRaw *raw = &from->head.raw;
    if (!(from->head.attributes & ZYDIS_ATTRIB_HAS_SIB) || raw->modrm.mod || raw->sib.base != 5)
        return;
    for (unsigned i = 0; i < from->head.operand_count_visible; i++) {
        if (from->operands[i].type != ZYDIS_OPERAND_TYPE_MEMORY)
            continue;
        ZydisDecodedOperandMem *memory = &from->operands[i].mem;
        memory->base = ZYDIS_REGISTER_NONE;
        memory->disp.has_displacement = ZYAN_TRUE;
        memory->disp.value = raw->disp.value;
    }
}

static bool add_operands(struct zydis_instruction *from)
{
    if (from->head.operand_count &&
        !ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&from->decoder, &from->context, &from->head,
                                                 from->operands, from->head.operand_count)))
        return false;
    mend_missing_base(from);
    return true;
}

enum decode_status zydis_decode(const uint8_t *bytes, size_t size, struct zydis_instruction *from)
{
    const enum decode_status status = zydis_identify(bytes, size, from);
    return status != DECODE_OK || add_operands(from) ? status : DECODE_INVALID;
}

static struct operand register_operand(ZydisRegister name)
{
    static const struct {
        uint16_t first, last, reg, bits;
    } ranges[] = {
        {ZYDIS_REGISTER_RAX, ZYDIS_REGISTER_R15, REGISTER_RAX, 64},
        {ZYDIS_REGISTER_NONE, ZYDIS_REGISTER_NONE, REGISTER_NONE, 0},
        {ZYDIS_REGISTER_EAX, ZYDIS_REGISTER_R15D, REGISTER_RAX, 32},
        {ZYDIS_REGISTER_XMM0, ZYDIS_REGISTER_XMM31, REGISTER_V0, 128},
        {ZYDIS_REGISTER_YMM0, ZYDIS_REGISTER_YMM31, REGISTER_V0, 256},
        {ZYDIS_REGISTER_ZMM0, ZYDIS_REGISTER_ZMM31, REGISTER_V0, 512},
        {ZYDIS_REGISTER_AX, ZYDIS_REGISTER_R15W, REGISTER_RAX, 16},
        {ZYDIS_REGISTER_AL, ZYDIS_REGISTER_BL, REGISTER_RAX, 8},
        {ZYDIS_REGISTER_AH, ZYDIS_REGISTER_BH, REGISTER_RAX, 8},
        {ZYDIS_REGISTER_SPL, ZYDIS_REGISTER_R15B, REGISTER_RSP, 8},
        {ZYDIS_REGISTER_K0, ZYDIS_REGISTER_K7, REGISTER_K0, 64},
        {ZYDIS_REGISTER_MM0, ZYDIS_REGISTER_MM7, REGISTER_MM0, 64},
        {ZYDIS_REGISTER_ST0, ZYDIS_REGISTER_ST7, REGISTER_ST0, 80},
        {ZYDIS_REGISTER_TMM0, ZYDIS_REGISTER_TMM7, REGISTER_TMM0, TILE_BITS},
        {ZYDIS_REGISTER_X87STATUS, ZYDIS_REGISTER_X87STATUS, REGISTER_X87_STATUS, 16},
    };
    struct operand operand = {.kind = OPERAND_REGISTER, .elements = 1, .bits = 64};
    operand.reg = REGISTER_OTHER;
    if (name >= ZYDIS_REGISTER_ES && name <= ZYDIS_REGISTER_GS)
        operand.bits = 16;
    operand.high_byte = name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (name >= ranges[i].first && name <= ranges[i].last) {
            operand.reg = (uint8_t)(ranges[i].reg + name - ranges[i].first);
            operand.bits = ranges[i].bits;
            break;
        }
    }
    return operand;
}

/* A gather or a scatter has as many lanes as the longer of its indices and its data allow. */
static uint8_t lane_count(const ZydisDecodedInstruction *head, const struct operand *memory)
{
    const unsigned index_bits = head->opcode & 1 ? 64 : 32;
    const unsigned data_bits = memory->bits ? memory->bits : 32;
    return (uint8_t)(head->avx.vector_length / MAX(index_bits, data_bits));
}

static struct operand memory_operand(const ZydisDecodedInstruction *head,
                                     const ZydisDecodedOperand *from, uint64_t address)
{
    const ZydisDecodedOperandMem *memory = &from->mem;
    const struct operand index = register_operand(memory->index);
    struct operand operand = {.kind = OPERAND_MEMORY, .elements = 1, .bits = from->size};
    operand.address = (struct address){
        .displacement = memory->disp.value,
        .index = index.reg,
        .scale = index.reg ? memory->scale : 1,
        .segment = memory->segment == ZYDIS_REGISTER_FS   ? SEGMENT_FS
                   : memory->segment == ZYDIS_REGISTER_GS ? SEGMENT_GS
                                                          : SEGMENT_FLAT,
        .rip_relative = memory->base == ZYDIS_REGISTER_RIP || memory->base == ZYDIS_REGISTER_EIP,
        .narrow = head->address_width == 32,
    };
    if (operand.address.rip_relative)
        operand.address.displacement =
            (int64_t)(address + head->length + (uint64_t)memory->disp.value);
    else
        operand.address.base = register_operand(memory->base).reg;
    if (head->meta.category == ZYDIS_CATEGORY_AMX_TILE && !operand.bits)
        operand.bits = TILE_BITS;
    if (reg_is_vector(index.reg)) {
        operand.address.index_bits = index.bits;
        operand.elements = lane_count(head, &operand);
    }
    operand.broadcast = head->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX && head->raw.evex.b;
    return operand;
}

struct operand zydis_operand(const ZydisDecodedInstruction *head, const ZydisDecodedOperand *from,
                             uint64_t address)
{
    if (from->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return register_operand(from->reg.value);
    if (from->type == ZYDIS_OPERAND_TYPE_MEMORY)
        return memory_operand(head, from, address);

    struct operand operand = {.kind = OPERAND_IMMEDIATE, .elements = 1, .bits = from->size};
    const uint64_t origin = from->imm.is_relative ? address + head->length : 0;
    operand.immediate = (int64_t)(origin + from->imm.value.u);
    return operand;
}

bool zydis_is_explicit(const ZydisDecodedInstruction *head, const ZydisDecodedOperand *operand)
{
    /* Zydis shows the unused register field of a long nop as a second operand. */
    if (head->mnemonic == ZYDIS_MNEMONIC_NOP && operand->id > 0)
        return false;
    /* It shows st0 for some encodings of these comparisons, and hides it for others. */
    const ZydisMnemonic mnemonic = head->mnemonic;
    if ((mnemonic == ZYDIS_MNEMONIC_FCOM || mnemonic == ZYDIS_MNEMONIC_FCOMP ||
         mnemonic == ZYDIS_MNEMONIC_FUCOM || mnemonic == ZYDIS_MNEMONIC_FUCOMP) &&
        head->operand_count_visible == 2)
        return operand->id == 1;
    if (mnemonic == ZYDIS_MNEMONIC_CLZERO)
        return false;
    return operand->id < head->operand_count_visible &&
           operand->encoding != ZYDIS_OPERAND_ENCODING_MASK;
}

void zydis_convert(const struct zydis_instruction *from, struct instruction *instruction)
{
    const ZydisDecodedInstruction *head = &from->head;
    if (head->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX && head->raw.evex.aaa) {
        instruction->mask = REGISTER_K0 + head->raw.evex.aaa;
        instruction->zeroing = head->raw.evex.z;
    }
    for (unsigned i = 0; i < head->operand_count_visible; i++)
        if (zydis_is_explicit(head, &from->operands[i]))
            instruction->operands[instruction->operand_count++] =
                zydis_operand(head, &from->operands[i], instruction->address);
    instruction->explicit_count = instruction->operand_count;
}
