#include "app/fit.h"
#include "cli/insight/view.h"

static bool fit(Call *call, Error *error) {
    static const Column COLUMNS[] = {{"run", 0},      {"dataset", 0},   {"model", 0},
                                     {"students", 0}, {"responses", 0}, {"concepts", 0}};
    const char *dataset = call->operands[0];
    Workspace *workspace = call_workspace(call, error);
    Table *table = workspace ? call_table(call, TABLE_TEXT, error) : NULL;
    Arena arena = {0};
    Log log = {0};
    Run run;
    bool ok = table && cli_join(workspace, dataset, error) &&
              log_load(workspace, dataset, &log, cli_progress(), error) &&
              insight_fit(workspace, &log, &arena, &run, cli_progress(), error);
    if (ok) {
        cli_progress_erase();
        table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
        table_text(table, run.name);
        table_text(table, run.dataset);
        table_text(table, run.model);
        table_integer(table, log.students.count);
        table_integer(table, (int64_t)log.responses);
        table_integer(table, log.concepts.count);
    }
    log_free(&log);
    arena_free(&arena);
    return ok;
}

const Verb FIT_VERB = {
    "fit",
    "DATASET",
    N_("fit a model on the whole class, with nothing to choose"),
    "fit grade5",
    (const Option[]){OPTIONS_TABLE, {0}},
    fit,
};
