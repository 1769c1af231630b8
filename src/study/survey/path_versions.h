/* The paths of a loop that are set against those of another build, each simulated. */
#ifndef UFS_STUDY_SURVEY_PATH_VERSIONS_H
#define UFS_STUDY_SURVEY_PATH_VERSIONS_H

#include "loop/select/function_loops.h"
#include "study/survey/sensitivity_cache.h"
#include "study/survey/survey.h"

struct path_version {
    struct loops_row row; /* the loop's, with the figures of this path */
    uint64_t number;      /* as in `ufs paths` */
    uint64_t route;       /* a hash of the branches at which paths part, and of their outcomes */
};

struct path_versions {
    struct path_version *items;
    size_t count;
    bool partial; /* some of its code lies on none of them */
};

/* One thread's, for the rows of one survey. It keeps the last function, so take them in order. */
struct path_reader {
    const struct model *model;
    struct sensitivity_cache *cache;
    struct decoder *decoder;
    struct engine *engine;
    struct function_loops function;
    struct arena function_arena, path_arena;
};

void path_reader_free(struct path_reader *reader);

/* A hash of the instructions on all paths of the row's loop, with the callees that are followed. */
uint64_t path_reader_code(struct path_reader *reader, const struct loops_row *row);

/* The result that an `unsimulated` survey left out of a row without an error. */
struct sensitivity path_reader_result(struct path_reader *reader, const struct loops_row *row);

/* All of them, or where they are many, enough to pass through all its code. */
struct path_versions path_reader_versions(struct path_reader *reader, struct arena *arena,
                                          const struct loops_row *row);

#endif
