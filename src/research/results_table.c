#include "research/results_table.h"

#include "base/i18n.h"
#include "research/average.h"
#include "research/run_facts.h"
#include "research/selection.h"

static const struct {
    const char *key, *title;
    int direction;
} METRICS[] = {{"auc", "AUC", 1},
               {"accuracy", "accuracy", 1},
               {"log_loss", "log loss", -1},
               {"rmse", "RMSE", -1}};

const char *results_metric_title(const ResultsTable *results) {
    return METRICS[results->metric].title;
}

static bool read_metric(const char *key, int *metric, Error *error) {
    for (*metric = 0; *metric < COUNT_OF(METRICS); ++*metric)
        if (!key || !strcmp(key, METRICS[*metric].key))
            return true;
    return error_usage(error, _("'%s' is not one of: %s"), key, "auc, accuracy, log_loss, rmse");
}

static bool answers_to(const Run *run, const char *name) {
    return !strcmp(run->name, name) || !strcmp(run->model, name) || !strcmp(run->experiment, name);
}

static bool check_names(const ResultsRequest *request, const Run *runs, int count, Error *error) {
    for (int name = 0; name < request->name_count; name++) {
        bool found = false;
        for (int i = 0; i < count; i++)
            found |= answers_to(&runs[i], request->names[name]);
        if (!found)
            return error_set(error,
                             _("no run, model or experiment here is called '%s'; 'ktlab runs' "
                               "lists them"),
                             request->names[name]);
    }
    return true;
}

static bool is_wanted(const ResultsRequest *request, const Run *run) {
    bool wanted = !request->name_count;
    for (int name = 0; name < request->name_count; name++)
        wanted |= answers_to(run, request->names[name]);
    return wanted && run->state == RUN_DONE;
}

/* Keeps the runs that can be set side by side: those of each dataset's latest revision. */
static int keep_comparable(const ResultsRequest *request, Run *runs, const Selection *selections,
                           int count, ResultsTable *results) {
    int64_t *latest = ARENA_NEW(&results->storage, int64_t, count);
    int kept = 0, current = 0;
    for (int i = 0; !results->storage.failed && i < count; i++) {
        results->pending += is_wanted(request, &runs[i]) && selections[i] == SELECTION_PENDING;
        if (!is_wanted(request, &runs[i]) || !selection_shows_test(selections[i]))
            continue;
        results->left_out++;
        if (!run_has_test_fold(&runs[i]) || run_is_from_other_data(&runs[i]))
            continue;
        int dataset = names_add(&results->datasets, runs[i].dataset);
        if (dataset >= 0 && runs[i].dataset_revision > latest[dataset])
            latest[dataset] = runs[i].dataset_revision;
        results->storage.failed = dataset < 0;
        runs[kept++] = runs[i];
    }
    for (int i = 0; !results->storage.failed && i < kept; i++)
        if (runs[i].dataset_revision == latest[names_find(&results->datasets, runs[i].dataset)])
            runs[current++] = runs[i];
    results->left_out -= current;
    return current;
}

/* From here on a run's `model` is its row's name, which includes what its experiment compares. */
static bool name_rows(Workspace *workspace, Run *runs, int count, ResultsTable *results,
                      Error *error) {
    Arena *arena = &results->storage;
    StoredExperiment experiment = {.name = "", .compared = ""};
    for (Run *run = runs; run < runs + count; run++) {
        if (*run->experiment && strcmp(run->experiment, experiment.name) != 0 &&
            !experiments_find(workspace, run->experiment, arena, &experiment, error))
            return false;
        bool compares = *run->experiment && strcmp(experiment.compared, EVERY_SETTING) != 0;
        const char *words = selection_compared(run, compares ? experiment.compared : "", arena);
        if (words)
            run->model = arena_printf(arena, "%s%s%s%s", run->model, *words ? " " : "", words,
                                      *run->origin ? " (pre-trained)" : "");
        if (arena->failed || names_add(&results->models, run->model) < 0)
            return error_memory(error);
    }
    return true;
}

static void fill_cells(const Run *runs, int count, ResultsTable *results) {
    Arena *arena = &results->storage;
    size_t cells = (size_t)results->datasets.count * results->models.count;
    const Selection *selections =
        selection_make(runs, count, &(StoredExperiment){.name = "", .compared = ""}, arena);
    Average *seeds = ARENA_NEW(arena, Average, cells * FOLD_COUNT);
    results->cells = ARENA_NEW(arena, ResultsCell, cells);
    for (int i = 0; !arena->failed && i < count; i++) {
        const Run *run = &runs[i];
        double figures[] = {run->test.auc, run->test.accuracy, run->test.log_loss, run->test.rmse};
        size_t cell = results_cell(results, names_find(&results->datasets, run->dataset),
                                   names_find(&results->models, run->model)) -
                      results->cells;
        if (selection_shows_test(selections[i]))
            average_add(&seeds[cell * FOLD_COUNT + run->fold], figures[results->metric]);
    }
    for (size_t i = 0; !arena->failed && i < cells; i++) {
        ResultsCell *cell = &results->cells[i];
        Average folds = {0};
        for (int fold = 0; fold < FOLD_COUNT; fold++)
            average_add(&folds, cell->folds[fold] = average_mean(seeds[i * FOLD_COUNT + fold]));
        cell->fold_count = folds.count;
        cell->mean = average_mean(folds);
        cell->spread = average_spread(folds);
        cell->test = (PairedTest){NAN, NAN, NAN};
        cell->corrected_p = NAN;
    }
}

/* Returns the best model, or -1. */
static int mark_best(ResultsCell *cells, int count, int direction) {
    int folds = 0, best = -1;
    for (int fold = 0; fold < FOLD_COUNT; fold++) {
        bool used = false;
        for (int model = 0; model < count; model++)
            used |= !isnan(cells[model].folds[fold]);
        folds += used;
    }
    for (int model = 0; model < count; model++) {
        cells[model].competes = folds && cells[model].fold_count == folds;
        if (cells[model].competes &&
            (best < 0 || direction * (cells[model].mean - cells[best].mean) > 0))
            best = model;
    }
    for (int model = 0; best >= 0 && model < count; model++)
        cells[model].best = cells[model].competes && cells[model].mean == cells[best].mean;
    return best;
}

/* The best is picked by the very figures that are tested, so then every pair of models counts
 * towards the correction. A reference that was named beforehand needs only its own pairs. */
static void test_against(ResultsCell *cells, int count, int reference, bool every_pair,
                         Arena *arena) {
    size_t room = (size_t)count * (count + 1) / 2;
    double *p = ARENA_NEW(arena, double, room);
    int *order = ARENA_NEW(arena, int, room), tests = count;
    if (arena->failed || reference < 0 || !cells[reference].competes)
        return;
    for (int a = 0; a < count; a++) {
        bool tested = cells[a].competes && a != reference;
        if (tested)
            cells[a].test = paired_test(cells[a].folds, cells[reference].folds, FOLD_COUNT);
        p[a] = cells[a].test.p;
        for (int b = 0; every_pair && tested && b < a; b++)
            if (cells[b].competes && b != reference)
                p[tests++] = paired_test(cells[a].folds, cells[b].folds, FOLD_COUNT).p;
    }
    holm_correct(p, tests, order);
    for (int a = 0; a < count; a++)
        cells[a].corrected_p = p[a];
}

bool results_table_make(Workspace *workspace, const ResultsRequest *request, ResultsTable *results,
                        Error *error) {
    *results = (ResultsTable){.against_best = !request->against};
    Arena *arena = &results->storage;
    Run *runs;
    Selection *selections;
    int count;
    if (!read_metric(request->metric, &results->metric, error) ||
        !selection_list_runs(workspace, arena, &runs, &count, &selections, error) ||
        !check_names(request, runs, count, error))
        return false;
    count = keep_comparable(request, runs, selections, count, results);
    if (!arena_ok(arena, error) || !name_rows(workspace, runs, count, results, error))
        return false;
    if (!count)
        return error_set(error, _("no finished run has a test figure for the data as it is now; "
                                  "cross-validate a model first"));
    int against = request->against ? names_find(&results->models, request->against) : -1;
    if (request->against && against < 0)
        return error_usage(error, _("the table has no model '%s'"), request->against);
    fill_cells(runs, count, results);
    results->reference = ARENA_NEW(arena, int, results->datasets.count);
    for (int dataset = 0; !arena->failed && dataset < results->datasets.count; dataset++) {
        ResultsCell *cells = results_cell(results, dataset, 0);
        int best = mark_best(cells, results->models.count, METRICS[results->metric].direction);
        results->reference[dataset] = request->against ? against : best;
        test_against(cells, results->models.count, results->reference[dataset],
                     results->against_best, arena);
    }
    return arena_ok(arena, error);
}

void results_table_free(ResultsTable *results) {
    names_free(&results->models);
    names_free(&results->datasets);
    arena_free(&results->storage);
}

void results_table_rows(const ResultsTable *results, Table *table) {
    static const Column COLUMNS[] = {{"dataset", 0}, {"model", 0},   {"metric", 0},
                                     {"folds", 0},   {"mean", 4},    {"sd", 4},
                                     {"best", 0},    {"against", 0}, {"difference", 4},
                                     {"t", 3},       {"p_value", 6}, {"p_holm", 6}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int dataset = 0; dataset < results->datasets.count; dataset++) {
        for (int model = 0; model < results->models.count; model++) {
            const ResultsCell *cell = results_cell(results, dataset, model);
            if (!cell->fold_count)
                continue;
            table_text(table, results->datasets.text[dataset]);
            table_text(table, results->models.text[model]);
            table_text(table, METRICS[results->metric].key);
            table_integer(table, cell->fold_count);
            table_real(table, cell->mean);
            table_real(table, cell->spread);
            table_text(table, cell->best ? "*" : NULL);
            table_text(table, isnan(cell->test.difference)
                                  ? NULL
                                  : results->models.text[results->reference[dataset]]);
            table_real(table, cell->test.difference);
            table_real(table, cell->test.t);
            table_real(table, cell->test.p);
            table_real(table, cell->corrected_p);
        }
    }
}
