/* The filter beside posteriors worked out on a grid. */
#include "measure/posterior.h"
#include "testing.h"

static const int CONCEPTS[] = {0, 1};
static ConceptModel models[] = {{.strand = -1}, {.strand = -1}, {.strand = -1}};
static const Calibration STILL = {
    .priors.student = {[PRIOR_GENERAL] = 1, [PRIOR_CONCEPT] = 0.5f, [PRIOR_PRACTICE_WEIGHT] = 1},
    .concept_count = 2,
    .concepts = models};

static Observation answer(int concept, float difficulty, float share) {
    return (Observation){{-1, difficulty, 1, 0, 1, 0, 1, CONCEPTS + concept, NULL}, share};
}

/* The exact moments of general ability, and then of theta on concept 1. */
static void integrate(const Observation *seen, int count, Gaussian exact[2]) {
    enum { HALF = 24 };
    double sums[2][2] = {0}, total = 0;
    for (int i = 0; i < 8 * HALF * HALF * HALF; i++) {
        int at[] = {i % (2 * HALF), i / (2 * HALF) % (2 * HALF), i / (4 * HALF * HALF)};
        double general = (at[0] - HALF) / 5.0, own[] = {(at[1] - HALF) / 6.0, (at[2] - HALF) / 6.0};
        double weight = exp(-general * general / 2 - own[0] * own[0] - own[1] * own[1]);
        for (const Observation *one = seen; one < seen + count; one++) {
            double z = general + own[*one->question.concepts] - one->question.difficulty;
            weight *= exp(one->share * z) / (1 + exp(z));
        }
        double values[] = {general, general + own[1]};
        for (int k = 0; k < 2; k++) {
            sums[k][0] += weight * values[k];
            sums[k][1] += weight * values[k] * values[k];
        }
        total += weight;
    }
    for (int k = 0; k < 2; k++) {
        double mean = sums[k][0] / total;
        exact[k] = (Gaussian){(float)mean, (float)(sums[k][1] / total - mean * mean)};
    }
}

TEST(answers_one_by_one_or_as_a_test_give_nearly_the_exact_posterior) {
    const Observation seen[] = {answer(1, 0.3f, 1), answer(0, -0.5f, 0), answer(0, 1, 1),
                                answer(1, -1, 1),   answer(0, 0, 0),     answer(0, 0.4f, 0),
                                answer(1, 0.5f, 0), answer(1, 0.8f, 1)};
    Gaussian exact[2];
    integrate(seen, COUNT_OF(seen), exact);
    Posterior posterior = {0};
    for (int size = 1; size <= COUNT_OF(seen); size *= COUNT_OF(seen)) {
        assert_true(posterior_start(&posterior, &STILL));
        for (int i = 0; i < COUNT_OF(seen); i += size)
            assert_true(posterior_observe(&posterior, seen + i, size, size > 1, NAN));
        Gaussian found[] = {posterior_general(&posterior),
                            posterior_concept(&posterior, 1).ability};
        for (int k = 0; k < 2; k++) {
            assert_near(found[k].mean, exact[k].mean, 0.06);
            assert_near(found[k].variance, exact[k].variance, 0.06);
        }
    }
    posterior_free(&posterior);
}

TEST(a_right_choice_says_less_than_a_right_answer_and_leaves_a_copy_alone) {
    Posterior open = {0}, choice = {0};
    Observation right = answer(0, 0, 1);
    assert_true(posterior_start(&open, &STILL) && posterior_observe(&open, &right, 1, false, NAN));
    assert_true(posterior_copy(&choice, &open, &right.question, 0));
    float before = posterior_concept(&open, 0).mastery;
    assert_true(posterior_observe(&open, &right, 1, false, NAN));
    assert_near(posterior_concept(&choice, 0).mastery, before, 0);
    right.question.guessing = 0.5f;
    assert_true(posterior_observe(&choice, &right, 1, false, NAN));
    float guessed = posterior_concept(&choice, 0).mastery;
    assert_true(before < guessed && guessed < posterior_concept(&open, 0).mastery - 0.02f);
    posterior_free(&open);
    posterior_free(&choice);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_one_by_one_or_as_a_test_give_nearly_the_exact_posterior),
        cmocka_unit_test(a_right_choice_says_less_than_a_right_answer_and_leaves_a_copy_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
