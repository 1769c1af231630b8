#include "study/run/timing.h"

#include "base/team.h"
#include "base/util.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

static const double confidence = 0.95;

/* The share by which the model may err in the time that a change adds or saves. Four in five of
 * the timed loops of real programs lie within it (docs/validation.md). */
static const double model_error = 0.25;

/* What a page fault leaves in the user time, for each second in the kernel. Timed at 0.15 to 0.4
 * in a Zen 3 guest, on programs that fault each page in once. */
static const double fault_aftermath = 0.4;

/* What tells a case from the one before it. Else it is the nearest level whose accesses differ. */
enum {
    DIFFERS_NOWHERE = RECORDED_CACHES + 1,
    DIFFERS_ANYWHERE = 0,
};

static bool same_caches(const struct run_case *left, const struct run_case *right)
{
    const struct cache_setup *a = &left->caches, *b = &right->caches;
    for (int i = 0; i < RECORDED_CACHES; i++)
        if (a->caches[i].bytes != b->caches[i].bytes || a->caches[i].ways != b->caches[i].ways)
            return false;
    return left->replay == right->replay && a->first_tlb_entries == b->first_tlb_entries &&
           a->tlb_entries == b->tlb_entries && a->tlb_huge_entries == b->tlb_huge_entries &&
           a->tlb_ways == b->tlb_ways && a->splits_huge_pages == b->splits_huge_pages &&
           a->walks_take_entries == b->walks_take_entries && a->paging == b->paging &&
           a->guess == b->guess;
}

static uint8_t find_difference(const struct run_study *study, const struct run_case *left,
                               const struct run_case *right)
{
    const struct replay_request *a = &left->request, *b = &right->request;
    if (!same_caches(left, right) || a->ideal != b->ideal || a->lifted != b->lifted ||
        a->core != b->core)
        return DIFFERS_ANYWHERE;
    uint8_t nearest = DIFFERS_NOWHERE;
    for (uint32_t i = 0; i < homes_count(study->recording); i++) {
        const struct home x = a->homes[i], y = b->homes[i];
        if (x.level == y.level && x.latency == y.latency)
            continue;
        const uint8_t level = MIN(x.level, y.level);
        if (level >= run_cache_count(a->core))
            nearest = MIN(nearest, RECORDED_CACHES);
        else if (a->ideal & IDEAL_WALKS && !x.latency && !y.latency)
            nearest = MIN(nearest, level + 1);
        else
            return DIFFERS_ANYWHERE;
    }
    return nearest;
}

static bool is_reached(const struct window_figures *figures, const struct run_case *what,
                       uint8_t difference)
{
    if (difference == DIFFERS_ANYWHERE || difference == DIFFERS_NOWHERE)
        return difference == DIFFERS_ANYWHERE;
    return figures->farthest >= difference ||
           (figures->any_walk && !(what->request.ideal & IDEAL_WALKS));
}

/* Adds those from `first` up to `end`, but for their iterations. */
static void add_instructions(struct window_figures *figures, const struct window_run *run,
                             uint32_t first, uint32_t end)
{
    double cycles = 0;
    uint32_t hits = 0, walks = 0, mispredicts = 0;
    for (uint32_t i = first; i < end; i++) {
        cycles += run->cycles[i];
        walks += run->walked[i];
        mispredicts += run->mispredicted[i];
        if (run->levels[i])
            figures->served[run->levels[i]]++;
        else
            hits++;
    }
    figures->cycles += cycles;
    figures->instructions += end - first;
    figures->served[0] += hits;
    figures->walks += walks;
    figures->mispredicts += mispredicts;
}

static struct window_figures sum_up(const struct window_run *run, const uint8_t *roles)
{
    struct window_figures figures = {.all_cycles = run->total_cycles,
                                     .all_instructions = run->count,
                                     .guessed = run->guessed,
                                     .any_walk = run->walks > 0};
    for (int level = 0; level <= RECORDED_CACHES; level++)
        figures.farthest = run->served[level] ? (uint8_t)level : figures.farthest;
    if (!roles) {
        figures.cycles = run->total_cycles;
        figures.instructions = run->count;
        figures.walks = run->walks;
        memcpy(figures.served, run->served, sizeof figures.served);
        for (uint32_t i = 0; i < run->count; i++)
            figures.mispredicts += run->mispredicted[i];
    }
    for (uint32_t i = 0; roles && i < run->count; i++) {
        const uint32_t first = i;
        for (; i < run->count && roles[run->instructions[i]] != SCOPE_OUTSIDE; i++)
            figures.iterations += roles[run->instructions[i]] == SCOPE_HEADER;
        if (i > first)
            add_instructions(&figures, run, first, i);
    }
    return figures;
}

/* Some cases, over some of the baseline's windows. */
struct pass {
    const struct run_study *study;
    struct run_timing *timings;
    uint32_t count;
    const double *factors; /* per window, 0 to leave it out; NULL for all */
    uint64_t progress;
    struct arena *arena; /* for what it leaves in the timings */
    uint32_t most_pieces;
};

/* What one thread of a pass works with. */
struct worker {
    struct replayer
        *replayers[2]; /* for the run as recorded, and for what is asked if that differs */
    struct arena arena, results; /* the second joins that of the pass */
    uint32_t *places;            /* per piece: 1 more than its index in `pieces`, or 0 */
    struct window_piece *pieces;
    size_t capacity;
};

const struct code_split split_by_instruction = {0};

static uint32_t count_pieces(const struct run_study *study, const struct code_split *split)
{
    return split->piece_of ? split->count : study->recording->instruction_count;
}

/* RECORDED_NONE outside the scope. */
static uint32_t piece_of(const struct code_split *split, const uint8_t *roles, uint32_t instruction)
{
    if (roles && roles[instruction] == SCOPE_OUTSIDE)
        return RECORDED_NONE;
    return split->piece_of ? split->piece_of[instruction] : instruction;
}

static struct window_pieces split_up(const struct pass *pass, struct worker *worker,
                                     const struct window_run *run, const struct code_split *split)
{
    const uint8_t *roles = pass->study->scope.roles;
    size_t count = 0;
    for (uint32_t first = 0, end = 0; first < run->count; first = end) {
        const uint32_t piece = piece_of(split, roles, run->instructions[first]);
        uint32_t iterations = 0;
        for (; end < run->count && piece_of(split, roles, run->instructions[end]) == piece; end++)
            iterations += split->headers && split->headers[run->instructions[end]];
        if (piece == RECORDED_NONE)
            continue;
        if (!worker->places[piece]) {
            *ARENA_PUSH(&worker->arena, worker->pieces, count, worker->capacity) =
                (struct window_piece){.piece = piece};
            worker->places[piece] = (uint32_t)count;
        }
        struct window_figures *figures = &worker->pieces[worker->places[piece] - 1].figures;
        add_instructions(figures, run, first, end);
        figures->iterations += iterations;
    }
    struct window_piece *items = ARENA_NEW(&worker->results, struct window_piece, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = worker->pieces[i];
        worker->places[items[i].piece] = 0;
    }
    return (struct window_pieces){items, (uint32_t)count};
}

/* Whether the window goes in `timing` just as it did in `before`. */
static bool repeats(const struct run_study *study, const struct run_timing *timing,
                    const struct run_timing *before, uint32_t index)
{
    const struct window_figures *figures = &before->windows[index];
    if (!figures->instructions)
        return true;
    return (!timing->split || timing->split == before->split) &&
           !is_reached(figures, &timing->what,
                       find_difference(study, &before->what, &timing->what));
}

static void time_window(const struct pass *pass, struct worker *worker, uint32_t index)
{
    const struct run_study *study = pass->study;
    const struct run_timing *before = NULL;
    for (uint32_t n = 0; n < pass->count; n++) {
        const struct run_timing *timing = &pass->timings[n];
        const struct run_case *what = &timing->what;
        if (timing->only && !timing->only[index])
            continue;
        if (before && repeats(study, timing, before, index)) {
            timing->windows[index] = before->windows[index];
            if (timing->split && timing->split == before->split)
                timing->pieces[index] = before->pieces[index];
        } else {
            struct replayer **replayer = &worker->replayers[what->replay != study->recorded.replay];
            if (!*replayer)
                *replayer = replayer_new(what->replay);
            if (!before || !same_caches(&before->what, what))
                replayer_load(*replayer, study->baseline->windows[index], &what->caches);
            struct window_run run;
            replayer_run(*replayer, &what->request, &run);
            timing->windows[index] = sum_up(&run, study->scope.roles);
            if (timing->split)
                timing->pieces[index] = split_up(pass, worker, &run, timing->split);
        }
        before = timing;
    }
}

static void take_window(const void *context, void *own, uint32_t index)
{
    const struct pass *pass = context;
    const struct run_study *study = pass->study;
    struct worker *worker = own;
    if (!worker->places)
        worker->places = ARENA_NEW(&worker->arena, uint32_t, pass->most_pieces);
    if (!pass->factors || pass->factors[index] > 0)
        time_window(pass, worker, index);
    if (study->advance)
        study->advance(study->context, pass->progress / study->baseline->count);
}

static void free_worker(const void *context, void *own)
{
    const struct pass *pass = context;
    struct worker *worker = own;
    for (size_t i = 0; i < COUNT_OF(worker->replayers); i++)
        replayer_free(worker->replayers[i]);
    arena_free(&worker->arena);
    arena_adopt(pass->arena, &worker->results);
}

/* A window costs more to load than to run, so each thread takes one through all the cases. */
static void run_pass(struct pass pass, struct arena *arena)
{
    const struct run_study *study = pass.study;
    const uint32_t windows = study->baseline->count;
    pass.arena = arena;
    for (struct run_timing *timing = pass.timings; timing < pass.timings + pass.count; timing++) {
        timing->windows = ARENA_NEW(arena, struct window_figures, windows);
        timing->pieces = timing->split ? ARENA_NEW(arena, struct window_pieces, windows) : NULL;
        if (timing->split)
            pass.most_pieces = MAX(pass.most_pieces, count_pieces(study, timing->split));
    }
    team_run(&(struct team_work){windows, sizeof(struct worker), take_window, free_worker, &pass});
}

/* The run as recorded, and then the others. */
static struct run_timing *after_recorded(const struct run_study *study, struct arena *arena,
                                         const struct run_timing *timings, uint32_t count)
{
    struct run_timing *all = ARENA_NEW(arena, struct run_timing, count + 1);
    all->what = study->recorded;
    all->split = count ? timings->split : NULL; /* so that the first need not run again for it */
    memcpy(all + 1, timings, count * sizeof *timings);
    return all;
}

bool run_time(const struct run_study *study, struct arena *arena, struct run_timing *timings,
              uint32_t count, uint64_t progress, struct error *error)
{
    struct run_baseline *baseline = study->baseline;
    if (baseline->figures) {
        run_pass((struct pass){study, timings, count, .progress = progress}, arena);
        return true;
    }
    struct run_timing *all = after_recorded(study, arena, timings, count);
    run_pass((struct pass){study, all, count + 1, .progress = progress}, arena);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < baseline->count; i++) {
        if (!all->windows[i].instructions || !(all->windows[i].cycles > 0))
            continue;
        baseline->windows[kept] = baseline->windows[i];
        for (uint32_t n = 0; n <= count; n++) {
            all[n].windows[kept] = all[n].windows[i];
            if (all[n].pieces)
                all[n].pieces[kept] = all[n].pieces[i];
        }
        kept++;
    }
    baseline->count = kept;
    baseline->figures = all->windows;
    memcpy(timings, all + 1, count * sizeof *timings);
    return run_study_has_enough(study, error);
}

void sample_by_size(double *factors, const double *sizes, uint32_t count, uint32_t draws)
{
    double total = 0;
    uint32_t candidates = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += sizes[i];
        candidates += sizes[i] > 0;
    }
    const double step = total / draws;
    double before = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double hits = round((before + sizes[i]) / step) - round(before / step);
        factors[i] = !(sizes[i] > 0) ? 0 : candidates <= draws ? 1 : hits * step / sizes[i];
        before += sizes[i];
    }
}

static double window_weight(const struct run_study *study, uint32_t index)
{
    return study->recording->windows[study->baseline->windows[index]].weight;
}

double run_window_scale(const struct run_study *study, uint32_t index)
{
    return window_weight(study, index) / study->baseline->figures[index].all_cycles;
}

double run_seconds(const struct run_study *study, const struct window_figures *windows)
{
    double seconds = 0;
    for (uint32_t i = 0; i < study->baseline->count; i++)
        seconds += run_window_scale(study, i) * windows[i].cycles;
    return seconds;
}

struct piece_time *run_piece_times(const struct run_study *study, const struct run_timing *timing,
                                   struct arena *arena)
{
    struct piece_time *times =
        ARENA_NEW(arena, struct piece_time, count_pieces(study, timing->split));
    for (uint32_t i = 0; i < study->baseline->count; i++) {
        const double scale = run_window_scale(study, i);
        for (uint32_t n = 0; n < timing->pieces[i].count; n++) {
            const struct window_figures *figures = &timing->pieces[i].items[n].figures;
            struct piece_time *time = &times[timing->pieces[i].items[n].piece];
            time->seconds += scale * figures->cycles;
            time->instructions += scale * figures->instructions;
            time->iterations += scale * figures->iterations;
            time->mispredicts += scale * figures->mispredicts;
            time->walks += scale * figures->walks;
            for (int level = 0; level <= RECORDED_CACHES; level++)
                time->served[level] += scale * figures->served[level];
        }
    }
    return times;
}

/* What the drawn windows add to `likely` when they are as in `guessed`, against `recorded`. */
static double guess_adds(const struct run_study *study, const double *factors,
                         const struct window_figures *likely, const struct window_figures *guessed,
                         const struct window_figures *recorded)
{
    double seconds = 0;
    for (uint32_t i = 0; i < study->baseline->count; i++)
        if (factors[i] > 0)
            seconds +=
                factors[i] * (window_weight(study, i) / recorded[i].all_cycles * guessed[i].cycles -
                              run_window_scale(study, i) * likely[i].cycles);
    return seconds;
}

void run_time_guesses(const struct run_study *study, struct run_timing *timings, uint32_t count,
                      uint32_t draws)
{
    const struct run_baseline *baseline = study->baseline;
    struct arena arena = {0};
    double *sizes = ARENA_NEW(&arena, double, baseline->count);
    double *factors = ARENA_NEW(&arena, double, baseline->count);
    for (uint32_t i = 0; i < baseline->count; i++) {
        const struct window_figures *recorded = &baseline->figures[i];
        sizes[i] = run_window_scale(study, i) * recorded->cycles / recorded->all_cycles *
                   MAX(recorded->guessed, timings->windows[i].guessed);
    }
    sample_by_size(factors, sizes, baseline->count, draws);

    /* A guess holds for the run as recorded too, so it moves both sides of the ratio. */
    const uint32_t each = count + 1;
    struct run_timing *near = ARENA_NEW(&arena, struct run_timing, 2 * (size_t)each);
    struct run_timing *far = near + each;
    for (uint32_t n = 0; n < each; n++) {
        near[n].what = far[n].what = n ? timings[n - 1].what : study->recorded;
        near[n].what.caches.guess = COLD_NEAR;
        far[n].what.caches.guess = COLD_FAR;
    }
    run_pass((struct pass){study, near, 2 * each, .factors = factors}, &arena);
    for (uint32_t n = 0; n < count; n++)
        for (const struct run_timing *side = near; side <= far; side += each)
            *(side == near ? &timings[n].near : &timings[n].far) = (struct guess_effect){
                guess_adds(study, factors, timings[n].windows, side[n + 1].windows, side->windows),
                guess_adds(study, factors, baseline->figures, side->windows, side->windows)};
    arena_free(&arena);
}

void run_time_roughly(const struct run_study *study, const struct run_timing *like,
                      const struct run_case *cases, double *seconds, uint32_t count, uint32_t draws)
{
    const uint32_t windows = study->baseline->count;
    struct arena arena = {0};
    double *sizes = ARENA_NEW(&arena, double, windows);
    double *factors = ARENA_NEW(&arena, double, windows);
    struct run_timing *timings = ARENA_NEW(&arena, struct run_timing, count);
    for (uint32_t i = 0; i < windows; i++)
        sizes[i] = run_window_scale(study, i) * like->windows[i].cycles;
    sample_by_size(factors, sizes, windows, draws);
    for (uint32_t n = 0; n < count; n++)
        timings[n].what = cases[n];
    run_pass((struct pass){study, timings, count, .factors = factors}, &arena);
    for (uint32_t n = 0; n < count; n++) {
        seconds[n] = 0;
        for (uint32_t i = 0; i < windows; i++)
            seconds[n] += factors[i] * run_window_scale(study, i) * timings[n].windows[i].cycles;
    }
    arena_free(&arena);
}

struct time_sample {
    double weight, share; /* seconds: all that it stands for, and the part in the scope */
    double residual;      /* of the ratio, for each second */
};

/* The windows of one stretch are alike, and count as one. This takes those from `*next` on. */
static struct time_sample take_sample(const struct run_study *study, const double *over,
                                      const double *under, double ratio, uint32_t *next)
{
    struct time_sample sample = {0};
    do {
        const uint32_t i = (*next)++;
        const double scale = run_window_scale(study, i);
        sample.weight += window_weight(study, i);
        sample.share += scale * under[i];
        sample.residual += scale * (over[i] - ratio * under[i]);
    } while (*next < study->baseline->count && run_window_shares_stretch(study, *next));
    sample.residual /= sample.weight;
    return sample;
}

/*
 * Half the width of the confidence interval, in seconds. Windows lie evenly in time, so what they
 * miss is the change from one to the next, and not the spread between a program's phases: this is
 * the successive-difference estimator of a systematic sample, on the residuals of a ratio.
 */
static double sampling_margin(const struct run_study *study, const double *over,
                              const double *under, double ratio)
{
    const struct run_baseline *baseline = study->baseline;
    double variance = 0, shares = 0, squares = 0;
    uint32_t count = 0;
    struct time_sample before = {0};
    for (uint32_t next = 0; next < baseline->count; count++) {
        const struct time_sample sample = take_sample(study, over, under, ratio, &next);
        if (count > 0)
            variance += (pow(sample.weight, 2) + pow(before.weight, 2)) / 2 *
                        pow(sample.residual - before.residual, 2) / 2;
        before = sample;
        shares += sample.share;
        squares += sample.share * sample.share;
    }
    /* Uneven weights count as fewer windows (Kish), and neighbouring differences share one. */
    const double freedom = fmax((shares * shares / squares - 1) * 2 / 3, 1);
    return gsl_cdf_tdist_Pinv((1 + confidence) / 2, freedom) *
           sqrt(variance * count / MAX(count - 1, 1));
}

double run_weigh(const struct run_study *study, const double *counts)
{
    double sum = 0;
    for (uint32_t i = 0; i < study->baseline->count; i++)
        sum += run_window_scale(study, i) * counts[i];
    return sum;
}

struct estimate run_ratio(const struct run_study *study, const double *over, const double *under)
{
    const double whole = run_weigh(study, under), ratio = run_weigh(study, over) / whole;
    const double margin = whole > 0 ? sampling_margin(study, over, under, ratio) / whole : NAN;
    return (struct estimate){ratio, ratio - margin, ratio + margin};
}

static double slowdown_margin(const struct run_study *study, const struct run_timing *timing,
                              const struct run_timing *less, double ratio)
{
    struct arena arena = {0};
    double *asked = ARENA_NEW(&arena, double, study->baseline->count);
    double *recorded = ARENA_NEW(&arena, double, study->baseline->count);
    for (uint32_t i = 0; i < study->baseline->count; i++) {
        asked[i] = timing->windows[i].cycles - (less ? less->windows[i].cycles : 0);
        recorded[i] = study->baseline->figures[i].cycles;
    }
    const double margin = sampling_margin(study, asked, recorded, ratio);
    arena_free(&arena);
    return margin;
}

/* The ratio of two times, if the longer one's excess were greater by that factor. */
static double scale_excess(double ratio, double factor)
{
    return ratio >= 1 ? 1 + (ratio - 1) * factor : ratio / (ratio + (1 - ratio) * factor);
}

struct estimate run_doubt_model(const struct run_study *study, const struct run_case *before,
                                const struct run_case *after, struct estimate ratio)
{
    const double less = 1 - model_error, more = 1 + model_error;
    ratio.low = scale_excess(ratio.low, ratio.low < 1 ? more : less);
    ratio.high = scale_excess(ratio.high, ratio.high < 1 ? less : more);
    /* No window has the page faults, which huge pages also save. */
    const struct recorded_times *times = &study->recording->times;
    if (after->caches.paging == PAGING_HUGE && before->caches.paging != PAGING_HUGE &&
        !study->scope.roles && times->user > 0)
        ratio.low /= 1 + fault_aftermath * times->kernel / times->user;
    return ratio;
}

struct estimate run_slowdown(const struct run_study *study, const struct run_timing *timing,
                             const struct run_timing *less)
{
    const double recorded = run_seconds(study, study->baseline->figures);
    const double asked =
        run_seconds(study, timing->windows) - (less ? run_seconds(study, less->windows) : 0);
    const double ratio = asked / recorded;
    const double near = (asked + (timing->near.asked - (less ? less->near.asked : 0))) /
                        (recorded + timing->near.recorded);
    const double far = (asked + (timing->far.asked - (less ? less->far.asked : 0))) /
                       (recorded + timing->far.recorded);
    const double margin = slowdown_margin(study, timing, less, ratio) / recorded;
    const double clocks = run_clock_ratio(study, &timing->what);
    struct estimate cycles = {
        .value = ratio,
        .low = fmin(ratio, fmax(fmin(ratio, fmin(near, far)) - margin, 0)),
        .high = fmax(ratio, fmax(near, far)) + margin,
    };
    if (!less)
        cycles = run_doubt_model(study, &study->recorded, &timing->what, cycles);
    return (struct estimate){clocks * cycles.value, clocks * cycles.low, clocks * cycles.high};
}
