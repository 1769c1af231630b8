#include "base/key_table.h"

#include <string.h>

enum {
    FIRST_SLOT_COUNT = 64,
    QUICK_SLOT_COUNT = 4096, /* a smaller table grows faster, as its memory costs less than that */
};

static uint32_t key_hash(const struct key *key)
{
    /* The odd constants are those of SplitMix64. */
    const uint64_t *words = key->words;
    const uint64_t first = words[0] * UINT64_C(0x9e3779b97f4a7c15),
                   second = words[2] * UINT64_C(0x94d049bb133111eb);
    const uint64_t bits = ((first << 29 | first >> 35) ^ words[1]) * UINT64_C(0x94d049bb133111eb) +
                          ((second << 29 | second >> 35) ^ words[3]) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)((bits ^ bits >> 32) * UINT64_C(0xbf58476d1ce4e5b9) >> 32);
}

static bool keys_equal(const struct key *a, const struct key *b)
{
    return a->words[0] == b->words[0] && a->words[1] == b->words[1] && a->words[2] == b->words[2] &&
           a->words[3] == b->words[3];
}

/* The key's slot, or the free one where it belongs. */
static uint32_t *slot_of(const struct key_table *table, const struct key *key)
{
    for (uint32_t at = key_hash(key);; at++) {
        uint32_t *slot = &table->slots[at & (table->slot_count - 1)];
        if (!*slot || keys_equal(&table->keys[*slot - 1], key))
            return slot;
    }
}

static void grow(struct key_table *table)
{
    const struct key *old = table->keys;
    const uint32_t growth = table->slot_count < QUICK_SLOT_COUNT ? 4 : 2;
    table->slot_count = old ? growth * table->slot_count : FIRST_SLOT_COUNT;
    table->slots = ARENA_NEW(table->arena, uint32_t, table->slot_count);
    table->keys = ARENA_NEW_RAW(table->arena, struct key, table->slot_count / 2);
    for (uint32_t i = 0; old && i < table->count; i++) {
        table->keys[i] = old[i];
        *slot_of(table, &old[i]) = i + 1;
    }
}

uint32_t key_table_add(struct key_table *table, const struct key *key)
{
    if (table->count == table->slot_count / 2)
        grow(table);
    uint32_t *slot = slot_of(table, key);
    if (!*slot) {
        table->keys[table->count++] = *key;
        *slot = table->count;
    }
    return *slot - 1;
}

uint32_t key_table_find(const struct key_table *table, const struct key *key)
{
    const uint32_t slot = table->count ? *slot_of(table, key) : 0;
    return slot ? slot - 1 : KEY_ABSENT;
}

void key_table_clear(struct key_table *table)
{
    if (table->count)
        memset(table->slots, 0, table->slot_count * sizeof *table->slots);
    table->count = 0;
}
