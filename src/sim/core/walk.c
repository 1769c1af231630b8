/*
 * Each uop's cycles are a maximum over its constraints, all of which older uops have set: under
 * oldest-first scheduling a younger uop never delays an older one. So one pass in program order
 * equals a simulation cycle by cycle, and idle cycles cost nothing.
 */
#include "sim/core/walk.h"

#include "sim/core/redirect.h"

#include <string.h>

/* What changes with each uop, apart from the pipeline so that it stays in registers. */
struct walk {
    struct front front;
    const struct step *step;
    const port_set *binding;
    const uint8_t *delivery; /* of the next op, or NULL */
    struct event *events;    /* of this uop, or NULL */
    uint64_t completed;      /* the uops of this op so far */
    uint64_t signature;
};

static const struct uop *uop_of(const struct pipeline *p, const struct step *step)
{
    return &p->program->uops[step - p->steps];
}

/* Holds rename until `cycle`, which is later, and blames each of `causes`. */
ALWAYS_INLINE void stall_rename(struct pipeline *p, struct front *f, uint64_t cycle,
                                cause_set causes)
{
    for (; causes; causes &= causes - 1)
        p->totals.stalls[__builtin_ctz(causes)] += cycle - f->renamed;
    f->renamed = cycle;
    f->slots_left = p->width;
}

/* Waits for a slot, for the front end and for every buffer but the schedulers. */
ALWAYS_INLINE void rename_op(struct pipeline *p, struct walk *w, uint32_t traits)
{
    struct front *f = &w->front;
    if ((!f->slots_left && traits & STEP_SLOT) ||
        (*w->binding & p->opens && f->op != p->after_redirect)) {
        f->renamed++;
        f->slots_left = p->width;
    }
    uint64_t delivered = 0;
    if (w->delivery)
        p->delivered = delivered = MAX(p->delivered + *w->delivery, f->op[p->idq_before]);
    const uint64_t window_room = f->op[w->step->room_before];
    const uint64_t store_room = traits & STEP_STORES ? stores_room(&p->stores) : 0;
    const uint64_t cycle = MAX(delivered, MAX(window_room, store_room));
    if (cycle > f->renamed)
        stall_rename(p, f, cycle,
                     (cycle == window_room ? w->step->room_causes : 0) |
                         (traits & STEP_STORES && cycle == store_room ? CAUSE_BIT(CAUSE_SB) : 0) |
                         (cycle == delivered ? CAUSE_BIT(CAUSE_FRONTEND) : 0));
}

/*
 * Takes the uop to the door of a scheduler with room for it, at the returned cluster's `now`, and
 * leaves it those of its ports that have room.
 */
ALWAYS_INLINE struct cluster *reach_scheduler(struct pipeline *p, struct front *f, port_set *ports)
{
    if (*ports & p->queued_ports) {
        const uint64_t room = ring_back(&p->left_nsq, p->nsq_depth);
        if (room > f->renamed)
            stall_rename(p, f, room, CAUSE_BIT(CAUSE_RS));
        *ports = cluster_admit(&p->queued, *ports & p->queued_ports, f->renamed);
        ring_push(&p->left_nsq, p->queued.now);
        return &p->queued;
    }
    *ports = cluster_admit(&p->direct, *ports, f->renamed);
    if (p->direct.now > f->renamed)
        stall_rename(p, f, p->direct.now, CAUSE_BIT(CAUSE_RS));
    return &p->direct;
}

ALWAYS_INLINE uint64_t sources_ready(const struct pipeline *p, const struct step *step,
                                     uint64_t ready, uint32_t traits)
{
    if (traits & STEP_UNEVEN) {
        const struct uop *uop = uop_of(p, step);
#pragma GCC unroll 4
        for (int n = 0; n < UOP_SOURCES; n++)
            ready = MAX(ready, p->values[uop->sources[n]] + uop->delays[n]);
        return ready;
    }
#pragma GCC unroll 4
    for (int n = 0; n < STEP_SOURCES; n++)
        ready = MAX(ready, p->values[step->sources[n]]);
    return ready;
}

/* Returns when a load that started at `start` runs for the last time. */
static uint64_t reissue_load(struct pipeline *p, uint32_t access, uint64_t start, bool aliased)
{
    start += aliased ? p->core->alias_latency : 0;
    if (!conflicts_strike(&p->conflicts, access, false))
        return start;
    const uint64_t turn = MAX(start, ring_back(&p->set_turns, p->conflicts.sets));
    ring_push(&p->set_turns, turn + p->conflicts.turn);
    return turn + p->conflicts.of[access].latency;
}

/* Writes the result of a load that a hit would end at `done`, and returns when it is done. */
ALWAYS_INLINE uint64_t run_load(struct pipeline *p, const struct walk *w, uint64_t start,
                                uint64_t done, uint32_t traits)
{
    const struct step *step = w->step;
    if (p->fills) {
        const bool forwarded =
            traits & STEP_FORWARDS && uop_of(p, step)->forwarding != FORWARDING_FAILED;
        const uint64_t asked =
            p->uncached && p->uncached[step->access] ? MAX(start, w->front.retired) : start;
        const uint64_t line = fills_access(p->fills, step->access, asked, forwarded);
        const uint64_t hit = start + p->hit_latency;
        done += MAX(line, hit) - hit;
    }
    const uint64_t value =
        traits & STEP_FORWARDS ? stores_forward(&p->stores, uop_of(p, step), done) : done;
    p->values[step->results[0]] = value;
    return MAX(done, value);
}

/* Writes the results of a uop that starts at `start`, and returns when it is done. */
ALWAYS_INLINE uint64_t execute(struct pipeline *p, const struct walk *w, uint64_t ready,
                               uint64_t start, bool split, uint32_t traits)
{
    const struct step *step = w->step;
    const enum uop_kind kind = traits & STEP_KIND;
    const uint64_t done = start + step->latency;
    if (kind == UOP_COMPUTE && traits & STEP_UNEVEN) {
        const struct uop *uop = uop_of(p, step);
#pragma GCC unroll 4
        for (int n = 0; n < UOP_RESULTS; n++)
            p->values[uop->results[n]] = start + uop->latencies[n];
    } else if (kind == UOP_COMPUTE) {
        p->values[step->results[0]] = p->values[step->results[1]] = done;
    } else if (kind == UOP_LOAD) {
        if (p->fills)
            *p->load_cycles += (traits & STEP_AWKWARD ? uop_of(p, step)->hold : 1U) + split;
        return run_load(p, w, start, done + (split ? p->core->load_split_latency : 0), traits);
    } else if (kind == UOP_STORE_ADDRESS) {
        p->stores.address_started = start;
    } else if (kind == UOP_STORE_DATA) {
        ring_push(&p->stores.values, ready);
        ring_push(&p->stores.available, MAX(start, p->stores.address_started));
    } else if (p->fills) {
        const uint64_t line = fills_access(p->fills, step->access, start, true);
        p->settled = MAX(p->settled, line);
    }
    return done;
}

/* Takes a uop from rename to its result. */
ALWAYS_INLINE struct event run_uop(struct pipeline *p, struct walk *w, uint32_t traits)
{
    struct front *f = &w->front;
    const struct step *step = w->step;
    port_set ports = *w->binding & BINDING_PORTS;
    struct cluster *cluster = traits & STEP_PORT ? reach_scheduler(p, f, &ports) : NULL;
    struct event event = {
        .renamed = f->renamed,
        .scheduled = traits & STEP_PORT ? cluster->now : f->renamed,
        .dispatched = f->renamed,
        .port = -1,
    };
    event.ready = sources_ready(p, step, event.scheduled + p->dispatch_delay, traits);

    const bool awkward = traits & STEP_AWKWARD;
    const bool reissues = awkward && (traits & STEP_KIND) == UOP_LOAD;
    const struct access_phases *phases = reissues ? &p->program->phases[step->access] : NULL;
    const bool split = reissues && phases->split >> p->iteration % 64 & 1;
    const bool aliased = reissues && stores_alias(&p->stores, phases, event.ready);
    uint64_t start = event.ready;
    if (traits & STEP_PORT) {
        const uint32_t port = cluster_bind(cluster, ports, p->width - f->slots_left);
        const uint32_t hold = awkward ? (uint32_t)uop_of(p, step)->hold + split + aliased : 1;
        if (!(traits & STEP_LEADS))
            cluster_take_entry(cluster, port);
        start = awkward ? cluster_start_awkward(cluster, uop_of(p, step), port, start, hold)
                        : cluster_start(cluster, port, start, traits & STEP_LEADS);
        p->totals.ports[port] += hold;
        event.port = (int8_t)port;
        event.dispatched = start;
    }
    if (reissues)
        start = reissue_load(p, step->access, start, aliased);
    event.completed = execute(p, w, event.ready, start, split, traits);
    return event;
}

__attribute__((noinline)) static uint64_t commit_store(struct pipeline *p, uint32_t access,
                                                       uint64_t retired)
{
    const uint64_t committed =
        stores_commit(&p->stores, p->fills, access, retired,
                      store_place_of(p->program, access, p->iteration, &p->conflicts));
    p->store_signature = p->store_signature * SIGNATURE_BASE + committed - p->origin;
    return committed;
}

ALWAYS_INLINE void end_op(struct pipeline *p, struct walk *w, uint32_t traits)
{
    struct front *f = &w->front;
    const struct step *step = w->step;
    f->slots_left -= !!(traits & STEP_SLOT);
    if (w->delivery) {
        f->op[p->idq_offset] = f->renamed + 1;
        w->delivery++;
    }
    f->retired = MAX(MAX(f->retired, f->op[step->pace_before]), w->completed + p->retire_delay);
    *f->op++ = f->retired + 1;
    *f->op = 0;
    for (size_t back = 0; w->events && (!back || !((step - back + 1)->traits & STEP_FIRST)); back++)
        (w->events - back)->retired = f->retired;
    if (traits & STEP_STORES) {
        const uint64_t committed = commit_store(p, step->access, f->retired);
        if (w->events)
            w->events->committed = committed;
    }
}

ALWAYS_INLINE void take_step(struct pipeline *p, struct walk *w, uint32_t traits)
{
    if (traits & STEP_FIRST)
        rename_op(p, w, traits);
    const struct event event = run_uop(p, w, traits);
    w->completed = traits & STEP_FIRST ? event.completed : MAX(w->completed, event.completed);
    w->signature =
        w->signature * SIGNATURE_BASE + event.completed * PORT_RANGE + (uint8_t)event.port;
    if (w->events)
        *w->events = event;
    if (traits & STEP_LAST)
        end_op(p, w, traits);
}

/*
 * Takes the step if it has the traits `has`, and no others but those that it `may` have. From this
 * copy of the rules the compiler drops all that cannot apply.
 */
ALWAYS_INLINE bool take_step_with(struct pipeline *p, struct walk *w, uint32_t has, uint32_t may)
{
    const uint32_t traits = w->step->traits;
    if ((traits & ~may) != has)
        return false;
    take_step(p, w, has | (traits & may));
    return true;
}

ALWAYS_INLINE bool take_common_step(struct pipeline *p, struct walk *w)
{
    const uint32_t opens = STEP_FIRST | STEP_SLOT | STEP_PORT;
    return take_step_with(p, w, UOP_COMPUTE | opens | STEP_LAST, 0) ||
           take_step_with(p, w, UOP_LOAD | opens, STEP_LAST | STEP_LEADS | STEP_FORWARDS) ||
           take_step_with(p, w, UOP_COMPUTE | STEP_FIRST | STEP_LAST, STEP_SLOT) ||
           take_step_with(p, w, UOP_STORE_ADDRESS | opens | STEP_STORES, STEP_LEADS) ||
           take_step_with(p, w, UOP_STORE_DATA | STEP_LAST | STEP_SLOT | STEP_STORES, STEP_PORT);
}

/* The op that has just ended was a mispredicted branch. */
ALWAYS_INLINE void redirect(struct pipeline *p, struct walk *w)
{
    const uint64_t resumed = w->completed + redirect_refill(p->core);
    stall_rename(p, &w->front, resumed, CAUSE_BIT(CAUSE_MISPREDICT));
    p->after_redirect = w->front.op;
    p->delivered = resumed - 1; /* the next op comes its usual gap after this */
}

ALWAYS_INLINE void walk(struct pipeline *p, const struct walk_part *part, struct event *events)
{
    uint32_t at = part->first_uop;
    struct walk w = {p->front,       p->steps + at, p->binding_row + at,
                     part->delivery, events,        .signature = p->signature};
    while (at < part->end_uop) {
        const bool *redirects = part->redirects;
        const bool *mispredicted =
            redirects ? memchr(redirects + at, true, part->end_uop - at) : NULL;
        at = mispredicted ? (uint32_t)(mispredicted - redirects) + 1 : part->end_uop;
        for (const struct step *end = p->steps + at; w.step < end; w.step++, w.binding++) {
            if (events || !take_common_step(p, &w))
                take_step(p, &w, w.step->traits);
            w.events += events != NULL;
        }
        if (mispredicted)
            redirect(p, &w);
    }
    p->front = w.front;
    p->signature = w.signature;
}

/* A copy of its own, so that the events cost nothing when they are off. */
__attribute__((noinline)) static void walk_logged(struct pipeline *p, const struct walk_part *part)
{
    walk(p, part, part->events + part->first_uop);
}

void walk_ops(struct pipeline *pipeline, const struct walk_part *part)
{
    if (part->events)
        walk_logged(pipeline, part);
    else
        walk(pipeline, part, NULL);
}
