/* Runs in the workspace: their settings, curves, results and weights. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "store/workspace.h"

typedef enum {
    RUN_QUEUED,
    RUN_RUNNING,
    RUN_PAUSED, /* also a run whose process died; it resumes from its last checkpoint */
    RUN_CANCELLED,
    RUN_FAILED,
    RUN_DONE,
} RunState;

/* NaN where not measured. */
typedef struct {
    double auc, accuracy, log_loss, rmse, calibration_error;
} Metrics;

enum { FOLD_WHOLE_CLASS = -1 };

/* The paper protocol is leaky, and must be shown as such. */
typedef enum { PROTOCOL_STRICT, PROTOCOL_PAPER, PROTOCOL_COUNT } Protocol;

typedef struct {
    int64_t id; /* never reused */
    const char *name, *dataset, *model;
    Protocol protocol;
    const char *settings;        /* every setting of the model: "dim=64 rate=0.003 ..." */
    const char *experiment;      /* "" for none */
    const char *origin, *frozen; /* the run that it started from, and the parts kept; "" for none */
    int fold;                    /* 0 to 4, or FOLD_WHOLE_CLASS: fitted on everyone, with no test */
    int seed, threads;
    int exact_epochs; /* 0: stop early on the validation fold */

    int64_t dataset_id, dataset_revision; /* what it was trained on; 0 for an imported run */
    bool stale;                           /* that dataset has been edited since, or is gone */
    bool behind; /* it has only been added to; the run's figures hold for the earlier rows */
    RunState state;
    const char *note; /* why it failed or stopped, or "" */
    bool has_weights; /* tracer_open will work */
    int epochs, best_epoch;
    double seconds, seconds_to_best;
    Metrics valid, test;
    Metrics baseline;    /* of each question's training mean, on the fold that run_score reports */
    const char *created; /* UTC, ISO 8601 */
} Run;

/* One point of a training curve. Points inside an epoch have only `epoch` and `train_loss`. */
typedef struct {
    double epoch; /* 2.5 is half way through the third */
    double train_loss;
    Metrics valid;
    double train_seconds; /* this epoch's training pass alone */
    double seconds;       /* since the run began */
} CurvePoint;

/* Another tool's predictions stand in for weights: see research/external.h. */
typedef enum { WEIGHTS_BEST, WEIGHTS_CHECKPOINT, WEIGHTS_PREDICTIONS } WeightsKind;

/* "queued", "running"...; marked for translation. */
const char *run_state_name(RunState state);

/* "strict" or "paper". */
const char *protocol_name(Protocol protocol);

/* NULL is the strict protocol; an unknown name is an ERROR_USAGE. */
bool protocol_parse(const char *name, Protocol *protocol, Error *error);

/* Whether it follows the paper protocol. */
bool run_is_leaky(const Run *run);
bool run_has_test_fold(const Run *run);

/* The protocol as every result must name it: "strict", or "paper (leaky)". */
const char *run_protocol_label(const Run *run);

/* The figures to quote: the test fold's, or the validation fold's for a run without one. */
Metrics run_score(const Run *run);

/* Strings and arrays come from the arena. Runs are oldest first. */
bool runs_list(Workspace *workspace, Arena *arena, Run **runs, int *count, Error *error);
bool runs_find(Workspace *workspace, const char *name, Arena *arena, Run *run, Error *error);
bool runs_exists(Workspace *workspace, const char *name, bool *exists, Error *error);
bool runs_curve(Workspace *workspace, int64_t run, Arena *arena, CurvePoint **points, int *count,
                Error *error);

/* The writers below make a transaction of their own, or join the caller's. */

/* Stores every field but `id`, which it sets. */
bool runs_insert(Workspace *workspace, Run *run, Error *error);

/* Stores the dataset's id and revision, and the fields from `state` to `baseline`. */
bool runs_update(Workspace *workspace, const Run *run, Error *error);
bool runs_add_points(Workspace *workspace, int64_t run, const CurvePoint *points, int count,
                     Error *error);

/* Refuses a run that is training. */
bool runs_delete(Workspace *workspace, const char *name, Error *error);

/* A size of 0 removes them; missing ones read as empty. */
bool runs_put_weights(Workspace *workspace, int64_t run, WeightsKind kind, const void *bytes,
                      size_t size, Error *error);
bool runs_get_weights(Workspace *workspace, int64_t run, WeightsKind kind, Buffer *bytes,
                      Error *error);

/* Pre-training results, shared by runs. `key` names the data and settings that made them.
 * They are dropped when the dataset changes, and never kept above 512 MB. */
bool runs_put_pretrained(Workspace *workspace, int64_t dataset, const char *key, const void *bytes,
                         size_t size, Error *error);
bool runs_get_pretrained(Workspace *workspace, int64_t dataset, const char *key, Buffer *bytes,
                         Error *error);
