/* ufs diff: what changed in the loops from one build to another. */
#include "view/run/diff.h"
#include "base/memory.h"
#include "base/number.h"
#include "cli/cli.h"
#include "cli/command_line.h"
#include "cli/format_option.h"
#include "cli/loops_options.h"
#include "cli/model_options.h"
#include "view/diff_view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_THRESHOLD = 0x100,
    OPTION_ALL,
    OPTION_LOOP,
    OPTION_MEMBER,
    DEFAULT_THRESHOLD = 5, /* per cent */
};

struct diff_options {
    struct model_options model;
    struct format_option format;
    struct survey_request request;
    const char *files[2], *member;
    struct run_operands recorded; /* if the files are recordings, it has both */
    double threshold;             /* a share */
    bool all;
};

static double parse_threshold(const char *text, const struct argp_state *state)
{
    double percent;
    if (!number_parse_real(text, "%", 0, INFINITY, &percent))
        cli_usage_error(state, "--threshold takes a percentage from 0, or inf, not '%s'", text);
    return percent / 100;
}

static const char *first_binary(const struct diff_options *options)
{
    return options->recorded.files.recording_count ? NULL : options->files[0];
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct diff_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        run_operands_begin(&options->recorded, state, &options->model);
        return 0;
    case OPTION_THRESHOLD:
        options->threshold = parse_threshold(argument, state);
        return 0;
    case OPTION_ALL:
        options->all = true;
        return 0;
    case 'f':
        options->request.query.function = argument;
        return 0;
    case OPTION_LOOP:
        options->request.query.mark = loops_options_parse_loop(state, argument);
        return 0;
    case OPTION_MEMBER:
        options->member = argument;
        return 0;
    case ARGP_KEY_ARG:
        if (options->files[1])
            cli_usage_error(state, "two files are compared, but '%s' is a third", argument);
        run_operands_add(&options->recorded, state, argument, first_binary(options));
        options->files[options->files[0] != NULL] = argument;
        return 0;
    case ARGP_KEY_END:
        if (!options->files[1])
            cli_usage_error(
                state, "two builds or two recordings are needed: the old one, then the new one");
        if (!strcmp(options->files[0], "-") && !strcmp(options->files[1], "-"))
            cli_usage_error(state, "only one build can come from standard input");
        run_operands_check(&options->recorded, state, first_binary(options));
        if (options->member && !first_binary(options))
            cli_usage_error(state, "--member" NOT_WITH_RECORDING);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_option option_list[] = {
    {"threshold", OPTION_THRESHOLD, "PERCENT", 0,
     "A loop is worse if its cycles or its slope rise by more (default: 5; inf: never)", 0},
    {"all", OPTION_ALL, NULL, 0, "Also list the loops that are the same or only moved", 0},
    {"function", 'f', "NAME", 0, "Only this function", 0},
    {"loop", OPTION_LOOP, "WHICH", 0,
     "Only the loops of a source file (file.c) or a line (file.c:LINE), as in ufs loops; both "
     "builds must have one",
     0},
    {"member", OPTION_MEMBER, "NAME", 0, "Only this member of the archives", 0},
    {0},
};

static const struct argp diff_argp = {
    .options = option_list,
    .parser = parse_option,
    .args_doc = "OLD NEW",
    .doc =
        "Pair the loops of two builds of a program, a library, an archive or an object, and "
        "show what changed, the worst first. Of two recordings, show what changed in the run, "
        "by loop and by array. The exit status is 3 if a loop or the run is worse, if a loop can "
        "no longer be compared, or if too little of a build could be analysed.\v"
        "Examples:\n"
        "  ufs diff old.rec new.rec\n"
        "  ufs diff old/program new/program --uarch skx\n"
        "  ufs diff gcc/kernel.o clang/kernel.o --function triad --uarch zen4\n"
        "  ufs diff v1/libx.so v2/libx.so --threshold 10 --format csv -o loops.csv",
};

struct build {
    struct catalogue catalogue;
    struct loops_survey survey;
};

/* A check that saw little must not pass. Returns whether it did see too little. */
static bool warn_of_blind_spots(const struct build builds[2], const struct loops_diff *diff)
{
    bool unsearched = false;
    for (size_t i = 0; i < 2; i++) {
        const struct searched searched = builds[i].survey.searched;
        unsearched |= searched_too_little(searched);
        if (searched_percent(searched) < 100)
            cli_warn("%s: only %u %% of the code could be searched%s", builds[i].catalogue.name,
                     searched_percent(searched),
                     searched_too_little(searched) ? ", which is too little for a check" : "");
    }
    const bool few = 2 * diff->compared < diff->expected;
    if (diff->pairs == 0)
        cli_warn("the builds have no loop in common");
    if (diff->compared < diff->pairs)
        cli_warn("%zu of %zu loops cannot be simulated in one build or both; --all lists them",
                 diff->pairs - diff->compared, diff->pairs);
    if (few)
        cli_warn("only %zu of %zu loops could be compared, which is too little for a check",
                 diff->compared, diff->expected);
    return unsearched || few;
}

static int report(struct arena *arena, const struct build builds[2],
                  const struct diff_options *options)
{
    const struct loops_diff diff =
        loops_diff_find(arena, options->request.model, &builds[0].survey, &builds[1].survey,
                        options->threshold, options->all);
    const struct diff_view view = {.rows = diff.rows, .count = diff.count, .all = options->all};
    cli_print(diff_document(arena, &view), options->format.format);
    for (size_t i = 0; i < 2; i++) /* without the counts of rows, most of which are not shown */
        loops_warn(&(struct loops_survey){.undecodable = builds[i].survey.undecodable},
                   &builds[i].catalogue);
    const bool blind = warn_of_blind_spots(builds, &diff) && !isinf(options->threshold);
    return blind || (diff.count > 0 && diff.rows[0].change.fails) ? EXIT_REGRESSION : EXIT_SUCCESS;
}

static int compare_builds(struct arena *arena, struct diff_options *options)
{
    struct error error;
    struct build builds[2] = {0};
    struct model *model = model_options_load(&options->model, &error);
    options->request.model = model;
    options->request.unsimulated = true;
    bool read = model != NULL;
    for (size_t i = 0; read && i < 2; i++) {
        const struct catalogue_input input = {options->files[i], .member = options->member,
                                              .format = INPUT_BINARY};
        read = catalogue_open(&builds[i].catalogue, arena, &input, &error) &&
               loops_survey_run(&builds[i].survey, arena, &builds[i].catalogue, &options->request,
                                &error);
    }
    const int status = read ? report(arena, builds, options) : cli_fail(&error);
    catalogue_close(&builds[0].catalogue);
    catalogue_close(&builds[1].catalogue);
    if (model)
        model_free(model);
    return status;
}

/* One of the two recordings, as if it were alone on the command line. */
struct run_side {
    struct loop_options files;
    struct run_options options;
    struct run_source source;
};

static bool open_side(struct run_side *side, struct arena *arena,
                      const struct diff_options *options, const char *path,
                      const struct run_cores *like, struct error *error)
{
    side->files = (struct loop_options){.query = options->request.query,
                                        .recording_count = 1,
                                        .recordings = memory_resize(NULL, 1, sizeof path)};
    side->files.recordings[0] = path;
    side->options = options->recorded.run;
    side->options.loop = &side->files;
    side->options.like = like;
    return run_source_open(&side->source, arena, &side->options, error);
}

static int compare_runs(struct arena *arena, const struct diff_options *options)
{
    struct error error;
    struct run_side old, new = {0};
    struct run_diff diff;
    /* The hosts' probes differ from boot to boot, so both runs are timed on the old one's. */
    bool done = open_side(&old, arena, options, options->files[0], NULL, &error) &&
                open_side(&new, arena, options, options->files[1], &old.source.cores, &error);
    if (done) {
        const struct run_study *const studies[2] = {&old.source.study, &new.source.study};
        int failed = 0;
        new.source.study.context = old.source.progress;
        done = run_diff_find(&diff, arena, studies, options->threshold, &failed, &error);
        run_source_finish(&old.source, done || failed != 0, &error);
        run_source_finish(&new.source, done || failed != 1, &error);
    }
    if (done) {
        const struct run_diff_view view = {&diff, options->all, options->recorded.top};
        cli_print(run_diff_document(arena, &view), options->format.format);
    }
    run_source_close(&old.source);
    if (new.source.options)
        run_source_close(&new.source);
    return !done ? cli_fail(&error) : diff.worse ? EXIT_REGRESSION : EXIT_SUCCESS;
}

int diff_command(int argc, char **argv)
{
    struct diff_options options = {.threshold = DEFAULT_THRESHOLD / 100.0};
    struct argp argp = diff_argp;
    argp.children = run_operands_children(false);
    command_line_parse(&argp, argc, argv, &options,
                       (struct option_groups){.model = &options.model,
                                              .format = &options.format,
                                              .takes_recordings = true});
    struct arena arena = {0};
    const int status =
        first_binary(&options) ? compare_builds(&arena, &options) : compare_runs(&arena, &options);
    arena_free(&arena);
    run_operands_free(&options.recorded);
    model_options_free(&options.model);
    return status;
}
