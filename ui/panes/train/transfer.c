/* Runs and their vectors, to and from files. */
#include "research/transfer.h"

#include "research/exported_run.h"
#include "research/run_facts.h"
#include "ui/panes/train/train.h"

#include <limits.h>
#include <stdlib.h>

typedef struct {
    char run[PATH_MAX];
    bool of_concepts;
} Request;

static void export_selected(App *app, const Train *train, Export export, const char *ending,
                            bool of_concepts) {
    Request request = {.of_concepts = of_concepts};
    snprintf(request.run, sizeof request.run, "%s", results_selected(train)->name);
    char file[sizeof request.run + NAME_MAX];
    snprintf(file, sizeof file, "%s%s", request.run, ending);
    export.suggested_name = file;
    export.request = &request;
    export.request_size = sizeof request;
    dialog_export(app, &export);
}

static bool write_run(const void *context, Workspace *workspace, const Log *log UNUSED,
                      const Destination *destination, Progress *progress, Error *error) {
    const Request *request = context;
    return run_export(workspace, request->run, destination->path, destination->overwrite, progress,
                      error);
}

void transfer_export_run(App *app, void *self) {
    export_selected(app, self, (Export){.title = _("Export the run"), .write = write_run}, ".ktrun",
                    false);
}

static bool fill_vectors(const void *context, Workspace *workspace, const Log *log UNUSED,
                         bool pseudonyms UNUSED, Table *table, Progress *progress, Error *error) {
    const Request *request = context;
    return embeddings_table(workspace, request->run, request->of_concepts, table, progress, error);
}

void transfer_export_concepts(App *app, void *self) {
    export_selected(app, self, (Export){.title = _("Export concept vectors"), .fill = fill_vectors},
                    "-concepts.csv", true);
}

void transfer_export_questions(App *app, void *self) {
    export_selected(app, self,
                    (Export){.title = _("Export question vectors"), .fill = fill_vectors},
                    "-questions.csv", false);
}

typedef struct {
    Train *train;
    char path[PATH_MAX];
    Table report;
} RunImport;

static bool import(void *context, Workspace *workspace, Progress *progress, Error *error) {
    RunImport *arrival = context;
    return run_import(workspace, arrival->path, NULL, &arrival->report, progress, error) &&
           table_finish(&arrival->report, error);
}

static void imported(App *app, void *context, const Error *error) {
    RunImport *arrival = context;
    app_error(app, error);
    if (!error) {
        const char *name = table_cell(&arrival->report, 0, REPORT_STORED_AS)->text;
        results_read(app, arrival->train);
        results_select(arrival->train, name);
        app_status(app, _("The run is here as %s."), name);
    }
    table_free(&arrival->report);
    free(arrival);
}

static void file_chosen(App *app, void *context, const char *path) {
    RunImport *arrival = calloc(1, sizeof *arrival);
    if (!arrival) {
        app_status(app, "%s", _("out of memory"));
        return;
    }
    arrival->train = context;
    snprintf(arrival->path, sizeof arrival->path, "%s", path);
    task_start(app, (TaskSpec){.title = _("Importing a run"),
                               .work = import,
                               .done = imported,
                               .context = arrival});
}

void transfer_import_run(App *app, void *self) {
    dialog_open_file(app, _("Import a run"), false, file_chosen, self);
}
