/* Another tool's predictions coming in, and the folds that it needs going out. */
#include "research/external.h"
#include "ui/panes/train/train.h"

#include <stdlib.h>

enum { TOOL, FOLD, MAP };

typedef struct {
    Train *train;
    ExternalImport request;
    Run runs[FOLD_COUNT];
    int count;
    Arena storage;
} PredictionsImport;

static bool import(void *context, Workspace *workspace, Progress *progress, Error *error) {
    PredictionsImport *work = context;
    return arena_ok(&work->storage, error) &&
           external_import(workspace, &work->request, &work->storage, work->runs, &work->count,
                           progress, error);
}

static void imported(App *app, void *context, const Error *error) {
    PredictionsImport *work = context;
    app_error(app, error);
    if (!error) {
        results_read(app, work->train);
        results_select(work->train, work->runs[0].name);
        app_status(app, _("The run is here as %s."), work->runs[0].name);
    }
    arena_free(&work->storage);
    free(work);
}

static bool submitted(App *app, void *context, Form *form, Error *error) {
    Train *train = context;
    if (!*form_text(form, TOOL) || !shared_dataset(app))
        return error_usage(error, _("Give the model a name."));
    PredictionsImport *work = calloc(1, sizeof *work);
    if (!work)
        return error_memory(error);
    Arena *arena = &work->storage;
    int fold = form_choice(form, FOLD);
    work->train = train;
    work->request = (ExternalImport){
        arena_text(arena, train->file), arena_text(arena, shared_dataset(app)),
        arena_text(arena, form_text(form, TOOL)),
        .map = *form_text(form, MAP) ? arena_text(arena, form_text(form, MAP)) : NULL,
        .fold = fold ? fold - 1 : FOLD_INFERRED};
    task_start(app, (TaskSpec){_("Importing a run"), import, imported, .context = work});
    return true;
}

static void file_chosen(App *app, void *context, const char *path) {
    Train *train = context;
    const char *folds[] = {
        _("automatic"), "0", "1", "2", "3", "4", _("all five (cross-validation)")};
    snprintf(train->file, sizeof train->file, "%s", path);
    Form *form = dialog_form(app, _("Import predictions"), submitted, NULL, train);
    if (!form)
        return;
    form_add_text(form, _("Model"), _("What to call the model that made them, such as pykt-akt."),
                  "");
    form_add_choice(form, _("Test fold"), _("The fold of the current dataset that they test."),
                    folds, COUNT_OF(folds), 0);
    form_add_text(form, _("Columns"), _("Only for unusual headers: student=uid,p=score"), "");
}

void external_import_predictions(App *app, void *self) {
    dialog_open_file(app, _("Import predictions"), false, file_chosen, self);
}

static bool fill_folds(const void *dataset, Workspace *workspace, const Log *shared UNUSED,
                       bool pseudonyms UNUSED, Table *table, Progress *progress, Error *error) {
    Log log = {0};
    bool ok =
        log_load(workspace, dataset, &log, progress, error) && folds_table(&log, table, error);
    log_free(&log);
    return ok;
}

void external_export_folds(App *app, void *self UNUSED) {
    const char *dataset = shared_dataset(app);
    dialog_export(app, &(Export){_("Export"), "folds.csv", .request = dataset,
                                 .request_size = strlen(dataset) + 1, .fill = fill_folds});
}
