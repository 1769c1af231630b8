/* What changed in the loops from one build to another, the worst first. */
#ifndef UFS_STUDY_SURVEY_DIFF_H
#define UFS_STUDY_SURVEY_DIFF_H

#include "study/survey/change.h"
#include "study/survey/survey.h"

struct diff_row {
    const struct loops_row *before, *after; /* one is NULL if the loop was added or removed */
    struct loop_change change;
    bool guessed;      /* as in `struct pairing_loop` */
    uint64_t paths[2]; /* whose figures the two rows have; 0 unless several were compared */
    size_t place;      /* in the order of the surveys */
};

struct loops_diff {
    const struct diff_row *rows; /* by verdict, and then by the size of the change */
    size_t count;
    size_t pairs, compared; /* loops that both builds have; those simulated in both */
    size_t expected;        /* how many should have been compared */
};

/*
 * The surveys were made for `model`, `unsimulated` and without a profile. `threshold` is as for
 * change_judge(). A loop that is surely the same gets its figures only with `all`. The rows point
 * into the surveys. Works in OpenMP threads.
 */
struct loops_diff loops_diff_find(struct arena *arena, const struct model *model,
                                  const struct loops_survey *old_survey,
                                  const struct loops_survey *new_survey, double threshold,
                                  bool all);

#endif
