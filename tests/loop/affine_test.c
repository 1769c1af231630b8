/* Sums of symbols, in an algebra so large that it keeps its recent additions. */
#include "loop/address/affine.h"
#include "support/test.h"

enum {
    SYMBOLS = 300
};

static void check_differences(struct algebra *algebra, uint32_t count)
{
    struct affine symbols[2 * SYMBOLS];
    for (uint32_t n = 0; n < count; n++)
        symbols[n] = affine_entry(algebra, TERM_ENTRY, n);
    for (int round = 0; round < 2; round++) {
        for (uint32_t n = 1; n < count; n++) {
            const struct affine sum = affine_add(algebra, symbols[n], symbols[n - 1], 3);
            struct affine_term terms[AFFINE_MAX_TERMS];
            assert_int_equal(affine_terms(algebra, sum.sum, terms), 2);
            assert_int_equal(terms[1].factor, 3);
            assert_int_equal(affine_add(algebra, sum, symbols[n - 1], -UINT64_C(3)).sum,
                             symbols[n].sum);
        }
    }
}

TEST(a_sum_less_a_term_is_the_rest_also_after_the_algebra_is_cleared)
{
    struct arena arena = {0};
    struct algebra algebra = {.table.arena = &arena};
    check_differences(&algebra, SYMBOLS);
    algebra_clear(&algebra);
    check_differences(&algebra, 2 * SYMBOLS);
    arena_free(&arena);
}

TEST_GROUP()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_less_a_term_is_the_rest_also_after_the_algebra_is_cleared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
