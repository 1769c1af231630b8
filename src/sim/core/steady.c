#include "sim/core/steady.h"

#include <math.h>

/*
 * The machine's state is decided by the iterations still in flight. A rolling hash over their
 * signatures stands for it, and a small table remembers when each was last seen.
 */
#define HASH_BASE UINT64_C(0x9e3779b97f4a7c15)

enum {
    SEEN_BITS = 7
};

/* Bursts alone part the two fitted rates by less than this share, on the measured loops. */
static const double fit_error = 0.005;

/* Halves of a run that lie this near its rate leave that a mean error of about 0.2 %. */
static const double settled_error = 0.01;

struct record {
    uint64_t hash;  /* of all iterations up to this one */
    uint64_t power; /* HASH_BASE to the power of its index */
    uint64_t renamed, finished, settled;
};

struct steady {
    struct arena *arena;
    struct record *records; /* records[0] stands before the first iteration */
    size_t count, capacity;
    size_t settled; /* the youngest record that is no longer in flight */
    uint32_t period, phase;
    struct {
        uint64_t state, index;
    } seen[1 << SEEN_BITS];
};

struct steady *steady_new(struct arena *arena, uint32_t period)
{
    struct steady *steady = ARENA_NEW(arena, struct steady, 1);
    steady->arena = arena;
    steady->period = period;
    ARENA_PUSH(arena, steady->records, steady->count, steady->capacity)->power = 1;
    return steady;
}

uint64_t steady_add(struct steady *steady, const struct checkpoint *checkpoint)
{
    const size_t index = steady->count;
    struct record *record =
        ARENA_APPEND(steady->arena, steady->records, steady->count, steady->capacity);
    *record = (struct record){
        .hash = record[-1].hash * HASH_BASE + (checkpoint->signature ^ checkpoint->signature >> 29),
        .power = record[-1].power * HASH_BASE,
        .renamed = checkpoint->renamed,
        .finished = checkpoint->finished,
        .settled = checkpoint->settled,
    };
    if (++steady->phase < steady->period)
        return 0;
    steady->phase = 0;

    const struct record *records = steady->records;
    while (steady->settled + 1 < index &&
           records[steady->settled + 1].settled < checkpoint->renamed)
        steady->settled++;
    const uint64_t state =
        record->hash - records[steady->settled].hash * records[index - steady->settled].power;
    const size_t slot = state * HASH_BASE >> (64 - SEEN_BITS);
    if (steady->seen[slot].index && steady->seen[slot].state == state)
        return index - steady->seen[slot].index;
    steady->seen[slot].state = state;
    steady->seen[slot].index = index;
    return 0;
}

double steady_exact_cycles(const struct steady *steady, uint64_t count)
{
    const struct record *last = &steady->records[steady->count - 1];
    return (double)(last->finished - (last - count)->finished) / (double)count;
}

static bool keeps_beat(const struct record *last, uint64_t count, uint64_t beat)
{
    const uint64_t cycles = last->finished - (last - beat)->finished;
    for (const struct record *at = last; at - beat + count >= last; at--)
        if (at->finished - (at - beat)->finished != cycles ||
            at->settled - (at - beat)->settled != cycles)
            return false;
    const uint64_t beats = count / beat;
    return last->renamed - (last - beats * beat)->renamed <= beats * cycles;
}

uint64_t steady_beat(const struct steady *steady, uint64_t count)
{
    for (uint64_t beat = steady->period; 2 * beat <= count; beat += steady->period)
        if (keeps_beat(&steady->records[steady->count - 1], count, beat))
            return beat;
    return 0;
}

/* Cycles per iteration. */
struct rates {
    double renaming, finishing;
};

/*
 * Iterations retire in bursts, so the two ends of a window say little. The slope of a line
 * fitted through all of them errs by the square of a burst's share of the window.
 */
static struct rates fit(const struct record *first, uint64_t count)
{
    double renaming = 0, finishing = 0;
    for (uint64_t n = 0; n <= count; n++) {
        const double offset = (double)n - (double)count / 2;
        renaming += offset * (double)(int64_t)(first[n].renamed - first->renamed);
        finishing += offset * (double)(int64_t)(first[n].finished - first->finished);
    }
    const double variance = (double)count * (double)(count + 1) * (double)(count + 2) / 12;
    return (struct rates){renaming / variance, finishing / variance};
}

static bool rates_agree(struct rates rates)
{
    return fabs(rates.renaming - rates.finishing) <= fit_error * rates.finishing;
}

/*
 * While a backlog drains, as that of the stores which waited for the first lines, iterations
 * finish faster than they are renamed. That cannot last, though it may outlast the run, and the
 * rate of renaming is then the one that holds. Where the two agree, their mean is steadier.
 */
double steady_mean_cycles(const struct steady *steady, uint64_t count)
{
    const struct rates rates = fit(&steady->records[steady->count - 1 - count], count);
    return rates_agree(rates) ? (rates.renaming + rates.finishing) / 2
                              : fmax(rates.renaming, rates.finishing);
}

bool steady_keeps_period(const struct steady *steady, uint64_t count)
{
    const struct record *last = &steady->records[steady->count - 1];
    const uint32_t period = steady->period;
    const double cycles = (double)(last->finished - (last - period)->finished);
    for (const struct record *at = last; at + count > last; at--)
        if (fabs((double)(at->finished - (at - period)->finished) - cycles) > fit_error * cycles ||
            fabs((double)(at->renamed - (at - period)->renamed) - cycles) > fit_error * cycles)
            return false;
    return true;
}

bool steady_has_settled(const struct steady *steady, uint64_t count)
{
    const struct record *first = &steady->records[steady->count - 1 - count];
    const struct rates all = fit(first, count);
    if (!rates_agree(all))
        return false;
    const uint64_t half = count / steady->period / 2 * steady->period;
    const double early = fit(first, half).finishing,
                 late = fit(first + count - half, half).finishing;
    return fmax(fabs(early - all.finishing), fabs(late - all.finishing)) <=
           settled_error * all.finishing;
}
