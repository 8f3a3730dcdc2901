#include "app/views.h"
#include "cli/insight/view.h"

/* The views do the same by themselves. The column `run` names what to give them. */
static bool fit(Call *call, Error *error) {
    static const Column COLUMNS[] = {{"run", 0},      {"dataset", 0},   {"model", 0},
                                     {"students", 0}, {"responses", 0}, {"concepts", 0}};
    const char *dataset = call->operands[0];
    Workspace *workspace = call_workspace(call, error);
    Table *table = workspace ? call_table(call, TABLE_TEXT, error) : NULL;
    Log log = {0};
    Insight insight = {0};
    bool ok = table && cli_join(workspace, dataset, error) &&
              log_load(workspace, dataset, &log, cli_progress(), error) &&
              views_open(workspace, &log, NULL, &insight, cli_progress(), error);
    if (ok) {
        cli_progress_erase();
        table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
        table_text(table, dataset);
        table_text(table, dataset);
        table_text(table, "measurement");
        table_integer(table, log.students.count);
        table_integer(table, (int64_t)log.responses);
        table_integer(table, log.concepts.count);
    }
    insight_close(&insight);
    log_free(&log);
    return ok;
}

const Verb FIT_VERB = {
    "fit",
    "DATASET",
    N_("measure a dataset now, which its first view would otherwise do"),
    "fit grade5",
    (const Option[]){OPTIONS_TABLE, {0}},
    fit,
};
