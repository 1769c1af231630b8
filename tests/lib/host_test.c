/* The library inside a program that has threads, modes and libraries of its own. */
#include "lib/client.h"

#include <fenv.h>
#include <libxml/parser.h>
#include <pthread.h>

enum {
    THREADS = 4
};

static char core_file[] = "/tmp/ufs-test-XXXXXX";

static int write_core_file(void **state __attribute__((unused)))
{
    const int file = mkstemp(core_file);
    dprintf(file, "<core format=\"1\" name=\"mine\" extends=\"skx\"/>\n");
    return close(file);
}

static int remove_core_file(void **state __attribute__((unused)))
{
    return unlink(core_file);
}

struct work {
    const ufs_model *model; /* with the loop, shared by the threads; or NULL for its own */
    const ufs_loop *loop;
    double cycles, lmax, slope;
};

static void *do_work(void *argument)
{
    struct work *work = argument;
    ufs_loop *own_loop = work->loop ? NULL : DECODE(TRIAD, NULL);
    ufs_model *own_model = work->model ? NULL : ufs_model_load(core_file, NULL);
    const ufs_loop *loop = own_loop ? own_loop : work->loop;
    const ufs_model *model = own_model ? own_model : work->model;
    work->cycles = cycles_with(model, loop, "latency", "L2");
    ufs_curve *curve = ufs_sweep(model, loop, NULL, NULL);
    work->lmax = curve ? ufs_curve_lmax(curve) : NAN;
    work->slope = curve ? ufs_curve_slope(curve) : NAN;
    ufs_curve_free(curve);
    ufs_model_free(own_model);
    ufs_loop_free(own_loop);
    return NULL;
}

static void assert_as_alone(const struct work *works, size_t count)
{
    struct work alone = {0};
    do_work(&alone);
    assert_true(alone.slope > 0);
    for (size_t i = 0; i < count; i++) {
        assert_near(works[i].cycles, alone.cycles, 0);
        assert_near(works[i].lmax, alone.lmax, 0);
        assert_near(works[i].slope, alone.slope, 0);
    }
}

static void work_in_threads(const ufs_model *model, const ufs_loop *loop)
{
    struct work works[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        works[i] = (struct work){.model = model, .loop = loop};
        assert_int_equal(pthread_create(&threads[i], NULL, do_work, &works[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_as_alone(works, THREADS);
}

/* It runs first, as libxml2 builds tables on its first use. */
TEST(threads_may_be_the_first_to_call)
{
    work_in_threads(NULL, NULL);
}

TEST(threads_share_a_model_and_a_loop)
{
    ufs_model *model = ufs_model_load("skx", NULL);
    ufs_loop *loop = DECODE(TRIAD, NULL);
    work_in_threads(model, loop);
    ufs_loop_free(loop);
    ufs_model_free(model);
}

TEST(an_openmp_team_may_call)
{
    struct work works[2] = {0};
#pragma omp parallel for num_threads(2)
    for (size_t i = 0; i < 2; i++)
        do_work(&works[i]);
    assert_as_alone(works, 2);
}

/* If the library shared its windows out among the team, the member that stays away would block it.
 */
TEST(members_of_a_team_may_ask_about_one_recording)
{
    char path[] = SAMPLE_PATH;
    assert_true(record_sample(path));
    ufs_recording *recording = ufs_recording_open(path, NULL);
    unlink(path);
    ufs_answer *answers[3] = {ufs_recording_explain(NULL, recording, NULL, NULL)};
#pragma omp parallel for num_threads(3)
    for (size_t i = 1; i < 3; i++)
        answers[i] = ufs_recording_explain(NULL, recording, NULL, NULL);
    assert_near(ufs_recording_user_seconds(recording), 0.5, 1e-6);
    assert_near(ufs_recording_kernel_seconds(recording), 0, 0);
    ufs_recording_free(recording);
    const double share = ufs_answer_number(answers[0], 0, "share");
    assert_true(share > 0.5);
    for (size_t i = 0; i < 3; i++) {
        const size_t rows = ufs_answer_row_count(answers[i]);
        assert_near(ufs_answer_number(answers[i], 0, "share"), share, 0);
        assert_true(isnan(ufs_answer_number(answers[i], rows, "share")));
        assert_true(isnan(ufs_answer_number(answers[i], 0, "cause")));
        assert_null(ufs_answer_text(answers[i], 0, "absent"));
        assert_non_null(ufs_answer_assumption(answers[i], 0));
        ufs_answer_free(answers[i]);
    }
}

TEST(the_floating_point_mode_is_ignored_and_kept)
{
    struct work work = {0};
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO);
    do_work(&work);
    const int rounding = fegetround(), traps = fegetexcept(), raised = fetestexcept(FE_INEXACT);
    fesetenv(FE_DFL_ENV);
    assert_int_equal(rounding, FE_UPWARD);
    assert_int_equal(traps, FE_INVALID | FE_DIVBYZERO);
    assert_int_equal(raised, 0);
    assert_as_alone(&work, 1);
}

TEST(the_handler_of_xml_errors_is_kept)
{
    int context = 0;
    xmlSetStructuredErrorFunc(&context, NULL);
    ufs_model *model = ufs_model_load(core_file, NULL);
    assert_string_equal(ufs_model_name(model), "mine");
    assert_ptr_equal(xmlStructuredErrorContext, &context);
    xmlSetStructuredErrorFunc(NULL, NULL);
    ufs_model_free(model);
}

struct search {
    const ufs_model *model;
    const ufs_binary *binary;
    double cycles;
};

static void *search_binary(void *argument)
{
    struct search *search = argument;
    ufs_loop_list *list = ufs_binary_list_loops(search->binary, NULL, "k.c:4", NULL);
    ufs_loop *loop = ufs_loop_list_loop(list, 0, NULL);
    search->cycles = cycles_with(search->model, loop, "latency", "list=50");
    ufs_loop_free(loop);
    ufs_loop_list_free(list);
    return NULL;
}

TEST(threads_share_a_binary)
{
    char path[] = SAMPLE_PATH;
    assert_true(compile_sample(path));
    ufs_model *model = ufs_model_load("skx", NULL);
    ufs_binary *binary = ufs_binary_open(path, NULL, NULL);
    unlink(path);
    struct search searches[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        searches[i] = (struct search){.model = model, .binary = binary};
        assert_int_equal(pthread_create(&threads[i], NULL, search_binary, &searches[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < THREADS; i++)
        assert_near(searches[i].cycles, 50, 0);
    ufs_binary_free(binary);
    ufs_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_may_be_the_first_to_call),
        cmocka_unit_test(threads_share_a_model_and_a_loop),
        cmocka_unit_test(an_openmp_team_may_call),
        cmocka_unit_test(members_of_a_team_may_ask_about_one_recording),
        cmocka_unit_test(the_floating_point_mode_is_ignored_and_kept),
        cmocka_unit_test(the_handler_of_xml_errors_is_kept),
        cmocka_unit_test(threads_share_a_binary),
    };
    return cmocka_run_group_tests(tests, write_core_file, remove_core_file);
}
