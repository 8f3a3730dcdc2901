/* Saving what is in view, as numbers or as a figure. */
#include "ui/dialogs/figure.h"
#include "ui/panes/train/train.h"

typedef struct {
    const char *stem, *title;
    int table;
    Drawing *figure;
} Saveable;

/* A view of two charts asks which. */
static const Saveable SAVEABLE[VIEW_COUNT][2] = {
    [VIEW_CURVES] = {{"curves", .figure = figure_curves}},
    [VIEW_ROC] = {{"roc", N_("ROC"), TABLE_OF_ROC, figure_roc},
                  {"calibration", N_("Calibration"), TABLE_OF_CALIBRATION, figure_calibration}},
    [VIEW_SLICES] = {{"slices", .table = TABLE_OF_SLICES}},
    [VIEW_HORIZON] = {{"lengths", N_("AUC by earlier answers"), TABLE_OF_LENGTHS, figure_lengths},
                      {"ahead", N_("AUC by steps ahead"), TABLE_OF_STEPS, figure_ahead}},
    [VIEW_COMPARISON] = {{.stem = "comparison"}},
    [VIEW_MEANS] = {{.stem = "means"}},
    [VIEW_MODELS] = {{.stem = "results"}},
    [VIEW_DETAILS] = {{.stem = "curves"}},
};

static void save_chosen(App *app, void *context, int index, const char *item UNUSED) {
    Train *train = context;
    const Saveable *chosen = &SAVEABLE[train->view][index];
    const Study *study = train_study_in_view(train);
    const char *obstacle = saving_obstacle(app, train);
    if (obstacle || !chosen->stem) { /* the view has changed under the dialog */
        app_status(app, "%s", _("This view has nothing to export yet."));
        return;
    }
    char name[32];
    snprintf(name, sizeof name, train->saving_figure ? "%s.svg" : "%s.csv", chosen->stem);
    Table curves = {0};
    const Table *table = study ? &study->tables[chosen->table] : &curves;
    Error error;
    if (!study && !curves_in_view(app, train, &curves, &error))
        app_error(app, &error);
    else if (!table->column_count)
        app_status(app, "%s", _("This view has nothing to export yet."));
    else if (train->saving_figure)
        dialog_export_figure(app, name, table, chosen->figure);
    else
        dialog_export_table(app, name, table);
    table_free(&curves);
}

static void save(App *app, Train *train, bool as_figure) {
    const Saveable *both = SAVEABLE[train->view];
    train->saving_figure = as_figure;
    if (both[1].stem)
        dialog_pick(app, _("Which chart"), (const char *[]){_(both[0].title), _(both[1].title)}, 2,
                    0, save_chosen, train);
    else
        save_chosen(app, train, 0, NULL);
}

void saving_numbers(App *app, void *self) {
    save(app, self, false);
}

void saving_figure(App *app, void *self) {
    save(app, self, true);
}

const char *saving_obstacle(App *app UNUSED, void *self) {
    const Study *study = train_study_in_view(self);
    if (!results_selected(self))
        return _("No run is selected.");
    return study && !study->tables ? _("This view has nothing to export yet.") : NULL;
}

const char *saving_figure_obstacle(App *app, void *self) {
    return SAVEABLE[((Train *)self)->view]->figure ? saving_obstacle(app, self)
                                                   : _("This view has no chart.");
}
