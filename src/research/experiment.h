/* An experiment: a grid of runs, which is checked as a whole and trained one run at a time.
 *
 * A run's name is made from everything that defines it. So the workspace is the only record of
 * how far an experiment has come, and the same job has the same name on every machine. */
#pragma once

#include "base/table.h"
#include "store/experiments.h"
#include "trace/train.h"

enum { MOST_JOBS = 10000 };

/* Zeroed, with a name, it is empty and ready. */
typedef struct {
    const char *name;
    const char *compared;    /* the settings that are not chosen among: see StoredExperiment */
    const char *time_to;     /* the model whose AUC the others race to, or NULL */
    bool mean_over_datasets; /* the table ends with such rows */
    const char *text;        /* of its file */
    const char *start;       /* tells apart the weights that its jobs start from, or is NULL */
    ARRAY(RunRequest) jobs;  /* with nothing left to a default but `threads` */
    Names job_names, datasets;
    Arena storage;
} Experiment;

/* Reads and checks a file, but for what only a workspace can tell. */
bool experiment_read(const char *path, Experiment *experiment, Error *error);

/* Five jobs: the request on each fold. */
bool experiment_cross_validation(Workspace *workspace, const RunRequest *request,
                                 Experiment *experiment, Error *error);

/* Adds a job, unless the experiment has it already. */
bool experiment_add(Experiment *experiment, const RunRequest *request, Error *error);

/* Drops every job but the one with this run name. */
bool experiment_keep_only(Experiment *experiment, const char *job, Error *error);

StoredExperiment experiment_as_stored(const Experiment *experiment);

/* Safe on a zeroed Experiment, and after a failed read. */
void experiment_free(Experiment *experiment);

/* Whether every job could be trained in this workspace. Writes nothing. */
bool experiment_check(Workspace *workspace, const Experiment *experiment, Progress *progress,
                      Error *error);

/* One run for each job. A job that has none yet gets a queued one with an id of 0. */
bool experiment_runs(Workspace *workspace, const Experiment *experiment, Arena *arena, Run **runs,
                     Error *error);

/* A spoilt run is one that `redo` trains again: it failed, or its data has changed or grown. */
bool experiment_count_spoilt(Workspace *workspace, const Experiment *experiment, int *count,
                             Error *error);

/* Checks the jobs and stores those that have no run yet, all or none. Spoilt runs are replaced if
 * `redo` is set; otherwise runs from edited data are refused, and new runs leave out the answers
 * that the others lack, so that no mean or choice mixes two datasets. */
bool experiment_queue(Workspace *workspace, const Experiment *experiment, bool redo,
                      Progress *progress, Error *error);

/* Hears of each run that ends. `failure` is NULL when it went well. */
typedef struct {
    void (*ended)(void *context, int job, const Run *run, const Error *failure);
    void *context;
} ExperimentWatcher;

/* Trains the unfinished runs that no other process is training. One that fails is stored as
 * failed, and the rest go on. */
bool experiment_train(Workspace *workspace, const Experiment *experiment,
                      const ExperimentWatcher *watcher, Progress *progress, Error *error);
