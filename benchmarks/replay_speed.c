/*
 * Replays a recording once, as recorded, and prints its millions of instructions, and millions a
 * second. All but reading the file is timed: decoding, branch prediction, caches, lowering and the
 * engine. The third figure is the rate at which a sweep gets each further point, and the fourth the
 * same for a point outside the usual range, at which it replays every window.
 *
 * usage: replay_speed RECORDING [CORE]
 */
#include "replay/file.h"
#include "study/run/alike.h"
#include "study/run/latency_curve.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

enum {
    POINTS = 8
};

/* The seconds that each point of a sweep takes once it has its anchors. */
static double time_further_point(const struct run_study *study, struct arena *arena)
{
    const struct curve_plan plan = run_usual_plan(study->asked.request.core);
    const uint32_t homes = homes_count(study->recording);
    struct alike_windows alike = {.study = study,
                                  .varied = memset(ARENA_NEW(arena, bool, homes), true, homes),
                                  .low = plan.low,
                                  .high = plan.high};
    uint32_t latencies[POINTS];
    for (uint32_t n = 0; n < POINTS; n++)
        latencies[n] = plan.low + (plan.high - plan.low) * (n + 1) / (POINTS + 1);
    struct error never; /* only a study's first pass can fail */
    alike_open(&alike, arena, 0, &never);
    const double start = omp_get_wtime();
    alike_time(&alike, arena, latencies, POINTS, 0);
    return (omp_get_wtime() - start) / POINTS;
}

/* The seconds that one more latency adds to a pass over all windows. */
static double time_whole_point(const struct run_study *study, struct arena *arena)
{
    struct run_timing timings[1 + POINTS] = {0};
    for (uint32_t n = 0; n <= POINTS; n++) {
        struct home *homes;
        timings[n].what = run_case_edit(study, &study->asked, arena, &homes);
        for (uint32_t i = 0; i < homes_count(study->recording); i++)
            homes[i].latency = 200 * (n + 1);
    }
    struct error never; /* only a study's first pass can fail */
    const double start = omp_get_wtime();
    run_time(study, arena, timings, 1, 0, &never);
    const double between = omp_get_wtime();
    run_time(study, arena, timings, 1 + POINTS, 0, &never);
    return fmax(omp_get_wtime() - between - (between - start), 1e-6) / POINTS;
}

static bool print_speed(const struct recording *recording, const struct run_cores *cores,
                        struct arena *arena, struct error *error)
{
    const double start = omp_get_wtime();
    struct run_study study;
    bool done = run_study_open(&study, arena, recording, cores, &(struct run_request){0}, error);
    struct run_timing timing = {.what = study.asked};
    done = done && run_time(&study, arena, &timing, 1, 0, error);
    const double seconds = omp_get_wtime() - start;
    double instructions = 0;
    for (uint32_t i = 0; i < recording->window_count; i++)
        instructions += recording->windows[i].instructions;
    if (done)
        printf("%.3f %.3f %.3f %.3f\n", instructions / 1e6, instructions / 1e6 / seconds,
               instructions / 1e6 / time_further_point(&study, arena),
               instructions / 1e6 / time_whole_point(&study, arena));
    run_study_close(&study);
    return done;
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fputs("usage: replay_speed RECORDING [CORE]\n", stderr);
        return 2;
    }
    struct arena arena = {0};
    struct error error;
    struct run_cores cores = {0};
    const struct recording *recording = recording_read(argv[1], &arena, &error);
    const bool done = recording && run_cores_load(&cores, recording, argv[2], &error) &&
                      print_speed(recording, &cores, &arena, &error);
    if (!done)
        fprintf(stderr, "replay_speed: %s\n", error.text);
    run_cores_free(&cores);
    arena_free(&arena);
    return !done;
}
