/* Starting an experiment or a cross-validation, and the table of its means. */
#include "research/run_facts.h"
#include "research/summary.h"
#include "ui/panes/train/train.h"

/* Stores nothing while there are spoilt runs that the user has not agreed to replace. */
static bool store_runs(void *context, Workspace *workspace, Progress *progress, Error *error) {
    Plan *plan = context;
    const Experiment *experiment = &plan->experiment;
    return training_survey_experiment(workspace, experiment, &plan->start, progress, error) &&
           ((plan->start.spoilt && !plan->redo) ||
            experiment_queue(workspace, experiment, plan->redo, progress, error));
}

static void begin(App *app, Plan *plan, bool redo);

static void redo_confirmed(App *app, void *context) {
    begin(app, context, true);
}

static void queue_runs(App *app, Train *train) {
    const Experiment *experiment = &train->plan.experiment;
    results_read(app, train);
    for (int row = train->count - 1; row >= 0; row--) {
        const Run *run = &train->runs[row];
        if (names_find(&experiment->job_names, run->name) >= 0 && run_can_resume(run))
            queue_add(app, &train->queue, run);
    }
    results_select(train, experiment->jobs.items[0].name);
    train->view = VIEW_MEANS;
}

static void runs_stored(App *app, void *context, const Error *error) {
    Plan *plan = context;
    if (error)
        app_error(app, error);
    else if (plan->start.spoilt && !plan->redo)
        dialog_confirm(app, redo_confirmed, plan,
                       _("Runs that failed or are from older data: %d. Delete them and train them "
                         "again?"),
                       plan->start.spoilt);
    else
        queue_runs(app, plan->train);
}

static void begin(App *app, Plan *plan, bool redo) {
    plan->redo = redo;
    task_start(app, (TaskSpec){.title = _("Checking the experiment"),
                               .work = store_runs,
                               .done = runs_stored,
                               .context = plan,
                               .slot = &plan->task});
}

void experiments_start(App *app, Train *train, Experiment *experiment) {
    if (train->plan.task) {
        experiment_free(experiment);
        app_status(app, "%s", _("Another experiment is being checked; try again in a moment."));
        return;
    }
    experiment_free(&train->plan.experiment);
    train->plan = (Plan){.train = train, .experiment = *experiment};
    begin(app, &train->plan, false);
}

static void file_chosen(App *app, void *context, const char *path) {
    Experiment experiment;
    Error error;
    if (experiment_read(path, &experiment, &error)) {
        experiments_start(app, context, &experiment);
        return;
    }
    experiment_free(&experiment);
    app_error(app, &error);
}

void experiments_open_file(App *app, void *self) {
    dialog_open_file(app, _("Run an experiment file"), false, file_chosen, self);
}

static bool summarise(void *context, Progress *progress UNUSED, Error *error) {
    StudyResult *result = context;
    const StudyRequest *request = result->head.request;
    return summary_of_stored(result->head.workspace, request->names[0], result->tables, error) &&
           study_finish(result, error);
}

static void show(List *list, Table *tables) {
    static const char *const TITLES[][2] = {{"dataset", N_("dataset")},
                                            {"model", N_("model")},
                                            {"settings", N_("settings")},
                                            {"protocol", N_("protocol")},
                                            {"runs", N_("runs")},
                                            {"planned", N_("of")},
                                            {"valid_auc", N_("valid")},
                                            {"auc", N_("test")},
                                            {"auc_sd", N_("sd")},
                                            {"baseline_auc", N_("base")},
                                            {"accuracy", N_("accuracy")},
                                            {"log_loss", N_("log loss")},
                                            {"epochs", N_("epochs")},
                                            {"epoch_seconds", N_("s/epoch")},
                                            {"reached", N_("reached")},
                                            {"seconds_to_target", N_("seconds")},
                                            {"speed_up", N_("speed-up")},
                                            {"chosen_on_folds", N_("chosen on folds")},
                                            {0}};
    list->frozen = SUMMARY_PROTOCOL + 1;
    study_list_columns(list, tables, TITLES);
}

void experiments_draw_means(App *app, Train *train, Rect area, bool focused) {
    static const DerivedType TYPE =
        STUDY_TYPE(N_("Averaging the runs"), DERIVED_FROM_WORKSPACE, summarise);
    const Run *run = results_selected(train);
    if (!*run->experiment) {
        study_draw_absent(&train->means, area, _("This run is not part of an experiment"),
                          _("Press V to cross-validate it, or E to run an experiment file."));
        return;
    }
    StudyRequest request = study_request(run->experiment, NULL, false, 0);
    for (const Run *other = train->runs; other < train->runs + train->count; other++)
        if (!strcmp(other->experiment, run->experiment))
            request.stamp += study_stamp(other);
    if (!study_draw_until_ready(app, &train->means, &TYPE, &request, show, area))
        return;
    char title[256];
    snprintf(title, sizeof title, _("%s: means over folds and seeds"), run->experiment);
    list_draw_boxed(&train->means.list, area, title, focused);
}
