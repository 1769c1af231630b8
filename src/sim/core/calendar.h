/*
 * Which cycles of each port and unit are taken. Time is cut into pages of 64 cycles, and only
 * those with a reservation exist, so a long wait costs neither time nor memory.
 */
#ifndef UFS_SIM_CORE_CALENDAR_H
#define UFS_SIM_CORE_CALENDAR_H

#include "base/heap.h"
#include "model/core.h"

enum {
    PAGE_CYCLES = 64,
    RECENT_PAGES = 64,
    CALENDAR_LANES = CORE_MAX_PORTS + CORE_MAX_UNITS, /* the ports, then the units */
    PORT_RANGE = 32, /* a power of two, to keep a port in the low bits of a number */
};

struct page {
    uint64_t number;   /* its first cycle / PAGE_CYCLES */
    struct page *next; /* in its bucket, or among the spare ones */
    uint64_t starts;   /* bit n: starting[n] is not empty */
    uint64_t taken[CALENDAR_LANES];
    uint64_t bus_only;              /* the taken cycles of result.ports in which nothing starts */
    port_set starting[PAGE_CYCLES]; /* the ports on which a uop starts in each cycle */
};

/* No run of `length` or more free cycles begins from `from` until just before `to`. */
struct backlog {
    uint64_t from, to;
    uint32_t length;
};

struct calendar {
    struct arena *arena;
    uint32_t lane_count;
    struct page *oldest; /* NULL if there is no page */
    struct page *spare;
    struct heap numbers; /* of all pages */
    struct backlog backlogs[CALENDAR_LANES];
    struct page **buckets;
    /* A short way to most pages, by the low bits of their number. */
    uint64_t recent_ends[RECENT_PAGES]; /* the last cycle of each, or 0 */
    struct page *recent[RECENT_PAGES];
    uint64_t bucket_mask;
};

/* Of at least one. GCC's builtin yields an int, and widening that is a twentieth of a walk. */
static inline uint64_t lowest_bit(uint64_t bits)
{
    __asm__("rep bsf %0, %0" : "+r"(bits) : : "cc");
    return bits;
}

/* `calendar` is zeroed. */
void calendar_init(struct calendar *calendar, struct arena *arena, uint32_t lane_count);

/* For calendar_page(), when the page is not a recent one. */
struct page *calendar_find_or_add(struct calendar *calendar, uint64_t number);

/* The page of `cycle`, which is added if need be. It is never one that was dropped. */
static inline struct page *calendar_page(struct calendar *calendar, uint64_t cycle)
{
    const uint64_t number = cycle / PAGE_CYCLES, slot = number % RECENT_PAGES;
    if (__builtin_expect(calendar->recent_ends[slot] == (cycle | (PAGE_CYCLES - 1)), 1))
        return calendar->recent[slot];
    return calendar_find_or_add(calendar, number);
}

/* Forgets the oldest page, whose `starting` the caller has emptied. */
void calendar_drop_oldest(struct calendar *calendar);

/* The first cycle from `from` on at which the lane is free for `length` cycles. */
uint64_t calendar_first_free(struct calendar *calendar, uint32_t lane, uint64_t from,
                             uint32_t length);

void calendar_take(struct calendar *calendar, uint32_t lane, uint64_t from, uint32_t length);

#endif
