/* Loss and AUC against epochs, for the selected run and those that are overlaid. */
#include "base/text.h"
#include "research/labels.h"
#include "research/run_facts.h"
#include "ui/panes/train/train.h"
#include "ui/widgets/chart.h"

bool curves_overlaid(const Train *train, const Run *run) {
    for (int i = 0; i < train->overlaid_count; i++)
        if (train->overlaid[i] == run->id)
            return true;
    return false;
}

/* Also forgets the runs that have been deleted. */
static void take_off(Train *train, int64_t run) {
    int kept = 0;
    for (int i = 0; i < train->overlaid_count; i++)
        if (train->overlaid[i] != run && results_find(train, train->overlaid[i]))
            train->overlaid[kept++] = train->overlaid[i];
    train->overlaid_count = kept;
}

void curves_overlay(Train *train, int64_t run) {
    take_off(train, run);
    if (train->overlaid_count == MOST_OVERLAID)
        take_off(train, train->overlaid[0]);
    train->overlaid[train->overlaid_count++] = run;
}

void curves_toggle_overlay(App *app UNUSED, void *self) {
    const Run *run = results_selected(self);
    if (curves_overlaid(self, run))
        take_off(self, run->id);
    else
        curves_overlay(self, run->id);
    ((Train *)self)->view = VIEW_CURVES;
}

/* The selected run, the overlaid ones and, if there is room, any that are training here.
 * They keep the table's order, so that a curve keeps its colour as the cursor moves. */
static int choose_runs(const Train *train, Run runs[static MOST_OVERLAID + 1]) {
    const Run *selected = results_selected(train);
    int count = 0, room = MOST_OVERLAID - train->overlaid_count;
    for (int row = train->count - 1; row >= 0; row--) {
        const Run *run = &train->runs[row];
        if (run == selected || curves_overlaid(train, run) ||
            (run->state == RUN_RUNNING && run_queue_find(&train->queue.runs, run->id) &&
             room-- > 0))
            runs[count++] = *run;
    }
    return count;
}

static void extend(CurveLine *line, double epoch, double value) {
    if (!isfinite(value) || (line->count && epoch <= line->x[line->count - 1]))
        return;
    line->x[line->count] = epoch;
    line->y[line->count++] = value;
}

/* Batches differ more than epochs do, so each point becomes the mean of the epoch up to it. */
static void smooth(CurveLine *line) {
    for (int last = line->count - 1; last > 0; last--) {
        int count = 1;
        for (; count <= last && line->x[last - count] > line->x[last] - 1; count++)
            line->y[last] += line->y[last - count];
        line->y[last] /= count;
    }
}

static CurveLine new_line(Arena *arena, int room) {
    return (CurveLine){ARENA_NEW(arena, double, room), ARENA_NEW(arena, double, room), 0};
}

static bool read_curve(App *app, Train *train, RunCurve *curve, Error *error) {
    Arena *arena = &train->curve_storage;
    CurvePoint *points;
    int count;
    if (!run_queue_curve(&train->queue.runs, app_workspace(app), curve->run, arena, &points, &count,
                         error))
        return false;
    for (int kind = 0; kind < CURVE_KINDS; kind++)
        curve->lines[kind] = new_line(arena, count);
    for (const CurvePoint *point = points; count-- && !arena->failed; point++) {
        extend(&curve->lines[CURVE_TRAINING_LOSS], point->epoch, point->train_loss);
        extend(&curve->lines[CURVE_VALIDATION_LOSS], point->epoch, point->valid.log_loss);
        extend(&curve->lines[CURVE_AUC], point->epoch, point->valid.auc);
    }
    smooth(&curve->lines[CURVE_TRAINING_LOSS]);
    return arena_ok(arena, error);
}

static bool refresh(App *app, Train *train, Error *error) {
    Run runs[MOST_OVERLAID + 1];
    int count = choose_runs(train, runs);
    bool fresh = train->curves_fresh && count == train->curve_count;
    for (int i = 0; fresh && i < count; i++)
        fresh = train->curves[i].run == runs[i].id;
    if (fresh)
        return true;
    arena_reset(&train->curve_storage);
    const char **labels = runs_labels(runs, count, &train->curve_storage);
    train->curves_fresh = labels || error_memory(error);
    train->curve_count = count;
    for (int i = 0; train->curves_fresh && i < count; i++) {
        train->curves[i] = (RunCurve){runs[i].id, .legend = labels[i]};
        train->curves_fresh = read_curve(app, train, &train->curves[i], error);
    }
    return train->curves_fresh;
}

/* Each curve ends in its number, since colour must not be all that tells them apart. */
static const char *const NUMBERS[MOST_OVERLAID + 1] = {"1", "2", "3", "4", "5", "6", "7"};

static void draw_chart(const Train *train, int kind, Rect area, bool focused) {
    static const char *const TITLES[CURVE_KINDS] = {N_("Training loss"), N_("Validation loss"),
                                                    N_("Validation AUC")};
    Series series[COUNT_OF(train->curves)];
    ChartMark ends[COUNT_OF(train->curves)];
    double last_epoch = 1;
    int drawn = 0;
    for (int i = 0; i < train->curve_count; i++) {
        const CurveLine *line = &train->curves[i].lines[kind];
        const CurveLine *loss = &train->curves[i].lines[CURVE_TRAINING_LOSS];
        if (loss->count)
            last_epoch = fmax(last_epoch, ceil(loss->x[loss->count - 1]));
        if (!line->count)
            continue;
        series[drawn] = (Series){NULL, line->x, line->y, line->count, style_series(i), false};
        ends[drawn++] = (ChartMark){line->x[line->count - 1], line->y[line->count - 1], NUMBERS[i],
                                    style_series(i) | STYLE_BOLD};
    }
    Rect inside = draw_box(area, _(TITLES[kind]), focused);
    if (drawn)
        chart_lines(inside, &(Chart){series, drawn, ends, drawn, .x_high = last_epoch,
                                     .x_label = _("epoch")});
    else
        draw_empty(inside, _("No points yet"),
                   kind == CURVE_TRAINING_LOSS ? _("They come as the run trains.")
                                               : _("One for each epoch."));
}

/* It takes rows while the charts can spare them, and beyond that shortens the names. */
static void draw_legend(const Train *train, Rect *area) {
    enum { SMALLEST_CHART = 8, AROUND_A_NAME = 4 };
    int widest = 0, rows = MAX(1, area->height - SMALLEST_CHART);
    for (int i = 0; i < train->curve_count; i++)
        widest = MAX(widest, text_width(train->curves[i].legend) + AROUND_A_NAME);
    int in_a_row = MAX(area->width / MAX(widest, 1), (train->curve_count + rows - 1) / rows);
    Rect line = {0};
    for (int i = 0; i < train->curve_count; i++) {
        if (i % in_a_row == 0)
            line = rect_cut_top(area, 1);
        Rect place = rect_cut_left(&line, MIN(widest, area->width / in_a_row));
        draw_span(&place, style_series(i) | STYLE_BOLD, " %s ", NUMBERS[i]);
        draw_text(place, style_series(i), train->curves[i].legend);
    }
}

void curves_draw(App *app, Train *train, Rect area, bool focused) {
    Error error;
    if (!refresh(app, train, &error)) {
        task_draw_failure(&error, area);
        return;
    }
    draw_legend(train, &area);
    for (int kind = 0; kind < CURVE_KINDS; kind++)
        draw_chart(train, kind, rect_cut_left(&area, area.width / (CURVE_KINDS - kind)), focused);
}

bool curves_in_view(App *app, const Train *train, Table *table, Error *error) {
    Run runs[MOST_OVERLAID + 1];
    int count = choose_runs(train, runs);
    return curves_table(app_workspace(app), runs, count, table, error);
}
