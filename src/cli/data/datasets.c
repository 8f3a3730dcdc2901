#include "cli/data/verbs.h"
#include "formats/export/listing.h"
#include "formats/import/import.h"

static bool list(Call *call, Error *error) {
    Arena arena = {0};
    Dataset *datasets;
    int count = 0;
    Workspace *workspace = call_workspace(call, error);
    if (workspace && datasets_need_sweep(workspace)) /* on a full disk, the list still helps */
        datasets_sweep(workspace, cli_progress(), error);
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

static bool show(Call *call, const Dataset *dataset, Error *error) {
    Buffer history = {0};
    bool ok = import_history(call->workspace, dataset->id, &history, error);
    Table *table = ok && call_flag(call, "json") ? call_table(call, TABLE_JSON, error) : NULL;
    if (table) {
        dataset_columns(table);
        table_columns(table, &(Column){"report", 0}, 1);
        dataset_cells(table, dataset);
        table_text(table, history.bytes);
    }
    ok = call_flag(call, "json")
             ? table != NULL
             : ok && print_lines(buffer_text(&history), error) && print_dataset(dataset, error);
    buffer_free(&history);
    return ok;
}

static bool run_show(Call *call, Error *error) {
    return with_dataset(call, show, error);
}

const Verb DATASET_SHOW_VERB = {
    "dataset show",
    "DATASET",
    N_("print a dataset's counts, and the report of each import"),
    "dataset show maths",
    (const Option[]){OPTION_JSON, {0}},
    run_show,
};

static bool list_responses(Call *call, const Dataset *dataset, Error *error) {
    Search search = {call_text(call, "student", NULL), call_text(call, "question", NULL),
                     .words = call_text(call, "find", NULL),
                     .pseudonyms = call_flag(call, "pseudonyms")};
    Table *table = call_table(call, TABLE_CSV, error);
    return table &&
           listing_search(call->workspace, dataset->id, &search, table, cli_progress(), error);
}

static bool run_responses(Call *call, Error *error) {
    return with_dataset(call, list_responses, error);
}

const Verb DATASET_RESPONSES_VERB = {
    "dataset responses",
    "DATASET",
    N_("list a dataset's responses"),
    "dataset responses maths --find 'fractions wrong' --as text",
    (const Option[]){
        {"student", "ID", N_("only this student's")},
        {"question", "ID", N_("only those to this question")},
        {"find", "WORDS", N_("parts of names, ids, classes or concepts; right; wrong")},
        OPTION_PSEUDONYMS,
        OPTIONS_TABLE,
        {0}},
    run_responses,
};
