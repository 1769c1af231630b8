#include "study/survey/survey.h"

#include "binary/demangle.h"
#include "loop/paths/notes.h"
#include "loop/paths/open_flow.h"
#include "loop/select/filter.h"
#include "loop/select/hot_loops.h"
#include "output/progress.h"
#include "study/limits/bottleneck.h"
#include "study/notes.h"
#include "study/place/fitting.h"
#include "study/survey/fingerprint.h"
#include "study/survey/sensitivity_cache.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* One thread's. */
struct surveyor {
    const struct loop_filter *filter;
    const struct survey_request *request;
    const struct profiled_run *run;
    uint64_t fitted;                 /* so far */
    struct sensitivity_cache *cache; /* shared */
    struct decoder *decoder;
    struct engine *engine;
    struct arena row_arena, function_arena, loop_arena;
};

static const char *copy_text(struct arena *arena, const char *text)
{
    return text ? arena_strdup(arena, text) : NULL;
}

static bool place_loop(struct surveyor *surveyor, struct loops_row *row, struct study *study,
                       struct error *error)
{
    struct arena *arena = &surveyor->loop_arena;
    const struct study hits = *study;
    const struct placement_request *asked = &surveyor->request->placement;
    struct fitting fitting = {arena, hits.loop, hits.streams, .numbered = hits.loop};
    const struct placement_request request = fitting_request(&fitting, asked);
    surveyor->fitted |= fitting.fitted;
    if (!study_with_request(study, arena, &hits, &request, error))
        return false;
    study->request = *asked; /* another path may have what this one lacks */
    if (!study->placement.cycles)
        return true;
    struct counters counters;
    row->result.bottleneck = study_bottleneck(study, arena, surveyor->engine, &counters);
    row->result.cycles = counters.cycles;
    return true;
}

static bool find_range(struct surveyor *surveyor, struct loops_row *row, struct study study,
                       struct error *error)
{
    row->in_l1 = row->result.cycles;
    if (!placement_request_is_empty(&surveyor->request->placement) &&
        !place_loop(surveyor, row, &study, error))
        return false;
    const struct range range =
        range_find(&study, &surveyor->loop_arena, surveyor->engine, row->result.cycles);
    row->range = (struct range){range.low, range.high, .guesses = range.guesses};
    return true;
}

/* The row's share is still the loop's heat. Its texts last until the next loop. */
static bool predict(struct surveyor *surveyor, struct loops_row *row, struct notes *warnings,
                    struct loop_code code, uint64_t path, struct error *error)
{
    const struct profiled_run *run = surveyor->run;
    struct arena *arena = &surveyor->loop_arena;
    const struct survey_request *request = surveyor->request;
    if (run ? !run->has_latencies : !placement_request_has_names(&request->placement))
        code.lines = NULL; /* no array is named */
    struct loop_trace trace;
    const struct control_flow flow = {.paths = {{path, 1}}, .path_count = path > 1};
    if (!loop_trace_make(&trace, arena, &code, &flow, error))
        return false;
    if (request->ranges)
        open_flow_find(&trace.loop, arena, &code, &flow);
    const struct loop *loop = &trace.loop;
    notes_add_calls(warnings, arena, loop);
    for (uint32_t n = 0; loop->roles && n < loop->count; n++)
        row->forks |= loop->roles[n].forks;
    if (path > 1)
        notes_printf(warnings, arena,
                     "only path %" PRIu64 " is simulated: the samples lie along it", path);
    else if (row->forks && !request->ranges)
        notes_add(warnings, arena, "only one of several paths is simulated");

    struct study study;
    const bool runs = study_open(&study, arena, loop, request->model, NULL, error);
    row->traits = traits_find(loop, study.streams);
    if (!runs)
        return false;
    study_keep_lines(&study, arena);
    notes_add_fallbacks(warnings, arena, &study);
    if (request->unsimulated) {
        row->fingerprint = fingerprint_of(&study);
        return true;
    }
    row->result = sensitivity_cache_find(surveyor->cache, arena, surveyor->engine, &study);
    if (request->ranges && !find_range(surveyor, row, study, error))
        return false;
    if (!run)
        return true;
    profiled_run_warn(run, warnings, arena, loop, row->share);
    return loop_cost_find(&row->cost, arena, surveyor->engine, &study, &run->profile,
                          run->has_latencies, error);
}

static struct loops_row survey_loop(struct surveyor *surveyor, const struct function_loops *loops,
                                    const struct found_loop *loop, double heat)
{
    struct arena *arena = &surveyor->row_arena;
    const struct source_line *own = source_line_own(&loop->line);
    struct loops_row row = {
        .source = source_line_text(arena, own),
        .inlined = loop->line.caller ? source_line_describe(arena, &loop->line) : NULL,
        .last_line = source_line_last(own),
        .member = object_member(loops->code.object),
        .address = loop->path->address,
        .code = loops->code,
        .instructions = loop->path->instructions,
        .depth = loops->nest.loops[loop->path->loop].depth,
        .part = loop_part_name(loop->part),
        .width = loop->shape.width,
        .origin = loop->line.function,
        .share = heat,
    };
    arena_reset(&surveyor->loop_arena);
    struct notes warnings = {0};
    struct error error;
    const uint64_t path =
        function_loops_hot_path(loops, loop->path->loop, profiled_run_heat(surveyor->run));
    if (path > 1) {
        const struct paths paths =
            paths_find(&surveyor->loop_arena, &loops->cfg, &loops->nest, loop->path->loop);
        const struct cfg_path hot = paths_join(&paths, &surveyor->loop_arena, &path, 1);
        row.instructions = hot.instructions;
        row.width = path_shape(surveyor->decoder, &loops->cfg, &hot).width;
    }
    if (!predict(surveyor, &row, &warnings, function_loops_code(loops, loop->path), path, &error))
        row.error = arena_strdup(arena, error.text);
    row.warning = notes_cell(&warnings, arena);
    row.cost.stream = copy_text(arena, row.cost.stream);
    row.cost.source = copy_text(arena, row.cost.source);
    if (surveyor->run && surveyor->run->profile.basis == PROFILE_NO_SHARES)
        row.share = NAN;
    return row;
}

static int compare_addresses(const void *left, const void *right)
{
    const struct loops_row *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static struct loops_survey survey_function(struct surveyor *surveyor, struct object_function code)
{
    struct arena *arena = &surveyor->row_arena;
    arena_reset(&surveyor->function_arena);
    struct error error;
    struct function_loops loops;
    const bool found = loop_filter_apply(surveyor->filter, &loops, &surveyor->function_arena,
                                         surveyor->decoder, code, &error);
    const char *name = *code.function->name && (!found || loops.count)
                           ? demangle(arena, code.function->name)
                           : NULL;
    if (!found) {
        struct loops_row *row = ARENA_NEW(arena, struct loops_row, 1);
        *row = (struct loops_row){.function = name,
                                  .member = object_member(code.object),
                                  .address = code.function->address,
                                  .code = code,
                                  .error = arena_strdup(arena, error.text)};
        return (struct loops_survey){row, 1, .searched = searched_in(code.function, NULL)};
    }
    struct loops_survey survey = {.rows = ARENA_NEW(arena, struct loops_row, loops.count),
                                  .undecodable = loops.cfg.first_invalid != CFG_NONE,
                                  .searched = searched_in(code.function, &loops.cfg)};
    const double *heats =
        surveyor->run ? function_loops_heats(&loops, profiled_run_heat(surveyor->run)) : NULL;
    for (const struct found_loop *loop = loops.items; loop < loops.items + loops.count; loop++) {
        const double heat = heats ? heats[loop->path->loop] : 0;
        if (heats && heat == 0)
            continue;
        if (!name && *source_line_host(&loop->line))
            name = demangle(arena, source_line_host(&loop->line));
        survey.rows[survey.count] = survey_loop(surveyor, &loops, loop, heat);
        survey.rows[survey.count++].function = name; /* the rows of a function share one text */
    }
    if (heats && survey.count > 1) /* the outer loops came last */
        qsort(survey.rows, survey.count, sizeof *survey.rows, compare_addresses);
    survey.fitted = surveyor->fitted;
    return survey;
}

static struct loops_survey join_surveys(struct arena *arena, const struct loops_survey *parts,
                                        size_t count)
{
    size_t rows = 0;
    for (size_t i = 0; i < count; i++)
        rows += parts[i].count;
    struct loops_survey whole = {.rows = ARENA_NEW(arena, struct loops_row, rows)};
    for (size_t i = 0; i < count; i++) {
        for (size_t n = 0; n < parts[i].count; n++)
            whole.rows[whole.count++] = parts[i].rows[n];
        whole.fitted |= parts[i].fitted;
        whole.undecodable += parts[i].undecodable;
        whole.searched.bytes += parts[i].searched.bytes;
        whole.searched.of_bytes += parts[i].searched.of_bytes;
    }
    return whole;
}

static struct loops_survey survey_functions(struct arena *arena, struct loop_filter *filter,
                                            const struct survey_request *request)
{
    if (request->run)
        functions_keep_hot(&filter->functions, profiled_run_heat(request->run));
    const struct object_function *functions = filter->functions.items;
    const size_t count = filter->functions.count;
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += functions[i].function->size;
        object_lines(functions[i].object);
    }
    struct progress *progress = progress_new("loops", bytes);
    struct loops_survey *parts = ARENA_NEW(arena, struct loops_survey, count);
    struct sensitivity_cache *cache = sensitivity_cache_new();
#pragma omp parallel if (count > 1)
    {
        struct surveyor surveyor = {.run = request->run,
                                    .filter = filter,
                                    .request = request,
                                    .cache = cache,
                                    .decoder = decoder_new(),
                                    .engine = engine_new()};
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < count; i++) {
            parts[i] = survey_function(&surveyor, functions[i]);
            progress_advance(progress, functions[i].function->size);
        }
#pragma omp critical(survey_arena)
        arena_adopt(arena, &surveyor.row_arena);
        arena_free(&surveyor.loop_arena);
        arena_free(&surveyor.function_arena);
        engine_free(surveyor.engine);
        decoder_free(surveyor.decoder);
    }
    sensitivity_cache_free(cache);
    progress_free(progress);
    return join_surveys(arena, parts, count);
}

/* A shard is a run of whole functions with about its share of the bytes, so shards join. */
static void keep_shard(struct function_set *list, struct shard shard)
{
    uint64_t total = 0, before = 0;
    for (size_t i = 0; i < list->count; i++)
        total += list->items[i].function->size;
    const struct shard_span span = shard_span(shard, total + 1);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct object_function item = list->items[i];
        if (before >= span.first && before < span.end)
            list->items[kept++] = item;
        before += item.function->size;
    }
    list->count = kept;
}

static double simulated_time(const struct loops_row *row)
{
    return row->error ? 0 : row->cost.iterations * row->cost.cycles;
}

/*
 * Latency is not time, as misses overlap in one loop and not in another. So the loops' share of it
 * is divided among all of them anew, whichever the filter lets through.
 */
static void estimate_shares(struct loops_survey *survey, struct arena *arena,
                            const struct catalogue *catalogue, const struct survey_request *request)
{
    struct loops_survey all = *survey;
    const struct loop_query everything = {.heat = profiled_run_heat(request->run)};
    struct loop_filter filter;
    struct error ignored; /* without a name it cannot fail */
    if ((request->query.function || request->query.mark.kind != MARK_NONE ||
         request->shard.count > 1) &&
        loop_filter_make(&filter, arena, catalogue, &everything, &ignored))
        all = survey_functions(arena, &filter, request);
    double share = 0, time = 0;
    for (const struct loops_row *row = all.rows; row < all.rows + all.count; row++)
        if (simulated_time(row) > 0) {
            share += row->share;
            time += simulated_time(row);
        }
    for (size_t i = 0; i < survey->count; i++) {
        struct loops_row *row = &survey->rows[i];
        if (simulated_time(row) > 0)
            row->share = share * simulated_time(row) / time;
    }
}

static bool check_run(const struct catalogue *catalogue, const struct profiled_run *run,
                      const struct model *model, struct error *error)
{
    const struct profile_span code = profile_code(&run->profile);
    if (code.first == code.end)
        return FAIL(error,
                    "%s has no instruction's samples; add the recording with a second "
                    "--profile",
                    run->profile.name);
    struct latency latency;
    for (const struct profile_entry *entry = code.first; entry < code.end; entry++)
        if (entry->latency &&
            !profile_parse_latency(&latency, &run->profile, entry, model_core(model), error))
            return false;
    return catalogue->objects.count == 1 ||
           FAIL(error, "addresses repeat in an archive, so --profile needs --member");
}

bool loops_survey_run(struct loops_survey *survey, struct arena *arena,
                      const struct catalogue *catalogue, const struct survey_request *request,
                      struct error *error)
{
    const struct profiled_run *run = request->run;
    struct loop_filter filter;
    struct loop_query query = request->query;
    query.heat = profiled_run_heat(run);
    if ((run && !check_run(catalogue, run, request->model, error)) ||
        !loop_filter_make(&filter, arena, catalogue, &query, error))
        return FAIL_AT(error, "%s", catalogue->name);
    if (!fitting_check(&request->placement, arena, model_core(request->model), error))
        return false;
    const bool sharded = request->shard.count > 1;
    if (sharded)
        keep_shard(&filter.functions, request->shard);
    *survey = survey_functions(arena, &filter, request);
    if (!sharded && survey->count &&
        !fitting_check_used(&request->placement, arena, survey->fitted, error))
        return FAIL_AT(error, "%s", catalogue->name);
    if (run && run->profile.basis == PROFILE_OF_LATENCY)
        estimate_shares(survey, arena, catalogue, request);
    return survey->count > 0 || sharded || loop_filter_allows_none(&filter, run != NULL, error) ||
           FAIL_AT(error, "%s", catalogue->name);
}

/* A column is easily overlooked, and a loop that is not found has no row. */
struct notes loops_survey_warnings(const struct loops_survey *survey,
                                   const struct catalogue *catalogue, struct arena *arena)
{
    struct notes notes = {0};
    size_t warned = 0, failed = 0;
    for (size_t i = 0; i < survey->count; i++) {
        warned += survey->rows[i].warning && !survey->rows[i].error;
        failed += survey->rows[i].error != NULL;
    }
    if (warned)
        notes_printf(&notes, arena,
                     "the figures of %zu of %zu loops may mislead; see their warnings", warned,
                     survey->count);
    if (failed)
        notes_printf(&notes, arena, "%zu of %zu loops could not be simulated; see their errors",
                     failed, survey->count);
    catalogue_warn(catalogue, survey->undecodable, &notes, arena);
    return notes;
}
