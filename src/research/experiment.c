#include "research/experiment.h"

#include "base/i18n.h"
#include "research/run_facts.h"
#include "trace/settings.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static const char *job_name(Arena *arena, const RunRequest *job, const char *start) {
    const char *definition =
        arena_printf(arena, "%s\n%s\n%s\n%s\n%d%s", job->dataset, job->model, job->settings,
                     protocol_name(job->protocol), job->exact_epochs, start ? start : "");
    if (arena->failed)
        return NULL;
    return arena_printf(arena, "%s-%s-f%ds%d-%010llx", job->experiment, job->model, job->fold,
                        job->seed,
                        (unsigned long long)XXH3_64bits(definition, strlen(definition)) >> 24);
}

bool experiment_add(Experiment *experiment, const RunRequest *request, Error *error) {
    Settings settings;
    if (!settings_parse(&settings, request->model, request->settings, error))
        return false;
    Arena *arena = &experiment->storage;
    Buffer in_full = {0};
    settings_format(&settings, &in_full);
    RunRequest job = *request;
    job.dataset = arena_text(arena, request->dataset);
    job.model = settings.model->name;
    job.settings = arena_text(arena, buffer_text(&in_full));
    job.from = request->from ? arena_text(arena, request->from) : NULL;
    job.freeze = request->freeze ? arena_text(arena, request->freeze) : NULL;
    job.experiment = experiment->name;
    arena->failed |= in_full.failed;
    buffer_free(&in_full);
    if (arena->failed || !(job.name = job_name(arena, &job, experiment->start)))
        return error_memory(error);
    if (names_find(&experiment->job_names, job.name) >= 0)
        return true;
    return (names_add(&experiment->datasets, job.dataset) >= 0 &&
            names_add(&experiment->job_names, job.name) >= 0 &&
            ARRAY_PUSH(experiment->jobs, job)) ||
           error_memory(error);
}

/* A run's name may be given again after it is deleted, so its date and loss count too. */
static bool describe_start(Workspace *workspace, const RunRequest *job, Experiment *experiment,
                           Error *error) {
    Run origin;
    if (!runs_find(workspace, job->from, &experiment->storage, &origin, error))
        return false;
    experiment->start =
        arena_printf(&experiment->storage, "\n%s\n%s\n%a\n%s", origin.name, origin.created,
                     origin.valid.log_loss, job->freeze ? job->freeze : "");
    return arena_ok(&experiment->storage, error);
}

bool experiment_cross_validation(Workspace *workspace, const RunRequest *request,
                                 Experiment *experiment, Error *error) {
    *experiment = (Experiment){.name = "cv", .compared = EVERY_SETTING}; /* all share the name */
    RunRequest job = *request;
    if (!run_settle(workspace, &job, &experiment->storage, error) ||
        (job.from && !describe_start(workspace, &job, experiment, error)))
        return false;
    for (job.fold = 0; job.fold < FOLD_COUNT; job.fold++)
        if (!experiment_add(experiment, &job, error))
            return false;
    return true;
}

bool experiment_keep_only(Experiment *experiment, const char *job, Error *error) {
    int number = names_find(&experiment->job_names, job);
    if (number < 0)
        return error_usage(error, _("the experiment has no job '%s'; --check lists its jobs"), job);
    RunRequest kept = experiment->jobs.items[number];
    experiment->jobs.count = 0;
    names_free(&experiment->job_names);
    names_free(&experiment->datasets);
    return experiment_add(experiment, &kept, error);
}

StoredExperiment experiment_as_stored(const Experiment *experiment) {
    return (StoredExperiment){experiment->name, experiment->compared ? experiment->compared : "",
                              experiment->time_to ? experiment->time_to : "",
                              experiment->mean_over_datasets, .open = false};
}

void experiment_free(Experiment *experiment) {
    free(experiment->jobs.items);
    names_free(&experiment->job_names);
    names_free(&experiment->datasets);
    arena_free(&experiment->storage);
    *experiment = (Experiment){0};
}

/* Keeps the dataset in memory from one job to the next. */
static bool use_dataset(Workspace *workspace, const char *dataset, Log *log, Progress *progress,
                        Error *error) {
    if (log->name && !strcmp(log->name, dataset))
        return true;
    log_free(log);
    *log = (Log){0};
    return log_load(workspace, dataset, log, progress, error);
}

static bool splits_alike(const RunRequest *a, const RunRequest *b) {
    return !strcmp(a->dataset, b->dataset) && a->protocol == b->protocol;
}

/* Jobs come grouped by dataset and protocol, and a group's folds are each tried once. */
static bool check_splits(Workspace *workspace, const Experiment *experiment, Progress *progress,
                         Error *error) {
    const RunRequest *jobs = experiment->jobs.items;
    Log log = {0};
    unsigned tried = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < experiment->jobs.count; i++) {
        if (i && !splits_alike(&jobs[i - 1], &jobs[i]))
            tried = 0;
        if (!(tried & 1u << jobs[i].fold))
            ok = use_dataset(workspace, jobs[i].dataset, &log, progress, error) &&
                 run_check_split(&jobs[i], &log, error) &&
                 run_check_origin(workspace, &jobs[i], &log, error);
        tried |= 1u << jobs[i].fold;
    }
    log_free(&log);
    return ok;
}

bool experiment_check(Workspace *workspace, const Experiment *experiment, Progress *progress,
                      Error *error) {
    for (size_t i = 0; i < experiment->jobs.count; i++) {
        RunRequest job = experiment->jobs.items[i];
        job.name = NULL; /* its own run may hold the name already */
        if (!run_check(workspace, &job, error))
            return false;
    }
    return check_splits(workspace, experiment, progress, error);
}

static Run planned_run(const RunRequest *job) {
    return (Run){.name = job->name,
                 .dataset = job->dataset,
                 .model = job->model,
                 .protocol = job->protocol,
                 .settings = job->settings,
                 .experiment = job->experiment,
                 .fold = job->fold,
                 .seed = job->seed,
                 .exact_epochs = job->exact_epochs,
                 .state = RUN_QUEUED,
                 .note = ""};
}

bool experiment_runs(Workspace *workspace, const Experiment *experiment, Arena *arena, Run **runs,
                     Error *error) {
    Run *stored;
    int count;
    *runs = ARENA_NEW(arena, Run, experiment->jobs.count);
    if (!arena_ok(arena, error) || !runs_list(workspace, arena, &stored, &count, error))
        return false;
    for (size_t job = 0; job < experiment->jobs.count; job++)
        (*runs)[job] = planned_run(&experiment->jobs.items[job]);
    for (int i = 0; i < count; i++) {
        int job = names_find(&experiment->job_names, stored[i].name);
        if (job < 0)
            continue;
        if (!runs_defined_alike(&stored[i], &(*runs)[job]))
            return error_set(error,
                             _("another run has taken the name '%s'; delete it, or give the "
                               "experiment another name"),
                             stored[i].name);
        (*runs)[job] = stored[i];
    }
    return true;
}

static bool is_spoilt(const Run *run) {
    return run->state == RUN_FAILED || run_is_from_other_data(run) || run_lacks_added_answers(run);
}

bool experiment_count_spoilt(Workspace *workspace, const Experiment *experiment, int *count,
                             Error *error) {
    Arena arena = {0};
    Run *runs;
    bool ok = experiment_runs(workspace, experiment, &arena, &runs, error);
    *count = 0;
    for (size_t i = 0; ok && i < experiment->jobs.count; i++)
        *count += is_spoilt(&runs[i]);
    arena_free(&arena);
    return ok;
}

/* For each of the experiment's datasets, the revision that its runs are behind at, or 0. */
static int64_t *earlier_revisions(const Experiment *experiment, const Run *runs, Arena *arena) {
    int64_t *revisions = ARENA_NEW(arena, int64_t, experiment->datasets.count);
    for (size_t i = 0; revisions && i < experiment->jobs.count; i++)
        if (run_lacks_added_answers(&runs[i]))
            revisions[names_find(&experiment->datasets, runs[i].dataset)] =
                runs[i].dataset_revision;
    return revisions;
}

static bool queue_job(Workspace *workspace, const RunRequest *job, const Run *run, bool redo,
                      int64_t revision, Arena *arena, Error *error) {
    bool replace = redo && is_spoilt(run);
    if (!replace && run_is_from_other_data(run))
        return error_set(error,
                         _("run '%s' was trained on other data than '%s' holds now; add --redo to "
                           "train such runs again"),
                         run->name, run->dataset);
    if (run->id && !replace)
        return true;
    Run created;
    if ((replace && !runs_delete(workspace, run->name, error)) ||
        !run_create(workspace, job, arena, &created, error))
        return false;
    created.dataset_revision = revision;
    return redo || !revision || runs_update(workspace, &created, error);
}

bool experiment_queue(Workspace *workspace, const Experiment *experiment, bool redo,
                      Progress *progress, Error *error) {
    if (!experiment_check(workspace, experiment, progress, error) ||
        !workspace_begin(workspace, error))
        return false;
    Arena arena = {0};
    Run *runs;
    StoredExperiment stored = experiment_as_stored(experiment);
    bool ok = experiments_put(workspace, &stored, error) &&
              experiment_runs(workspace, experiment, &arena, &runs, error);
    const int64_t *revisions = ok ? earlier_revisions(experiment, runs, &arena) : NULL;
    ok = ok && (revisions || error_memory(error));
    for (size_t i = 0; ok && i < experiment->jobs.count; i++)
        ok =
            queue_job(workspace, &experiment->jobs.items[i], &runs[i], redo,
                      revisions[names_find(&experiment->datasets, runs[i].dataset)], &arena, error);
    arena_free(&arena);
    return workspace_end(workspace, ok, error);
}

static bool train_job(Workspace *workspace, const Experiment *experiment, int job, Log *log,
                      Arena *arena, const ExperimentWatcher *watcher, Progress *progress,
                      Error *error) {
    const char *name = experiment->jobs.items[job].name;
    Run run;
    if (!runs_find(workspace, name, arena, &run, error))
        return false;
    if (!run_can_resume(&run))
        return true;
    if (!use_dataset(workspace, run.dataset, log, progress, error))
        return false;
    Error failure;
    bool trained = run_train(workspace, name, log, NULL, progress, &failure);
    /* Another process claims a run before it marks it as running, so ask in that order. */
    bool taken = workspace_claimed_elsewhere(workspace, CLAIM_RUN, run.id);
    if (!runs_find(workspace, name, arena, &run, error))
        return false;
    if (!trained && (failure.kind == ERROR_STOPPED || (!taken && run_can_resume(&run)))) {
        *error = failure;
        return false;
    }
    /* Any other refusal means that another process got to the run first. */
    if (trained || run.state == RUN_FAILED)
        watcher->ended(watcher->context, job, &run, trained ? NULL : &failure);
    return true;
}

bool experiment_train(Workspace *workspace, const Experiment *experiment,
                      const ExperimentWatcher *watcher, Progress *progress, Error *error) {
    Log log = {0};
    Arena arena = {0};
    bool ok = true;
    for (int job = 0; ok && job < (int)experiment->jobs.count; job++) {
        ok = train_job(workspace, experiment, job, &log, &arena, watcher, progress, error);
        arena_reset(&arena);
    }
    arena_free(&arena);
    log_free(&log);
    return ok;
}
