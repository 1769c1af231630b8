/* One decoded instruction with its exact reads and writes: all that later layers know of x86. */
#ifndef UFS_X86_INSTRUCTION_H
#define UFS_X86_INSTRUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whole architectural registers; an operand's `bits` and `high_byte` give the part. */
enum reg {
    REGISTER_NONE,
    REGISTER_RAX, /* the general registers, in the order of their encoding */
    REGISTER_RCX,
    REGISTER_RDX,
    REGISTER_RBX,
    REGISTER_RSP,
    REGISTER_RBP,
    REGISTER_RSI,
    REGISTER_RDI,
    REGISTER_R8,
    REGISTER_R9,
    REGISTER_R10,
    REGISTER_R11,
    REGISTER_R12,
    REGISTER_R13,
    REGISTER_R14,
    REGISTER_R15,
    REGISTER_V0,                     /* xmm, ymm or zmm 0 to 31 */
    REGISTER_K0 = REGISTER_V0 + 32,  /* masks */
    REGISTER_MM0 = REGISTER_K0 + 8,  /* MMX */
    REGISTER_ST0 = REGISTER_MM0 + 8, /* x87, counted from the top of the stack: see `x87_pushes` */
    REGISTER_TMM0 = REGISTER_ST0 + 8,
    REGISTER_X87_STATUS =
        REGISTER_TMM0 + 8, /* the condition codes, as `fcom` writes and `fnstsw` reads */
    REGISTER_OTHER,        /* segment, control, debug and bound registers */
    REGISTER_COUNT,
};

enum flag {
    FLAG_CF = 1 << 0,
    FLAG_PF = 1 << 1,
    FLAG_AF = 1 << 2,
    FLAG_ZF = 1 << 3,
    FLAG_SF = 1 << 4,
    FLAG_OF = 1 << 5,
    FLAG_DF = 1 << 6,
};

enum operand_kind {
    OPERAND_REGISTER,
    OPERAND_MEMORY,
    OPERAND_IMMEDIATE, /* also a branch's target */
};

enum segment {
    SEGMENT_FLAT,
    SEGMENT_FS,
    SEGMENT_GS,
};

struct address {
    int64_t displacement; /* if `rip_relative`: the target, the next instruction's address added */
    uint8_t base;         /* enum reg */
    uint8_t index;        /* enum reg; a vector register in a gather or a scatter */
    uint8_t scale;
    uint8_t segment;     /* enum segment */
    uint16_t index_bits; /* the width of a vector index register, else 0 */
    bool rip_relative;
    bool narrow; /* 32-bit addressing */
};

/*
 * A register is read if its old value reaches the result, as in `cmov`, `cvtsi2sd`, `pinsrd` or
 * merge masking. Two merges are left to the core and do not count as reads: a write of 8 or 16
 * bits of a general register, and the bits above 128 after a legacy SSE write.
 *
 * Memory that is neither read nor written is only an address: `lea`, a long `nop`, a prefetch.
 * An implicit stack operand is relative to rsp as the instruction finds it: `push` writes
 * [rsp-8], `pop` reads [rsp]. Both also have rsp as an implicit operand, read and written.
 */
struct operand {
    uint8_t kind; /* enum operand_kind */
    bool read, written;
    bool high_byte;   /* ah, ch, dh, bh */
    uint16_t bits;    /* of the register, or of the access; of one element if `elements` > 1 */
    uint8_t elements; /* separate accesses of a gather or a scatter, else 1 */
    bool broadcast;   /* EVEX {1toN}: `bits` is the one element that is loaded */
    union {
        uint8_t reg; /* enum reg */
        struct address address;
        int64_t immediate;
    };
};

enum encoding {
    ENCODING_LEGACY,
    ENCODING_VEX, /* XOP too */
    ENCODING_EVEX,
};

enum control {
    CONTROL_NEXT,
    CONTROL_BRANCH, /* conditional, to `target` */
    CONTROL_JUMP,   /* to `target`, unless `indirect` */
    CONTROL_CALL,   /* likewise */
    CONTROL_RETURN,
    CONTROL_TRAP, /* ud2, int3, hlt: nothing follows */
};

enum {
    INSTRUCTION_MAX_BYTES = 15,
    INSTRUCTION_MAX_OPERANDS = 8,
    MNEMONIC_SIZE = 24,
};

struct instruction {
    uint64_t address;
    uint64_t target;
    /*
     * Intel's name in lower case, without prefixes: `je`, `cmovae`, `shl`, `mov` (never `movabs`),
     * `cmpps` (the predicate is an immediate), `movsb`.
     */
    char mnemonic[MNEMONIC_SIZE];
    uint8_t bytes[INSTRUCTION_MAX_BYTES];
    uint8_t length;
    uint8_t opcode_offset; /* of the main opcode byte: past prefixes and escapes such as 0f */
    uint8_t operation;     /* enum operation, of x86/operation.h */
    uint8_t encoding;      /* enum encoding */
    uint8_t control;       /* enum control */
    bool indirect;
    bool locked;                       /* by its prefix, or `xchg` with memory */
    bool repeated;                     /* a string instruction with `rep` */
    bool length_changing_prefix;       /* 66 or 67 changes the size of an immediate or address */
    uint8_t immediate_bytes;           /* as encoded */
    uint8_t displacement_bytes;        /* as encoded */
    uint8_t flags_read, flags_written; /* enum flag; one left undefined counts as written */
    uint8_t mask;                      /* the EVEX write mask, which is read, or REGISTER_NONE */
    bool zeroing;
    /*
     * x87 operands are read as the stack stands on entry. Then come the pushes, then the writes,
     * then the pops: `fld st1` reads st1 and writes st0; `faddp` reads st0 and st1 and writes st1.
     */
    uint8_t x87_pushes, x87_pops;
    uint8_t explicit_count; /* these come first, in Intel order, without the write mask */
    uint8_t operand_count;
    struct operand operands[INSTRUCTION_MAX_OPERANDS];
};

enum decode_status {
    DECODE_OK,
    DECODE_TRUNCATED, /* the bytes end in the middle of an instruction */
    DECODE_INVALID,
};

static inline bool reg_is_general(unsigned reg)
{
    return reg >= REGISTER_RAX && reg <= REGISTER_R15;
}

static inline bool reg_is_vector(unsigned reg)
{
    return reg >= REGISTER_V0 && reg < REGISTER_K0;
}

static inline bool reg_is_mask(unsigned reg)
{
    return reg >= REGISTER_K0 && reg < REGISTER_MM0;
}

static inline bool reg_is_mmx(unsigned reg)
{
    return reg >= REGISTER_MM0 && reg < REGISTER_ST0;
}

static inline bool reg_is_x87(unsigned reg)
{
    return reg >= REGISTER_ST0 && reg < REGISTER_TMM0;
}

/* "rax", "r8d", "ymm3", "k1". */
const char *reg_name(unsigned reg, unsigned bits, bool high_byte);

/* Whether it reads any part of the register: as an operand, in an address or as its mask. */
bool instruction_reads(const struct instruction *instruction, unsigned reg);

/* Whether it writes any part of the register. */
bool instruction_writes(const struct instruction *instruction, unsigned reg);

#endif
