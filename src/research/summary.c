#include "research/summary.h"

#include "base/names.h"
#include "data/log.h"
#include "research/average.h"
#include "research/labels.h"
#include "research/run_facts.h"

#include <math.h>
#include <string.h>

/* Those before VALID_AUC come from the test fold. */
enum { AUC, BASELINE_AUC, ACCURACY, LOG_LOSS, VALID_AUC, EPOCHS, EPOCH_SECONDS, FIGURES };

typedef struct {
    const Run *example;
    const char *dataset, *label;
    int planned, done;
    int withheld;    /* how many of its runs have not been chosen */
    unsigned folds;  /* on which it was chosen */
    bool of_choices; /* it gathers whatever each fold chose */
    bool is_needed;  /* of such a row: no one variant was chosen on every fold */
    Average figures[FIGURES];
    Average to_target, target_took; /* seconds, over the runs that reached the target */
} SummaryRow;

/* A finished run's training passes. Loading, pre-training and validation are left out: runs share
 * or skip those, so counting them would favour whichever run came later. */
typedef struct {
    double epoch_seconds, to_target;
} Timing;

typedef struct {
    const Summary *summary;
    Workspace *workspace;
    const Selection *selections; /* by run */
    const char **labels;         /* by run */
    SummaryRow *rows;
    Names keys; /* one for each row */
    Names races;
    const Run **targets; /* by race: the finished run of the `time_to` model */
    Arena arena, scratch;
} Summariser;

static int number_of(Summariser *tally, Names *names, const char *key) {
    int number = key ? names_add(names, key) : -1;
    tally->arena.failed |= number < 0;
    return number;
}

/* Runs from other data get rows of their own, so that no mean mixes two versions of a dataset. */
static const char *dataset_label(Summariser *tally, const Run *run) {
    const char *label = run_is_from_other_data(run)
                            ? arena_printf(&tally->arena, "%s (%s)", run->dataset,
                                           run->dataset_id ? "stale" : "imported")
                            : run->dataset;
    return label ? label : "";
}

/* The runs of one race have the same students and seed. */
static int race_of(Summariser *tally, const Run *run) {
    return number_of(tally, &tally->races,
                     arena_printf(&tally->scratch, "%s\n%s\n%d %d", dataset_label(tally, run),
                                  protocol_name(run->protocol), run->fold, run->seed));
}

/* Rows of one dataset, model and protocol are told apart by their labels. */
static SummaryRow *row_for(Summariser *tally, const Run *run, const char *dataset,
                           const char *label) {
    int number = number_of(tally, &tally->keys,
                           arena_printf(&tally->scratch, "%s\n%s\n%s\n%s", dataset, run->model,
                                        protocol_name(run->protocol), label));
    if (number >= 0 && !tally->rows[number].example)
        tally->rows[number] = (SummaryRow){.example = run, .dataset = dataset, .label = label};
    return number >= 0 ? &tally->rows[number] : NULL;
}

static SummaryRow *row_of_choices(Summariser *tally, const Run *run) {
    const char *compared =
        selection_compared(run, tally->summary->experiment.compared, &tally->scratch);
    const char *label =
        compared ? arena_printf(&tally->arena, "%s%s(chosen)", compared, *compared ? " " : "")
                 : NULL;
    SummaryRow *row = label ? row_for(tally, run, dataset_label(tally, run), label) : NULL;
    if (row)
        row->of_choices = true;
    return row;
}

/* A `target` of NaN is the run's own best validation AUC. */
static bool time_run(Summariser *tally, const Run *run, double *target, Timing *timing,
                     Error *error) {
    CurvePoint *points;
    int count;
    if (!runs_curve(tally->workspace, run->id, &tally->scratch, &points, &count, error))
        return false;
    if (isnan(*target))
        for (int i = 0; i < count; i++)
            *target = fmax(*target, points[i].valid.auc);
    double seconds = 0;
    *timing = (Timing){.to_target = NAN};
    for (int i = 0; i < count; i++) {
        seconds += isnan(points[i].train_seconds) ? 0 : points[i].train_seconds;
        if (isnan(timing->to_target) && points[i].valid.auc >= *target)
            timing->to_target = seconds;
    }
    timing->epoch_seconds = run->epochs ? seconds / run->epochs : NAN;
    return true;
}

static bool add_run(Summariser *tally, const Run *run, SummaryRow *row, Error *error) {
    int race = race_of(tally, run);
    if (!row || race < 0)
        return error_memory(error);
    row->planned++;
    if (run->state != RUN_DONE)
        return true;
    const Run *rival = tally->targets[race];
    double target = NAN;
    Timing rivals, own;
    if ((rival && !time_run(tally, rival, &target, &rivals, error)) ||
        !time_run(tally, run, &target, &own, error))
        return false;
    Metrics score = run_score(run);
    double figures[FIGURES] = {score.auc,      run->baseline.auc, score.accuracy,   score.log_loss,
                               run->valid.auc, run->epochs,       own.epoch_seconds};
    for (int i = 0; i < FIGURES; i++)
        average_add(&row->figures[i], figures[i]);
    if (rival && !isnan(own.to_target)) {
        average_add(&row->to_target, own.to_target);
        average_add(&row->target_took, rivals.to_target);
    }
    row->done++;
    return true;
}

static SummaryRow *row_of_variant(Summariser *tally, int index) {
    const Run *run = &tally->summary->runs[index];
    return row_for(tally, run, dataset_label(tally, run), tally->labels[index]);
}

static bool add_variant(Summariser *tally, int index, Error *error) {
    SummaryRow *row = row_of_variant(tally, index);
    if (row)
        row->withheld += !selection_shows_test(tally->selections[index]);
    return add_run(tally, &tally->summary->runs[index], row, error);
}

static bool add_choice(Summariser *tally, int index, Error *error) {
    const Run *run = &tally->summary->runs[index];
    if (tally->selections[index] != SELECTION_CHOSEN)
        return true;
    SummaryRow *variant = row_of_variant(tally, index), *choices = row_of_choices(tally, run);
    if (!variant || !choices)
        return error_memory(error);
    choices->is_needed |= variant->withheld > 0;
    variant->folds |= 1u << run->fold;
    return add_run(tally, run, choices, error);
}

static double figure_of(const SummaryRow *row, int figure) {
    return figure < VALID_AUC && row->withheld ? NAN : average_mean(row->figures[figure]);
}

/* Each dataset weighs the same. A mean that lacks a dataset is left empty. */
static void add_means_over_datasets(Summariser *tally) {
    for (int i = 0, count = tally->keys.count; i < count; i++) {
        const SummaryRow *part = &tally->rows[i];
        const char *name = run_is_from_other_data(part->example) ? "(mean, stale)" : "(mean)";
        SummaryRow *whole = row_for(tally, part->example, name, part->label);
        if (!whole)
            return;
        whole->planned += part->planned;
        whole->done += part->done;
        for (int figure = 0; figure < FIGURES; figure++) {
            Average *average = &whole->figures[figure];
            average->mean += (figure_of(part, figure) - average->mean) / ++average->count;
            average->squares = NAN;
        }
    }
}

static void add_folds(Table *table, unsigned folds) {
    char text[4 * FOLD_COUNT] = "";
    for (int fold = 0, size = 0; fold < FOLD_COUNT; fold++)
        if (folds & 1u << fold)
            size += snprintf(text + size, sizeof text - size, size ? " %d" : "%d", fold);
    table_text(table, folds ? text : NULL);
}

/* A row of choices is left out where it would repeat the one variant that won every fold. */
static void write_rows(const Summariser *tally, Table *table) {
    static const Column COLUMNS[] = {{"dataset", 0},      {"model", 0},        {"settings", 0},
                                     {"protocol", 0},     {"runs", 0},         {"planned", 0},
                                     {"valid_auc", 4},    {"auc", 4},          {"auc_sd", 4},
                                     {"baseline_auc", 4}, {"accuracy", 4},     {"log_loss", 4},
                                     {"epochs", 1},       {"epoch_seconds", 3}};
    static const Column RACE[] = {{"reached", 0}, {"seconds_to_target", 3}, {"speed_up", 2}};
    static const Column CHOICE = {"chosen_on_folds", 0};
    bool race = *tally->summary->experiment.time_to;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    if (race)
        table_columns(table, RACE, COUNT_OF(RACE));
    table_columns(table, &CHOICE, 1);
    for (const SummaryRow *row = tally->rows; row < tally->rows + tally->keys.count; row++) {
        if (row->of_choices && !row->is_needed)
            continue;
        table_text(table, row->dataset);
        table_text(table, row->example->model);
        table_text(table, row->label);
        table_text(table, run_protocol_label(row->example));
        table_integer(table, row->done);
        table_integer(table, row->planned);
        table_real(table, figure_of(row, VALID_AUC));
        table_real(table, figure_of(row, AUC));
        table_real(table, row->withheld ? NAN : average_spread(row->figures[AUC]));
        for (int figure = BASELINE_AUC; figure < FIGURES; figure++)
            if (figure != VALID_AUC)
                table_real(table, figure_of(row, figure));
        if (race) {
            table_integer(table, row->to_target.count);
            table_real(table, average_mean(row->to_target));
            table_real(table, average_mean(row->target_took) / average_mean(row->to_target));
        }
        add_folds(table, row->folds);
    }
}

static bool count_runs(Summariser *tally, Error *error) {
    const Summary *summary = tally->summary;
    for (const Run *run = summary->runs; run < summary->runs + summary->count; run++) {
        if (run->state == RUN_DONE && !strcmp(run->model, summary->experiment.time_to)) {
            int race = race_of(tally, run);
            if (race < 0)
                return error_memory(error);
            tally->targets[race] = run;
        }
    }
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < summary->count; i++) {
            if (!(pass ? add_choice : add_variant)(tally, i, error))
                return false;
            arena_reset(&tally->scratch);
        }
    }
    if (summary->experiment.mean_over_datasets && !tally->arena.failed)
        add_means_over_datasets(tally);
    return arena_ok(&tally->arena, error);
}

bool summary_table(Workspace *workspace, const Summary *summary, Table *table, Error *error) {
    Summariser tally = {.summary = summary, .workspace = workspace};
    tally.rows = ARENA_NEW(&tally.arena, SummaryRow, 4 * summary->count);
    tally.selections =
        selection_make(summary->runs, summary->count, &summary->experiment, &tally.arena);
    tally.labels = runs_differences(summary->runs, summary->count, false, false, &tally.arena);
    tally.targets = ARENA_NEW(&tally.arena, const Run *, summary->count);
    bool ok = arena_ok(&tally.arena, error) && count_runs(&tally, error);
    if (ok)
        write_rows(&tally, table);
    names_free(&tally.keys);
    names_free(&tally.races);
    arena_free(&tally.arena);
    arena_free(&tally.scratch);
    return ok;
}

bool summary_of_stored(Workspace *workspace, const char *experiment, Table *table, Error *error) {
    Arena arena = {0};
    Summary summary = {0};
    Run *runs = NULL;
    int count;
    bool ok = runs_list(workspace, &arena, &runs, &count, error) &&
              experiments_find(workspace, experiment, &arena, &summary.experiment, error);
    for (int i = 0; ok && i < count; i++)
        if (!strcmp(runs[i].experiment, experiment))
            runs[summary.count++] = runs[i];
    summary.runs = runs;
    ok = ok && summary_table(workspace, &summary, table, error);
    arena_free(&arena);
    return ok;
}
