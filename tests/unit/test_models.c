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

/* Settings besides the usual ones. Every model is also trained at a small width. */
static const struct {
    const char *name, *model, *settings;
} VARIANTS[] = {
    {"gakt-concepts", "gakt-irt", "dim=8 graph=concepts layers=2"},
    {"gakt-questions", "gakt-irt", "dim=8 graph=questions layers=1 heads=3"},
    {"dkvmn-odd", "dkvmn", "dim=19 slots=3"},
    {"bkt-forgetting", "bkt", "forgetting=yes"},
    {"akt-deep", "akt", "dim=7 heads=2 blocks=2 window=17"},
};

static ARRAY(Run) runs;
#define EACH_RUN for (const Run *run = runs.items; run < runs.items + runs.count; run++)

/* Those of these that the model has. The windows are shorter than the histories. */
static const char *small_settings(const ModelInfo *model) {
    static const char *const SMALL[] = {"dim=8", "pretraining=2", "slots=3", "window=12"};
    const char *text = "";
    for (const Setting *setting = model->settings; setting->key; setting++)
        for (int i = 0; i < COUNT_OF(SMALL); i++)
            if (strstr(SMALL[i], arena_printf(&arena, "%s=", setting->key)) == SMALL[i])
                text = arena_printf(&arena, "%s %s", text, SMALL[i]);
    return text;
}

static void add_run(const char *name, const char *model, const char *settings) {
    RunRequest request = {
        .name = name, .model = model, .settings = settings, .threads = 1, .exact_epochs = 3};
    assert_true(ARRAY_PUSH(runs, simulated_train(workspace, request, &school, &arena)));
}

static int train_all(void **state) {
    (void)state;
    workspace = scratch_workspace();
    int concepts[QUESTIONS][2];
    for (int q = 0; q < QUESTIONS; q++) {
        concepts[q][0] = q % 4;
        concepts[q][1] = q % 3 ? -1 : (q + 1) % 4;
    }
    simulated_import(workspace, (SchoolPlan){80, ANSWERS, QUESTIONS, 4, 5, concepts}, &school);
    for (int i = 0; model_info(i); i++)
        add_run(model_info(i)->name, model_info(i)->name, small_settings(model_info(i)));
    for (int i = 0; i < COUNT_OF(VARIANTS); i++)
        add_run(VARIANTS[i].name, VARIANTS[i].model, VARIANTS[i].settings);
    return 0;
}

static int clean_up(void **state) {
    (void)state;
    free(runs.items);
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
    Batches *batches = context;
    Origin *origins;
    batches_shuffle(batches, (Random){1});
    Batch *batch = batches_next(batches, 0, 24, tape, &origins);
    Tensor *logits = batches->model->kind->forward(batches->model, tape, batch).logits;
    op_logistic_loss(tape, logits, batch->correct, 1);
}

/* Pre-training's own parameters are unused here. No gradient flows through akt's distances, by
 * design, so its decay is turned off; test_attention.c checks it. */
static void leave_out_if_unchecked(const Params *params, Param *param) {
    bool decay = strstr(param->name, ".decay");
    for (int i = 0; decay && i < param->cols; i++)
        param_row(params, param, 0)[i] = -30;
    param->frozen |=
        decay || strstr(param->name, "pre-training head.") || strstr(param->name, "attributes.");
}

TEST(whole_models_match_finite_differences) {
    EACH_RUN {
        Model model;
        Batches batches;
        assert_ok(model_load(&model, workspace, run->name, &school, &error), &error);
        Workload workload = {inquiries_of(&school, (int[]){0, 1}, 2, &arena), 2, true, false};
        assert_ok(batches_open(&batches, &model, workload, 1, 2, &error), &error);
        for (Param *param = model.params.items; param < model.params.items + model.params.count;
             param++)
            leave_out_if_unchecked(&model.params, param);
        if (!model.kind->sweep)
            assert_gradients(&model.params, lose_on_one_batch, &batches, 12);
        batches_free(&batches);
        model_free(&model);
    }
}

typedef struct {
    Batches batches;
    int rows, longest;
    double sum; /* of each row's features, weighted by its question and its answer */
} BatchTotals;

static void add_up_a_batch(Tape *tape, void *context) {
    BatchTotals *totals = context;
    Origin *origins;
    const Batch *batch = batches_next(&totals->batches, 0, 50, tape, &origins);
    int width = totals->batches.model->features;
    for (int r = 0; r < batch->answered.count; r++, totals->rows++) {
        totals->longest = MAX(totals->longest, batch->packing.position[r] + 1);
        for (int i = 0; i < width; i++)
            totals->sum += (double)batch->answered.features[r * width + i] *
                           (2 * batch->answered.item[r] + batch->correct[r]);
    }
}

TEST(histories_cut_into_pieces_keep_the_features_of_their_whole_past) {
    Model model;
    BatchTotals totals = {0};
    double sums[2];
    Workload workload = {inquiries_of(&school, (int[]){0, 1, 2}, 3, &arena), 3, true, false};
    assert_ok(model_load(&model, workspace, "evidence-irt", &school, &error) &&
                  batches_open(&totals.batches, &model, workload, 1, 2, &error) &&
                  lanes_keep_features(&totals.batches.lanes, &error),
              &error);
    for (int cut = 0; cut < 2; cut++) {
        Tape tape = {0};
        totals.sum = totals.rows = totals.longest = 0;
        for (int i = 0; i < 5; i++)
            assert_true(tape_run(&tape, add_up_a_batch, &totals));
        assert_int_equal(totals.rows, 3 * ANSWERS);
        assert_int_equal(totals.longest, cut ? 14 : ANSWERS);
        sums[cut] = totals.sum;
        tape_free(&tape);
        assert_ok(cut || lanes_cut(&totals.batches.lanes, 15, 4, &error), &error);
    }
    assert_near(sums[0], sums[1], 1e-6);
    batches_free(&totals.batches);
    model_free(&model);
}

/* Probes go through other code than whole histories do, and in batches of other shapes. */
TEST(probes_agree_with_predictions) {
    EACH_RUN {
        Predictions all;
        assert_ok(predict_split(workspace, run, &school, SPLIT_ALL, &all, NULL, &error), &error);
        Tracer *tracer = open_tracer(run->name);
        for (int student = 0; student < school.students.count; student += 13) {
            Responses history = log_history(&school, student);
            Probe probes[2 * ANSWERS];
            float p[2 * ANSWERS];
            for (int t = 0; t < ANSWERS; t++) {
                probes[2 * t] = (Probe){t, t % school.questions.count};
                probes[2 * t + 1] = (Probe){t, history.question[t]};
            }
            ask(tracer, (Inquiry){history, probes, 2 * ANSWERS, .p = p});
            for (int t = 0; t < ANSWERS; t++)
                assert_near(p[2 * t + 1], all.p[school.first[student] + t], 1e-5);
        }
        tracer_close(tracer);
        predictions_free(&all);
    }
}

/* The log lacks its last question here, as if that were new to a server. */
TEST(a_live_student_gets_the_chances_of_predict) {
    Log fewer = school;
    fewer.questions = (Names){0};
    for (int q = 0; q + 1 < school.questions.count; q++)
        assert_int_equal(names_add(&fewer.questions, school.questions.text[q]), q);
    int late = fewer.questions.count, *first = school.concept_first + late;
    const char *concepts[] = {school.concepts.text[school.concept[first[0]]],
                              school.concepts.text[school.concept[first[1] - 1]]};
    EACH_RUN {
        Predictions all;
        Tracer *tracer = tracer_open(workspace, run->name, &fewer, &error);
        assert_ok(tracer && predict_split(workspace, run, &school, SPLIT_ALL, &all, NULL, &error),
                  &error);
        for (int twice = 0; twice < 2; twice++)
            assert_int_equal(tracer_find_question(tracer, school.questions.text[late], concepts,
                                                  first[1] - first[0], &error),
                             late);
        LiveStudent *students[] = {live_student_new(&error), live_student_new(&error)};
        for (size_t t = 0, step; t < ANSWERS; t += step) {
            step = t == 9 ? 15 : 1;
            for (int s = 0; s < 2; s++) {
                Responses next = responses_slice(&school.all, school.first[s] + t, step);
                float p[2];
                assert_ok(tracer_chances(tracer, students[s], (int[]){*next.question, late}, 1 + s,
                                         *next.time, p, &error) &&
                              tracer_advance(tracer, students[s], &next, &error),
                          &error);
                assert_near(p[0], all.p[school.first[s] + t], 1e-5);
            }
        }
        live_student_free(students[0]);
        live_student_free(students[1]);
        tracer_close(tracer);
        predictions_free(&all);
    }
    names_free(&fewer.questions);
}

TEST(an_unseen_question_falls_back_on_its_concepts) {
    EACH_RUN {
        Tracer *tracer = open_tracer(run->name);
        Probe probes[] = {{ANSWERS, tracer_add_question(tracer, (int[]){0}, 1, &error)},
                          {ANSWERS, tracer_add_question(tracer, (int[]){0}, 1, &error)},
                          {ANSWERS, tracer_add_question(tracer, (int[]){1, 2}, 2, &error)},
                          {ANSWERS, tracer_add_question(tracer, NULL, 0, &error)}};
        float p[COUNT_OF(probes)];
        ask(tracer, (Inquiry){log_history(&school, 0), probes, COUNT_OF(probes), .p = p});
        assert_true(tracer_knows(tracer, 0) && !tracer_knows(tracer, probes[0].question));
        assert_near(p[0], p[1], 1e-6);
        assert_true(p[0] != p[2] && p[3] > 0 && p[3] < 1);
        tracer_close(tracer);
    }
}

TEST(irt_terms_add_up_to_the_logit) {
    EACH_RUN {
        Tracer *tracer = open_tracer(run->name);
        IrtScale scale = tracer_irt_scale(tracer);
        assert_int_equal(scale.width > 0, model_info_named(run->model, &error)->has_irt);
        for (int after = 0; scale.width && after <= ANSWERS; after += 5) {
            float p, terms[3 * WIDTH], *theta = terms + scale.width, *beta = theta + scale.width;
            ask(tracer, (Inquiry){log_history(&school, 3), &(Probe){after, after / 2}, 1, &p,
                                  .irt = terms});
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
    Responses whole = log_history(&school, 1);
    for (int t = 0; t < (int)whole.count; t++) {
        questions[count] = whole.question[t];
        correct[count] = whole.correct[t];
        count += whole.question[t] != easiest && whole.question[t] != hardest;
    }
    Tracer *tracer = open_tracer("evidence-irt");
    Probe probes[] = {{0, easiest}, {count, easiest}, {count, hardest}};
    float p[3], terms[3][3][WIDTH], harder = 0;
    ask(tracer, (Inquiry){{.count = count, .question = questions, .correct = correct},
                          probes,
                          3,
                          p,
                          .irt = &terms[0][0][0]});
    for (int d = 0; d < WIDTH; d++) {
        assert_near(terms[2][1][d], terms[1][1][d], 1e-6);
        assert_near(terms[0][2][d], terms[1][2][d], 1e-6); /* nor does the student move beta */
        harder += tracer_irt_scale(tracer).weight[d] * (terms[2][2][d] - terms[1][2][d]);
    }
    assert_true(harder > 0.1f && p[2] < p[1]);
    tracer_close(tracer);
}

TEST(bkt_never_ranks_a_right_answer_below_a_wrong_one) {
    Tracer *tracer = open_tracer("bkt-forgetting");
    for (int student = 0; student < school.students.count; student++) {
        Responses history = log_history(&school, student);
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
        cmocka_unit_test(histories_cut_into_pieces_keep_the_features_of_their_whole_past),
        cmocka_unit_test(probes_agree_with_predictions),
        cmocka_unit_test(a_live_student_gets_the_chances_of_predict),
        cmocka_unit_test(an_unseen_question_falls_back_on_its_concepts),
        cmocka_unit_test(irt_terms_add_up_to_the_logit),
        cmocka_unit_test(a_harder_question_moves_beta_and_leaves_theta_alone),
        cmocka_unit_test(bkt_never_ranks_a_right_answer_below_a_wrong_one),
        cmocka_unit_test(a_concept_attends_over_its_own_questions),
    };
    return cmocka_run_group_tests(tests, train_all, clean_up);
}
