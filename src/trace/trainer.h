/* A run while it trains. train.c leads it through its epochs; descent.c takes the gradient steps,
 * and checkpoint.c stores and restores it. */
#pragma once

#include "nn/adam.h"
#include "trace/batches.h"
#include "trace/split.h"
#include "trace/train.h"

/* How far it has come. checkpoint.c lists the fields. */
typedef struct {
    int epochs;      /* completed */
    int steps;       /* taken in the current one */
    int gain_epoch;  /* the last that gained enough to renew the patience */
    int last_rounds; /* a whole-class run's epochs on every student: 0 before, then 1, 2... */
    int64_t rows, point_rows; /* read in this epoch: in all, and up to its last point */
    double loss, point_loss;  /* their summed log loss */
    double train_seconds;
    double best_score, gain_score;
} TrainingState;

typedef struct {
    Workspace *workspace;
    Progress *progress;
    const RunWatcher *watcher;
    Run run;

    const Log *log;
    StudentSplit division;
    Inquiry *students; /* in the division's order */
    Model model;
    Model origin; /* of a run that starts from another, until its weights are copied; else zeroed */
    float *best;

    Pool *pool;
    Tape tapes[POOL_MOST_THREADS];
    Adam adam;
    Batches batches;
    int batch; /* rows for each worker in a step */

    TrainingState reached;
    ARRAY(CurvePoint) points; /* not stored yet */
    bool ready;               /* there is something to resume from */
    bool diverged;            /* the loss is no longer finite */
    double started;           /* on the clock, as if it had never paused */
    double next_checkpoint;
    Arena storage;
} Trainer;

/* Records a point, and tells the watcher. */
bool trainer_add_point(Trainer *trainer, CurvePoint point, Error *error);

/* How many threads a batch of this size can keep busy. */
int descent_workers(const Settings *settings, int threads);

/* The responses of one step, for all the workers together. */
int descent_batch(const Model *model, int64_t responses);

/* Sets up the optimiser, once the weights have their starting values. */
bool descent_start(Trainer *trainer, Error *error);

/* Chooses the first `count` students to train on. */
bool descent_choose_students(Trainer *trainer, int count, Error *error);

/* Takes the steps that are left of the current epoch. */
bool descent_epoch(Trainer *trainer, Error *error);

/* Stores the run in this state, with its points and best weights, in one transaction. A run that
 * may be resumed gets a checkpoint too. */
bool checkpoint_save(Trainer *trainer, RunState state, Error *error);
bool checkpoint_save_if_due(Trainer *trainer, Error *error);

/* A checkpoint that has been read. Zeroed, there is none. */
typedef struct {
    Buffer image;
    TensorFile file; /* of version 0, and without tensors, for format 1 */
} Checkpoint;

/* Reads the run's checkpoint, if it has one, and gives the model the version and the columns that
 * it had then. The model is started, and not yet declared. */
bool checkpoint_read(Trainer *trainer, Checkpoint *checkpoint, Error *error);

/* Puts back the weights, the optimiser and the lanes' carried state. */
bool checkpoint_restore(Trainer *trainer, Checkpoint *checkpoint, Error *error);
void checkpoint_free(Checkpoint *checkpoint);

/* Refuses a run that would not fit in memory. The model has been declared. */
bool memory_check(const Model *model, int64_t responses, int threads, Error *error);
