#include "research/summary.h"

#include "base/names.h"
#include "research/run_facts.h"
#include "trace/settings.h"

#include <math.h>
#include <string.h>

enum { MOST_WORDS = MOST_SETTINGS + 1 };

/* Welford's running mean and spread. */
typedef struct {
    int count;
    double mean, squares;
} Average;

enum { AUC, BASELINE_AUC, ACCURACY, LOG_LOSS, EPOCHS, EPOCH_SECONDS, FIGURES };

typedef struct {
    const Run *example;
    const char *dataset, *label;
    int planned, done;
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
    SummaryRow *rows;
    Names keys; /* one for each row */
    Names races;
    const Run **targets; /* by race: the finished run of the `time_to` model */
    Arena arena, scratch;
} Summariser;

static void average_add(Average *average, double value) {
    if (isnan(value))
        return;
    double gap = value - average->mean;
    average->mean += gap / ++average->count;
    average->squares += gap * (value - average->mean);
}

static double mean(Average average) {
    return average.count ? average.mean : NAN;
}

static double spread(Average average) {
    return average.count > 1 ? sqrt(average.squares / (average.count - 1)) : NAN;
}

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

static SummaryRow *row_for(Summariser *tally, const Run *run, const char *dataset,
                           const char *settings) {
    int number = number_of(tally, &tally->keys,
                           arena_printf(&tally->scratch, "%s\n%s\n%s\n%s\n%d", dataset, run->model,
                                        protocol_name(run->protocol), settings, run->exact_epochs));
    if (number >= 0 && !tally->rows[number].example)
        tally->rows[number] = (SummaryRow){.example = run, .dataset = dataset, .label = settings};
    return number >= 0 ? &tally->rows[number] : NULL;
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

static bool add_run(Summariser *tally, const Run *run, Error *error) {
    SummaryRow *row = row_for(tally, run, dataset_label(tally, run), run->settings);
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
    double figures[FIGURES] = {score.auc,      run->baseline.auc, score.accuracy,
                               score.log_loss, run->epochs,       own.epoch_seconds};
    for (int i = 0; i < FIGURES; i++)
        average_add(&row->figures[i], figures[i]);
    if (rival && !isnan(own.to_target)) {
        average_add(&row->to_target, own.to_target);
        average_add(&row->target_took, rivals.to_target);
    }
    row->done++;
    return true;
}

/* Among the rows of one model on one dataset, how many have each word of the settings. */
typedef struct {
    Names keys;
    int *rows;
} WordCounts;

static int *census_entry(Summariser *tally, WordCounts *census, const Run *run, const char *word) {
    int number =
        number_of(tally, &census->keys,
                  arena_printf(&tally->scratch, "%s\n%s\n%s", run->dataset, run->model, word));
    return &census->rows[number + 1]; /* the first stands in when memory has run out */
}

/* Fills `words`, and returns how many there are. */
static int words_of(Summariser *tally, const Run *run, const char *words[static MOST_WORDS]) {
    char *rest = arena_printf(&tally->scratch, "%s epochs=%d", run->settings, run->exact_epochs);
    tally->arena.failed |= !rest;
    int count = 0;
    while (rest && count < MOST_WORDS)
        words[count++] = strsep(&rest, " ");
    return count;
}

/* A row's label is those of its words that some other row of its model and dataset lacks. */
static void label_rows(Summariser *tally) {
    SummaryRow *rows = tally->rows, *end = rows + tally->keys.count;
    WordCounts census = {.rows =
                             ARENA_NEW(&tally->arena, int, (end - rows) * (MOST_WORDS + 1) + 1)};
    const char *words[MOST_WORDS];
    for (const SummaryRow *row = rows; census.rows && row < end; row++) {
        ++*census_entry(tally, &census, row->example, " ");
        for (int i = words_of(tally, row->example, words); i-- > 0;)
            ++*census_entry(tally, &census, row->example, words[i]);
        arena_reset(&tally->scratch);
    }
    for (SummaryRow *row = rows; census.rows && row < end; row++) {
        int variants = *census_entry(tally, &census, row->example, " ");
        row->label = "";
        for (int i = 0, count = words_of(tally, row->example, words); row->label && i < count; i++)
            if (*census_entry(tally, &census, row->example, words[i]) < variants)
                row->label = arena_printf(&tally->arena, "%s%s%s", row->label,
                                          *row->label ? " " : "", words[i]);
        arena_reset(&tally->scratch);
    }
    names_free(&census.keys);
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
            average->mean += (mean(part->figures[figure]) - average->mean) / ++average->count;
            average->squares = NAN;
        }
    }
}

static void write_rows(const Summariser *tally, Table *table) {
    static const Column COLUMNS[] = {
        {"dataset", 0},  {"model", 0},  {"settings", 0},     {"protocol", 0},     {"runs", 0},
        {"planned", 0},  {"auc", 4},    {"auc_sd", 4},       {"baseline_auc", 4}, {"accuracy", 4},
        {"log_loss", 4}, {"epochs", 1}, {"epoch_seconds", 3}};
    static const Column RACE[] = {{"reached", 0}, {"seconds_to_target", 3}, {"speed_up", 2}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    if (tally->summary->time_to)
        table_columns(table, RACE, COUNT_OF(RACE));
    for (const SummaryRow *row = tally->rows; row < tally->rows + tally->keys.count; row++) {
        table_text(table, row->dataset);
        table_text(table, row->example->model);
        table_text(table, row->label);
        table_text(table, run_protocol_label(row->example));
        table_integer(table, row->done);
        table_integer(table, row->planned);
        table_real(table, mean(row->figures[AUC]));
        table_real(table, spread(row->figures[AUC]));
        for (int figure = BASELINE_AUC; figure < FIGURES; figure++)
            table_real(table, mean(row->figures[figure]));
        if (tally->summary->time_to) {
            table_integer(table, row->to_target.count);
            table_real(table, mean(row->to_target));
            table_real(table, mean(row->target_took) / mean(row->to_target));
        }
    }
}

static bool count_runs(Summariser *tally, Error *error) {
    const Summary *summary = tally->summary;
    for (const Run *run = summary->runs; run < summary->runs + summary->count; run++) {
        if (summary->time_to && run->state == RUN_DONE && !strcmp(run->model, summary->time_to)) {
            int race = race_of(tally, run);
            if (race < 0)
                return error_memory(error);
            tally->targets[race] = run;
        }
    }
    for (int i = 0; i < summary->count; i++) {
        if (!add_run(tally, &summary->runs[i], error))
            return false;
        arena_reset(&tally->scratch);
    }
    label_rows(tally);
    if (summary->mean_over_datasets && !tally->arena.failed)
        add_means_over_datasets(tally);
    return arena_ok(&tally->arena, error);
}

bool summary_table(Workspace *workspace, const Summary *summary, Table *table, Error *error) {
    Summariser tally = {.summary = summary, .workspace = workspace};
    tally.rows = ARENA_NEW(&tally.arena, SummaryRow, 2 * summary->count);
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
