/* How long to run, and over which iterations to count. */
#include "sim/engine.h"

#include "base/memory.h"
#include "base/util.h"
#include "sim/core/pipeline.h"
#include "sim/core/redirect.h"
#include "sim/job.h"
#include "sim/memory/hierarchy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* What stands for the ROB when that is unlimited, and the least that counts for any. */
    USUAL_WINDOW_OPS = 256,
    /* It also passes this many times through its pages and mixes. */
    MEMORY_CYCLES = 8,
    LEAST_PERIODS = 4,
    MOST_STAGES = 32,
    LEAST_ITERATIONS = 10,
    LEAST_BEAT_ITERATIONS = 6,
    /* Where fewer iterations fill the machine, a run settles as soon as it could show a beat. */
    LEAST_BEAT_WINDOW = 8,
    /* One iteration of so many ops fills the machine many times: it warms up, and a period counts.
     */
    LONG_BODY_OPS = 8 << 10,
    /* Buffers larger than this many ops are not filled so often: it bounds a run's time. */
    MOST_OPS = 4 << 20,
};

/* A run that never recurs fills the machine so many times; it ends once its rate has settled. */
static const double least_fills = 3, most_fills = 16;

/* Each stage ends so much later than the last, and about this share of the run is warm-up. */
static const double stage_growth = 1.15, warm_up_share = 0.2;

/*
 * A run also ends once this share of it has kept a beat, and it has filled the machine so often.
 * After a miss a whole window retires at one beat, so a run with misses must show more.
 */
static const double beat_share = 0.6, beat_fills = 0.75, beat_fills_with_misses = 2.5;

/* A run that goes on past its beat has left it if its rate then differs by more than this share. */
static const double beat_tolerance = 0.005;

struct engine {
    struct arena arena;
    uint32_t patience; /* or 0 */
};

/* The end of a stage, from which a run may later be counted. */
struct mark {
    uint64_t done;
    const struct totals *totals;
};

struct run {
    const struct job *job;
    struct pipeline *pipeline;
    struct steady *steady;
    struct arena *arena;
    uint64_t period, window; /* in iterations; the second is about what can be in flight */
    uint64_t least, length; /* in iterations, if nothing recurs: the shortest run and the longest */
    uint64_t least_for_beat;
    uint32_t more_iterations; /* that its caller may add */
    double beat_cycles;       /* per body, from the first beat that it kept; or 0 */
    bool counts;              /* it goes on past a beat, until its counters are steady too */
    uint64_t warm_up;         /* those that are not counted, once it has ended */
    bool brief;               /* just one period follows the warm-up */
    uint64_t done;
    struct mark marks[MOST_STAGES];
    uint32_t mark_count;
    struct run_log *log; /* or NULL */
    struct arena *log_arena;
    size_t log_capacity;
};

struct engine *engine_new(void)
{
    return memory_new(1, sizeof(struct engine));
}

struct engine *engine_new_patient(uint32_t times)
{
    struct engine *engine = engine_new();
    engine->patience = times;
    return engine;
}

void engine_free(struct engine *engine)
{
    if (engine)
        arena_free(&engine->arena);
    free(engine);
}

/* Iterations after which lines, splits, mispredictions and the front end are in the same phase. */
static uint32_t period_of(const struct job *job)
{
    const struct program *program = job->program;
    uint64_t period = MAX(program->phase_period, 1);
    if (job->latencies)
        period = least_common_multiple(period, job->lines->period);
    if (program->delivery && !job_lifts(job, CAUSE_FRONTEND))
        period = least_common_multiple(period, program->delivery_period);
    if (redirects_of(job, 0))
        period = least_common_multiple(period, program->mispredict_period);
    return (uint32_t)MAX(period, 1);
}

/* About how many iterations the machine can have in flight. */
static double window_iterations(const struct job *job)
{
    const struct program *program = job->program;
    const uint32_t rob = job_limit(job, CAUSE_ROB, job->core->rob);
    uint32_t entries = 0;
    for (uint32_t n = 0; n < program->op_count; n++)
        entries += program->ops[n].rob;
    if (rob != CORE_UNLIMITED)
        return (double)MAX(rob, USUAL_WINDOW_OPS) / MAX(entries, 1);

    double iterations = 2.0 * USUAL_WINDOW_OPS / program->op_count;
    const uint32_t lfb = job_limit(job, CAUSE_LFB, job->core->lfb);
    if (job->latencies && job->lines->fill_count && lfb != CORE_UNLIMITED)
        iterations = MAX(iterations, (double)lfb * job->lines->period / job->lines->fill_count);
    return iterations;
}

static struct run run_begin(struct engine *engine, const struct job *job, uint32_t more_iterations,
                            struct run_log *log, struct arena *log_arena)
{
    const uint64_t period = period_of(job);
    const double window = window_iterations(job);
    const double memory = hierarchy_is_needed(job) ? hierarchy_cycle_iterations(job) : 0;
    const double wanted = MIN(MAX(most_fills * window, MEMORY_CYCLES * memory),
                              (double)MOST_OPS / job->program->op_count);
    const uint64_t periods =
        MAX(((uint64_t)MAX(wanted, LEAST_ITERATIONS) + period - 1) / period, LEAST_PERIODS);
    const bool brief = job->program->op_count >= LONG_BODY_OPS && wanted <= (double)period;
    const uint64_t length = brief ? 1 + period : periods * period * MAX(engine->patience, 1);
    const uint64_t least = MAX((uint64_t)MAX(least_fills * window, MEMORY_CYCLES * memory),
                               MAX(LEAST_ITERATIONS, (LEAST_PERIODS - 1) * period));
    const double beat_window = (job->latencies ? beat_fills_with_misses : beat_fills) * window;

    arena_reset(&engine->arena);
    if (log)
        *log = (struct run_log){.memory_log = {.arena = log_arena}};
    return (struct run){
        .job = job,
        .pipeline = pipeline_new(&engine->arena, job, 2 * length + more_iterations, log, log_arena),
        .steady = steady_new(&engine->arena, (uint32_t)period),
        .brief = brief,
        .arena = &engine->arena,
        .period = period,
        .window = (uint64_t)ceil(window),
        .least = engine->patience ? length : MIN(least, length),
        .length = length,
        .more_iterations = more_iterations,
        .least_for_beat = engine->patience || window < LEAST_BEAT_WINDOW
                              ? UINT64_MAX
                              : (uint64_t)MAX(beat_window, MEMORY_CYCLES * memory),
        .log = log,
        .log_arena = log_arena,
    };
}

/* Returns where its events went: to the log, or else to `events`, which may be NULL. */
static const struct event *run_step(struct run *run, struct event *events,
                                    struct checkpoint *checkpoint)
{
    if (run->log) {
        struct run_log *log = run->log;
        const size_t uops = run->job->program->uop_count;
        /* Room that a run does not reach costs nothing, while each copy takes fresh pages. */
        if (!run->log_capacity) {
            run->log_capacity = MAX(MIN(run->length, ENGINE_MOST_LOGGED_UOPS / MAX(uops, 1)), 1);
            log->events = ARENA_NEW_RAW(run->log_arena, struct event, run->log_capacity * uops);
        } else if (log->iterations == run->log_capacity) {
            log->events = arena_regrow(run->log_arena, log->events, log->iterations,
                                       &run->log_capacity, uops * sizeof *events);
        }
        events = log->events + log->iterations++ * uops;
    }
    if (run->job->program->warm_up_ops)
        pipeline_step_after_warm_up(run->pipeline, events);
    else
        pipeline_step(run->pipeline, events, checkpoint);
    run->done++;
    return events;
}

static void run_until(struct run *run, uint64_t iterations)
{
    struct checkpoint checkpoint;
    while (run->done < iterations)
        run_step(run, NULL, &checkpoint);
}

/* Returns the period of the machine's state, or 0 if that has not recurred by then. */
static uint64_t run_to_recurrence(struct run *run, uint64_t iterations)
{
    uint64_t recurrence = 0;
    while (!recurrence && run->done < iterations) {
        struct checkpoint checkpoint;
        run_step(run, NULL, &checkpoint);
        recurrence = steady_add(run->steady, &checkpoint);
    }
    return recurrence;
}

/* The first whole period from there on, and after what has run. */
static uint64_t next_stop(const struct run *run, double iterations)
{
    const uint64_t periods =
        MAX((uint64_t)ceil(iterations / (double)run->period), run->done / run->period + 1);
    return MIN(periods * run->period, run->length);
}

static struct mark mark_of(const struct run *run)
{
    return (struct mark){run->done, pipeline_mark(run->pipeline, run->arena)};
}

/* Runs so many iterations, and returns the events of the last. */
static const struct event *run_and_watch(struct run *run, uint64_t iterations)
{
    const size_t uops = run->job->program->uop_count;
    struct event *events = ARENA_NEW_RAW(run->arena, struct event, uops);
    while (iterations--) {
        struct checkpoint checkpoint;
        const struct event *logged = run_step(run, iterations ? NULL : events, &checkpoint);
        if (!iterations && logged != events)
            memcpy(events, logged, uops * sizeof *events);
        steady_add(run->steady, &checkpoint);
    }
    return events;
}

/*
 * A beat must hold a while longer, in which no uop may fall behind it: one that does is hidden by
 * another's longer latency, but will set the pace in the end.
 */
static void look_for_beat(struct run *run)
{
    const uint64_t count = MAX((uint64_t)(beat_share * (double)run->done), LEAST_BEAT_ITERATIONS);
    if (run->beat_cycles > 0 || run->done < run->least_for_beat || count >= run->done)
        return;
    const uint64_t beat = steady_beat(run->steady, count);
    const uint64_t trial =
        beat ? (MAX(count / 2, LEAST_BEAT_ITERATIONS) + beat - 1) / beat * beat : 0;
    if (!beat || run->done + run->period + trial >= run->length)
        return;
    const struct event *before = run_and_watch(run, run->period);
    const struct mark start = mark_of(run);
    const struct event *after = run_and_watch(run, trial);
    if (steady_beat(run->steady, count + run->period + trial) != beat)
        return;
    const double cycles = steady_exact_cycles(run->steady, beat);
    for (uint32_t n = 0; n < run->job->program->uop_count; n++)
        if ((double)(int64_t)(after[n].completed - before[n].completed) >
            cycles * (double)trial + 0.5)
            return;
    run->beat_cycles = cycles;
    if (!run->counts) {
        run->warm_up = start.done;
        pipeline_count_from(run->pipeline, start.totals);
    }
}

/*
 * Runs in stages of growing length, until the state recurs, the rate has settled, or a beat tells
 * all that is asked. Returns the period of the state, or else 0 with the warm-up chosen among the
 * stages' ends.
 */
static uint64_t run_in_stages(struct run *run)
{
    for (const struct mark *first = run->marks;;) {
        const double wanted =
            run->mark_count ? stage_growth * (double)run->done : warm_up_share * (double)run->least;
        const uint64_t recurrence = run_to_recurrence(
            run, run->mark_count + 1 < MOST_STAGES ? next_stop(run, wanted) : run->length);
        if (recurrence)
            return recurrence;
        look_for_beat(run);
        if (run->beat_cycles > 0 && !run->counts)
            return 0;
        struct mark *last = &run->marks[run->mark_count++];
        *last = mark_of(run);
        while (first + 1 < last && (double)first[1].done <= warm_up_share * (double)run->done)
            first++;
        run->warm_up = first->done;
        const uint64_t counted = run->done - run->warm_up;
        if (run->done == run->length || (run->done >= run->least && counted >= 2 * run->period &&
                                         steady_has_settled(run->steady, counted))) {
            pipeline_count_from(run->pipeline, first->totals);
            return 0;
        }
    }
}

/*
 * Where a period outlasts what the machine holds, one of them after a warm-up may tell the rate.
 * Returns whether it does, with the counters set to it.
 */
static bool run_one_period(struct run *run)
{
    if (!run->brief && (run->period < 2 * run->window || run->least >= run->length ||
                        hierarchy_is_needed(run->job)))
        return false;
    run->warm_up = run->brief ? 1 : 2 * run->window;
    run_to_recurrence(run, run->warm_up);
    const struct totals *mark = pipeline_mark(run->pipeline, run->arena);
    run_to_recurrence(run, run->period);
    run->marks[run->mark_count++] = mark_of(run);
    while (run->done < run->warm_up + run->period)
        run_to_recurrence(run, run->warm_up + run->period);
    if (!run->brief && !steady_keeps_period(run->steady, run->window))
        return false;
    pipeline_count_from(run->pipeline, mark);
    return true;
}

/* Returns the cycles per body at its end. `*recurrence` gets the state's period, or 0 for none. */
static double run_to_steady_state(struct run *run, uint64_t *recurrence)
{
    if (run_one_period(run))
        return steady_exact_cycles(run->steady, run->period);
    *recurrence = run_in_stages(run);
    if (run->beat_cycles > 0 && !run->counts)
        return run->beat_cycles;
    return *recurrence ? steady_exact_cycles(run->steady, *recurrence)
                       : steady_mean_cycles(run->steady, run->done - run->warm_up);
}

/*
 * Returns the first iteration that was counted. The cycles are those of a run that does not count,
 * so one that leaves its beat is run again, and counted while it keeps it.
 */
static uint64_t run_and_count(struct engine *engine, struct run *run, struct counters *counters)
{
    uint64_t recurrence = 0;
    run->counts = true;
    double cycles = run_to_steady_state(run, &recurrence);
    if (run->beat_cycles > 0 && fabs(cycles / run->beat_cycles - 1) > beat_tolerance) {
        *run = run_begin(engine, run->job, run->more_iterations, run->log, run->log_arena);
        run_to_steady_state(run, &recurrence);
    }
    if (run->beat_cycles > 0)
        cycles = run->beat_cycles;
    counters->cycles = cycles / program_unrolling(run->job->program);
    counters->recurred = recurrence;
    const uint64_t counted_from = recurrence ? run->done : run->warm_up;
    if (recurrence) {
        pipeline_reset_counters(run->pipeline);
        run_until(run, run->done + recurrence);
    }
    pipeline_read_counters(run->pipeline, counters);
    return counted_from;
}

static double steady_cycles(struct engine *engine, const struct job *job)
{
    struct run run = run_begin(engine, job, 0, NULL, NULL);
    uint64_t recurrence = 0;
    return run_to_steady_state(&run, &recurrence) / program_unrolling(job->program);
}

/*
 * Simulates the fill and the drain. Whole periods in the middle of a long run, and the iterations
 * that make no whole body, take their time in the steady state.
 */
static void run_trips(struct engine *engine, const struct job *job, struct counters *counters,
                      uint32_t more_iterations, struct run_log *log, struct arena *log_arena)
{
    const uint64_t trips = job->program->trips, unrolling = program_unrolling(job->program);
    const uint64_t bodies = MAX(trips / unrolling, 1);
    struct run run = run_begin(engine, job, more_iterations, log, log_arena);
    const uint64_t most = 2 * run.length + more_iterations, period = period_of(job);
    run_until(&run, bodies <= most ? bodies : most - period + (bodies - most) % period);
    pipeline_read_counters(run.pipeline, counters);
    double total = (double)pipeline_elapsed(run.pipeline);
    if (run.done * unrolling < trips)
        total += (double)(trips - run.done * unrolling) * steady_cycles(engine, job);
    counters->cycles = total / (double)trips;
    counters->recurred = false;
}

double engine_cycles(struct engine *engine, const struct job *job)
{
    if (!job->program->trips)
        return steady_cycles(engine, job);
    struct counters counters;
    run_trips(engine, job, &counters, 0, NULL, NULL);
    return counters.cycles;
}

void engine_run(struct engine *engine, const struct job *job, struct counters *counters)
{
    if (job->program->trips) {
        run_trips(engine, job, counters, 0, NULL, NULL);
        return;
    }
    struct run run = run_begin(engine, job, 0, NULL, NULL);
    run_and_count(engine, &run, counters);
}

const uint64_t *engine_run_once(struct engine *engine, const struct job *job,
                                struct counters *counters, struct run_log *log,
                                struct arena *log_arena)
{
    arena_reset(&engine->arena);
    if (log)
        *log = (struct run_log){.memory_log = {.arena = log_arena}};
    struct run run = {.job = job,
                      .pipeline = pipeline_new(&engine->arena, job, 1, log, log_arena),
                      .log = log,
                      .log_arena = log_arena};
    run_until(&run, 1);
    pipeline_read_counters(run.pipeline, counters);
    counters->cycles = (double)pipeline_elapsed(run.pipeline);
    counters->recurred = false;
    return pipeline_retirements(run.pipeline);
}

/* Counts without a log. If the log would be too long, it gets only the start of the run. */
static bool log_start(struct engine *engine, const struct job *job, uint32_t least_iterations,
                      struct arena *arena, struct counters *counters, struct run_log *log)
{
    const struct program *program = job->program;
    const uint64_t most =
        MAX(ENGINE_MOST_LOGGED_UOPS / MAX(program->uop_count, 1), MAX(least_iterations, 2));
    const uint64_t bodies = program->trips / program_unrolling(program);
    struct run run = run_begin(engine, job, 0, NULL, NULL);
    if (2 * run.length + least_iterations <= most || (program->trips && bodies <= most))
        return false;
    if (program->trips)
        run_trips(engine, job, counters, 0, NULL, NULL);
    else if (run_and_count(engine, &run, counters) + least_iterations <= most && run.done <= most)
        return false;
    run = run_begin(engine, job, (uint32_t)most, log, arena);
    run_until(&run, most);
    log->steady_from = program->trips ? 0 : (uint32_t)MIN(most / 4, most - least_iterations);
    return true;
}

void engine_log(struct engine *engine, const struct job *job, uint32_t least_iterations,
                struct arena *arena, struct counters *counters, struct run_log *log)
{
    if (log_start(engine, job, least_iterations, arena, counters, log))
        return;
    if (job->program->trips) {
        run_trips(engine, job, counters, least_iterations, log, arena);
        return;
    }
    struct run run = run_begin(engine, job, least_iterations, log, arena);
    const uint64_t from = run_and_count(engine, &run, counters);
    const uint64_t step = counters->recurred ? MAX(run.done - from, 1) : 1;
    run_until(&run, from + (least_iterations + step - 1) / step * step);
    log->steady_from = (uint32_t)from;
    log->period = counters->recurred ? (uint32_t)step : 0;
}
