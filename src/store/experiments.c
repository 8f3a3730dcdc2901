#include "store/experiments.h"

#include "store/query.h"

bool experiments_find(Workspace *workspace, const char *name, Arena *arena,
                      StoredExperiment *experiment, Error *error) {
    *experiment = (StoredExperiment){name, EVERY_SETTING, .time_to = ""};
    Query query = query_start(
        workspace,
        "SELECT compared, time_to, mean_over_datasets, open FROM experiments WHERE name = ?", "t",
        name);
    if (query_row(&query))
        *experiment = (StoredExperiment){name, arena_text(arena, query_text(&query, 0)),
                                         arena_text(arena, query_text(&query, 1)),
                                         query_int(&query, 2), query_int(&query, 3)};
    return query_finish(&query, error) && arena_ok(arena, error);
}

bool experiments_put(Workspace *workspace, const StoredExperiment *experiment, Error *error) {
    const char *sql = "REPLACE INTO experiments VALUES (?, coalesce(?, ''), coalesce(?, ''), ?, ?)";
    return workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         query_run(workspace, error, sql, "tttii", experiment->name,
                                   experiment->compared, experiment->time_to,
                                   experiment->mean_over_datasets, experiment->open),
                         error);
}
