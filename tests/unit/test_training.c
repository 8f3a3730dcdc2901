/* Pausing, resuming, repeating and failing. */
#include "simulated.h"
#include "store/datasets.h"
#include "testing.h"
#include "trace/metrics.h"
#include "trace/settings.h"
#include "trace/tracer.h"

#include <math.h>
#include <string.h>

static Workspace *workspace;
static Log school;
static Arena arena;
static Error error;

static int set_up(void **state) {
    (void)state;
    workspace = scratch_workspace();
    simulated_import(workspace, (SchoolPlan){40, 30, 20, 4, .seed = 2}, &school);
    return 0;
}

static int clean_up(void **state) {
    (void)state;
    log_free(&school);
    arena_free(&arena);
    workspace_close(workspace);
    return 0;
}

static Run create(RunRequest request) {
    Run run;
    request.dataset = "school";
    assert_ok(run_create(workspace, &request, &arena, &run, &error), &error);
    return run;
}

static Run reread(Run run) {
    assert_ok(runs_find(workspace, run.name, &arena, &run, &error), &error);
    return run;
}

static bool same_weights(Run one, Run other) {
    Buffer a = {0}, b = {0};
    assert_ok(runs_get_weights(workspace, one.id, WEIGHTS_BEST, &a, &error) &&
                  runs_get_weights(workspace, other.id, WEIGHTS_BEST, &b, &error),
              &error);
    assert_true(a.size > 0);
    bool same = a.size == b.size && !memcmp(a.bytes, b.bytes, a.size);
    buffer_free(&a);
    buffer_free(&b);
    return same;
}

static int count_points(Run run) {
    CurvePoint *points;
    int count;
    assert_ok(runs_curve(workspace, run.id, &arena, &points, &count, &error), &error);
    return count;
}

typedef struct {
    Progress progress;
    int points_left;
    StopRequest request;
} Stopper;

static void stop_in_time(void *context, const CurvePoint *point) {
    (void)point;
    Stopper *stopper = context;
    if (!--stopper->points_left)
        stopper->progress.stop = stopper->request;
}

static bool train_for(Run run, int points, StopRequest request) {
    Stopper stopper = {.points_left = points, .request = request};
    return run_train(workspace, run.name, &school, &(RunWatcher){stop_in_time, &stopper},
                     &stopper.progress, &error);
}

TEST(a_paused_run_ends_with_the_weights_of_an_unbroken_one) {
    for (int i = 0; model_info(i); i++) {
        bool neural = !strcmp(model_info(i)->settings->key, "dim");
        RunRequest request = {.model = model_info(i)->name,
                              .settings = neural ? "dim=8" : NULL,
                              .fold = i % 2 ? 3 : FOLD_WHOLE_CLASS,
                              .threads = 2,
                              .exact_epochs = 3};
        Run unbroken = simulated_train(workspace, request, &school, &arena),
            broken = create(request);
        int pauses = 0;
        for (; !train_for(broken, neural ? 4 : 1, STOP_PAUSE); pauses++) {
            assert_ok(error.kind == ERROR_STOPPED, &error);
            assert_int_equal(reread(broken).state, RUN_PAUSED);
        }
        assert_true(pauses >= 2);
        assert_true(same_weights(unbroken, broken));
        assert_int_equal(count_points(broken), count_points(unbroken));
        assert_near(reread(broken).valid.auc, unbroken.valid.auc, 0);
    }
}

TEST(the_seed_changes_the_weights) {
    RunRequest request = {.model = "dkt", .settings = "dim=8", .seed = 1, .exact_epochs = 1};
    Run first = simulated_train(workspace, request, &school, &arena);
    request.seed = 2;
    assert_false(same_weights(first, simulated_train(workspace, request, &school, &arena)));
}

TEST(early_stopping_waits_for_its_patience_and_keeps_the_best) {
    RunRequest request = {.model = "gakt-irt", .settings = "dim=16 rate=0.03 patience=2"};
    Run run = simulated_train(workspace, request, &school, &arena);
    assert_in_range(run.epochs - run.best_epoch, 1, 2);
    request.exact_epochs = run.best_epoch;
    assert_true(same_weights(run, simulated_train(workspace, request, &school, &arena)));
}

TEST(a_loss_that_is_not_finite_fails_the_run_and_keeps_the_best_weights) {
    /* Each step multiplies the weights by 1 - rate * decay, so they overflow after a while. */
    Run run = create((RunRequest){
        .model = "ktm", .settings = "rate=1 decay=3 averaging=0", .exact_epochs = 100});
    assert_false(run_train(workspace, run.name, NULL, NULL, NULL, &error));
    assert_contains(error.message, "finite");
    run = reread(run);
    assert_int_equal(run.state, RUN_FAILED);
    assert_contains(run.note, "lower rate");
    Tracer *tracer = tracer_open(workspace, run.name, &school, &error);
    float p = NAN;
    Inquiry inquiry = {log_history(&school, 0), &(Probe){5, 0}, 1, .p = &p};
    assert_ok(tracer && tracer_ask(tracer, &inquiry, 1, NULL, &error), &error);
    assert_true(p >= 0 && p <= 1);
    tracer_close(tracer);
}

TEST(damaged_weights_are_refused) {
    Run run = simulated_train(workspace, (RunRequest){.model = "irt"}, &school, &arena);
    Buffer image = {0};
    assert_ok(runs_get_weights(workspace, run.id, WEIGHTS_BEST, &image, &error), &error);
    for (size_t at = 0; at < image.size; at += 37) {
        image.bytes[at] ^= 4;
        size_t size = at % 2 ? image.size : at + 1;
        assert_ok(runs_put_weights(workspace, run.id, WEIGHTS_BEST, image.bytes, size, &error),
                  &error);
        assert_null(tracer_open(workspace, run.name, &school, &error));
        assert_contains(error.message, "damaged");
        image.bytes[at] ^= 4;
    }
    buffer_free(&image);
}

TEST(a_cancelled_run_is_not_resumed_on_changed_data) {
    Run run = create((RunRequest){.settings = "dim=8"});
    assert_false(train_for(run, 15, STOP_CANCEL));
    assert_true(reread(run).state == RUN_CANCELLED && !reread(run).stale);
    QuestionConcepts change = {school.questions.text[0], (const char *[]){"new"}, 1, false};
    assert_ok(datasets_set_concepts(workspace, school.dataset, &change, 1, &error), &error);
    assert_true(reread(run).stale && reread(run).has_weights);
    assert_false(run_train(workspace, run.name, NULL, NULL, NULL, &error));
    assert_contains(error.message, "has changed");
}

TEST(metrics_match_values_worked_out_separately) {
    Metrics metrics;
    assert_ok(metrics_measure((float[]){0.95f, 0.75f, 0.75f, 0.25f, 0.15f},
                              (uint8_t[]){1, 1, 0, 1, 0}, 5, &metrics, &error),
              &error);
    assert_near(metrics.auc, 4.5 / 6, 1e-12);
    assert_near(metrics.accuracy, 0.6, 1e-12);
    assert_near(metrics.log_loss, -log(0.95 * 0.75 * 0.25 * 0.25 * 0.85) / 5, 1e-6);
    assert_near(metrics.rmse, sqrt((0.0025 + 0.0625 + 0.5625 + 0.5625 + 0.0225) / 5), 1e-6);
    assert_near(metrics.calibration_error, (0.05 + 0.5 + 0.75 + 0.15) / 5, 1e-6);
    assert_ok(metrics_measure((float[]){0, 1}, (uint8_t[]){1, 1}, 2, &metrics, &error), &error);
    assert_true(isnan(metrics.auc) && isfinite(metrics.log_loss));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paused_run_ends_with_the_weights_of_an_unbroken_one),
        cmocka_unit_test(the_seed_changes_the_weights),
        cmocka_unit_test(early_stopping_waits_for_its_patience_and_keeps_the_best),
        cmocka_unit_test(a_loss_that_is_not_finite_fails_the_run_and_keeps_the_best_weights),
        cmocka_unit_test(damaged_weights_are_refused),
        cmocka_unit_test(a_cancelled_run_is_not_resumed_on_changed_data),
        cmocka_unit_test(metrics_match_values_worked_out_separately),
    };
    return cmocka_run_group_tests(tests, set_up, clean_up);
}
