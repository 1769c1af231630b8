#include "x86/decoder.h"

#include "base/memory.h"
#include "x86/layout.h"
#include "x86/mnemonic.h"
#include "x86/roles.h"
#include "x86/zydis.h"

#include <stdlib.h>
#include <string.h>

/* An encoding with its plain fields, and all that lies past its end, set to 0. */
struct decode_cache_key {
    uint64_t words[2];
};

enum {
    SLOT_BITS = 14,
    SLOT_COUNT = 1 << SLOT_BITS,
    CAPACITY = SLOT_COUNT / 2, /* 2.3 MB when full; half the slots stay empty to end a search */
};

struct entry {
    struct decode_cache_key key;
    struct instruction instruction;
};

/*
 * Instructions already decoded. Encodings that differ only in their plain displacement and
 * immediate share an entry, so a few thousand entries cover most of any program. Entries are filled
 * in order, so that a short run touches only a page or two of them.
 */
struct decode_cache {
    struct entry *entries;
    size_t count;
    uint16_t slots[SLOT_COUNT]; /* an entry's index plus 1, or 0 */
};

/* Word `word` of 16 bytes, of which the first `count` are all ones and the rest are 0. */
static uint64_t leading_ones(unsigned count, size_t word)
{
    static const uint64_t edge[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    uint64_t bits = 0;
    memcpy(&bits, (const uint8_t *)(edge + 2 + word) - count, sizeof bits);
    return bits;
}

/* `size` bytes are readable, which are at least the layout's length. */
static struct decode_cache_key decode_cache_key(const uint8_t *bytes, size_t size,
                                                const struct layout *layout)
{
    struct decode_cache_key key = {0};
    if (size >= sizeof key)
        memcpy(&key, bytes, sizeof key);
    else
        memcpy(&key, bytes, size);

    const unsigned immediate = layout->length - layout->immediate_bytes;
    const unsigned head = immediate - (layout->plain_displacement ? layout->displacement_bytes : 0);
    const unsigned end = layout->plain_immediate ? immediate : layout->length;
    for (size_t i = 0; i < 2; i++)
        key.words[i] &= leading_ones(head, i) | (leading_ones(end, i) ^ leading_ones(immediate, i));
    return key;
}

/* The slot that holds the key, or else the empty one where it belongs. */
static size_t slot_of(const struct decode_cache *cache, struct decode_cache_key key)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15); /* Fibonacci hashing: 2^64 / phi */
    size_t slot = ((key.words[0] + key.words[1] * golden) * golden) >> (64 - SLOT_BITS);
    while (cache->slots[slot] &&
           memcmp(&cache->entries[cache->slots[slot] - 1].key, &key, sizeof key) != 0)
        slot = (slot + 1) % SLOT_COUNT;
    return slot;
}

/* The instruction kept under the key, valid until the next decode_cache_add(), or NULL. */
static const struct instruction *decode_cache_find(const struct decode_cache *cache,
                                                   struct decode_cache_key key)
{
    const unsigned number = cache->slots[slot_of(cache, key)];
    return number ? &cache->entries[number - 1].instruction : NULL;
}

/* Keeps a copy under a new key. A full cache first forgets everything. */
static void decode_cache_add(struct decode_cache *cache, struct decode_cache_key key,
                             const struct instruction *instruction)
{
    if (cache->count == CAPACITY) {
        memset(cache->slots, 0, sizeof cache->slots);
        cache->count = 0;
    }
    cache->entries[cache->count++] = (struct entry){key, *instruction};
    cache->slots[slot_of(cache, key)] = (uint16_t)cache->count;
}

struct decoder {
    struct decode_cache cache;
    struct role_index roles;
};

struct decoder *decoder_new(void)
{
    struct decoder *decoder = memory_new(1, sizeof *decoder);
    decoder->cache.entries = memory_resize(NULL, CAPACITY, sizeof *decoder->cache.entries);
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    if (!decoder)
        return;
    free(decoder->cache.entries);
    free(decoder);
}

/* Fills all that encodings with one cache key have in common. */
static bool decode_form(struct decoder *decoder, const uint8_t *bytes, const struct layout *layout,
                        struct instruction *instruction)
{
    struct zydis_instruction from;
    if (zydis_decode(bytes, layout->length, &from) != DECODE_OK ||
        from.head.length != layout->length)
        return false;

    *instruction = (struct instruction){0};
    zydis_convert(&from, instruction);
    const ZydisMnemonic mnemonic = from.head.mnemonic;
    strncpy(instruction->mnemonic, mnemonic_name(mnemonic), MNEMONIC_SIZE - 1);
    instruction->length = layout->length;
    instruction->opcode_offset = layout->opcode_offset;
    instruction->encoding = layout->encoding;
    instruction->length_changing_prefix = layout->length_changing_prefix;
    instruction->immediate_bytes = layout->immediate_bytes;
    instruction->displacement_bytes = layout->displacement_bytes;
    roles_apply(&decoder->roles, mnemonic, layout, instruction);
    return true;
}

/* A little-endian number of 1 to 8 bytes. */
static int64_t read_signed(const uint8_t *bytes, unsigned count)
{
    uint64_t value = bytes[count - 1] & 0x80 ? UINT64_MAX : 0;
    while (count--)
        value = value << 8 | bytes[count];
    return (int64_t)value;
}

static void fill_displacement(const struct layout *layout, struct instruction *instruction)
{
    const unsigned offset = layout->length - layout->immediate_bytes - layout->displacement_bytes;
    for (unsigned i = 0; i < instruction->explicit_count; i++) {
        if (instruction->operands[i].kind != OPERAND_MEMORY)
            continue;
        struct address *address = &instruction->operands[i].address;
        const uint64_t origin = address->rip_relative ? instruction->address + layout->length : 0;
        const int64_t value = read_signed(instruction->bytes + offset, layout->displacement_bytes);
        address->displacement = (int64_t)(origin + (uint64_t)value);
    }
}

static void fill_immediate(const struct layout *layout, struct instruction *instruction)
{
    int64_t value = read_signed(instruction->bytes + layout->length - layout->immediate_bytes,
                                layout->immediate_bytes);
    if (instruction->control != CONTROL_NEXT) {
        instruction->target = instruction->address + layout->length + (uint64_t)value;
        value = (int64_t)instruction->target;
    }
    instruction->operands[instruction->explicit_count - 1].immediate = value;
}

static enum decode_status diagnose(const uint8_t *bytes, size_t size)
{
    struct zydis_instruction unused;
    return zydis_identify(bytes, size, &unused) == DECODE_TRUNCATED ? DECODE_TRUNCATED
                                                                    : DECODE_INVALID;
}

enum decode_status decoder_decode(struct decoder *decoder, const uint8_t *bytes, size_t size,
                                  uint64_t address, struct instruction *instruction)
{
    struct layout layout;
    if (!layout_scan(bytes, size, &layout))
        return diagnose(bytes, size);

    const struct decode_cache_key key = decode_cache_key(bytes, size, &layout);
    const struct instruction *known = decode_cache_find(&decoder->cache, key);
    if (known)
        *instruction = *known;
    else if (decode_form(decoder, bytes, &layout, instruction))
        decode_cache_add(&decoder->cache, key, instruction);
    else
        return DECODE_INVALID;

    instruction->address = address;
    memcpy(instruction->bytes, bytes, layout.length);
    if (layout.plain_displacement)
        fill_displacement(&layout, instruction);
    if (layout.plain_immediate)
        fill_immediate(&layout, instruction);
    return DECODE_OK;
}
