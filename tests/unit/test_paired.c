/* The expected values are those of scipy.stats.ttest_rel and of statsmodels' multipletests. */
#include "research/paired_test.h"
#include "tests/unit/testing.h"

#include <math.h>

TEST(a_paired_test_agrees_with_scipy_for_two_to_five_folds) {
    static const double A[] = {.781, .774, .790, .769, .785}, B[] = {.776, .775, .781, .760, .779};
    static const double EXPECTED[][2] = {{0.6666666666666666, 0.6256659163780025},
                                         {1.4912022701586516, 0.27441075615826815},
                                         {2.3276405323333744, 0.10236780846651099},
                                         {3.0550504633038935, 0.03784096948581308}};
    for (int folds = 2; folds <= 5; folds++) {
        assert_near(paired_test(A, B, folds).t, EXPECTED[folds - 2][0], 1e-10);
        assert_near(paired_test(B, A, folds).p, EXPECTED[folds - 2][1], 1e-10);
    }
    assert_true(isnan(paired_test(A, B, 1).p) && isnan(paired_test(A, A, 5).p));
    assert_near(paired_test((double[]){.781, NAN, .774}, (double[]){.776, .5, .775}, 3).p,
                EXPECTED[0][1], 1e-10);
}

TEST(holms_correction_agrees_with_statsmodels) {
    double p[] = {.01, .04, NAN, .03, .005, .6};
    const double expected[] = {.04, .09, NAN, .09, .025, .6};
    holm_correct(p, 6, (int[6]){0});
    for (int i = 0; i < 6; i++)
        if (isnan(expected[i]))
            assert_true(isnan(p[i]));
        else
            assert_near(p[i], expected[i], 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paired_test_agrees_with_scipy_for_two_to_five_folds),
        cmocka_unit_test(holms_correction_agrees_with_statsmodels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
