/* Every innermost loop of a program, simulated. */
#ifndef UFS_STUDY_SURVEY_SURVEY_H
#define UFS_STUDY_SURVEY_SURVEY_H

#include "base/key_table.h"
#include "base/shard.h"
#include "loop/select/searched.h"
#include "loop/traits.h"
#include "study/profiled_run.h"
#include "study/range/range.h"
#include "study/survey/loop_cost.h"
#include "study/sweep/sensitivity.h"

/* Text that is not known, or not needed, is NULL. */
struct loops_row {
    const char *function, *source;
    const char *inlined; /* its statement and the calls that led there, if it was inlined */
    uint32_t last_line;  /* of the loop at `source`, or 0 */
    const char *member;  /* of an archive, in which addresses repeat */
    uint64_t address;
    struct object_function code; /* in the catalogue */
    uint32_t instructions;       /* 0: the row stands for a function that cannot be searched */
    uint32_t depth;              /* 1 if no loop of its function is around it; 0 if not known */
    const char *part;            /* "body", "remainder" or "fallback" of one source loop */
    uint32_t width;              /* bits of the widest packed operation, or 0 */
    struct sensitivity result;   /* unless there is an error, or the survey was `unsimulated` */
    struct key fingerprint;      /* of all that decides the result, only in such a survey */
    /* If they were asked for, and there is no error: */
    struct range range; /* without its studies and names */
    double in_l1;       /* as `result` has the cycles and the bottleneck under the placement */
    const char *warning, *error;
    /* For pairing it with a loop of another build: */
    const char *origin; /* the function whose text has the source line */
    struct traits traits;
    bool forks; /* it has several paths */
    /* In a recorded run: */
    double share;          /* NAN if the profile has none */
    struct loop_cost cost; /* unless there is an error */
};

struct loops_survey {
    struct loops_row *rows; /* in the order of the functions, then by address */
    size_t count;
    size_t undecodable; /* functions with bytes that are no instruction */
    struct searched searched;
    uint64_t fitted; /* the specs of the placement that some loop has, as in `struct fitting` */
};

struct survey_request {
    const struct model *model;
    struct loop_query query;
    struct shard shard;
    const struct profiled_run *run; /* only its loops with samples, and what memory costs each */
    bool unsimulated;               /* a path reader will simulate the loops that matter */
    bool ranges;                    /* in place of a warning that a loop has several paths */
    /* With `ranges` and without a run. Each loop takes those specs that it has a WHO for. */
    struct placement_request placement;
};

/*
 * Works in OpenMP threads, on whose number the result does not depend, under a progress bar. The
 * rows live in `arena`, as long as the catalogue is open. An error names the file.
 */
bool loops_survey_run(struct loops_survey *survey, struct arena *arena,
                      const struct catalogue *catalogue, const struct survey_request *request,
                      struct error *error);

/* Of rows that may mislead, and of loops that may be missing. */
struct notes loops_survey_warnings(const struct loops_survey *survey,
                                   const struct catalogue *catalogue, struct arena *arena);

#endif
