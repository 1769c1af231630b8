/* The critical path of real code: loops with a known limit, random ones, and the measured ones. */
#include "base/csv.h"
#include "base/random.h"
#include "base/util.h"
#include "binary/hex.h"
#include "study/explain/critical_path.h"
#include "study/study.h"
#include "support/assemble.h"
#include "support/graph_check.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct bench {
    struct arena arena;
    struct engine *engine;
    struct decoder *decoder;
    struct model *model;
    struct loop loop;
    struct study study;
    struct job job;
    struct critical_path path;
};

static int set_up(void **state)
{
    struct bench *b = *state = calloc(1, sizeof *b);
    assert_non_null(b);
    b->engine = engine_new();
    b->decoder = decoder_new();
    return 0;
}

static int tear_down(void **state)
{
    struct bench *b = *state;
    model_free(b->model);
    decoder_free(b->decoder);
    engine_free(b->engine);
    arena_free(&b->arena);
    free(b);
    return 0;
}

static void use_core(struct bench *b, const char *name)
{
    struct error error;
    model_free(b->model);
    b->model = model_load(name, &error);
    assert_non_null(b->model);
}

static void use_code(struct bench *b, const uint8_t *bytes, size_t size)
{
    struct error error;
    assert_true(loop_from_bytes(&b->loop, &b->arena, b->decoder, bytes, size, 0, &error));
    assert_true(study_open(&b->study, &b->arena, &b->loop, b->model, NULL, &error));
}

static void use_latency(struct bench *b, const char *spec)
{
    struct error error;
    const struct placement_request request = {.specs = spec};
    assert_true(study_with_request(&b->study, &b->arena, &b->study, &request, &error));
    b->job = study_job(&b->study);
}

/* Finds the path, and checks what must hold of any. */
static const struct critical_path *find_path(struct bench *b)
{
    const struct critical_path *path = &b->path;
    critical_path_find(&b->path, &b->arena, b->engine, &b->job, b->study.streams);
    double edges = 0, causes = 0, instructions = 0, loops = 0, distance = 0;
    for (uint32_t n = 0; n < path->edge_count; n++) {
        edges += path->edges[n].share;
        distance += path->edges[n].distance * path->edges[n].count;
    }
    for (size_t n = 0; n < CAUSE_TOTAL; n++)
        causes += path->causes[n].share;
    for (uint32_t n = 0; n < b->job.program->instruction_count; n++)
        instructions += path->instructions[n].share;
    for (const struct loose_loop *loop = path->loops; loop < path->loops + path->loop_count;
         loop++) {
        loops += loop->share;
        for (uint32_t n = 0; n < loop->edge_count; n++) {
            const struct path_edge *next = &path->edges[loop->edges[(n + 1) % loop->edge_count]];
            assert_int_equal(path->edges[loop->edges[n]].to.instruction, next->from.instruction);
        }
    }
    const double sums[] = {edges, causes, instructions, loops, distance};
    for (size_t n = 0; n < COUNT_OF(sums); n++)
        assert_near(sums[n], 1, 1e-9);
    assert_near(path->total.cycles, path->cycles, 1e-9);
    return path;
}

static const struct critical_path *explain(struct bench *b, const char *core, const char *spec,
                                           const char *text)
{
    const struct assembled code = assemble(&b->arena, text);
    use_core(b, core);
    use_code(b, code.bytes, code.size);
    use_latency(b, spec);
    assert_near(find_path(b)->cycles, engine_cycles(b->engine, &b->job), 0.01);
    return &b->path;
}

static void assert_top_loop(const struct critical_path *path, enum cause limit)
{
    assert_string_equal(cause_name(path->loops[0].limit), cause_name(limit));
    assert_true(path->loops[0].share > 0.9);
}

static void a_reduction_shows_its_chain(void **state)
{
    const struct critical_path *path =
        explain(*state, "skl", "L1",
                "1: vmovupd (%rsi), %ymm1; vfmadd231pd %ymm1, %ymm2, %ymm0;"
                "add $32, %rsi; cmp %rsi, %rdi; jne 1b");
    assert_top_loop(path, CAUSE_DEPENDENCE);
    assert_near(path->loops[0].cycles, 4, 0);
    assert_near(path->loops[0].iterations, 1, 0);
    assert_int_equal(path->edge_count, 2);
    assert_near(path->instructions[1].share, 1, 0);
    assert_near(path->causes[CAUSE_EXECUTE].share, 1, 0);
    assert_near(path->total.waiting, 0, 0);
    assert_near(path->slack[1].mean, 0, 0);
    assert_true(path->slack[0].least > 20);
}

static void the_shorter_of_two_ways_has_the_difference_as_slack(void **state)
{
    const struct critical_path *path =
        explain(*state, "skl", "L1",
                "vmulpd %ymm0, %ymm7, %ymm1; vmulpd %ymm1, %ymm7, %ymm1;"
                "vpermpd $1, %ymm0, %ymm2; vaddpd %ymm1, %ymm2, %ymm0");
    assert_near(path->cycles, 12, 0);
    assert_near(path->slack[1].mean, 0, 0);
    assert_near(path->slack[2].least, 8 - 3, 0);
    assert_near(path->slack[2].mean, 8 - 3, 0);
}

static void a_pointer_chase_shows_its_load(void **state)
{
    const struct critical_path *path =
        explain(*state, "skl", "200", "1: inc %rbx; mov (%rax), %rax; test %rax, %rax; jne 1b");
    assert_top_loop(path, CAUSE_DEPENDENCE);
    assert_near(path->instructions[1].share, 1, 0);
    assert_near(path->causes[CAUSE_MEMORY].cycles, 200, 0);
    assert_near(path->causes[CAUSE_MEMORY].count, 1, 0);
    assert_true(path->streams[0].share > 0.99);
}

static void a_chain_through_memory_shows_its_store(void **state)
{
    const struct critical_path *path =
        explain(*state, "hsw", "L1", "mov (%rdi), %rax; imul %rax, %rax; mov %rax, (%rdi); nop");
    assert_top_loop(path, CAUSE_DEPENDENCE);
    assert_true(path->instructions[2].cycles >= 4);
    assert_near(path->slack[2].least, 0, 0);
}

static void a_long_chain_that_starts_afresh_shows_the_scheduler(void **state)
{
    const struct critical_path *path = explain(
        *state, "hsw", "L1", "vmovupd (%rsi), %ymm0; .rept 60; vmulpd %ymm1, %ymm0, %ymm0; .endr");
    assert_top_loop(path, CAUSE_RS);
    assert_true(path->causes[CAUSE_EXECUTE].share > 0.8);
}

static void scattered_loads_show_the_fill_buffers(void **state)
{
    const struct critical_path *path =
        explain(*state, "zen3", "336", "imul $12345, %rcx, %rcx; add (%rsi,%rcx,8), %rax");
    assert_top_loop(path, CAUSE_LFB);
    assert_near(path->loops[0].iterations, ((struct bench *)*state)->job.core->lfb, 0.05);
    assert_true(path->causes[CAUSE_MEMORY].share > 0.9);
}

static void sparse_misses_show_the_reorder_buffer(void **state)
{
    const struct critical_path *path =
        explain(*state, "hsw", "300", "mov (%rsi), %rax; add $64, %rsi; .rept 62; nop; .endr");
    assert_top_loop(path, CAUSE_ROB);
    assert_near(path->loops[0].iterations, 192.0 / 64, 0.01);
}

static void a_busy_port_shows_itself(void **state)
{
    const struct critical_path *path =
        explain(*state, "skl", "L1", "imul $3, %rsi, %rax; imul $5, %rsi, %rbx; inc %rcx");
    assert_top_loop(path, CAUSE_PORTS);
    assert_int_equal(path->loops[0].resource, 1);
    assert_near(path->total.waiting, 2, 0.01);
}

static void so_do_the_divider_the_width_and_a_link(void **state)
{
    assert_top_loop(explain(*state, "skl", "L1", "vdivpd %ymm1, %ymm2, %ymm0"), CAUSE_UNIT);
    assert_top_loop(explain(*state, "hsw", "L1", "1: .rept 15; nop; .endr; dec %rcx; jne 1b"),
                    CAUSE_WIDTH);
    assert_top_loop(explain(*state, "zen3", "L2", "mov (%rsi), %rax; add $64, %rsi"),
                    CAUSE_BANDWIDTH);
}

/*
 * The stores fall behind while the first lines come, and L3 is so little faster than the chain of
 * the index that they catch up through the whole run. The chain's 2 cycles are what lasts.
 */
static void stores_that_catch_up_do_not_outrun_the_chain(void **state)
{
    struct bench *b = *state;
    const struct critical_path *path =
        explain(b, "zen3", "L3",
                "1: vmulpd %ymm15, %ymm14, %ymm0; vmovupd %ymm0, (%r8,%r14);"
                "add $32, %r14; and $0x3fffff, %r14; dec %r15; jne 1b");
    assert_top_loop(path, CAUSE_DEPENDENCE);
    assert_near(path->cycles, 2, 0);
    assert_near(engine_cycles(b->engine, &b->job), 2, 0.002);
}

/* The run must outlast the prefetchers' start, in which the loop is faster than its link. */
static void five_streams_do_not_outrun_their_link(void **state)
{
    const struct critical_path *path = explain(
        *state, "zen3", "L3",
        "1: .irp n, 0, 1; vmovsd 8*\\n(%r8,%r14), %xmm\\n;"
        ".irp base, r9, r10, r11; vaddsd 8*\\n(%\\base,%r14), %xmm\\n, %xmm\\n; .endr;"
        ".rept 3; vmulsd %xmm15, %xmm\\n, %xmm\\n; .endr; vmovsd %xmm\\n, 8*\\n(%rsi,%r14); .endr;"
        "add $32, %r14; and $0x1fffff, %r14; dec %r15; jne 1b");
    assert_top_loop(path, CAUSE_BANDWIDTH);
}

static const char statements[] =
    "add %rbx, %rax; imul %rax, %rbx; mov %rax, %rdx; xor %edx, %edx; shl $3, %rdx; nop;"
    "adc %rdx, %rbx; add $24, %rsi; add $64, %rdi; mov (%rsi), %rdx; add 8(%rsi), %rax;"
    "mov %rax, 48(%rsi); mov %rbx, (%rdi); mov (%r8), %r8; mov 8(%r8), %rbx; addq $1, (%r9);"
    "mov (%r9), %rax; mov %bl, (%r9); vmulpd %ymm0, %ymm1, %ymm1; vaddpd (%rdi), %ymm1, %ymm0;"
    "vdivpd %ymm2, %ymm3, %ymm0; vmovq %xmm0, %rax; vmovq %rbx, %xmm1; prefetcht0 512(%rdi);"
    "add (%r10,%rbx,8), %rdx; vmovntpd %ymm0, 4096(%rdi); prefetcht1 1024(%rsi)";

static void use_random_code(struct bench *b, const struct assembled *choices, struct random *random)
{
    enum {
        MOST_INSTRUCTIONS = 32
    };
    arena_reset(&b->arena);
    uint8_t *bytes = ARENA_NEW(&b->arena, uint8_t, MOST_INSTRUCTIONS * INSTRUCTION_MAX_BYTES);
    size_t size = 0;
    for (uint32_t left = random_between(random, 2, MOST_INSTRUCTIONS); left; left--) {
        const struct instruction *choice =
            &choices->instructions[random_between(random, 0, (uint32_t)choices->count - 1)];
        memcpy(&bytes[size], choice->bytes, choice->length);
        size += choice->length;
    }
    use_code(b, bytes, size);
}

static const char *const cores[] = {"hsw", "icx", "zen4", "knl"};

static double cycles_at(struct bench *b, uint32_t latency)
{
    use_latency(b, arena_printf(&b->arena, "%u", latency));
    return engine_cycles(b->engine, &b->job);
}

/* The slope comes from untraced runs, so it knows nothing of the graph. Flat curves do not count.
 */
static void the_misses_on_the_path_are_the_slope_of_the_sweep(void **state)
{
    struct bench *b = *state;
    struct arena lasting = {0};
    struct random random = {6};
    const struct assembled choices = assemble(&lasting, statements);
    uint32_t count = 0, matched = 0;
    for (size_t core = 0; core < COUNT_OF(cores); core++) {
        use_core(b, cores[core]);
        for (int round = 0; round < 100; round++) {
            use_random_code(b, &choices, &random);
            const uint32_t latency = random_between(&random, 50, 600), step = latency / 16;
            const double slope =
                (cycles_at(b, latency + step) - cycles_at(b, latency - step)) / (2 * step);
            const double cycles = cycles_at(b, latency);
            const double misses = find_path(b)->causes[CAUSE_MEMORY].count;
            if (MAX(slope, misses) * latency < 0.01 * cycles)
                continue;
            count++;
            matched += fabs(misses - slope) <= 0.05 * slope;
        }
    }
    print_message("%u of %u match\n", matched, count);
    assert_true(count > 200 && matched >= 0.9 * count);
    arena_free(&lasting);
}

static void the_graph_says_all_that_the_levels_do(void **state)
{
    static const char *const specs[] = {"L2", "DRAM", "L2:50,DRAM:30,90:20", "MMIO",
                                        "DRAM stores=L2"};
    struct bench *b = *state;
    struct arena lasting = {0};
    struct random random = {7};
    const struct assembled choices = assemble(&lasting, statements);
    cause_set causes = 0;
    for (size_t core = 0; core < COUNT_OF(cores); core++) {
        use_core(b, cores[core]);
        for (size_t round = 0; round < 30; round++) {
            use_random_code(b, &choices, &random);
            use_latency(b, specs[round % COUNT_OF(specs)]);
            b->job.pages = round % 2 ? PAGES_4K : PAGES_2M;
            causes |= check_graph(&b->arena, b->engine, &b->job);
            find_path(b);
        }
    }
    const cause_set wanted =
        CAUSE_BIT(CAUSE_BANDWIDTH) | CAUSE_BIT(CAUSE_MISS_QUEUE) | CAUSE_BIT(CAUSE_TLB);
    assert_int_equal(causes & wanted, wanted);
    arena_free(&lasting);
}

/* The plain build takes every measured loop. Under the sanitizers that would take a minute. */
#ifdef __SANITIZE_ADDRESS__
#define MEASURED_STRIDE 8
#else
#define MEASURED_STRIDE 1
#endif

/* The path has the two ends of a window, and the cycles a fit through it. */
#define PATH_TOLERANCE 0.02

static void check_measured(struct bench *b, const char *file)
{
    struct error error;
    struct csv *csv = csv_open(file, "hex", &error);
    size_t hex = 0, latency = 0, count = 0;
    assert_non_null(csv);
    assert_true(csv_find_column(csv, "hex", &hex, &error));
    assert_true(csv_find_column(csv, "latency", &latency, &error));
    struct engine *patient = engine_new_patient(16);
    size_t outlasted = 0;
    double worst = 0;
    for (struct csv_row row; csv_read(csv, &row, &b->arena, &error) == READ_OK;) {
        if (row.line % MEASURED_STRIDE != 0)
            continue;
        count++;
        const uint8_t *bytes = NULL;
        size_t size = 0;
        assert_true(hex_parse(&bytes, &size, &b->arena, row.cells[hex], &error));
        use_code(b, bytes, size);
        use_latency(b, latency != SIZE_MAX ? row.cells[latency] : NULL);
        const double path = find_path(b)->cycles;
        double miss = fabs(path / engine_cycles(b->engine, &b->job) - 1);
        if (miss > PATH_TOLERANCE) { /* a path's run is longer, and may outlast the first rate */
            miss = fabs(path / engine_cycles(patient, &b->job) - 1);
            outlasted++;
        }
        if (miss > PATH_TOLERANCE)
            fail_msg("%s: the path of %s is off by %g", file, row.cells[0], miss);
        worst = MAX(worst, miss);
        arena_reset(&b->arena);
    }
    csv_close(csv);
    engine_free(patient);
    print_message("%s: %zu loops, at worst %.3f %% off; %zu only against a long run\n",
                  strrchr(file, '/') + 1, count, 100 * worst, outlasted);
    assert_true(count > 0);
    assert_true(outlasted <= count / 100);
}

static void each_measured_loop_is_as_long_as_its_path(void **state)
{
    static const char *const kinds[] = {"blocks", "latency", "streams", "window"};
    static const char *const measured[] = {"zen3", "zen4"};
    const char *shared = getenv("UFS_SHARED");
    struct bench *b = *state;
    if (!shared || access(arena_printf(&b->arena, "%s/measured", shared), R_OK) != 0)
        skip();
    struct arena names = {0};
    for (size_t core = 0; core < COUNT_OF(measured); core++) {
        use_core(b, measured[core]);
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
            check_measured(b, arena_printf(&names, "%s/measured/%s-%s.csv", shared, kinds[kind],
                                           measured[core]));
    }
    arena_free(&names);
}

TEST_GROUP()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reduction_shows_its_chain),
        cmocka_unit_test(the_shorter_of_two_ways_has_the_difference_as_slack),
        cmocka_unit_test(a_pointer_chase_shows_its_load),
        cmocka_unit_test(a_chain_through_memory_shows_its_store),
        cmocka_unit_test(a_long_chain_that_starts_afresh_shows_the_scheduler),
        cmocka_unit_test(scattered_loads_show_the_fill_buffers),
        cmocka_unit_test(sparse_misses_show_the_reorder_buffer),
        cmocka_unit_test(a_busy_port_shows_itself),
        cmocka_unit_test(so_do_the_divider_the_width_and_a_link),
        cmocka_unit_test(stores_that_catch_up_do_not_outrun_the_chain),
        cmocka_unit_test(five_streams_do_not_outrun_their_link),
        cmocka_unit_test(the_misses_on_the_path_are_the_slope_of_the_sweep),
        cmocka_unit_test(the_graph_says_all_that_the_levels_do),
        cmocka_unit_test(each_measured_loop_is_as_long_as_its_path),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
