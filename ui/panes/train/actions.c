/* What can be done in the Train pane, and when. */
#include "base/text.h"
#include "research/run_facts.h"
#include "ui/panes/train/train.h"

static const char *needs_dataset(App *app, void *self UNUSED) {
    return shared_dataset(app) ? NULL : _("There is no dataset yet; import one in the Data pane.");
}

static const char *needs_run(App *app UNUSED, void *self) {
    return results_selected(self) ? NULL : _("No run is selected.");
}

static const char *needs_run_and_dataset(App *app, void *self) {
    return needs_run(app, self) ? needs_run(app, self) : needs_dataset(app, self);
}

static const char *needs_finished_run(App *app UNUSED, void *self) {
    const Run *run = results_selected(self);
    return run && run->state == RUN_DONE ? NULL : _("Select a run that has finished.");
}

static void new_run(App *app, void *self) {
    new_run_open(app, self, (RunRequest){.seed = USUAL_SEED});
}

static RunRequest request_like(const Run *run) {
    return (RunRequest){.dataset = run->dataset,
                        .model = run->model,
                        .settings = run->settings,
                        .protocol = run->protocol,
                        .fold = run->fold,
                        .seed = run->seed,
                        .exact_epochs = run->exact_epochs,
                        .from = *run->origin ? run->origin : NULL,
                        .freeze = run->frozen};
}

static void train_again(App *app, void *self) {
    new_run_open(app, self, request_like(results_selected(self)));
}

static const char *needs_model(App *app, void *self) {
    const Run *run = results_selected(self);
    return run && run_is_external(run) ? _("This run holds another tool's predictions.")
                                       : needs_run_and_dataset(app, self);
}

static const char *needs_weights(App *app, void *self) {
    const Run *run = results_selected(self);
    return run && run->has_weights ? needs_dataset(app, self) : _("Select a run that has weights.");
}

static void start_from_run(App *app, void *self) {
    const Run *run = results_selected(self);
    new_run_open(
        app, self,
        (RunRequest){
            .model = run->model, .settings = run->settings, .from = run->name, .seed = USUAL_SEED});
}

static void tune(App *app, void *self) {
    const Run *run = results_selected(self);
    new_run_open_search(app, self, run ? request_like(run) : (RunRequest){.seed = USUAL_SEED});
}

static void cross_validate(App *app, void *self) {
    const Run *run = results_selected(self);
    RunRequest request =
        run && !run_is_external(run) ? request_like(run) : (RunRequest){.seed = USUAL_SEED};
    request.fold = FOLD_EVERY;
    request.from = request.freeze = NULL;
    new_run_open(app, self, request);
}

static const char *cannot_pause(App *app UNUSED, void *self) {
    const Train *train = self;
    const Run *run = results_selected(train);
    return run && run_queue_find(&train->queue.runs, run->id)
               ? NULL
               : _("Select a run that is training or waiting in this workbench.");
}

static void pause_run(App *app UNUSED, void *self) {
    Train *train = self;
    queue_stop(&train->queue, results_selected(train)->id, STOP_PAUSE);
}

static const char *needs_queue(App *app UNUSED, void *self) {
    const Train *train = self;
    return train->queue.runs.entries.count ? NULL : _("This workbench is training nothing.");
}

static void pause_all(App *app UNUSED, void *self) {
    queue_pause_all(&((Train *)self)->queue);
}

static const char *cannot_resume(App *app UNUSED, void *self) {
    const Train *train = self;
    const Run *run = results_selected(train);
    return run && run_can_resume(run) && !run_queue_find(&train->queue.runs, run->id)
               ? NULL
               : _("Select a run that is paused, cancelled or not yet started.");
}

static void resume_run(App *app, void *self) {
    Train *train = self;
    queue_add(app, &train->queue, results_selected(train));
}

static void resume_all(App *app, void *self) {
    Train *train = self;
    for (int row = train->count - 1; row >= 0; row--) {
        const Run *run = &train->runs[row];
        if (run->state == RUN_QUEUED || run->state == RUN_PAUSED ||
            run_queue_find(&train->queue.runs, run->id))
            queue_add(app, &train->queue, run);
    }
    if (needs_queue(app, self))
        app_status(app, "%s", _("No run is paused or queued."));
}

static const char *cannot_cancel(App *app, void *self) {
    const Run *run = results_selected(self);
    return run && (run->state == RUN_QUEUED || run->state == RUN_PAUSED) ? NULL
                                                                         : cannot_pause(app, self);
}

static void cancel_run(App *app, void *self) {
    Train *train = self;
    const Run *run = results_selected(train);
    bool training = queue_task(&train->queue, run->id);
    queue_stop(&train->queue, run->id, STOP_CANCEL);
    Error error;
    if (!training && !run_cancel(app_workspace(app), run->name, &error))
        app_error(app, &error);
}

static const char *cannot_delete(App *app, void *self) {
    const Train *train = self;
    const Run *run = results_selected(train);
    if (run && (run->state == RUN_RUNNING || queue_task(&train->queue, run->id)))
        return _("The run is training; pause or cancel it first.");
    return needs_run(app, self);
}

static void delete_confirmed(App *app, void *context) {
    Train *train = context;
    const Run *run = results_find(train, train->subject);
    Error error;
    if (run && !runs_delete(app_workspace(app), run->name, &error)) {
        app_error(app, &error);
        return;
    }
    queue_stop(&train->queue, train->subject, STOP_CANCEL);
    results_read(app, train);
}

static void delete_run(App *app, void *self) {
    Train *train = self;
    const Run *run = results_selected(train);
    train->subject = run->id;
    dialog_confirm(app, delete_confirmed, train, _("Delete run %s, with its weights and results?"),
                   run->name);
}

static void next_view(App *app UNUSED, void *self) {
    Train *train = self;
    train->view = (train->view + 1) % VIEW_COUNT;
}

static void previous_view(App *app UNUSED, void *self) {
    Train *train = self;
    train->view = (train->view + VIEW_COUNT - 1) % VIEW_COUNT;
}

static void switch_fold(App *app, void *self) {
    Train *train = self;
    train->validation = !train->validation;
    app_status(app, "%s",
               train->validation ? _("ROC, slices and comparisons now score the validation fold.")
                                 : _("ROC, slices and comparisons now score the test fold."));
}

static const char *cannot_browse(App *app UNUSED, void *self) {
    const Run *run = results_selected(self);
    return run && run_is_trustworthy(run) ? NULL
                                          : _("Select a run that has weights and is not leaky.");
}

static void browse_students(App *app, void *self) {
    const Run *run = results_selected(self);
    app_open(app, PANE_STUDENT, &(Target){.dataset = run->dataset, .run = run->name});
}

static bool at_once_entered(App *app, void *context, const char *text, Error *error) {
    double number;
    if (!text_to_number(text, &number) || number < 1 || number > MOST_AT_ONCE ||
        number != floor(number))
        return error_usage(error, _("give a whole number from 1 to %d"), MOST_AT_ONCE);
    TrainQueue *queue = &((Train *)context)->queue;
    queue->runs.at_once = (int)number;
    queue_advance(app, queue);
    return true;
}

static void ask_at_once(App *app, void *self) {
    char now[16];
    snprintf(now, sizeof now, "%d", run_queue_at_once(&((Train *)self)->queue.runs));
    dialog_prompt(app, _("The queue"), _("Runs at once"), now, at_once_entered, self);
}

static const char *needs_models_view(App *app, void *self) {
    return ((Train *)self)->view == VIEW_MODELS
               ? saving_obstacle(app, self)
               : _("This is for the view of all models; ] gets there.");
}

enum { FOOTER_WRITES = ACTION_FOOTER | ACTION_WRITES };

const Action TRAIN_ACTIONS[] = {
    {'n', N_("new run"), N_("Train a model on a dataset."), new_run, needs_dataset, FOOTER_WRITES},
    {'p', N_("pause"), N_("Stop the run at a checkpoint, to go on later."), pause_run, cannot_pause,
     FOOTER_WRITES},
    {'r', N_("resume"), N_("Go on with the run from its checkpoint."), resume_run, cannot_resume,
     FOOTER_WRITES},
    {'c', N_("cancel run"), N_("Stop the run, and keep its best weights so far."), cancel_run,
     cannot_cancel, FOOTER_WRITES},
    {']', N_("next view"), N_("Show the view after this one."), next_view, needs_run,
     ACTION_FOOTER},
    {'[', N_("previous view"), N_("Show the view before this one."), previous_view, needs_run, 0},
    {' ', N_("overlay"), N_("Keep the run's curves in view, or take them off."),
     curves_toggle_overlay, needs_run, ACTION_FOOTER},
    {'=', N_("compare"), N_("Compare the run with another, with a confidence interval."),
     comparison_choose, needs_finished_run, ACTION_FOOTER},
    {'a', N_("train again"), N_("Open the form with this run's settings."), train_again,
     needs_model, FOOTER_WRITES},
    {'o', N_("start from run"), N_("Train on from this run's weights, on any dataset."),
     start_from_run, needs_weights, ACTION_WRITES},
    {'T', N_("tune"), N_("Search a model's settings on validation, within a time budget."), tune,
     needs_dataset, FOOTER_WRITES},
    {'V', N_("cross-validate"), N_("Train on each of the five folds, for a mean and its spread."),
     cross_validate, needs_dataset, FOOTER_WRITES},
    {'E', N_("experiment"), N_("Train the grid of runs in an experiment file, or go on with it."),
     experiments_open_file, needs_dataset, FOOTER_WRITES},
    {'d', N_("delete run"), N_("Delete the run, after asking."), delete_run, cannot_delete,
     FOOTER_WRITES},
    {'e', N_("export view"), N_("Save the numbers in view as CSV, Markdown or LaTeX."),
     saving_numbers, saving_obstacle, FOOTER_WRITES},
    {'F', N_("save figure"), N_("Save the chart as SVG."), saving_figure, saving_figure_obstacle,
     FOOTER_WRITES},
    {'L', N_("save LaTeX"), N_("Save the table of models as a paper has it."), models_save_latex,
     needs_models_view, FOOTER_WRITES},
    {'m', N_("metric"), N_("Show the next metric in the table of models."), models_next_metric,
     needs_models_view, ACTION_FOOTER},
    {'f', N_("switch fold"), N_("Score ROC, slices and comparisons on validation or test."),
     switch_fold, NULL, 0},
    {'u', N_("use run"), N_("Show the students as this run sees them."), browse_students,
     cannot_browse, 0},
    {0, N_("pause all"), N_("Pause every run, and empty the queue."), pause_all, needs_queue,
     ACTION_WRITES},
    {0, N_("resume all"), N_("Queue every run that is paused or not yet started."), resume_all,
     needs_run, ACTION_WRITES},
    {0, N_("runs at once"), N_("Set how many runs train at the same time."), ask_at_once, NULL, 0},
    {0, N_("export run"), N_("Save the run as one file, for another workspace."),
     transfer_export_run, needs_finished_run, ACTION_WRITES},
    {0, N_("import run"), N_("Add a run that another workspace exported."), transfer_import_run,
     NULL, ACTION_WRITES},
    {0, N_("import predictions"), N_("Add another tool's predictions as a run."),
     external_import_predictions, needs_dataset, ACTION_WRITES},
    {0, N_("export folds"), N_("Save the students' ids with their part in each fold."),
     external_export_folds, needs_dataset, ACTION_WRITES},
    {0, N_("export concept vectors"), N_("Save the run's embedding of each concept as CSV."),
     transfer_export_concepts, needs_finished_run, ACTION_WRITES},
    {0, N_("export question vectors"), N_("Save the run's embedding of each question as CSV."),
     transfer_export_questions, needs_finished_run, ACTION_WRITES},
    {0},
};
