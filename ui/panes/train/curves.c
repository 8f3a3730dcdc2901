/* Loss and AUC against epochs, for the selected run and those that are overlaid. */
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
    train->view = VIEW_CURVES;
}

void curves_toggle_overlay(App *app UNUSED, void *self) {
    const Run *run = results_selected(self);
    if (curves_overlaid(self, run))
        take_off(self, run->id);
    else
        curves_overlay(self, run->id);
}

/* The selected run, the overlaid ones and, if there is room, any that are training here.
 * They keep the table's order, so that a curve keeps its colour as the cursor moves. */
static int choose_runs(const Train *train, const Run *runs[static MOST_OVERLAID + 1]) {
    const Run *selected = results_selected(train);
    int count = 0, room = MOST_OVERLAID - train->overlaid_count;
    for (int row = train->count - 1; row >= 0; row--) {
        const Run *run = &train->runs[row];
        if (run == selected || curves_overlaid(train, run) ||
            (run->state == RUN_RUNNING && run_queue_holds(&train->queue, run->id) && room-- > 0))
            runs[count++] = run;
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

static bool read_curve(App *app, Train *train, const Run *run, Curve *curve, Error *error) {
    Arena *arena = &train->curve_storage;
    CurvePoint *stored, *live;
    int stored_count, live_count = run_queue_live_points(&train->queue, run->id, arena, &live);
    if (!runs_curve(app_workspace(app), run->id, arena, &stored, &stored_count, error))
        return false;
    int count = stored_count + live_count;
    *curve =
        (Curve){run->id, arena_printf(arena, run_is_leaky(run) ? _("leaky %s") : "%s", run->name),
                new_line(arena, count), new_line(arena, count)};
    for (int i = 0; i < count && !arena->failed; i++) {
        const CurvePoint *point = i < stored_count ? &stored[i] : &live[i - stored_count];
        extend(&curve->loss, point->epoch, point->train_loss);
        extend(&curve->auc, point->epoch, point->valid.auc);
    }
    smooth(&curve->loss);
    return arena_ok(arena, error);
}

static bool refresh(App *app, Train *train, Error *error) {
    const Run *runs[MOST_OVERLAID + 1];
    int count = choose_runs(train, runs);
    bool fresh = train->curves_fresh && count == train->curve_count;
    for (int i = 0; fresh && i < count; i++)
        fresh = train->curves[i].run == runs[i]->id;
    if (fresh)
        return true;
    arena_reset(&train->curve_storage);
    train->curves_fresh = true;
    train->curve_count = count;
    for (int i = 0; train->curves_fresh && i < count; i++)
        train->curves_fresh = read_curve(app, train, runs[i], &train->curves[i], error);
    return train->curves_fresh;
}

static void draw_chart(const Train *train, bool of_auc, Rect area, bool focused) {
    Series series[COUNT_OF(train->curves)];
    double last_epoch = 1;
    int points = 0;
    for (int i = 0; i < train->curve_count; i++) {
        const Curve *curve = &train->curves[i];
        const CurveLine *line = of_auc ? &curve->auc : &curve->loss;
        series[i] = (Series){curve->legend, line->x, line->y, line->count, style_series(i), false};
        points += line->count;
        if (curve->loss.count)
            last_epoch = fmax(last_epoch, ceil(curve->loss.x[curve->loss.count - 1]));
    }
    Rect inside = draw_box(area, of_auc ? _("Validation AUC") : _("Training loss"), focused);
    if (points)
        chart_lines(inside, &(Chart){.series = series,
                                     .series_count = train->curve_count,
                                     .x_high = last_epoch,
                                     .x_label = _("epoch")});
    else
        draw_empty(inside, _("No points yet"),
                   of_auc ? _("One comes at the end of each epoch.")
                          : _("They come as the run trains."));
}

void curves_draw(App *app, Train *train, Rect area, bool focused) {
    Error error;
    if (!refresh(app, train, &error)) {
        task_draw_failure(&error, area);
        return;
    }
    draw_chart(train, false, rect_cut_left(&area, area.width / 2), focused);
    draw_chart(train, true, area, focused);
}

void curves_export(App *app, const Train *train) {
    const Run *chosen[MOST_OVERLAID + 1];
    Run runs[COUNT_OF(chosen)];
    int count = choose_runs(train, chosen);
    for (int i = 0; i < count; i++)
        runs[i] = *chosen[i];
    Table table = {0};
    Error error;
    if (curves_table(app_workspace(app), runs, count, &table, &error))
        dialog_export_table(app, "curves.csv", &table);
    else
        app_error(app, &error);
    table_free(&table);
}
