#include "research/summary.h"

#include "base/names.h"
#include "research/run_facts.h"

#include <math.h>
#include <string.h>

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
} Row;

/* A finished run's training passes. Loading, pre-training and validation are left out: runs share
 * or skip those, so counting them would favour whichever run came later. */
typedef struct {
    double epoch_seconds, to_target;
} Timing;

typedef struct {
    const Summary *summary;
    Workspace *workspace;
    Row *rows;
    Names keys; /* one for each row */
    Names races;
    const Run **targets; /* by race: the finished run of the `time_to` model */
    Arena arena, scratch;
} Tally;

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

static int number_of(Tally *tally, Names *names, const char *key) {
    int number = key ? names_add(names, key) : -1;
    tally->arena.failed |= number < 0;
    return number;
}

/* Runs from other data get rows of their own, so that no mean mixes two versions of a dataset. */
static const char *dataset_label(Tally *tally, const Run *run) {
    const char *label = run_is_from_other_data(run)
                            ? arena_printf(&tally->arena, "%s (%s)", run->dataset,
                                           run->dataset_id ? "stale" : "imported")
                            : run->dataset;
    return label ? label : "";
}

/* The runs of one race have the same students and seed. */
static int race_of(Tally *tally, const Run *run) {
    return number_of(tally, &tally->races,
                     arena_printf(&tally->scratch, "%s\n%s\n%d %d", dataset_label(tally, run),
                                  run->protocol, run->fold, run->seed));
}

static Row *row_for(Tally *tally, const Run *run, const char *dataset, const char *settings) {
    int number = number_of(tally, &tally->keys,
                           arena_printf(&tally->scratch, "%s\n%s\n%s\n%s\n%d", dataset, run->model,
                                        run->protocol, settings, run->exact_epochs));
    if (number >= 0 && !tally->rows[number].example)
        tally->rows[number] = (Row){.example = run, .dataset = dataset, .label = settings};
    return number >= 0 ? &tally->rows[number] : NULL;
}

/* A `target` of NaN is the run's own best validation AUC. */
static bool time_run(Tally *tally, const Run *run, double *target, Timing *timing, Error *error) {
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

static bool add_run(Tally *tally, const Run *run, Error *error) {
    Row *row = row_for(tally, run, dataset_label(tally, run), run->settings);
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

static bool has_word(const char *text, const char *word, size_t size) {
    for (const char *at = text; (at = memmem(at, strlen(at), word, size)); at++)
        if ((at == text || at[-1] == ' ') && (at[size] == ' ' || !at[size]))
            return true;
    return false;
}

static bool are_variants(const Run *a, const Run *b) {
    return !strcmp(a->model, b->model) && !strcmp(a->dataset, b->dataset);
}

static const char *label_of(Tally *tally, const Run *run) {
    Buffer label = {0};
    for (const char *word = run->settings; *word; word += strspn(word, " ")) {
        size_t size = strcspn(word, " ");
        bool varies = false;
        for (int i = 0; i < tally->keys.count && !varies; i++)
            varies = are_variants(run, tally->rows[i].example) &&
                     !has_word(tally->rows[i].example->settings, word, size);
        if (varies)
            buffer_printf(&label, "%s%.*s", label.size ? " " : "", (int)size, word);
        word += size;
    }
    for (int i = 0; i < tally->keys.count && run->exact_epochs; i++) {
        const Run *other = tally->rows[i].example;
        if (are_variants(run, other) && other->exact_epochs != run->exact_epochs) {
            buffer_printf(&label, "%s--epochs %d", label.size ? " " : "", run->exact_epochs);
            break;
        }
    }
    const char *text = arena_text(&tally->arena, buffer_text(&label));
    tally->arena.failed |= label.failed;
    buffer_free(&label);
    return text;
}

/* Each dataset weighs the same. A mean that lacks a dataset is left empty. */
static void add_means_over_datasets(Tally *tally) {
    for (int i = 0, count = tally->keys.count; i < count; i++) {
        const Row *part = &tally->rows[i];
        const char *name = run_is_from_other_data(part->example) ? "(mean, stale)" : "(mean)";
        Row *whole = row_for(tally, part->example, name, part->label);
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

static void write_rows(const Tally *tally, Table *table) {
    static const Column COLUMNS[] = {
        {"dataset", 0},  {"model", 0},  {"settings", 0},     {"protocol", 0},     {"runs", 0},
        {"planned", 0},  {"auc", 4},    {"auc_sd", 4},       {"baseline_auc", 4}, {"accuracy", 4},
        {"log_loss", 4}, {"epochs", 1}, {"epoch_seconds", 3}};
    static const Column RACE[] = {{"reached", 0}, {"seconds_to_target", 3}, {"speed_up", 2}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    if (tally->summary->time_to)
        table_columns(table, RACE, COUNT_OF(RACE));
    for (const Row *row = tally->rows; row < tally->rows + tally->keys.count; row++) {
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

static bool count_runs(Tally *tally, Error *error) {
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
    for (int i = 0; i < tally->keys.count; i++)
        tally->rows[i].label = label_of(tally, tally->rows[i].example);
    if (summary->mean_over_datasets && !tally->arena.failed)
        add_means_over_datasets(tally);
    return arena_ok(&tally->arena, error);
}

bool summary_table(Workspace *workspace, const Summary *summary, Table *table, Error *error) {
    Tally tally = {.summary = summary, .workspace = workspace};
    tally.rows = ARENA_NEW(&tally.arena, Row, 2 * summary->count);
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
