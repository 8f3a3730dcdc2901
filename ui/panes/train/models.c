/* The paper's table: every model on every dataset, over folds. */
#include "base/outfile.h"
#include "research/results_table.h"
#include "ui/panes/train/train.h"

static const char *const METRICS[] = {"auc", "accuracy", "log_loss", "rmse"};

static bool tabulate(void *context, Progress *progress UNUSED, Error *error) {
    StudyResult *result = context;
    const StudyRequest *request = result->head.request;
    ResultsTable results;
    bool ok = results_table_make(result->head.workspace,
                                 &(ResultsRequest){.metric = request->names[0]}, &results, error);
    if (ok)
        results_table_rows(&results, result->tables);
    results_table_free(&results);
    return ok && study_finish(result, error);
}

static void show(List *list, Table *tables) {
    static const char *const TITLES[][2] = {
        {"dataset", N_("dataset")}, {"model", N_("model")},    {"folds", N_("folds")},
        {"mean", N_("test")},       {"sd", N_("sd")},          {"best", N_("best")},
        {"difference", N_("gap")},  {"p_holm", N_("p, Holm")}, {0}};
    list->frozen = 2;
    study_list_columns(list, tables, TITLES);
}

void models_draw(App *app, Train *train, Rect area, bool focused) {
    static const DerivedType TYPE =
        STUDY_TYPE(N_("Averaging the runs"), DERIVED_FROM_WORKSPACE, tabulate);
    StudyRequest request = study_request(METRICS[train->metric], NULL, false, 0);
    for (const Run *run = train->runs; run < train->runs + train->count; run++)
        request.stamp += study_stamp(run);
    if (!study_draw_until_ready(app, &train->models, &TYPE, &request, show, area))
        return;
    char title[256];
    snprintf(title, sizeof title, _("Test %s over folds; paired t tests against the best"),
             METRICS[train->metric]);
    list_draw_boxed(&train->models.list, area, title, focused);
}

void models_next_metric(App *app UNUSED, void *self) {
    Train *train = self;
    train->metric = (train->metric + 1) % COUNT_OF(METRICS);
}

static bool write_latex(const void *metric, Workspace *workspace, const Log *log UNUSED,
                        const Destination *destination, Progress *progress UNUSED, Error *error) {
    ResultsRequest request = {.metric = METRICS[*(const int *)metric]};
    ResultsTable results;
    Outfile file;
    bool ok = results_table_make(workspace, &request, &results, error) &&
              outfile_open(&file, destination->path, destination->overwrite, error) &&
              outfile_close(&file, results_table_latex(&results, false, file.stream, error), error);
    results_table_free(&results);
    return ok;
}

void models_save_latex(App *app, void *self) {
    const Train *train = self;
    dialog_export(app, &(Export){_("Save"), "results.tex", .request = &train->metric,
                                 .request_size = sizeof train->metric, .write = write_latex});
}
