#include "model/name_index.h"

#include "base/number_table.h"
#include "base/util.h"

#include <string.h>

struct name_slot {
    const char *text; /* NULL if the slot is free */
    uint32_t length, value;
};

/* Four letters at a time, and blind to the bit that tells the cases apart. */
static uint32_t hash_name(struct span name)
{
    uint64_t hash = name.length;
    uint32_t word = 0;
    for (size_t at = 0; at + sizeof word < name.length; at += sizeof word) {
        memcpy(&word, name.text + at, sizeof word);
        hash = number_hash(hash ^ (word | 0x20202020U));
    }
    if (name.length >= sizeof word)
        memcpy(&word, name.text + name.length - sizeof word, sizeof word);
    else if (name.length)
        word = (uint8_t)name.text[0] << 16 | (uint8_t)name.text[name.length / 2] << 8 |
               (uint8_t)name.text[name.length - 1];
    return (uint32_t)(number_hash(hash ^ (word | 0x20202020U)) >> 40);
}

static struct name_slot *find_slot(const struct name_index *index, struct span name)
{
    for (uint32_t at = hash_name(name);; at++) {
        struct name_slot *slot = &index->slots[at & (index->capacity - 1)];
        if (!slot->text || (slot->length == name.length &&
                            (!memcmp(slot->text, name.text, name.length) ||
                             span_equals_nocase((struct span){slot->text, slot->length}, name))))
            return slot;
    }
}

void name_index_reserve(struct name_index *index, size_t count, struct arena *arena)
{
    /* At most three quarters full, which keeps probes short and always leaves a free slot. */
    const size_t needed = count + count / 3 + 1;
    if (needed <= index->capacity)
        return;
    const struct name_index old = *index;
    index->capacity = (uint32_t)power_of_two_from(MAX(needed, 16));
    index->slots = ARENA_NEW(arena, struct name_slot, index->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].text)
            *find_slot(index, (struct span){old.slots[i].text, old.slots[i].length}) = old.slots[i];
}

uint32_t *name_index_insert(struct name_index *index, struct span name, struct arena *arena)
{
    name_index_reserve(index, (size_t)index->count + 1, arena);
    struct name_slot *slot = find_slot(index, name);
    if (!slot->text) {
        *slot = (struct name_slot){name.text, (uint32_t)name.length, NAME_ABSENT};
        index->count++;
    }
    return &slot->value;
}

uint32_t name_index_find(const struct name_index *index, struct span name)
{
    const struct name_slot *slot = index->count ? find_slot(index, name) : NULL;
    return slot && slot->text ? slot->value : NAME_ABSENT;
}

bool name_index_next(const struct name_index *index, uint32_t *at, struct span *name,
                     uint32_t *number)
{
    while (*at < index->capacity) {
        const struct name_slot *slot = &index->slots[(*at)++];
        if (slot->text) {
            *name = (struct span){slot->text, slot->length};
            *number = slot->value;
            return true;
        }
    }
    return false;
}
