/* Starting experiments, searches and queued runs: what their verbs and the Train pane share.
 * New work first takes in the dataset's reviewed labels, and `changes` adds up what that did. */
#pragma once

#include "bank/join.h"
#include "research/experiment.h"
#include "research/tuning.h"

typedef struct {
    bool data_fixed; /* take in no labels: a job's workspace must keep the data as handed out */
    int spoilt;      /* as found */
    JoinChanges changes;
} ExperimentStart;

/* Takes in labels, and counts the runs that failed or are from older data. */
bool training_survey_experiment(Workspace *workspace, const Experiment *experiment,
                                ExperimentStart *start, Progress *progress, Error *error);

/* Checks the request, takes in labels and searches. */
bool training_tune(Workspace *workspace, const TuningRequest *request, const TuningWatcher *watcher,
                   Arena *arena, Run *chosen, JoinChanges *changes, Progress *progress,
                   Error *error);

/* Trains a stored run. Labels are taken in only before a run of its own begins: later they would
 * change the data under it, or under the other runs of its experiment. */
bool training_resume(Workspace *workspace, const char *run, const RunWatcher *watcher,
                     Progress *progress, Error *error);
