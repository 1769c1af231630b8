#include "binary/binary.h"

#include "base/hash.h"
#include "base/util.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

/* The slot that has the name, or else the free one where it belongs. */
static size_t export_slot(const struct binary *binary, const char *name)
{
    size_t slot = hash_text(0, name) & (binary->export_slots - 1);
    while (binary->exports[slot] &&
           strcmp(binary->functions[binary->exports[slot] - 1].name, name) != 0)
        slot = (slot + 1) & (binary->export_slots - 1);
    return slot;
}

const struct function *binary_export(const struct binary *binary, const char *name)
{
    const uint32_t found = binary->exports ? binary->exports[export_slot(binary, name)] : 0;
    return found ? &binary->functions[found - 1] : NULL;
}

void binary_index_exports(struct binary *binary, struct arena *arena)
{
    binary->export_slots = power_of_two_from(2 * binary->function_count + 1);
    uint32_t *exports = ARENA_NEW(arena, uint32_t, binary->export_slots);
    binary->exports = exports;
    for (size_t i = 0; i < binary->function_count; i++) {
        const struct function *function = &binary->functions[i];
        if (function->local || function->old_version || !*function->name)
            continue;
        uint32_t *slot = &exports[export_slot(binary, function->name)];
        *slot = *slot ? *slot : (uint32_t)i + 1;
    }
}

void binary_set_functions(struct binary *binary, struct arena *arena,
                          const struct function *functions, size_t count)
{
    binary->functions = functions;
    binary->function_count = count;
    binary->returns = arena_alloc(arena, count, sizeof *binary->returns);
}

const uint8_t *binary_bytes(const struct binary *binary, uint64_t address, uint64_t size)
{
    for (size_t i = 0; i < binary->region_count; i++) {
        const struct loaded_section *region = &binary->regions[i];
        if (size <= region->size && address - region->address <= region->size - size)
            return region->bytes + (address - region->address);
    }
    return NULL;
}

/* Linkers put the relative relocations first, in the order of their places. */
static int compare_relocation(const void *key, const void *item)
{
    const uint64_t address = *(const uint64_t *)key;
    Elf64_Rela relocation;
    memcpy(&relocation, item, sizeof relocation);
    if (ELF64_R_TYPE(relocation.r_info) != R_X86_64_RELATIVE)
        return -1;
    return (address > relocation.r_offset) - (address < relocation.r_offset);
}

uint64_t binary_pointer(const struct binary *binary, uint64_t address)
{
    const struct loaded_section *table = &binary->loader_relocations;
    const uint8_t *relocation =
        table->bytes ? bsearch(&address, table->bytes, table->size / sizeof(Elf64_Rela),
                               sizeof(Elf64_Rela), compare_relocation)
                     : NULL;
    uint64_t pointer = 0;
    const uint8_t *bytes = relocation ? relocation + offsetof(Elf64_Rela, r_addend)
                                      : binary_bytes(binary, address, sizeof pointer);
    if (bytes)
        memcpy(&pointer, bytes, sizeof pointer);
    return pointer;
}
