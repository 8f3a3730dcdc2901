/* Gradient steps. Every random choice comes from the seed and the step's number, and gradients
 * are summed in a fixed order, so a run repeats bit for bit wherever it is paused. */
#include "base/numeric.h"
#include "trace/trainer.h"

enum {
    STEPS_A_LANE = 32, /* how far back gradients reach */
    FEWEST_LANES = 4,  /* for a worker */
    FEWEST_STEPS = 16, /* in an epoch: a small class gets smaller batches */
    SMALLEST_BATCH = 64,
    POINTS_AN_EPOCH = 10,
};

typedef struct {
    Trainer *trainer;
    bool replay; /* only move the lanes on */
    struct {
        _Alignas(64) int rows;
        double loss;
        bool ran;
    } workers[POOL_MOST_THREADS];
} DescentStep;

int descent_workers(const Settings *settings, int threads) {
    int batch = (int)settings_get(settings, "batch");
    return batch ? CLAMP(batch / (STEPS_A_LANE * FEWEST_LANES), 1, threads) : threads;
}

int descent_batch(const Model *model, int64_t responses) {
    return (int)MIN(model_setting(model, "batch"), MAX(responses / FEWEST_STEPS, SMALLEST_BATCH));
}

bool descent_start(Trainer *trainer, Error *error) {
    const Settings *settings = &trainer->model.settings;
    AdamSettings adam = {
        (float)settings_get(settings, "rate"), (float)settings_get(settings, "decay"),
        (float)settings_get(settings, "clip"), (float)settings_get(settings, "averaging")};
    for (int worker = 0; worker < pool_size(trainer->pool); worker++)
        if (!tape_init(&trainer->tapes[worker], &trainer->model.params, true, error))
            return false;
    return adam_init(&trainer->adam, &trainer->model.params, adam, error);
}

static void learn_batch(Tape *tape, void *context) {
    DescentStep *step = context;
    Trainer *trainer = step->trainer;
    int worker = (int)(tape - trainer->tapes);
    Origin *origins;
    Batch *batch = batches_next(&trainer->batches, worker, trainer->batch, tape, &origins);
    step->workers[worker].rows = batch->answered.count;
    if (step->replay || !batch->answered.count)
        return;
    Tensor *logits = trainer->model.kind->forward(&trainer->model, tape, batch).logits;
    step->workers[worker].loss = op_logistic_loss(tape, logits, batch->correct, tape->loss_scale);
}

static void work(void *context, int worker, int workers) {
    DescentStep *step = context;
    Trainer *trainer = step->trainer;
    const TrainingState *reached = &trainer->reached;
    Tape *tape = &trainer->tapes[worker];
    uint64_t number = (uint64_t)(reached->epochs + 1) << 32 | reached->steps;
    tape->random = random_seeded(trainer->run.seed, number * POOL_MOST_THREADS + worker);
    tape->loss_scale = 1 / (float)(trainer->batch * workers);
    step->workers[worker].ran = tape_run(tape, learn_batch, step);
}

static bool run_batch(Trainer *trainer, bool replay, int *rows, double *loss, Error *error) {
    DescentStep step = {.trainer = trainer, .replay = replay};
    pool_run(trainer->pool, work, &step);
    *rows = 0;
    *loss = 0;
    for (int worker = 0; worker < pool_size(trainer->pool); worker++) {
        if (!step.workers[worker].ran)
            return error_memory(error);
        *rows += step.workers[worker].rows;
        *loss += step.workers[worker].loss;
    }
    return true;
}

static int lanes_a_worker(const Trainer *trainer) {
    return MAX(FEWEST_LANES, trainer->batch / STEPS_A_LANE);
}

/* One pass without learning makes every feature. */
static bool cut_long_histories(Trainer *trainer, Error *error) {
    Lanes *lanes = &trainer->batches.lanes;
    if (!trainer->model.piece || !lanes_need_cutting(lanes, trainer->model.piece))
        return true;
    double loss;
    for (int rows = 1; rows;)
        if (!run_batch(trainer, true, &rows, &loss, error))
            return false;
    return lanes_cut(lanes, trainer->model.piece, lanes_a_worker(trainer), error);
}

bool descent_choose_students(Trainer *trainer, int count, Error *error) {
    Workload workload = {trainer->students, count, .every_response = true, .training = true};
    int workers = pool_size(trainer->pool);
    trainer->batch = MAX(1, descent_batch(&trainer->model, workload_work(&workload)) / workers);
    double trust =
        (double)workload_work(&workload) / MAX(1, trainer->model.kind->responses_for_full_rate);
    trainer->adam.settings.rate =
        (float)(settings_get(&trainer->model.settings, "rate") * MIN(1, trust));
    batches_free(&trainer->batches);
    return batches_open(&trainer->batches, &trainer->model, workload, workers,
                        lanes_a_worker(trainer), error) &&
           lanes_keep_features(&trainer->batches.lanes, error) &&
           cut_long_histories(trainer, error);
}

static bool add_point_if_due(Trainer *trainer, Error *error) {
    TrainingState *reached = &trainer->reached;
    int64_t total = trainer->batches.work, rows = reached->rows - reached->point_rows;
    if (rows * POINTS_AN_EPOCH < total || reached->rows == total)
        return true;
    CurvePoint point = {reached->epochs + (double)reached->rows / (double)total,
                        (reached->loss - reached->point_loss) / (double)rows,
                        {NAN, NAN, NAN, NAN, NAN},
                        NAN,
                        NAN};
    reached->point_rows = reached->rows;
    reached->point_loss = reached->loss;
    return trainer_add_point(trainer, point, error);
}

bool descent_epoch(Trainer *trainer, Error *error) {
    TrainingState *reached = &trainer->reached;
    Progress *progress = trainer->progress;
    double started = clock_seconds(), loss;
    int rows;
    batches_shuffle(&trainer->batches, random_seeded(trainer->run.seed, reached->epochs + 1));
    for (int step = 0; step < reached->steps; step++)
        if (!run_batch(trainer, true, &rows, &loss, error) ||
            !progress_update(progress, progress->done, error))
            return false;
    while (reached->rows < trainer->batches.work) {
        if (!run_batch(trainer, false, &rows, &loss, error))
            return false;
        trainer->diverged =
            !isfinite(loss) || !adam_step(&trainer->adam, trainer->tapes, trainer->pool);
        if (trainer->diverged)
            return error_set(error,
                             _("the loss stopped being finite in epoch %d; train again with a "
                               "lower rate"),
                             reached->epochs + 1);
        reached->steps++;
        reached->rows += rows;
        reached->loss += loss;
        reached->train_seconds += clock_seconds() - started;
        if (!add_point_if_due(trainer, error) || !checkpoint_save_if_due(trainer, error) ||
            !progress_update(progress, progress->done + rows, error))
            return false;
        started = clock_seconds();
    }
    return true;
}
