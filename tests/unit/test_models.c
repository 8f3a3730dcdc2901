/* What every tracing model promises, and what those with IRT terms add. */
#include "base/numeric.h"
#include "gradients.h"
#include "simulated.h"
#include "testing.h"
#include "trace/inference.h"
#include "trace/predict.h"

#include <stdlib.h>

enum { ANSWERS = 40, QUESTIONS = 24, WIDTH = 8 };

static Workspace *workspace;
static Log school;
static Arena arena;
static Error error;

static const struct {
    const char *name, *model, *settings;
} RUNS[] = {
    {"evidence-irt", "evidence-irt", "dim=8"},
    {"gakt-irt", "gakt-irt", "dim=8"},
    {"gakt-concepts", "gakt-irt", "dim=8 graph=concepts layers=2"},
    {"gakt-questions", "gakt-irt", "dim=8 graph=questions layers=1 heads=3"},
    {"qat", "qat", "dim=8 pretraining=2 window=4"},
    {"pebg", "pebg", "dim=8 pretraining=2"},
    {"dkt", "dkt", "dim=8"},
    {"dkvmn", "dkvmn", "dim=19 slots=3"},
    {"lfkt", "lfkt", "dim=8 slots=3"},
    {"tcn", "tcn", "dim=8"},
    {"ktm", "ktm", ""},
    {"bkt", "bkt", "forgetting=yes"},
    {"irt", "irt", ""},
};

static int train_all(void **state) {
    (void)state;
    workspace = scratch_workspace();
    int concepts[QUESTIONS][2];
    for (int q = 0; q < QUESTIONS; q++) {
        concepts[q][0] = q % 4;
        concepts[q][1] = q % 3 ? -1 : (q + 1) % 4;
    }
    simulated_import(workspace, (SchoolPlan){80, ANSWERS, QUESTIONS, 4, 5, concepts}, &school);
    for (int i = 0; i < COUNT_OF(RUNS); i++)
        simulated_train(workspace,
                        (RunRequest){.name = RUNS[i].name,
                                     .model = RUNS[i].model,
                                     .settings = RUNS[i].settings,
                                     .threads = 1,
                                     .exact_epochs = 3},
                        &school, &arena);
    return 0;
}

static int clean_up(void **state) {
    (void)state;
    log_free(&school);
    arena_free(&arena);
    workspace_close(workspace);
    return 0;
}

static Tracer *open_tracer(const char *run) {
    Tracer *tracer = tracer_open(workspace, run, &school, &error);
    assert_ok(tracer, &error);
    return tracer;
}

static void ask(Tracer *tracer, Inquiry inquiry) {
    assert_ok(tracer_ask(tracer, &inquiry, 1, NULL, &error), &error);
}

static void lose_on_one_batch(Tape *tape, void *context) {
    Lanes *lanes = context;
    Origin *origins;
    lanes_shuffle(lanes, (Random){1});
    Batch *batch = lanes_next(lanes, 0, 24, tape, &origins);
    Tensor *logits = lanes->model->kind->forward(lanes->model, tape, batch).logits;
    op_logistic_loss(tape, logits, batch->correct, 1);
}

TEST(whole_models_match_finite_differences) {
    for (int i = 0; i < COUNT_OF(RUNS); i++) {
        Model model;
        Lanes lanes;
        assert_ok(model_load(&model, workspace, RUNS[i].name, &school, &error), &error);
        Workload workload = {inquiries_of(&school, (int[]){0, 1}, 2, &arena), 2, true, false};
        assert_ok(lanes_open(&lanes, &model, workload, 1, 2, &error), &error);
        for (Param *param = model.params.items; param < model.params.items + model.params.count;
             param++)
            param->frozen |= strstr(param->name, "pre-training head.") ||
                             strstr(param->name, "attributes."); /* unused here */
        if (!model.kind->sweep)
            assert_gradients(&model.params, lose_on_one_batch, &lanes, 12);
        lanes_free(&lanes);
        model_free(&model);
    }
}

/* Probes go through other code than whole histories do, and in batches of other shapes. */
TEST(probes_agree_with_predictions) {
    for (int i = 0; i < COUNT_OF(RUNS); i++) {
        Run run;
        Predictions all;
        assert_ok(runs_find(workspace, RUNS[i].name, &arena, &run, &error) &&
                      predict_split(workspace, &run, &school, SPLIT_ALL, &all, NULL, &error),
                  &error);
        Tracer *tracer = open_tracer(run.name);
        for (int student = 0; student < school.students.count; student += 13) {
            History history = history_of(&school, student);
            Probe probes[2 * ANSWERS];
            float p[2 * ANSWERS];
            for (int t = 0; t < ANSWERS; t++) {
                probes[2 * t] = (Probe){t, t % school.questions.count};
                probes[2 * t + 1] = (Probe){t, history.question[t]};
            }
            history.count--;
            ask(tracer, (Inquiry){history, probes, 2 * ANSWERS, .p = p});
            for (int t = 0; t < ANSWERS; t++)
                assert_near(p[2 * t + 1], all.p[school.first[student] + t], 1e-5);
        }
        tracer_close(tracer);
        predictions_free(&all);
    }
}

TEST(an_unseen_question_falls_back_on_its_concepts) {
    for (int i = 0; i < COUNT_OF(RUNS); i++) {
        Tracer *tracer = open_tracer(RUNS[i].name);
        Probe probes[] = {{ANSWERS, tracer_add_question(tracer, (int[]){0}, 1, &error)},
                          {ANSWERS, tracer_add_question(tracer, (int[]){0}, 1, &error)},
                          {ANSWERS, tracer_add_question(tracer, (int[]){1, 2}, 2, &error)},
                          {ANSWERS, tracer_add_question(tracer, NULL, 0, &error)}};
        float p[COUNT_OF(probes)];
        ask(tracer, (Inquiry){history_of(&school, 0), probes, COUNT_OF(probes), .p = p});
        assert_true(tracer_knows(tracer, 0) && !tracer_knows(tracer, probes[0].question));
        assert_near(p[0], p[1], 1e-6);
        assert_true(p[0] != p[2] && p[3] > 0 && p[3] < 1);
        tracer_close(tracer);
    }
}

TEST(irt_terms_add_up_to_the_logit) {
    for (int i = 0; i < COUNT_OF(RUNS); i++) {
        Tracer *tracer = open_tracer(RUNS[i].name);
        IrtScale scale = tracer_irt_scale(tracer);
        assert_int_equal(scale.width > 0, model_info_named(RUNS[i].model, &error)->has_irt);
        for (int after = 0; scale.width && after <= ANSWERS; after += 5) {
            float p, terms[3 * WIDTH], *theta = terms + scale.width, *beta = theta + scale.width;
            ask(tracer,
                (Inquiry){history_of(&school, 3), &(Probe){after, after / 2}, 1, &p, .irt = terms});
            double logit = scale.bias;
            for (int d = 0; d < scale.width; d++) {
                assert_true(scale.weight[d] >= 0 && terms[d] >= 0);
                logit += (double)scale.weight[d] * terms[d] * (theta[d] - beta[d]);
            }
            assert_near(1 / (1 + exp(-logit)), p, 1e-5);
        }
        tracer_close(tracer);
    }
}

/* The easiest and the hardest of the questions that have just the first question's concept. */
static void find_extremes(int *easiest, int *hardest) {
    double rights[QUESTIONS] = {0}, answers[QUESTIONS] = {0};
    for (size_t i = 0; i < school.responses; i++) {
        rights[school.question[i]] += school.correct[i];
        answers[school.question[i]]++;
    }
    *easiest = *hardest = -1;
    for (int q = 0; q < school.questions.count; q++) {
        const int *first = school.concept_first + q;
        if (first[1] - first[0] != 1 || school.concept[first[0]] != school.concept[0])
            continue;
        if (*easiest < 0 || rights[q] / answers[q] > rights[*easiest] / answers[*easiest])
            *easiest = q;
        if (*hardest < 0 || rights[q] / answers[q] < rights[*hardest] / answers[*hardest])
            *hardest = q;
    }
    assert_int_not_equal(*easiest, *hardest);
}

TEST(a_harder_question_moves_beta_and_leaves_theta_alone) {
    int easiest, hardest, questions[ANSWERS], count = 0;
    uint8_t correct[ANSWERS];
    find_extremes(&easiest, &hardest);
    History whole = history_of(&school, 1);
    for (int t = 0; t < whole.count; t++) {
        questions[count] = whole.question[t];
        correct[count] = whole.correct[t];
        count += whole.question[t] != easiest && whole.question[t] != hardest;
    }
    Tracer *tracer = open_tracer("evidence-irt");
    Probe probes[] = {{0, easiest}, {count, easiest}, {count, hardest}};
    float p[3], terms[3][3][WIDTH], harder = 0;
    ask(tracer, (Inquiry){{count, questions, correct, NULL}, probes, 3, p, .irt = &terms[0][0][0]});
    for (int d = 0; d < WIDTH; d++) {
        assert_near(terms[2][1][d], terms[1][1][d], 1e-6);
        assert_near(terms[0][2][d], terms[1][2][d], 1e-6); /* nor does the student move beta */
        harder += tracer_irt_scale(tracer).weight[d] * (terms[2][2][d] - terms[1][2][d]);
    }
    assert_true(harder > 0.1f && p[2] < p[1]);
    tracer_close(tracer);
}

TEST(bkt_never_ranks_a_right_answer_below_a_wrong_one) {
    Tracer *tracer = open_tracer("bkt");
    for (int student = 0; student < school.students.count; student++) {
        History history = history_of(&school, student);
        uint8_t correct[ANSWERS];
        float p[2];
        history.correct = memcpy(correct, history.correct, ANSWERS);
        for (correct[ANSWERS - 1] = 0; correct[ANSWERS - 1] < 2; correct[ANSWERS - 1]++)
            ask(tracer, (Inquiry){history, &(Probe){ANSWERS, history.question[ANSWERS - 1]}, 1,
                                  .p = &p[correct[ANSWERS - 1]]});
        assert_true(p[1] >= p[0]);
    }
    tracer_close(tracer);
}

TEST(a_concept_attends_over_its_own_questions) {
    Tracer *tracer = open_tracer("gakt-irt");
    Attention *attention;
    int count = tracer_attention(tracer, 0, &arena, &attention);
    double total = 0;
    assert_true(count > 1);
    for (int i = 0; i < count; i++) {
        const int *first = school.concept_first + attention[i].question;
        assert_true(numbers_hold((Numbers){school.concept + first[0], first[1] - first[0]}, 0));
        assert_true(!i || attention[i].weight <= attention[i - 1].weight);
        total += attention[i].weight;
    }
    assert_true(total > 0.5 && total < 1); /* the rest is its own */
    assert_int_equal(tracer_question_vectors(tracer, &arena).count, school.questions.count);
    assert_int_equal(tracer_concept_vectors(tracer, &arena).width, WIDTH);
    tracer_close(tracer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_models_match_finite_differences),
        cmocka_unit_test(probes_agree_with_predictions),
        cmocka_unit_test(an_unseen_question_falls_back_on_its_concepts),
        cmocka_unit_test(irt_terms_add_up_to_the_logit),
        cmocka_unit_test(a_harder_question_moves_beta_and_leaves_theta_alone),
        cmocka_unit_test(bkt_never_ranks_a_right_answer_below_a_wrong_one),
        cmocka_unit_test(a_concept_attends_over_its_own_questions),
    };
    return cmocka_run_group_tests(tests, train_all, clean_up);
}
