#include "study/survey/diff.h"

#include "base/util.h"
#include "study/survey/pairing.h"
#include "study/survey/path_change.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS_AT_ONCE = 16, /* neighbours share a function, which a thread then reads once */
    FEW_LOOPS = 8,
};

/* The loops of a build that take the time: a vector body stands for its remainder and fallback. */
struct build {
    const struct loops_row **rows;
    struct pairing_build pairing; /* with an entry for each row */
};

static void list_loops(struct build *build, struct arena *arena, const struct loops_survey *survey)
{
    build->rows = ARENA_NEW(arena, const struct loops_row *, survey->count);
    build->pairing.loops = ARENA_NEW(arena, struct pairing_loop, survey->count);
    for (const struct loops_row *row = survey->rows; row < survey->rows + survey->count; row++) {
        if (row->part && strcmp(row->part, "body") != 0)
            continue;
        build->rows[build->pairing.count] = row;
        build->pairing.loops[build->pairing.count++] =
            (struct pairing_loop){row->function, row->source, row->origin,
                                  row->code.function->address, .traits = &row->traits};
    }
}

static const struct loops_row *latest(const struct diff_row *row)
{
    return row->after ? row->after : row->before;
}

/* Equals keep the order of their survey. */
static int compare_rows(const void *first, const void *second)
{
    const struct diff_row *a = first, *b = second;
    const int order = change_compare(&a->change, &b->change);
    if (order)
        return order;
    const double x = latest(a)->result.cycles, y = latest(b)->result.cycles;
    if (!(a->before && a->after) && x != y)
        return x > y ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static const struct loops_row *keep_row(struct arena *arena, const struct loops_row *row)
{
    struct loops_row *copy = ARENA_NEW(arena, struct loops_row, 1);
    *copy = *row;
    copy->warning = row->warning ? arena_strdup(arena, row->warning) : NULL;
    copy->error = row->error ? arena_strdup(arena, row->error) : NULL;
    return copy;
}

/* The surveys have only the first path. Other ones are simulated only where some code changed. */
static void judge_paths(struct diff_row *row, struct arena *arena, struct path_reader readers[2],
                        double threshold)
{
    if (!row->before || !row->after || !(row->before->forks || row->after->forks) ||
        !row->before->instructions || !row->after->instructions ||
        path_reader_code(&readers[0], row->before) == path_reader_code(&readers[1], row->after))
        return;
    struct arena scratch = {0};
    const struct path_versions before = path_reader_versions(&readers[0], &scratch, row->before);
    const struct path_versions after = path_reader_versions(&readers[1], &scratch, row->after);
    const struct path_change pair = path_change_judge(before, after, threshold);
    row->change = pair.change;
    row->before = keep_row(arena, &pair.before->row);
    row->after = keep_row(arena, &pair.after->row);
    row->paths[0] = pair.before->number;
    row->paths[1] = pair.after->number;
    arena_free(&scratch);
}

static const struct loops_row *simulated(struct arena *arena, struct path_reader *reader,
                                         const struct loops_row *row)
{
    if (!row || row->error)
        return row;
    struct loops_row *copy = ARENA_NEW(arena, struct loops_row, 1);
    *copy = *row;
    copy->result = path_reader_result(reader, row);
    return copy;
}

static bool is_surely_same(const struct diff_row *row)
{
    return row->before && row->after && row->before->traits.code == row->after->traits.code &&
           !memcmp(&row->before->fingerprint, &row->after->fingerprint, sizeof(struct key));
}

static void judge(struct diff_row *row, struct arena *arena, struct path_reader readers[2],
                  double threshold, bool all)
{
    if (all || !is_surely_same(row)) {
        row->before = simulated(arena, &readers[0], row->before);
        row->after = simulated(arena, &readers[1], row->after);
    }
    if (row->before && row->after)
        row->change = change_judge(row->before, row->after, threshold);
    judge_paths(row, arena, readers, threshold);
}

static void judge_all(struct diff_row *rows, size_t count, struct arena *arena,
                      const struct model *model, double threshold, bool all)
{
    struct sensitivity_cache *cache = sensitivity_cache_new();
#pragma omp parallel if (count > ROWS_AT_ONCE)
    {
        const struct path_reader reader = {model, cache, decoder_new(), .engine = engine_new()};
        struct path_reader readers[2] = {reader, reader};
        struct arena kept = {0};
#pragma omp for schedule(dynamic, ROWS_AT_ONCE) nowait
        for (size_t i = 0; i < count; i++)
            judge(&rows[i], &kept, readers, threshold, all);
#pragma omp critical(diff_arena)
        arena_adopt(arena, &kept);
        path_reader_free(&readers[0]);
        path_reader_free(&readers[1]);
        engine_free(reader.engine);
        decoder_free(reader.decoder);
    }
    sensitivity_cache_free(cache);
}

/* Of a few loops, all may rightly be gone, as when one becomes a call of memset. */
static void count_compared(struct loops_diff *diff)
{
    size_t old = 0, new = 0;
    for (const struct diff_row *row = diff->rows; row < diff->rows + diff->count; row++) {
        old += row->before != NULL;
        new += row->after != NULL;
        diff->pairs += row->before && row->after;
        diff->compared += row->before && row->after && !row->before->error && !row->after->error;
    }
    diff->expected = old <= FEW_LOOPS ? MIN(old, new) : old;
}

struct loops_diff loops_diff_find(struct arena *arena, const struct model *model,
                                  const struct loops_survey *old_survey,
                                  const struct loops_survey *new_survey, double threshold, bool all)
{
    struct build before = {0}, after = {0};
    list_loops(&before, arena, old_survey);
    list_loops(&after, arena, new_survey);
    pairing_find(arena, before.pairing, after.pairing);
    struct diff_row *rows =
        ARENA_NEW(arena, struct diff_row, before.pairing.count + after.pairing.count);
    size_t count = 0;
    for (size_t i = 0; i < before.pairing.count; i++)
        if (before.pairing.loops[i].partner == PAIRING_NONE && !before.pairing.loops[i].lesser)
            rows[count++] = (struct diff_row){
                before.rows[i], NULL, .change = {VERDICT_REMOVED, NAN, NAN, NAN, NULL, false}};
    for (size_t i = 0; i < after.pairing.count; i++) {
        const struct pairing_loop *loop = &after.pairing.loops[i];
        if (loop->partner == PAIRING_NONE && loop->lesser)
            continue;
        struct diff_row *row = &rows[count++];
        *row = (struct diff_row){NULL,
                                 after.rows[i],
                                 {VERDICT_ADDED, NAN, NAN, NAN, NULL, false},
                                 .guessed = loop->guessed};
        if (loop->partner != PAIRING_NONE)
            row->before = before.rows[loop->partner];
    }
    for (size_t i = 0; i < count; i++)
        rows[i].place = i;
    judge_all(rows, count, arena, model, threshold, all);
    qsort(rows, count, sizeof *rows, compare_rows);
    struct loops_diff diff = {rows, .count = count};
    count_compared(&diff);
    return diff;
}
