/* Tiny machines, each with one tight limit, whose cycles follow from a sum on paper. */
#include "sim/engine.h"
#include "support/test.h"

enum {
    MOST = 8,
    A = VALUE_DISCARDED + 1,
    B,
};

/* Four wide, with four ports; nothing else limits it. Every access takes a new line. */
struct bench {
    struct core core;
    struct program program;
    struct op ops[MOST];
    struct uop uops[2 * MOST];
    struct access_phases phases[MOST];
    struct touch touches[2 * MOST];
    uint32_t latencies[MOST];
    struct line_plan lines;
    struct job job;
    struct counters counters;
};

static void bench_init(struct bench *b)
{
    *b = (struct bench){.core = core_defaults()};
    b->core.width = 4;
    b->core.port_count = 4;
    b->core.schedulers[0].ports = 0xf;
    b->program = (struct program){.ops = b->ops, .uops = b->uops, .phases = b->phases};
    b->lines = (struct line_plan){.period = 1, .touches = b->touches};
    b->job = (struct job){.core = &b->core, .program = &b->program, .lines = &b->lines};
}

static struct uop *add_uop(struct bench *b, enum uop_kind kind, uint8_t from, uint8_t to,
                           uint16_t latency)
{
    b->ops[b->program.op_count - 1].uop_count++;
    struct uop *uop = &b->uops[b->program.uop_count++];
    *uop = (struct uop){.ports = 0xf,
                        .sources = {from},
                        .results = {to, VALUE_DISCARDED, VALUE_DISCARDED},
                        .latencies = {latency},
                        .kind = (uint8_t)kind,
                        .hold = 1,
                        .access = b->program.access_count};
    return uop;
}

static struct op *add_op(struct bench *b)
{
    b->ops[b->program.op_count] = (struct op){.slots = 1, .rob = 1};
    return &b->ops[b->program.op_count++];
}

static struct uop *add_operation(struct bench *b, uint8_t from, uint8_t to, uint16_t latency)
{
    add_op(b);
    return add_uop(b, UOP_COMPUTE, from, to, latency);
}

static void end_access(struct bench *b, uint32_t latency)
{
    const size_t access = b->program.access_count++;
    b->touches[2 * access] = (struct touch){.fill = b->lines.fill_count++, .kind = TOUCH_FIRST};
    b->latencies[access] = latency;
    b->job.latencies = b->latencies;
}

static struct uop *add_load(struct bench *b, uint8_t from, uint8_t to, uint32_t latency)
{
    add_op(b)->loads = 1;
    struct uop *uop = add_uop(b, UOP_LOAD, from, to, 4);
    end_access(b, latency);
    return uop;
}

static void add_store(struct bench *b, uint8_t from, uint32_t latency)
{
    add_op(b)->stores = 1;
    add_uop(b, UOP_STORE_ADDRESS, VALUE_READY, VALUE_DISCARDED, 1);
    add_uop(b, UOP_STORE_DATA, from, VALUE_DISCARDED, 1);
    b->program.store_count++;
    end_access(b, latency);
}

static double cycles(struct bench *b)
{
    struct engine *engine = engine_new();
    engine_run(engine, &b->job, &b->counters);
    engine_free(engine);
    return b->counters.cycles;
}

#define assert_cycles(b, expected) assert_near(cycles(b), expected, 1e-9)

/* The limit costs those cycles, is blamed for them, and costs nothing once it is lifted. */
static void assert_limit(struct bench *b, enum cause cause, double limited, double lifted)
{
    assert_cycles(b, limited);
    assert_true(b->counters.stalls[cause] > 0);
    b->job.lifted = CAUSE_BIT(cause);
    assert_near(cycles(b), lifted, 0.05);
}

/* An entry is held for the latency, and is free in the cycle after it retires: 11 cycles. */
TEST(the_reorder_buffer)
{
    struct bench b;
    bench_init(&b);
    add_operation(&b, VALUE_READY, A, 10);
    b.core.rob = 4;
    assert_limit(&b, CAUSE_ROB, 11.0 / 4, 0.25);
}

TEST(the_register_files)
{
    struct bench b;
    bench_init(&b);
    add_operation(&b, VALUE_READY, A, 10);
    b.ops[0].int_registers = b.ops[0].vector_registers = 1;
    b.core.prf_int = 2;
    b.core.prf_vec = 3;
    assert_limit(&b, CAUSE_PRF_INT, 11.0 / 2, 11.0 / 3);
    assert_true(b.counters.stalls[CAUSE_PRF_VEC] > 0);
}

TEST(the_load_buffer)
{
    struct bench b;
    bench_init(&b);
    add_load(&b, VALUE_READY, A, 20);
    b.core.lb = 3;
    assert_limit(&b, CAUSE_LB, 21.0 / 3, 0.25);
}

/* A cycle to run, 5 until the commit and one to come free. */
TEST(the_store_buffer)
{
    struct bench b;
    bench_init(&b);
    add_store(&b, VALUE_READY, 4);
    b.core.sb = 2;
    b.core.commit_delay = 5;
    assert_limit(&b, CAUSE_SB, 7.0 / 2, 1);
}

/* The consumer holds the only entry until it starts, so the next producer enters a cycle later. */
TEST(the_scheduler)
{
    struct bench b;
    bench_init(&b);
    add_operation(&b, VALUE_READY, A, 10);
    add_operation(&b, A, B, 1);
    b.core.schedulers[0].size = 1;
    assert_limit(&b, CAUSE_RS, 11, 0.5);
}

TEST(a_scheduler_that_keeps_order)
{
    struct bench b;
    bench_init(&b);
    b.core.width = 2;
    b.core.schedulers[0].size = 32;
    add_operation(&b, VALUE_READY, A, 10);
    add_operation(&b, A, B, 1);
    assert_near(cycles(&b), 1, 0.05);
    /* The next iteration's first uop now waits behind the second. */
    b.core.schedulers[0].ordered = true;
    assert_limit(&b, CAUSE_RS, 10, 1);
}

TEST(the_fill_buffers)
{
    struct bench b;
    bench_init(&b);
    add_load(&b, VALUE_READY, A, 100);
    b.core.rob = 400;
    b.core.lfb = 8;
    assert_limit(&b, CAUSE_LFB, 100.0 / 8, 101.0 / 400);
}

/* A fill starts once the store that many before it has committed and left. */
TEST(stores_overlap_their_misses_as_far_as_they_look_ahead)
{
    struct bench b;
    bench_init(&b);
    add_store(&b, VALUE_READY, 100);
    b.core.sb = 16;
    b.core.rob = 64;
    b.core.store_lookahead = 4;
    assert_cycles(&b, 101.0 / 4);
}

TEST(widths_and_ports)
{
    struct bench b;
    bench_init(&b);
    b.core.rob = 64;
    for (int n = 0; n < 6; n++)
        add_operation(&b, VALUE_READY, A, 1);
    assert_cycles(&b, 6.0 / 4);
    b.core.retire = 3;
    assert_cycles(&b, 2);
    for (int n = 0; n < 5; n++)
        b.uops[n].ports = 1;
    assert_cycles(&b, 5);
    assert_near(b.counters.ports[0], 5, 1e-9);
    b.job.lifted = CAUSE_BIT(CAUSE_PORTS);
    assert_cycles(&b, 2);
}

TEST(a_unit_keeps_a_fractional_rate)
{
    struct bench b;
    bench_init(&b);
    b.core.rob = 64;
    b.core.unit_count = 1;
    add_operation(&b, VALUE_READY, A, 13)->unit_time = 9 * RATE_SCALE / 2;
    assert_cycles(&b, 4.5);
}

TEST(a_value_passes_through_memory)
{
    struct bench b;
    bench_init(&b);
    b.core.rob = 64;
    struct uop *load = add_load(&b, VALUE_READY, A, 4);
    add_operation(&b, A, A, 3);
    add_store(&b, A, 4);
    *load = (struct uop){.ports = 1,
                         .results = {A},
                         .latencies = {4},
                         .kind = UOP_LOAD,
                         .hold = 1,
                         .forwarding = FORWARDING_DATA,
                         .forward_latency = 6,
                         .forward_stores = 1};
    assert_cycles(&b, 6 + 3);
    load->forward_stores = 3;
    assert_near(cycles(&b), (6 + 3) / 3.0, 0.003); /* the error of a settled run */
}

TEST(a_long_latency_takes_no_more_uops)
{
    struct bench b;
    bench_init(&b);
    b.core.rob = 64;
    add_load(&b, A, A, 1000);
    assert_cycles(&b, 1000);
    const uint64_t uops = b.counters.uops_simulated;
    b.latencies[0] = CORE_MAX_LATENCY;
    assert_cycles(&b, CORE_MAX_LATENCY);
    assert_true(b.counters.uops_simulated < 2 * uops);
}

TEST(a_unit_may_be_busy_for_pages_of_the_calendar)
{
    struct bench b;
    bench_init(&b);
    b.core.unit_count = 1;
    struct uop *uop = add_operation(&b, VALUE_READY, A, 1);
    for (uint32_t busy = 62; busy < 300; busy++) {
        uop->unit_time = busy * RATE_SCALE;
        assert_cycles(&b, busy);
    }
}

/* For its first 130 iterations, the loop retires at the beat of the quicker chain. */
TEST(a_long_latency_does_not_hide_the_slower_chain)
{
    struct bench b;
    bench_init(&b);
    b.core.rob = 256;
    add_operation(&b, A, A, 3);
    add_operation(&b, A, VALUE_DISCARDED, 130);
    add_operation(&b, B, B, 4);
    assert_cycles(&b, 4);
    struct engine *engine = engine_new();
    assert_near(engine_cycles(engine, &b.job), 4, 1e-9);
    engine_free(engine);
}

TEST_GROUP()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reorder_buffer),
        cmocka_unit_test(the_register_files),
        cmocka_unit_test(the_load_buffer),
        cmocka_unit_test(the_store_buffer),
        cmocka_unit_test(the_scheduler),
        cmocka_unit_test(a_scheduler_that_keeps_order),
        cmocka_unit_test(the_fill_buffers),
        cmocka_unit_test(stores_overlap_their_misses_as_far_as_they_look_ahead),
        cmocka_unit_test(widths_and_ports),
        cmocka_unit_test(a_unit_keeps_a_fractional_rate),
        cmocka_unit_test(a_value_passes_through_memory),
        cmocka_unit_test(a_long_latency_takes_no_more_uops),
        cmocka_unit_test(a_unit_may_be_busy_for_pages_of_the_calendar),
        cmocka_unit_test(a_long_latency_does_not_hide_the_slower_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
