#include "study/survey/path_versions.h"

#include "base/hash.h"
#include "base/util.h"
#include "loop/paths/callees.h"
#include "loop/paths/notes.h"
#include "study/notes.h"

#include <stdlib.h>

enum {
    MAX_ALL_PATHS = 32,
    MAX_PATHS = 512, /* an interpreter has a few hundred cases */
};

void path_reader_free(struct path_reader *reader)
{
    arena_free(&reader->function_arena);
    arena_free(&reader->path_arena);
}

static int compare_address(const void *key, const void *item)
{
    const uint64_t address = *(const uint64_t *)key;
    const uint64_t other = ((const struct found_loop *)item)->path->address;
    return (address > other) - (address < other);
}

/* The survey has found this loop, so neither step can fail. */
static struct loop_code find_code(struct path_reader *reader, const struct loops_row *row)
{
    struct function_loops *loops = &reader->function;
    if (loops->code.function != row->code.function) {
        struct error ignored;
        arena_reset(&reader->function_arena);
        function_loops_find(loops, &reader->function_arena, reader->decoder, row->code, &ignored);
    }
    const struct found_loop *loop =
        bsearch(&row->address, loops->items, loops->count, sizeof *loop, compare_address);
    struct loop_code code = function_loops_code(loops, loop->path);
    code.lines = NULL;
    return code;
}

uint64_t path_reader_code(struct path_reader *reader, const struct loops_row *row)
{
    const struct loop_code code = find_code(reader, row);
    struct arena *arena = &reader->path_arena;
    arena_reset(arena);
    const struct paths paths = paths_find(arena, code.cfg, code.nest, code.path->loop);
    uint64_t hash = paths.count;
    for (uint32_t n = 0; n < paths.block_count; n++) {
        const struct cfg_path block =
            cfg_path_of_blocks(arena, code.cfg, paths.loop, &paths.order[n], 1);
        struct loop loop;
        struct error too_long;
        if (block.instructions == 0 ||
            !cfg_path_to_loop(&loop, arena, code.decoder, code.cfg, &block, &too_long))
            continue;
        callees_follow(&loop, arena, code.decoder, code.binary);
        hash = hash_number(hash, traits_find(&loop, &(struct streams){0}).code);
    }
    return hash;
}

/* Zeroes the scores of its blocks, and returns how many had one. */
static uint32_t pass_along(const struct paths *paths, struct arena *arena, uint64_t number,
                           double *scores)
{
    const struct cfg_path path = paths_join(paths, arena, &number, 1);
    uint32_t count = 0;
    for (uint32_t n = 0; n < path.block_count; n++) {
        count += scores[path.blocks[n]] > 0;
        scores[path.blocks[n]] = 0;
    }
    return count;
}

/* After the first, each path is the one with the most blocks that no earlier one has. */
static void choose_paths(struct path_versions *versions, struct arena *arena, struct arena *scratch,
                         const struct paths *paths)
{
    size_t capacity = 0;
    if (paths->count <= MAX_ALL_PATHS) {
        for (uint64_t number = 1; number <= paths->count; number++)
            *ARENA_PUSH(arena, versions->items, versions->count, capacity) =
                (struct path_version){.number = number};
        return;
    }
    double *scores = ARENA_NEW(arena, double, paths->cfg->block_count);
    for (uint32_t n = 0; n < paths->block_count; n++)
        scores[paths->order[n]] = 1;
    uint32_t left = paths->block_count;
    for (uint64_t number = 1; left > 0 && versions->count < MAX_PATHS;
         number = paths_best(paths, scratch, scores)) {
        arena_reset(scratch);
        const uint32_t fresh = pass_along(paths, scratch, number, scores);
        if (fresh == 0)
            break;
        left -= fresh;
        *ARENA_PUSH(arena, versions->items, versions->count, capacity) =
            (struct path_version){.number = number};
    }
    versions->partial = left > 0;
}

static bool simulate(struct path_reader *reader, struct path_version *version,
                     struct notes *warnings, const struct loop_code *code, struct error *error)
{
    struct arena *arena = &reader->path_arena;
    const struct control_flow flow = {.paths = {{version->number, 1}}, .path_count = 1};
    struct loop_trace trace;
    if (!loop_trace_make(&trace, arena, code, &flow, error))
        return false;
    const struct loop *loop = &trace.loop;
    for (uint32_t n = 0; loop->roles && n < loop->count; n++)
        if (loop->roles[n].forks) /* a sum, as a path starts wherever its lowest address lies */
            version->route += hash_text(1 + loop->taken[n], loop->instructions[n].mnemonic);
    notes_add_calls(warnings, arena, loop);
    struct study study;
    const bool runs = study_open(&study, arena, loop, reader->model, NULL, error);
    version->row.traits = traits_find(loop, study.streams);
    if (!runs)
        return false;
    study_keep_lines(&study, arena);
    notes_add_fallbacks(warnings, arena, &study);
    version->row.result = sensitivity_cache_find(reader->cache, arena, reader->engine, &study);
    return true;
}

struct sensitivity path_reader_result(struct path_reader *reader, const struct loops_row *row)
{
    const struct loop_code code = find_code(reader, row);
    struct path_version first = {.number = 1};
    struct notes warnings = {0};
    struct error never; /* the survey came as far */
    arena_reset(&reader->path_arena);
    simulate(reader, &first, &warnings, &code, &never);
    return first.row.result;
}

struct path_versions path_reader_versions(struct path_reader *reader, struct arena *arena,
                                          const struct loops_row *row)
{
    const struct loop_code code = find_code(reader, row);
    const struct paths paths = paths_find(arena, code.cfg, code.nest, code.path->loop);
    struct path_versions versions = {0};
    choose_paths(&versions, arena, &reader->path_arena, &paths);
    for (size_t i = 0; i < versions.count; i++) {
        struct path_version *version = &versions.items[i];
        arena_reset(&reader->path_arena);
        const struct cfg_path path = paths_join(&paths, &reader->path_arena, &version->number, 1);
        version->row = *row;
        version->row.instructions = path.instructions;
        version->row.width = path_shape(code.decoder, code.cfg, &path).width;
        struct notes warnings = {0};
        struct error error;
        const bool runs = simulate(reader, version, &warnings, &code, &error);
        version->row.error = runs ? NULL : arena_strdup(arena, error.text);
        version->row.warning = notes_cell(&warnings, arena);
    }
    return versions;
}
