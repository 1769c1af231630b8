/* From a mnemonic and explicit operands to all that an instruction reads and writes. */
#ifndef UFS_X86_ROLES_H
#define UFS_X86_ROLES_H

#include "x86/layout.h"

#include <Zydis/Mnemonic.h>

/* What the tables say of each mnemonic that was needed so far. It starts out zeroed. */
struct role_index {
    struct role_entry {
        uint8_t row; /* of the role table, plus 1; small, as each page that is touched costs time */
        uint8_t operation;
    } rows[ZYDIS_MNEMONIC_MAX_VALUE + 1],
        shared_rows[3][INSTRUCTION_MAX_OPERANDS + 1]; /* by number of operands */
};

/*
 * Takes an instruction that has its bytes, name, mask and explicit operands. Marks those as read
 * or written, and adds the implicit ones, the flags, the operation and the kind of control.
 */
void roles_apply(struct role_index *index, ZydisMnemonic mnemonic, const struct layout *layout,
                 struct instruction *instruction);

#endif
