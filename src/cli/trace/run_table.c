#include "cli/trace/run_table.h"

#define METRIC_COLUMNS(fold)                                                                       \
    {                                                                                              \
        {fold "auc", 4}, {fold "accuracy", 4}, {fold "log_loss", 4}, {fold "rmse", 4},             \
            {fold "calibration_error", 4},                                                         \
    }

const Column VALID_COLUMNS[METRIC_COUNT] = METRIC_COLUMNS("valid_");
static const Column SCORE_COLUMNS[METRIC_COUNT] = METRIC_COLUMNS("");

static const Column BRIEF_COLUMNS[] = {{"run", 0},      {"dataset", 0}, {"model", 0},
                                       {"protocol", 0}, {"state", 0},   {"scored_on", 0}};
static const Column FURTHER_COLUMNS[] = {{"baseline_log_loss", 4},
                                         {"valid_auc", 4},
                                         {"fold", 0},
                                         {"seed", 0},
                                         {"threads", 0},
                                         {"epochs", 0},
                                         {"best_epoch", 0},
                                         {"seconds", 3},
                                         {"seconds_to_best", 3},
                                         {"settings", 0},
                                         {"experiment", 0},
                                         {"created", 0},
                                         {"from", 0},
                                         {"frozen", 0}};
static const Column BASELINE_COLUMN = {"baseline_auc", 4}, NOTE_COLUMN = {"note", 0};

void table_metrics(Table *table, Metrics metrics) {
    table_real(table, metrics.auc);
    table_real(table, metrics.accuracy);
    table_real(table, metrics.log_loss);
    table_real(table, metrics.rmse);
    table_real(table, metrics.calibration_error);
}

static void add_further_cells(Table *table, const Run *run) {
    table_real(table, run->baseline.log_loss);
    table_real(table, run->valid.auc);
    if (run->fold == FOLD_WHOLE_CLASS)
        table_text(table, NULL);
    else
        table_integer(table, run->fold);
    int numbers[] = {run->seed, run->threads, run->epochs, run->best_epoch};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        table_integer(table, numbers[i]);
    table_real(table, run->seconds);
    table_real(table, run->seconds_to_best);
    table_text(table, run->settings);
    table_text(table, run->experiment);
    table_text(table, run->created);
    table_text(table, run->origin);
    table_text(table, run->frozen);
}

static void fill(Table *table, const Run *runs, int count, bool brief) {
    table_columns(table, BRIEF_COLUMNS, COUNT_OF(BRIEF_COLUMNS));
    table_columns(table, SCORE_COLUMNS, brief ? 1 : METRIC_COUNT);
    table_columns(table, &BASELINE_COLUMN, 1);
    if (!brief)
        table_columns(table, FURTHER_COLUMNS, COUNT_OF(FURTHER_COLUMNS));
    table_columns(table, &NOTE_COLUMN, 1);
    for (const Run *run = runs; run < runs + count; run++) {
        const char *texts[] = {run->name,
                               run->dataset,
                               run->model,
                               run_protocol_label(run),
                               run_state_name(run->state),
                               run_has_test_fold(run) ? "test" : "valid"};
        for (int i = 0; i < COUNT_OF(texts); i++)
            table_text(table, texts[i]);
        if (brief)
            table_real(table, run_score(run).auc);
        else
            table_metrics(table, run_score(run));
        table_real(table, run->baseline.auc);
        if (!brief)
            add_further_cells(table, run);
        /* Scripts look for these words. */
        const char *age = run->stale ? N_("from older data") : N_("answers added since");
        bool foreign = !run->dataset_id && run->has_weights;
        age = foreign ? N_("from other data") : age;
        age = table->format == TABLE_TEXT ? _(age) : age;
        table_text(table, !*run->note && (run->stale || run->behind || foreign) ? age : run->note);
    }
}

bool print_runs(Call *call, const Run *runs, int count, Error *error) {
    Table *table = call_table(call, TABLE_TEXT, error);
    if (table)
        fill(table, runs, count, table->format == TABLE_TEXT);
    return table;
}

bool print_run(Call *call, const Run *run, Error *error) {
    Table *table = call_table(call, TABLE_TEXT, error), row = {0};
    if (!table)
        return false;
    if (table->format != TABLE_TEXT) {
        fill(table, run, 1, false);
        return true;
    }
    fill(&row, run, 1, false);
    table_columns(table, (Column[]){{"field", 0}, {"value", 0}}, 2);
    Buffer value = {0};
    for (int column = 0; !row.failed && column < row.column_count; column++) {
        buffer_truncate(&value, 0);
        table_format_cell(&row, 0, column, &value);
        if (!value.size)
            continue;
        table_text(table, row.columns[column].key);
        table_text(table, buffer_text(&value));
    }
    bool ok = table_finish(&row, error) && buffer_ok(&value, error);
    buffer_free(&value);
    table_free(&row);
    return ok;
}
