/* The table of runs, and the line under it. */
#include "base/text.h"
#include "research/labels.h"
#include "research/run_facts.h"
#include "ui/panes/train/train.h"
#include "ui/widgets/chart.h"

enum {
    MARK,
    NAME,
    DATASET,
    PROTOCOL, /* the last that stays in view, so that no figure shows without it */
    STATE,
    VALID_AUC,
    TEST_AUC,
    BASELINE_AUC,
    DIFFERENCES,
    MODEL,
    FOLD,
    SEED,
    EPOCHS,
    ACCURACY,
    LOG_LOSS,
    RMSE,
    CALIBRATION,
    TIME,
    EXPERIMENT,
};

/* The width of a text column is the most that it may take. */
static const ListColumn COLUMNS[RESULT_COLUMNS] = {
    [MARK] = {" ", 1, false},
    [NAME] = {N_("run"), 24, false},
    [DATASET] = {N_("dataset"), 10, false},
    [PROTOCOL] = {N_("protocol"), 13, false},
    [STATE] = {N_("state"), 9, false},
    [VALID_AUC] = {N_("valid"), 6, true},
    [TEST_AUC] = {N_("test"), 6, true},
    [BASELINE_AUC] = {N_("base"), 6, true},
    [DIFFERENCES] = {N_("differs in"), 40, false},
    [MODEL] = {N_("model"), 12, false},
    [FOLD] = {N_("fold"), 4, true},
    [SEED] = {N_("seed"), 4, true},
    [EPOCHS] = {N_("epochs"), 4, true},
    [ACCURACY] = {N_("accuracy"), 6, true},
    [LOG_LOSS] = {N_("log loss"), 6, true},
    [RMSE] = {N_("RMSE"), 6, true},
    [CALIBRATION] = {N_("ECE"), 6, true},
    [TIME] = {N_("time"), 6, true},
    [EXPERIMENT] = {N_("experiment"), 20, false},
};

const char *results_state(const Train *train, const Run *run) {
    if (run_queue_find(&train->queue.runs, run->id))
        return queue_task(&train->queue, run->id) ? _("running") : _("waiting");
    if (run->state != RUN_DONE)
        return _(run_state_name(run->state));
    return run->stale                                                 ? _("stale")
           : train->selections[run - train->runs] == SELECTION_CHOSEN ? _("best")
           : !strcmp(run->note, RUN_DROPPED)                          ? _(RUN_DROPPED)
                                             : _(run_state_name(run->state));
}

bool results_on_validation(const Train *train, const Run *run) {
    return train->validation || !run_has_test_fold(run) ||
           !selection_shows_test(train->selections[run - train->runs]);
}

const char *results_caveat(const Run *run) {
    if (run->stale && run->state != RUN_QUEUED)
        return _("Stale: its dataset has changed or gone since it was trained.");
    if (run_is_leaky(run))
        return _("Leaky: the paper protocol lets test answers into training.");
    if (!run->dataset_id && run->has_weights)
        return _("Imported: this workspace lacks the data that it was trained on.");
    return NULL;
}

static double cell_number(void *context, int row, int column) {
    const Run *run = &((const Train *)context)->runs[row];
    Metrics score = run_score(run);
    const double numbers[RESULT_COLUMNS] = {
        [VALID_AUC] = run->valid.auc,
        [TEST_AUC] = run->test.auc,
        [BASELINE_AUC] = run->baseline.auc,
        [FOLD] = run->fold == FOLD_WHOLE_CLASS ? NAN : run->fold,
        [SEED] = run->seed,
        [EPOCHS] = run->epochs,
        [ACCURACY] = score.accuracy,
        [LOG_LOSS] = score.log_loss,
        [RMSE] = score.rmse,
        [CALIBRATION] = score.calibration_error,
        [TIME] = run->seconds,
    };
    return numbers[column];
}

static void cell_text(void *context, int row, int column, Buffer *out) {
    const Train *train = context;
    const Run *run = &train->runs[row];
    const char *const texts[RESULT_COLUMNS] = {
        [MARK] = curves_overlaid(train, run) ? "*" : "",
        [NAME] = run->name,
        [DATASET] = run->dataset,
        [PROTOCOL] = run_protocol_label(run),
        [STATE] = column == STATE ? results_state(train, run) : "",
        [DIFFERENCES] = train->differences[row],
        [MODEL] = run->model,
        [EXPERIMENT] = run->experiment,
    };
    double number = cell_number(context, row, column);
    if (column == NAME && *run->experiment) /* its own name is a code */
        buffer_printf(out, "%s %s", run->model,
                      *texts[DIFFERENCES] ? texts[DIFFERENCES] : run->experiment);
    else if (texts[column])
        buffer_add_text(out, texts[column]);
    else if (column == TIME)
        text_add_duration(out, number);
    else if (!isnan(number))
        buffer_printf(out, "%.*f", column >= FOLD && column <= EPOCHS ? 0 : 4, number);
}

static Style cell_style(void *context, int row, int column) {
    const Run *run = &((const Train *)context)->runs[row];
    if (column == STATE)
        return run->state == RUN_FAILED    ? STYLE_BAD
               : run->state == RUN_RUNNING ? STYLE_GOOD
               : run->stale                ? STYLE_WARN
                                           : STYLE_PLAIN;
    bool is_figure = column == VALID_AUC || column == TEST_AUC || column == PROTOCOL;
    return is_figure && run_is_leaky(run) ? STYLE_WARN
           : column == BASELINE_AUC       ? STYLE_DIM
                                          : STYLE_PLAIN;
}

static void fit_columns(Train *train) {
    static const int FITTED[] = {NAME, DATASET, PROTOCOL, DIFFERENCES, MODEL, EXPERIMENT};
    memcpy(train->columns, COLUMNS, sizeof COLUMNS);
    Buffer text = {0};
    for (const int *column = FITTED; column < FITTED + COUNT_OF(FITTED); column++) {
        int widest = 1;
        for (int row = 0; row < train->count && widest < COLUMNS[*column].width; row++) {
            buffer_truncate(&text, 0);
            cell_text(train, row, *column, &text);
            widest = MAX(widest, text_width(buffer_text(&text)));
        }
        train->columns[*column].width = MIN(widest, COLUMNS[*column].width);
    }
    buffer_free(&text);
}

static void put_newest_first(Run *runs, Selection *selections, int count) {
    for (int i = 0, j = count - 1; i < j; i++, j--) {
        Run run = runs[j];
        Selection selection = selections[j];
        runs[j] = runs[i];
        selections[j] = selections[i];
        runs[i] = run;
        selections[i] = selection;
    }
}

void results_read(App *app, Train *train) {
    Arena storage = {0};
    Run *runs;
    Selection *selections;
    int count;
    Error error;
    bool ok = selection_list_runs(app_workspace(app), &storage, &runs, &count, &selections, &error);
    if (ok)
        put_newest_first(runs, selections, count);
    const char **differences = ok ? runs_differences(runs, count, true, true, &storage) : NULL;
    if (!ok || !arena_ok(&storage, &error)) {
        arena_free(&storage);
        app_status(app, "%s", error.message);
        return;
    }
    const Run *selected = results_selected(train);
    int64_t selected_id = selected ? selected->id : 0;
    arena_free(&train->storage);
    train->storage = storage;
    train->runs = runs;
    train->selections = selections;
    train->differences = differences;
    train->count = count;
    fit_columns(train);
    train->list.frozen = PROTOCOL + 1;
    list_set(&train->list, (ListSource){.columns = train->columns,
                                        .column_count = RESULT_COLUMNS,
                                        .rows = count,
                                        .context = train,
                                        .text = cell_text,
                                        .number = cell_number,
                                        .style = cell_style});
    if ((selected = results_find(train, selected_id)))
        list_select(&train->list, (int)(selected - runs));
}

const Run *results_selected(const Train *train) {
    int row = list_row(&train->list);
    return row < 0 ? NULL : &train->runs[row];
}

const Run *results_find(const Train *train, int64_t id) {
    for (int row = 0; row < train->count; row++)
        if (train->runs[row].id == id)
            return &train->runs[row];
    return NULL;
}

const Run *results_named(const Train *train, const char *name) {
    for (int row = 0; row < train->count; row++)
        if (!strcmp(train->runs[row].name, name))
            return &train->runs[row];
    return NULL;
}

void results_select(Train *train, const char *name) {
    const Run *run = results_named(train, name);
    if (!run)
        return;
    list_clear_filter(&train->list);
    list_select(&train->list, (int)(run - train->runs));
}

static void draw_progress(const Task *task, Rect line) {
    const Progress *progress = task_progress(task);
    const char *stage = progress->stage;
    chart_bar(rect_cut_left(&line, line.width / 3), STYLE_GOOD, progress_fraction(progress));
    Buffer text = {0};
    buffer_printf(&text, " %s", stage ? stage : "");
    task_add_figures(task, &text);
    draw_text(line, STYLE_PLAIN, buffer_text(&text));
    buffer_free(&text);
}

void results_draw_status(const Train *train, Rect line) {
    const Run *run = results_selected(train);
    if (!run)
        return;
    const Task *task = queue_task(&train->queue, run->id);
    bool waiting = run_queue_find(&train->queue.runs, run->id);
    const char *age = run->stale && run->state == RUN_RUNNING ? _("stale")
                      : run_lacks_added_answers(run) && run->state != RUN_QUEUED
                          ? _("answers added since")
                          : NULL;
    if (age)
        draw_right(rect_cut_right(&line, text_width(age) + 2), STYLE_WARN, age);
    if (task)
        draw_progress(task, line);
    else if (waiting)
        draw_printf(line, STYLE_DIM, _("Waiting for its turn: %d runs train at once."),
                    run_queue_at_once(&train->queue.runs));
    else if (run->state == RUN_FAILED)
        draw_text(line, STYLE_BAD, run->note);
    else if (run->state == RUN_RUNNING)
        draw_text(line, STYLE_DIM, _("Another process is training it."));
    else if (results_caveat(run))
        draw_text(line, STYLE_WARN, results_caveat(run));
    else if (run->state != RUN_DONE)
        draw_text(line, STYLE_DIM, _("It has not finished; r resumes it."));
    else if (run_is_external(run))
        draw_text(line, STYLE_DIM, _("This run holds another tool's predictions."));
    else if (*run->experiment)
        draw_printf(line, STYLE_DIM, "%s  %s", run->name, train->differences[run - train->runs]);
    else
        draw_printf(line, STYLE_DIM, "%s  %s", run->model, run->settings);
}
