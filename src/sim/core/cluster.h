/*
 * Schedulers that are filled in program order, and their ports. A core has one cluster that
 * rename feeds, and may have another behind its non-scheduling queue.
 *
 * `now` is the cycle at which the youngest uop came in. Every older uop's start is already in
 * the calendar, so moving `now` forward tells exactly who is still waiting.
 */
#ifndef UFS_SIM_CORE_CLUSTER_H
#define UFS_SIM_CORE_CLUSTER_H

#include "base/util.h"
#include "sim/core/calendar.h"
#include "sim/job.h"

#include <string.h>

struct cluster {
    /*
     * The uops bound to each port that have not started, times PORT_RANGE, plus how far the port is
     * from the highest. So the least rank is that of the least loaded, and the higher among equals.
     */
    uint32_t ranks[CORE_MAX_PORTS];
    /* With a `gap`, the ranks are those at the start of cycle `now`, and lack a uop for each of
     * these ports. */
    uint32_t *fresh;
    size_t fresh_count, fresh_capacity;
    uint64_t now;
    uint32_t gap; /* bind.gap */
    bool ports_lifted, units_lifted;
    uint32_t port_count;
    uint8_t scheduler_of[CORE_MAX_PORTS];
    port_set neighbours[CORE_MAX_PORTS]; /* all the ports of each port's scheduler */
    uint32_t room[CORE_MAX_SCHEDULERS];
    uint64_t unit_remainders; /* a hex digit per unit: busy time not yet taken, under one cycle */
    struct heap unbooked;     /* with the ports lifted: start * PORT_RANGE + port of each uop */
    struct calendar calendar;
    port_set ordered; /* the ports whose scheduler starts its uops in order */
    uint64_t last_start[CORE_MAX_SCHEDULERS]; /* of the youngest uop of each such scheduler */
};

/* `cluster` is zeroed. */
void cluster_init(struct cluster *cluster, struct arena *arena, const struct job *job);

/* For the functions below, off their usual way. */
void cluster_wait_far(struct cluster *cluster);
void cluster_advance_far(struct cluster *cluster, uint64_t cycle);
uint64_t cluster_first_vacant(struct cluster *cluster, uint32_t port, uint64_t ready);

/* Takes the port for `hold` cycles, and all else that the uop needs, as soon as it can. */
uint64_t cluster_start_awkward(struct cluster *cluster, const struct uop *uop, uint32_t port,
                               uint64_t ready, uint32_t hold);

ALWAYS_INLINE void cluster_release(struct cluster *cluster, size_t port)
{
    cluster->ranks[port] -= PORT_RANGE;
    cluster->room[cluster->scheduler_of[port]]++;
}

/* Lets go of the uops that start in that cycle of the page, and returns their ports. */
ALWAYS_INLINE port_set cluster_release_cycle(struct cluster *cluster, struct page *page,
                                             uint64_t cycle)
{
    const port_set started = page->starting[cycle];
    page->starting[cycle] = 0;
    uint64_t ports = started;
    do
        cluster_release(cluster, lowest_bit(ports));
    while (ports &= ports - 1);
    return started;
}

/* The same for each cycle that is a bit of `cycles`. */
ALWAYS_INLINE void cluster_release_cycles(struct cluster *cluster, struct page *page,
                                          uint64_t cycles)
{
    page->starts ^= cycles;
    for (; cycles; cycles &= cycles - 1)
        cluster_release_cycle(cluster, page, lowest_bit(cycles));
}

/* Moves `now` on to a later cycle. An entry is free from the cycle after its uop's start. */
ALWAYS_INLINE void cluster_advance(struct cluster *cluster, uint64_t cycle)
{
    struct page *page = cluster->calendar.oldest;
    if (page && page->number == cycle / PAGE_CYCLES && !cluster->ports_lifted)
        cluster_release_cycles(cluster, page,
                               page->starts & ((UINT64_C(1) << cycle % PAGE_CYCLES) - 1));
    else
        cluster_advance_far(cluster, cycle);
    cluster->now = cycle;
}

/* Moves `now` on past the next start of a uop on one of the ports, or towards it. */
ALWAYS_INLINE void cluster_wait(struct cluster *cluster, port_set ports)
{
    struct page *page = cluster->calendar.oldest;
    for (uint64_t starts = page ? page->starts : 0; starts;) {
        const uint64_t cycle = lowest_bit(starts);
        page->starts = starts &= starts - 1;
        if (cluster_release_cycle(cluster, page, cycle) & ports) {
            cluster->now = page->number * PAGE_CYCLES + cycle + 1;
            return;
        }
    }
    cluster_wait_far(cluster);
}

/* Those of the ports whose scheduler has room. `*neighbours` gets all ports of their schedulers. */
ALWAYS_INLINE port_set cluster_open_ports(const struct cluster *cluster, port_set ports,
                                          port_set *neighbours)
{
    port_set open = 0, all = 0, rest = ports;
    do {
        const size_t port = lowest_bit(rest);
        const port_set near = cluster->neighbours[port];
        open |= near & -(port_set)(cluster->room[cluster->scheduler_of[port]] != 0);
        all |= near;
        rest &= ~near;
    } while (rest);
    *neighbours = all;
    return ports & open;
}

/* Moves `now` on to the first cycle from `cycle` on at which some of the ports have room. */
ALWAYS_INLINE port_set cluster_admit(struct cluster *cluster, port_set ports, uint64_t cycle)
{
    const uint64_t before = cluster->now;
    if (before < cycle)
        cluster_advance(cluster, cycle);
    port_set open = ports;
    const size_t first = lowest_bit(ports);
    port_set neighbours = cluster->neighbours[first];
    if (ports & ~neighbours)
        while (!(open = cluster_open_ports(cluster, ports, &neighbours)))
            cluster_wait(cluster, neighbours);
    else
        while (!cluster->room[cluster->scheduler_of[first]])
            cluster_wait(cluster, neighbours);
    if (cluster->now != before)
        while (cluster->fresh_count)
            cluster->ranks[cluster->fresh[--cluster->fresh_count]] += PORT_RANGE;
    return open;
}

ALWAYS_INLINE uint32_t port_of_rank(uint32_t rank)
{
    return ~rank % PORT_RANGE;
}

/* Of those ports, the one for the uop in rename slot `slot`. */
ALWAYS_INLINE uint32_t cluster_bind(const struct cluster *cluster, port_set ports, uint32_t slot)
{
    uint64_t rest = ports & (ports - 1);
    if (!rest)
        return (uint32_t)lowest_bit(ports);
    const uint32_t *ranks = cluster->ranks;
    uint32_t least = ranks[lowest_bit(ports)], second = UINT32_MAX;
    do {
        const uint32_t rank = ranks[lowest_bit(rest)], greater = MAX(rank, least);
        least = MIN(least, rank);
        second = MIN(second, greater);
    } while (rest &= rest - 1);
    const uint32_t gap = slot % 2 * cluster->gap;
    return port_of_rank(second / PORT_RANGE - least / PORT_RANGE < gap ? second : least);
}

ALWAYS_INLINE void cluster_take_entry(struct cluster *cluster, uint32_t port)
{
    if (cluster->gap)
        *ARENA_APPEND(cluster->calendar.arena, cluster->fresh, cluster->fresh_count,
                      cluster->fresh_capacity) = port;
    else
        cluster->ranks[port] += PORT_RANGE;
    cluster->room[cluster->scheduler_of[port]]--;
}

ALWAYS_INLINE void page_note_start(struct page *page, uint32_t port, uint64_t cycle)
{
    page->starts |= UINT64_C(1) << cycle % PAGE_CYCLES;
    page->starting[cycle % PAGE_CYCLES] |= (port_set)1 << port;
}

/* Takes the port for its first free cycle. A uop that `leads` has no entry of its own to free. */
ALWAYS_INLINE uint64_t cluster_start(struct cluster *cluster, uint32_t port, uint64_t ready,
                                     bool leads)
{
    struct page *page = calendar_page(&cluster->calendar, ready);
    const uint64_t vacant = ~page->taken[port] >> ready % PAGE_CYCLES;
    uint64_t start = 0;
    if (__builtin_expect(vacant != 0, 1)) {
        start = ready + lowest_bit(vacant);
    } else {
        start = cluster_first_vacant(cluster, port, ready);
        page = calendar_page(&cluster->calendar, start);
    }
    page->taken[port] |= UINT64_C(1) << start % PAGE_CYCLES;
    if (!leads)
        page_note_start(page, port, start);
    return start;
}

#endif
