/* What each mnemonic reads and writes. */
#ifndef UFS_X86_ROLE_TABLE_H
#define UFS_X86_ROLE_TABLE_H

#include "x86/instruction.h"

enum operand_use {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
};

/* Sizes of implicit operands that the encoding decides. All others are in bits. */
enum {
    SIZE_OF_FIRST = 1, /* as the first explicit operand */
    SIZE_OF_ELEMENT,   /* of a string instruction */
    SIZE_OF_STACK,     /* 64 bits, or 16 by a prefix */
    SIZE_OF_ADDRESS,   /* 64 bits, or 32 by a prefix */
    SIZE_OF_LENGTH,    /* 32 bits, or 64 by the W bit */
    SIZE_HIGH_BYTE,    /* ah */
};

enum place {
    PLACE_REGISTER,
    PLACE_AT,          /* memory that the register points to */
    PLACE_DESTINATION, /* likewise, whatever segment a prefix names */
    PLACE_STACK,       /* likewise, whatever any prefix says */
    PLACE_BELOW,       /* the stack just below where the register points */
};

struct implicit {
    uint8_t reg;    /* enum reg; REGISTER_NONE ends the list */
    uint8_t access; /* enum operand_use */
    uint8_t place;  /* enum place */
    uint16_t size;
};

/* How the roles depend on more than the mnemonic. */
enum rule {
    RULE_NONE,
    RULE_CONDITION, /* reads the flags that the condition in its opcode tests */
    RULE_SHIFT,     /* a count of 0 leaves the flags alone, so one in cl may pass them on */
    RULE_WIDENING,  /* on bytes it works on ax, instead of rdx and rax */
    RULE_STRING,    /* `rep` counts in rcx */
    RULE_EXCHANGE,  /* locks without a prefix */
    RULE_SCALAR,    /* a move between registers keeps the rest of its destination */
    RULE_SELECT,    /* its mask picks among the sources, so nothing is merged */
    RULE_LANES,     /* it clears its mask as the lanes complete */
    RULE_X87,       /* with memory, that is read and st0 is the implicit destination */
    RULE_BLOCK,     /* its second operand stands for an aligned block of four registers */
    RULE_PAIR,      /* its first operand stands for an aligned pair of masks */
    RULE_TARGET,    /* its first operand holds the address of a line that it writes */
};

struct roles {
    const char *names; /* as mnemonic_listed() takes them */
    /*
     * A letter for each of the first explicit operands; any further ones are read.
     *   r  read    w  written    x  both    -  neither
     *   m  merged: a register is read and written, memory only written
     *   d  the usual destination: x in a legacy encoding, w in VEX and EVEX
     */
    char letters[4];
    uint8_t reads, writes; /* enum flag */
    uint8_t rule;          /* enum rule */
    uint8_t control;       /* enum control */
    uint8_t pushes, pops;  /* of the x87 stack */
    struct implicit implicit[5];
};

/* Searches the table, which takes microseconds: keep the result. Every name has a row. */
uint8_t role_table_find(const char *name);
const struct roles *role_table_row(uint8_t row);

#endif
