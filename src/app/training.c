#include "app/training.h"

bool training_survey_experiment(Workspace *workspace, const Experiment *experiment,
                                ExperimentStart *start, Progress *progress, Error *error) {
    for (int i = 0; !start->data_fixed && i < experiment->datasets.count; i++) {
        JoinChanges changes;
        if (!join_update(workspace, experiment->datasets.text[i], &changes, progress, error))
            return false;
        start->changes.predicted += changes.predicted;
        start->changes.corrected += changes.corrected;
    }
    return experiment_count_spoilt(workspace, experiment, &start->spoilt, error);
}

bool training_tune(Workspace *workspace, const TuningRequest *request, const TuningWatcher *watcher,
                   Arena *arena, Run *chosen, JoinChanges *changes, Progress *progress,
                   Error *error) {
    return tuning_check(workspace, request, error) &&
           join_update(workspace, request->base.dataset, changes, progress, error) &&
           tuning_run(workspace, request, watcher, arena, chosen, progress, error);
}

bool training_resume(Workspace *workspace, const char *name, const RunWatcher *watcher,
                     Progress *progress, Error *error) {
    Arena arena = {0};
    Run run;
    JoinChanges changes;
    bool ok = runs_find(workspace, name, &arena, &run, error) &&
              (run.state != RUN_QUEUED || *run.experiment ||
               join_update(workspace, run.dataset, &changes, progress, error)) &&
              run_train(workspace, name, NULL, watcher, progress, error);
    arena_free(&arena);
    return ok;
}
