#include "sim/core/calendar.h"

#include "base/number_table.h"
#include "base/util.h"

#include <string.h>

enum {
    FIRST_BUCKETS = 32
};

void calendar_init(struct calendar *calendar, struct arena *arena, uint32_t lane_count)
{
    calendar->arena = arena;
    calendar->lane_count = lane_count;
    calendar->buckets = ARENA_NEW(arena, struct page *, FIRST_BUCKETS);
    calendar->bucket_mask = FIRST_BUCKETS - 1;
}

/* Pages that lie a latency apart must not meet in one bucket, whatever the latency. */
static uint64_t calendar_bucket(const struct calendar *calendar, uint64_t number)
{
    return number_hash(number) >> 32 & calendar->bucket_mask;
}

static void add_to_bucket(struct calendar *calendar, struct page *page)
{
    struct page **bucket = &calendar->buckets[calendar_bucket(calendar, page->number)];
    page->next = *bucket;
    *bucket = page;
}

static void add_buckets(struct calendar *calendar)
{
    struct page **old = calendar->buckets;
    const uint64_t count = calendar->bucket_mask + 1;
    calendar->buckets = ARENA_NEW(calendar->arena, struct page *, 4 * count);
    calendar->bucket_mask = 4 * count - 1;
    for (uint64_t n = 0; n < count; n++) {
        for (struct page *page = old[n], *next = NULL; page; page = next) {
            next = page->next;
            add_to_bucket(calendar, page);
        }
    }
}

static struct page **link_to(struct calendar *calendar, uint64_t number)
{
    struct page **link = &calendar->buckets[calendar_bucket(calendar, number)];
    while (*link && (*link)->number != number)
        link = &(*link)->next;
    return link;
}

static struct page *add_page(struct calendar *calendar, uint64_t number)
{
    struct page *page = calendar->spare;
    if (page) {
        calendar->spare = page->next;
        page->bus_only = 0;
        memset(page->taken, 0, calendar->lane_count * sizeof *page->taken);
    } else {
        page = ARENA_NEW(calendar->arena, struct page, 1);
    }
    if (2 * calendar->numbers.count > calendar->bucket_mask)
        add_buckets(calendar);
    page->number = number;
    add_to_bucket(calendar, page);
    heap_push(&calendar->numbers, calendar->arena, number);
    if (!calendar->oldest || number < calendar->oldest->number)
        calendar->oldest = page;
    return page;
}

struct page *calendar_find_or_add(struct calendar *calendar, uint64_t number)
{
    struct page *page = *link_to(calendar, number);
    calendar->recent_ends[number % RECENT_PAGES] = (number + 1) * PAGE_CYCLES - 1;
    return calendar->recent[number % RECENT_PAGES] = page ? page : add_page(calendar, number);
}

void calendar_drop_oldest(struct calendar *calendar)
{
    struct page *page = calendar->oldest;
    *link_to(calendar, page->number) = page->next;
    page->next = calendar->spare;
    calendar->spare = page;
    heap_pop(&calendar->numbers);
    calendar->oldest =
        calendar->numbers.count ? *link_to(calendar, calendar->numbers.items[0]) : NULL;
}

/* The first cycle from `from` on, up to `limit`, at which the lane is taken, or else free. */
static uint64_t first_with(struct calendar *calendar, uint32_t lane, uint64_t from, uint64_t limit,
                           bool taken)
{
    for (; from < limit; from = (from | (PAGE_CYCLES - 1)) + 1) {
        const struct page *page = *link_to(calendar, from / PAGE_CYCLES);
        const uint64_t bits = page ? page->taken[lane] : 0;
        const uint64_t found = (taken ? bits : ~bits) >> from % PAGE_CYCLES;
        if (found)
            return MIN(from + (uint64_t)__builtin_ctzll(found), limit);
    }
    return limit;
}

uint64_t calendar_first_free(struct calendar *calendar, uint32_t lane, uint64_t from,
                             uint32_t length)
{
    struct backlog *backlog = &calendar->backlogs[lane];
    uint64_t cycle = from;
    for (;;) {
        if (length >= backlog->length && cycle >= backlog->from && cycle < backlog->to) {
            from = MIN(from, backlog->from);
            cycle = backlog->to;
        }
        cycle = first_with(calendar, lane, cycle, UINT64_MAX, false);
        const uint64_t end = first_with(calendar, lane, cycle, cycle + length, true);
        if (end == cycle + length)
            break;
        cycle = end;
    }
    if (cycle > from)
        *backlog = (struct backlog){from, cycle, length};
    return cycle;
}

void calendar_take(struct calendar *calendar, uint32_t lane, uint64_t from, uint32_t length)
{
    while (length) {
        const uint32_t offset = from % PAGE_CYCLES;
        const uint32_t part = MIN(length, PAGE_CYCLES - offset);
        calendar_page(calendar, from)->taken[lane] |= UINT64_MAX >> (PAGE_CYCLES - part) << offset;
        from += part;
        length -= part;
    }
}
