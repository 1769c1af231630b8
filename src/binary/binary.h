/* The code and the symbols of an x86-64 ELF object, executable or shared library. */
#ifndef UFS_BINARY_BINARY_H
#define UFS_BINARY_BINARY_H

#include "base/arena.h"
#include "base/file.h"
#include "binary/symbols.h"

enum function_kind {
    FUNCTION_PLAIN,
    FUNCTION_RESOLVER, /* of an ifunc: it returns the address of the code that does the work */
    FUNCTION_LABEL,    /* a local label; it reaches to the end of the function around it */
    FUNCTION_UNNAMED,  /* code that no symbol covers, split where its functions seem to start */
};

struct function {
    const char *name;    /* "" if unnamed */
    const char *version; /* as in name@version, or NULL */
    const uint8_t *bytes;
    uint64_t address, size;
    uint64_t uncharted; /* its last bytes, of which nothing tells: they may be other functions */
    enum function_kind kind;
    bool old_version; /* not the one that a new program links to */
    bool local;
    bool alias; /* a label, or another name for the code of an earlier one */
};

/* A section that is loaded from the file. */
struct loaded_section {
    const uint8_t *bytes;
    uint64_t address, size;
};

/*
 * An object is laid out and relocated as if it were linked. Its first code section is at address
 * 0, so those addresses are objdump's, and each undefined symbol has an address of its own.
 */
struct binary {
    const struct function *functions; /* by address; those that are no alias cover all the code */
    size_t function_count;
    struct symbols data; /* a GOT entry has the name of what it points to */
    const struct loaded_section *regions;
    size_t region_count;
    struct loaded_section loader_relocations; /* .rela.dyn, if there is one */
    uint64_t entry;
    _Atomic uint8_t *returns; /* by function: what any thread has learnt of whether it returns */
    const uint32_t *exports;  /* a hash table of functions by name: the index of each, plus 1 */
    size_t export_slots;
    bool relocatable;
    bool data_only; /* binary_read() failed only because there is no code */
};

/* Replaces its functions. */
void binary_set_functions(struct binary *binary, struct arena *arena,
                          const struct function *functions, size_t count);

/* Prepares binary_export(), once the functions are final. */
void binary_index_exports(struct binary *binary, struct arena *arena);

/* What the dynamic linker would find in this file, or NULL. lookup.h also finds near misses. */
const struct function *binary_export(const struct binary *binary, const char *name);

/* The `size` bytes that the file holds for `address`, or NULL. */
const uint8_t *binary_bytes(const struct binary *binary, uint64_t address, uint64_t size);

/* The pointer at `address`, as far as it does not depend on other files; else 0. */
uint64_t binary_pointer(const struct binary *binary, uint64_t address);

#endif
