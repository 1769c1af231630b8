#include "sim/core/cluster.h"

void cluster_init(struct cluster *cluster, struct arena *arena, const struct job *job)
{
    const struct core *core = job->core;
    cluster->gap = core->bind_gap;
    for (uint32_t port = 0; port < CORE_MAX_PORTS; port++)
        cluster->ranks[port] = port_of_rank(port);
    cluster->ports_lifted = job_lifts(job, CAUSE_PORTS);
    cluster->units_lifted = job_lifts(job, CAUSE_UNIT);
    cluster->ordered = job_ordered_ports(job);
    cluster->port_count = core->port_count;
    calendar_init(&cluster->calendar, arena, core->port_count + core->unit_count);
    for (uint32_t n = 0; n < core->scheduler_count; n++) {
        const struct scheduler *scheduler = &core->schedulers[n];
        cluster->room[n] = job_limit(job, CAUSE_RS, scheduler->size);
        for (port_set ports = scheduler->ports; ports; ports &= ports - 1) {
            cluster->scheduler_of[__builtin_ctz(ports)] = (uint8_t)n;
            cluster->neighbours[__builtin_ctz(ports)] = scheduler->ports;
        }
    }
}

void cluster_advance_far(struct cluster *cluster, uint64_t cycle)
{
    struct calendar *calendar = &cluster->calendar;
    while (calendar->oldest && calendar->oldest->number < cycle / PAGE_CYCLES) {
        cluster_release_cycles(cluster, calendar->oldest, calendar->oldest->starts);
        calendar_drop_oldest(calendar);
    }
    struct page *page = calendar->oldest;
    if (page && page->number == cycle / PAGE_CYCLES)
        cluster_release_cycles(cluster, page,
                               page->starts & ((UINT64_C(1) << cycle % PAGE_CYCLES) - 1));

    struct heap *unbooked = &cluster->unbooked;
    for (; unbooked->count && unbooked->items[0] / PORT_RANGE < cycle; heap_pop(unbooked))
        cluster_release(cluster, unbooked->items[0] % PORT_RANGE);
}

void cluster_wait_far(struct cluster *cluster)
{
    cluster_advance(cluster, cluster->ports_lifted
                                 ? cluster->unbooked.items[0] / PORT_RANGE + 1
                                 : (cluster->calendar.oldest->number + 1) * PAGE_CYCLES);
}

_Static_assert(RATE_SCALE == 16 && CORE_MAX_UNITS <= 16, "each remainder is a hex digit");

/* A rate of 4.5 takes the unit for 4 and 5 cycles in turn. */
static uint32_t unit_cycles(struct cluster *cluster, const struct uop *uop)
{
    if (!uop->unit_time || cluster->units_lifted)
        return 0;
    const uint32_t shift = 4U * uop->unit, remainder = cluster->unit_remainders >> shift & 0xf;
    const uint32_t time = uop->unit_time + remainder;
    cluster->unit_remainders ^= (uint64_t)(remainder ^ time % RATE_SCALE) << shift;
    return time / RATE_SCALE;
}

uint64_t cluster_first_vacant(struct cluster *cluster, uint32_t port, uint64_t ready)
{
    const uint64_t next = (ready / PAGE_CYCLES + 1) * PAGE_CYCLES;
    const uint64_t vacant = ~calendar_page(&cluster->calendar, next)->taken[port];
    return vacant ? next + lowest_bit(vacant)
                  : calendar_first_free(&cluster->calendar, port, ready, 1);
}

/* It may start while another's result is on the bus, and keeps short operations off its own. */
static uint64_t start_long(struct cluster *cluster, const struct uop *uop, uint32_t port,
                           uint64_t ready)
{
    struct page *page;
    uint64_t vacant;
    for (;; ready = (ready / PAGE_CYCLES + 1) * PAGE_CYCLES) {
        page = calendar_page(&cluster->calendar, ready);
        vacant = (~page->taken[port] | page->bus_only) >> ready % PAGE_CYCLES;
        if (vacant)
            break;
    }
    const uint64_t start = ready + (uint64_t)__builtin_ctzll(vacant);
    page->taken[port] |= UINT64_C(1) << start % PAGE_CYCLES;
    page->bus_only &= ~(UINT64_C(1) << start % PAGE_CYCLES);
    if (!uop->leads)
        page_note_start(page, port, start);

    const uint64_t turn = start + uop->bus_delay, bit = UINT64_C(1) << turn % PAGE_CYCLES;
    page = calendar_page(&cluster->calendar, turn);
    page->bus_only |= bit & ~page->taken[port];
    page->taken[port] |= bit;
    return start;
}

/* The cycles of the page from which the lane is free for `length`, within that page. */
static uint64_t free_for(const struct page *page, uint32_t lane, uint32_t length)
{
    if (!length || length > PAGE_CYCLES)
        return length ? 0 : UINT64_MAX;
    uint64_t vacant = ~page->taken[lane];
    for (uint32_t known = 1; known < length && vacant; known += MIN(known, length - known))
        vacant &= vacant >> MIN(known, length - known);
    return vacant;
}

/* The first cycle from `ready` on at which the port is free for `hold`, and the unit for `busy`. */
static uint64_t first_free_together(struct calendar *calendar, uint64_t ready, uint32_t port,
                                    uint32_t hold, uint32_t unit, uint32_t busy)
{
    const struct page *page = calendar_page(calendar, ready);
    const uint64_t near =
        (free_for(page, port, hold) & free_for(page, unit, busy)) >> ready % PAGE_CYCLES;
    if (near)
        return ready + lowest_bit(near);
    for (;;) {
        const uint64_t start = busy ? calendar_first_free(calendar, unit, ready, busy) : ready;
        ready = hold ? calendar_first_free(calendar, port, start, hold) : start;
        if (!busy || ready == start)
            return ready;
    }
}

static uint64_t start_slowly(struct cluster *cluster, const struct uop *uop, uint32_t port,
                             uint64_t ready, uint32_t hold)
{
    struct calendar *calendar = &cluster->calendar;
    const uint32_t unit = cluster->port_count + uop->unit, busy = unit_cycles(cluster, uop);
    hold = cluster->ports_lifted ? 0 : hold;
    const uint64_t start = first_free_together(calendar, ready, port, hold, unit, busy);
    calendar_take(calendar, unit, start, busy);
    calendar_take(calendar, port, start, hold);
    if (uop->leads)
        return start;
    if (cluster->ports_lifted)
        heap_push(&cluster->unbooked, calendar->arena, start * PORT_RANGE + port);
    else
        page_note_start(calendar_page(calendar, start), port, start);
    return start;
}

uint64_t cluster_start_awkward(struct cluster *cluster, const struct uop *uop, uint32_t port,
                               uint64_t ready, uint32_t hold)
{
    if (cluster->ordered >> port & 1) {
        uint64_t *last = &cluster->last_start[cluster->scheduler_of[port]];
        return *last = start_slowly(cluster, uop, port, MAX(ready, *last), hold);
    }
    if (hold > 1 || uop->unit_time || cluster->ports_lifted)
        return start_slowly(cluster, uop, port, ready, hold);
    return uop->bus_delay ? start_long(cluster, uop, port, ready)
                          : cluster_start(cluster, port, ready, uop->leads);
}
