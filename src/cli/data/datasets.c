#include "cli/data/verbs.h"

static bool list(Call *call, Error *error) {
    Arena arena = {0};
    Dataset *datasets;
    int count = 0;
    Workspace *workspace = call_workspace(call, error);
    Table *table = workspace && datasets_list(workspace, &arena, &datasets, &count, error)
                       ? call_table(call, TABLE_TEXT, error)
                       : NULL;
    if (table) {
        dataset_columns(table);
        table_columns(table, &(Column){"created", 0}, 1);
    }
    for (int i = 0; table && i < count; i++) {
        dataset_cells(table, &datasets[i]);
        table_text(table, datasets[i].created);
    }
    arena_free(&arena);
    return table;
}

const Verb DATASETS_VERB = {
    "datasets", "", N_("list the datasets"), "datasets", (const Option[]){OPTIONS_TABLE, {0}}, list,
};
