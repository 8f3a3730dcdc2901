/* Leads a run through its epochs: train, validate, keep the best, stop when gains end. */
#include "base/numeric.h"
#include "trace/features.h"
#include "trace/inference.h"
#include "trace/metrics.h"
#include "trace/trainer.h"
#include "trace/warm_start.h"

#include <stdlib.h>

enum { MOST_EPOCHS = 500, USUAL_EPOCHS = 8, LAST_SWEEPS = 5 };

/* A gain must be this large, and on few responses too large to be mere noise. */
static const double SMALLEST_GAIN = 2e-4, SMALLEST_TOTAL_GAIN = 1;

bool trainer_add_point(Trainer *trainer, CurvePoint point, Error *error) {
    point.seconds = clock_seconds() - trainer->started;
    if (trainer->watcher)
        trainer->watcher->point(trainer->watcher->context, &point);
    return ARRAY_PUSH(trainer->points, point) || error_memory(error);
}

static Workload workload_of(const Trainer *trainer, Split split) {
    return (Workload){trainer->students + trainer->division.first[split],
                      division_size(&trainer->division, split), .every_response = true};
}

static int students_in_training(const Trainer *trainer) {
    return trainer->division.first[trainer->reached.last_rounds ? SPLIT_ALL : SPLIT_VALID];
}

static Sample sample_of(const Trainer *trainer) {
    int count = run_is_leaky(&trainer->run) ? trainer->division.first[SPLIT_ALL]
                                            : students_in_training(trainer);
    return (Sample){trainer->students,  count,         trainer->run.seed,
                    trainer->workspace, trainer->pool, trainer->progress};
}

static bool measure(Trainer *trainer, Error *error) {
    Model *model = &trainer->model;
    Sample sample = sample_of(trainer);
    arena_reset(&model->measured);
    return !model->kind->measure || model->kind->measure(model, &sample, error);
}

static bool choose_students(Trainer *trainer, Error *error) {
    return trainer->model.kind->sweep ||
           descent_choose_students(trainer, students_in_training(trainer), error);
}

/* A run that resumes has its origin's weights already. */
static bool load_origin(Trainer *trainer, const Checkpoint *checkpoint, Error *error) {
    const Run *run = &trainer->run;
    if (!*run->origin || checkpoint->image.size)
        return true;
    Arena *arena = &trainer->storage;
    Run origin;
    if (!runs_find(trainer->workspace, run->origin, arena, &origin, error) ||
        !warm_start_check(&trainer->model.settings, &origin, run->frozen, error) ||
        !warm_start_check_leak(trainer->workspace, run, trainer->log, &trainer->division, error) ||
        !model_load(&trainer->origin, trainer->workspace, run->origin, trainer->log, error))
        return false;
    warm_start_adopt(&trainer->model, &trainer->origin);
    return true;
}

static bool build_model(Trainer *trainer, Checkpoint *checkpoint, Error *error) {
    const Run *run = &trainer->run;
    Model *model = &trainer->model;
    Settings settings;
    if (!settings_parse(&settings, run->model, run->settings, error) ||
        !division_make(&trainer->division, trainer->log, run->fold, run_is_leaky(run),
                       &trainer->storage, error))
        return false;
    int everyone = trainer->division.first[SPLIT_ALL], counted = sample_of(trainer).count;
    trainer->students =
        inquiries_of(trainer->log, trainer->division.students, everyone, &trainer->storage);
    model_start(model, &settings);
    model->division = trainer->division.fingerprint;
    if (!arena_ok(&trainer->storage, error))
        return false;
    features_choose_columns(model, trainer->students, counted);
    if (!checkpoint_read(trainer, checkpoint, error) || !load_origin(trainer, checkpoint, error) ||
        !vocabulary_learn(&model->vocabulary, trainer->log, trainer->students,
                          run->fold == FOLD_WHOLE_CLASS ? everyone : counted, counted, error) ||
        !model_declare(model, error) ||
        !memory_check(model, (int64_t)trainer->log->responses, run->threads, error) ||
        !model_allocate(model, error) ||
        !(trainer->pool = pool_create(descent_workers(&settings, run->threads), error)))
        return false;
    size_t responses;
    inquiries_give_room(trainer->students + trainer->division.first[SPLIT_VALID],
                        everyone - trainer->division.first[SPLIT_VALID], &responses,
                        &trainer->storage);
    trainer->best = params_new_block(&model->params);
    return trainer->best ? arena_ok(&trainer->storage, error) : error_memory(error);
}

/* Pre-training starts from the origin's weights, for the sake of the questions that it lacks, and
 * then they are put back. */
static bool choose_first_weights(Trainer *trainer, Error *error) {
    Model *model = &trainer->model;
    Random random = random_seeded(trainer->run.seed, 0);
    Sample sample = sample_of(trainer);
    params_randomise(&model->params, &random);
    warm_start_copy(model, &trainer->origin);
    if (!measure(trainer, error) ||
        (model->kind->pretrain && !model->kind->pretrain(model, &sample, error)) ||
        !warm_start_freeze(model, trainer->run.frozen, error))
        return false;
    warm_start_copy(model, &trainer->origin);
    model_free(&trainer->origin);
    return true;
}

static bool start_or_resume(Trainer *trainer, Checkpoint *checkpoint, Error *error) {
    Model *model = &trainer->model;
    bool resumes = checkpoint->image.size;
    return trainer->ready = (resumes ? warm_start_freeze(model, trainer->run.frozen, error)
                                     : choose_first_weights(trainer, error)) &&
                            (model->kind->sweep || descent_start(trainer, error)) &&
                            (!resumes || (checkpoint_restore(trainer, checkpoint, error) &&
                                          measure(trainer, error))) &&
                            choose_students(trainer, error);
}

static bool evaluate(Trainer *trainer, float *weights, Split split, Metrics *metrics,
                     Error *error) {
    Model *model = &trainer->model;
    Workload workload = workload_of(trainer, split);
    float *current = model->params.values;
    model->params.values = weights;
    bool ok = model_prepare(model, error) &&
              infer(model, workload, trainer->pool, trainer->progress, error) &&
              inquiries_score(workload.inquiries, workload.count, metrics, error);
    model->params.values = current;
    return ok;
}

static bool sweep(Trainer *trainer, Error *error) {
    TrainingState *reached = &trainer->reached;
    Sample sample = sample_of(trainer);
    double started = clock_seconds();
    if (reached->steps)
        return true;
    sample.count = students_in_training(trainer);
    if (!trainer->model.kind->sweep(&trainer->model, &sample, &reached->loss, error))
        return false;
    reached->steps = 1;
    reached->rows =
        workload_work(&(Workload){sample.students, sample.count, .every_response = true});
    reached->train_seconds = clock_seconds() - started;
    return progress_update(trainer->progress, trainer->progress->done + reached->rows, error);
}

/* Ranking and calibration count alike. */
static double score_of(Metrics metrics) {
    return (isnan(metrics.auc) ? 0.5 : metrics.auc) -
           (isnan(metrics.log_loss) ? 0 : metrics.log_loss);
}

static void keep_if_best(Trainer *trainer, const float *weights, Metrics valid) {
    TrainingState *reached = &trainer->reached;
    Workload workload = workload_of(trainer, SPLIT_VALID);
    double score = score_of(valid);
    double smallest = MAX(MAX(SMALLEST_GAIN, trainer->model.kind->smallest_gain),
                          SMALLEST_TOTAL_GAIN / (double)(workload_work(&workload) + 1));
    if (reached->epochs == 1 || score > reached->gain_score + smallest) {
        reached->gain_epoch = reached->epochs;
        reached->gain_score = score;
    }
    bool better = reached->epochs == 1 || score > reached->best_score;
    if (better || reached->last_rounds)
        memcpy(trainer->best, weights, trainer->model.params.size * sizeof(float));
    if (!better || reached->last_rounds)
        return;
    reached->best_score = score;
    trainer->run.valid = valid;
    trainer->run.best_epoch = reached->epochs;
    trainer->run.seconds_to_best = clock_seconds() - trainer->started;
}

static bool run_epoch(Trainer *trainer, Error *error) {
    TrainingState *reached = &trainer->reached;
    bool sweeps = trainer->model.kind->sweep;
    if (!(sweeps ? sweep : descent_epoch)(trainer, error))
        return false;
    float *weights = sweeps ? trainer->model.params.values : adam_result(&trainer->adam);
    CurvePoint point = {reached->epochs + 1, reached->loss / (double)reached->rows,
                        metrics_unmeasured(), reached->train_seconds, 0};
    if (!reached->last_rounds && !evaluate(trainer, weights, SPLIT_VALID, &point.valid, error))
        return false;
    reached->epochs++;
    reached->steps = 0;
    reached->rows = reached->point_rows = 0;
    reached->loss = reached->point_loss = reached->train_seconds = 0;
    keep_if_best(trainer, weights, point.valid);
    reached->last_rounds += reached->last_rounds > 0;
    return trainer_add_point(trainer, point, error) && checkpoint_save_if_due(trainer, error);
}

static int last_epoch(const Trainer *trainer) {
    int patience = model_setting(&trainer->model, "patience");
    return trainer->run.exact_epochs ? trainer->run.exact_epochs
                                     : MIN(MOST_EPOCHS, trainer->reached.gain_epoch + patience);
}

static bool train_and_validate(Trainer *trainer, Error *error) {
    const TrainingState *reached = &trainer->reached;
    Workload both = {trainer->students, trainer->division.first[SPLIT_TEST],
                     .every_response = true};
    int64_t work = workload_work(&both);
    progress_begin(trainer->progress, _("Training"), 0);
    while (!reached->last_rounds && reached->epochs < last_epoch(trainer)) {
        int expected = MAX(last_epoch(trainer), trainer->run.exact_epochs ? 0 : USUAL_EPOCHS);
        trainer->progress->total =
            trainer->progress->done + (expected - reached->epochs) * work - reached->rows;
        if (!run_epoch(trainer, error))
            return false;
    }
    return true;
}

/* The validation students have chosen the epoch; from its weights, now learn from them too. */
static bool train_on_everyone(Trainer *trainer, Error *error) {
    Params *params = &trainer->model.params;
    if (!trainer->reached.last_rounds) {
        trainer->reached.last_rounds = 1;
        if (trainer->adam.average)
            memcpy(adam_result(&trainer->adam), trainer->best, params->size * sizeof(float));
        memcpy(params->values, trainer->best, params->size * sizeof(float));
        if (!measure(trainer, error) || !choose_students(trainer, error))
            return false;
    }
    int rounds = trainer->model.kind->sweep ? LAST_SWEEPS : 1;
    progress_begin(trainer->progress, _("Training on the whole class"),
                   rounds * (int64_t)trainer->log->responses - trainer->reached.rows);
    while (trainer->reached.last_rounds <= rounds)
        if (!run_epoch(trainer, error))
            return false;
    return true;
}

static bool score_baseline(Trainer *trainer, Split split, Error *error) {
    const Vocabulary *vocabulary = &trainer->model.vocabulary;
    Workload workload = workload_of(trainer, split);
    for (const Inquiry *at = workload.inquiries; at < workload.inquiries + workload.count; at++)
        for (size_t i = 0; i < at->history.count; i++)
            at->p[i] =
                vocabulary_baseline(vocabulary, vocabulary->item_of.items[at->history.question[i]]);
    return inquiries_score(workload.inquiries, workload.count, &trainer->run.baseline, error);
}

static bool train(Trainer *trainer, Error *error) {
    Run *run = &trainer->run;
    Checkpoint checkpoint = {0};
    bool started =
        build_model(trainer, &checkpoint, error) && start_or_resume(trainer, &checkpoint, error);
    checkpoint_free(&checkpoint);
    if (!started || !train_and_validate(trainer, error) ||
        (run->fold == FOLD_WHOLE_CLASS && !train_on_everyone(trainer, error)))
        return false;
    if (!run_has_test_fold(run))
        return score_baseline(trainer, SPLIT_VALID, error);
    Workload test = workload_of(trainer, SPLIT_TEST);
    progress_begin(trainer->progress, _("Testing"), workload_work(&test));
    return evaluate(trainer, trainer->best, SPLIT_TEST, &run->test, error) &&
           score_baseline(trainer, SPLIT_TEST, error);
}

/* Only a loss that is not finite fails a run for good. After a fault of the machine, such as a
 * full disk, it resumes from its last checkpoint, or from the start if it has none. */
static bool conclude(Trainer *trainer, bool trained, Error *error) {
    if (trained)
        return checkpoint_save(trainer, RUN_DONE, error);
    Run *run = &trainer->run;
    bool stopped = error->kind == ERROR_STOPPED;
    RunState state = trainer->progress->stop == STOP_CANCEL ? RUN_CANCELLED : RUN_PAUSED;
    Error later;
    if (!stopped)
        run->note = error->message;
    if (trainer->diverged || (stopped && trainer->ready)) {
        if (!checkpoint_save(trainer, stopped ? state : RUN_FAILED, &later))
            *error = later;
    } else if (runs_find(trainer->workspace, run->name, &trainer->storage, run, &later)) {
        run->state = state;
        run->note = stopped ? "" : error->message;
        runs_update(trainer->workspace, run, &later);
    }
    return false;
}

static bool begin(Trainer *trainer, const Log *log, Error *error) {
    Run *run = &trainer->run;
    if (!runs_find(trainer->workspace, run->name, &trainer->storage, run, error))
        return false;
    if (run->state == RUN_DONE || run->state == RUN_FAILED)
        return error_set(error, _("the run '%s' has ended; train a new one"), run->name);
    bool has_progress = run->seconds > 0;
    if (has_progress && (log->dataset != run->dataset_id || log->revision != run->dataset_revision))
        return error_set(
            error, _("the dataset '%s' has changed since the run '%s' stopped; train a new run"),
            log->name, run->name);
    trainer->started = clock_seconds() - run->seconds;
    run->dataset_id = log->dataset;
    run->dataset_revision = log->revision;
    run->state = RUN_RUNNING;
    run->note = "";
    return runs_update(trainer->workspace, run, error);
}

static bool train_claimed(Trainer *trainer, const Log *log, Error *error) {
    Workspace *workspace = trainer->workspace;
    Log loaded = {0}, expanded;
    const Run *run = &trainer->run;
    /* It goes on with the rows that it began on, or that the rest of its experiment has. */
    bool earlier = run->behind && (run->seconds > 0 || (*run->experiment && !run->stale));
    bool ok = earlier ? log_load_at(workspace, run->dataset, run->dataset_revision, &loaded,
                                    trainer->progress, error)
                      : log || log_load(workspace, run->dataset, &loaded, trainer->progress, error);
    log = log && !earlier ? log : &loaded;
    trainer->log = run_is_leaky(&trainer->run) ? &expanded : log;
    ok = ok && (trainer->log == log || log_expand(log, &expanded, &trainer->storage, error)) &&
         workspace_begin(workspace, error) &&
         workspace_end(workspace, begin(trainer, log, error), error) &&
         conclude(trainer, train(trainer, error), error);
    trainer->log = NULL;
    log_free(&loaded);
    return ok;
}

static void trainer_free(Trainer *trainer) {
    for (int worker = 0; worker < POOL_MOST_THREADS; worker++)
        tape_free(&trainer->tapes[worker]);
    batches_free(&trainer->batches);
    adam_free(&trainer->adam);
    pool_free(trainer->pool);
    model_free(&trainer->model);
    model_free(&trainer->origin);
    free(trainer->best);
    free(trainer->points.items);
    arena_free(&trainer->storage);
}

bool run_train(Workspace *workspace, const char *name, const Log *log, const RunWatcher *watcher,
               Progress *progress, Error *error) {
    Progress unwatched = {0};
    Trainer trainer = {workspace, progress ? progress : &unwatched, .watcher = watcher};
    bool ok = runs_find(workspace, name, &trainer.storage, &trainer.run, error);
    int64_t id = trainer.run.id;
    if (ok && !workspace_claim(workspace, CLAIM_RUN, id))
        ok = error_set(error, _("the run '%s' is training already"), name);
    if (ok) {
        ok = train_claimed(&trainer, log, error);
        workspace_release(workspace, CLAIM_RUN, id);
    }
    trainer_free(&trainer);
    return ok;
}
