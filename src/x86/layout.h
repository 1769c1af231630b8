/* Where the fields of an encoding lie, found without knowing which instruction it is. */
#ifndef UFS_X86_LAYOUT_H
#define UFS_X86_LAYOUT_H

#include "x86/instruction.h"

enum prefix {
    PREFIX_OPERAND_SIZE = 1 << 0,
    PREFIX_ADDRESS_SIZE = 1 << 1,
    PREFIX_REP = 1 << 2,
    PREFIX_REPNE = 1 << 3,
    PREFIX_LOCK = 1 << 4,
    PREFIX_SEGMENT = 1 << 5,
};

/* Opcode maps, numbered as VEX does. */
enum {
    MAP_PRIMARY,
    MAP_0F,
    MAP_0F38,
    MAP_0F3A,
    MAP_XOP8 = 8,
    MAP_XOP10 = 10,
};

/* The displacement and then the immediates are the last bytes of an instruction. */
struct layout {
    uint8_t length;
    uint8_t prefixes; /* enum prefix */
    uint8_t rex;      /* 0 if there is none */
    bool wide;        /* the W bit of REX or VEX */
    uint8_t segment;  /* enum segment */
    uint8_t encoding; /* enum encoding */
    uint8_t map;
    uint8_t opcode, opcode_offset;
    uint8_t displacement_bytes, immediate_bytes;
    bool length_changing_prefix;
    /* The field is a signed number that means just itself and has no bearing on anything else. */
    bool plain_displacement, plain_immediate;
};

/* False if the bytes end too soon or are too many. True does not say that they are valid. */
bool layout_scan(const uint8_t *bytes, size_t size, struct layout *layout);

/* The operand size in bits that the prefixes select, where `usual` is the size without any. */
unsigned layout_operand_bits(const struct layout *layout, unsigned usual);

#endif
