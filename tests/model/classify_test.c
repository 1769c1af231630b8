#include "model/fixture.h"
#include "support/assemble.h"
#include "support/test.h"

#include <string.h>

/* An instruction, and its class or the error that it gets. */
struct expectation {
    const char *code, *outcome;
};

static void expect(struct fixture *fixture, const char *isa, const struct expectation *cases)
{
    struct model *model =
        fixture_load(fixture_child(fixture, arena_printf(&fixture->arena, "<isa>%s</isa>", isa)));
    for (; cases->code; cases++) {
        const struct instruction *instruction = assemble(&fixture->arena, cases->code).instructions;
        for (int time = 0; time < 2; time++) { /* the second finds what the first has kept */
            struct classification found;
            struct error error;
            const bool runs = model_classify(model, instruction, &found, &error);
            if (strcmp(runs ? found.name : error.text, cases->outcome) != 0)
                fail_msg("%s gave \"%s\"", cases->code, runs ? found.name : error.text);
        }
    }
    model_free(model);
}

static struct classification classify(struct fixture *fixture, const struct model *model,
                                      const char *code)
{
    struct classification found;
    struct error error;
    assert_true(
        model_classify(model, assemble(&fixture->arena, code).instructions, &found, &error));
    return found;
}

TEST(the_form_with_most_conditions_wins_and_then_the_first)
{
    static const struct expectation cases[] = {
        {"add %rax,%rbx", "alu"},
        {"add %rax,(%rbx)", "alu.memory"},
        {"addl $1,(%rbx)", "alu.memory"},
        {"add (%rbx),%al", "alu.memory"},
        {"add (%rbx),%eax", "alu"},
        {"lock add %rax,(%rbx)", "atomic"},
        {"stosb", "alu"},
        {"rep stosb", "string"},
        {"shl %cl,%rax", "shift.count"},
        {"shl $1,%rax", "shift.one"},
        {"shl $2,%rax", "alu"},
        {"lea (%rax,%rbx,4),%rcx", "alu"},
        {"lea 8(%rax,%rbx),%rcx", "lea.slow"},
        {"lea 8(%rip),%rcx", "lea.slow"},
        {0},
    };
    expect(*state, "", cases);
}

TEST(vex_needs_avx_and_its_wide_integers_avx2)
{
    static const struct expectation with_avx[] = {
        {"vaddps %ymm0,%ymm1,%ymm2", "vec.logic"},
        {"vpaddb %xmm0,%xmm1,%xmm2", "vec.logic"},
        {"vpaddb %ymm0,%ymm1,%ymm2", "child cannot run vpaddb, which needs avx2"},
        {"vfmadd231ps %xmm0,%xmm1,%xmm2", "child cannot run vfmadd231ps, which needs fma"},
        {"vmulps %zmm0,%zmm1,%zmm2", "child cannot run vmulps, which needs avx512f"},
        {0},
    };
    static const struct expectation without[] = {
        {"addps %xmm0,%xmm1", "vec.logic"},
        {"vpaddb %xmm0,%xmm1,%xmm2", "child cannot run vpaddb, which needs avx"},
        {"andn %rax,%rbx,%rcx", "unknown"},
        {0},
    };
    expect(*state, "", with_avx);
    expect(*state, "-avx", without);
}

TEST(only_narrow_packed_evex_needs_avx512vl)
{
    static const struct expectation cases[] = {
        {"vaddps %zmm0,%zmm1,%zmm2", "vec.logic"},
        {"vaddps %zmm0,%zmm1,%zmm2{%k1}", "vec.blend"},
        {"vfmadd231ps %zmm0,%zmm1,%zmm2", "vec.logic"},
        {"vaddss %xmm16,%xmm1,%xmm2", "vec.logic"},
        {"vcvtpd2ps (%rax){1to8},%ymm2", "vec.logic"},
        {"vaddps %ymm16,%ymm1,%ymm2", "child cannot run vaddps, which needs avx512vl"},
        {"vpaddb %zmm0,%zmm1,%zmm2", "child cannot run vpaddb, which needs avx512bw"},
        {0},
    };
    expect(*state, "avx512f", cases);
}

TEST(an_alias_applies_only_without_the_extension)
{
    struct model *model = fixture_load("tiny");
    assert_string_equal(classify(*state, model, "tzcnt %rax,%rbx").alias, "bsf");
    assert_false(classify(*state, model, "tzcnt %rax,%rbx").ignored);
    assert_true(classify(*state, model, "endbr64").ignored);
    model_free(model);
    expect(*state, "bmi", (const struct expectation[]){{"tzcnt %rax,%rbx", "count"}, {0}});
}

TEST(the_fallback_is_flagged_but_a_likeness_is_not)
{
    struct model *model = fixture_load("tiny");
    assert_true(classify(*state, model, "cpuid").fallback);
    assert_true(classify(*state, model, "neg %rax").fallback);
    assert_string_equal(classify(*state, model, "mulps %xmm0,%xmm1").name, "unknown.vector");
    assert_false(classify(*state, model, "rep stosb").fallback);
    model_free(model);
}

TEST(the_width_picks_the_timing)
{
    struct model *model = fixture_load("tiny");
    assert_int_equal(classify(*state, model, "div %ebx").timing->latency, 20);
    assert_int_equal(classify(*state, model, "divw (%rbx)").timing->latency, 10);
    assert_int_equal(classify(*state, model, "vaddps %xmm0,%xmm1,%xmm2").timing->hold, 1);
    assert_int_equal(classify(*state, model, "vcvtpd2ps %ymm0,%xmm2").timing->hold, 2);
    model_free(model);
}

TEST_GROUP()
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_form_with_most_conditions_wins_and_then_the_first),
        FIXTURE_TEST(vex_needs_avx_and_its_wide_integers_avx2),
        FIXTURE_TEST(only_narrow_packed_evex_needs_avx512vl),
        FIXTURE_TEST(an_alias_applies_only_without_the_extension),
        FIXTURE_TEST(the_fallback_is_flagged_but_a_likeness_is_not),
        FIXTURE_TEST(the_width_picks_the_timing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
