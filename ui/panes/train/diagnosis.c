/* The selected run's ROC curve, calibration and slices, from one pass of predictions. */
#include "research/diagnose.h"
#include "ui/panes/train/train.h"
#include "ui/widgets/chart.h"

static bool diagnose(const StudyRequest *request, Workspace *workspace, Table *tables,
                     Progress *progress, Error *error) {
    Scored scored;
    bool ok = scored_load(workspace, request->names[0], request->validation, request->log, &scored,
                          progress, error) &&
              diagnose_slices(&scored, &tables[TABLE_OF_SLICES], error) &&
              diagnose_roc(&scored, &tables[TABLE_OF_ROC], error) &&
              diagnose_calibration(&scored, &tables[TABLE_OF_CALIBRATION], error);
    scored_free(&scored);
    return ok;
}

/* The list shows the table's first two columns as one. */
static void slice_text(void *context, int row, int column, Buffer *out) {
    const Table *slices = context;
    if (column || table_cell(slices, row, SLICE_CONCEPT)->kind == CELL_TEXT)
        table_format_cell(slices, row, SLICE_CONCEPT + column, out);
    else
        buffer_add_text(out, slice_title(table_cell(slices, row, SLICE_NAME)->text));
}

static Style slice_style(void *context, int row, int column UNUSED) {
    return table_cell(context, row, SLICE_CONCEPT)->kind == CELL_TEXT ? STYLE_PLAIN : STYLE_BOLD;
}

static void show_slices(List *list, Table *tables) {
    static const ListColumn COLUMNS[] = {{N_("slice or concept"), 0, false},
                                         {N_("answers"), 8, true},
                                         {N_("right"), 6, true},
                                         {N_("AUC"), 6, true},
                                         {N_("base"), 6, true},
                                         {N_("accuracy"), 6, true},
                                         {N_("log loss"), 6, true}};
    list_set(list, (ListSource){.columns = COLUMNS,
                                .column_count = COUNT_OF(COLUMNS),
                                .rows = (int)table_rows(&tables[TABLE_OF_SLICES]),
                                .context = &tables[TABLE_OF_SLICES],
                                .text = slice_text,
                                .style = slice_style});
}

static const StudyType DIAGNOSIS = {N_("Scoring the run"), diagnose, show_slices};

static bool draw_until_ready(App *app, Train *train, Rect area) {
    const Run *run = results_selected(train);
    if (run->state != RUN_DONE) {
        train->diagnosis.ready = false;
        train->diagnosis.retry = true;
        draw_empty(draw_box(area, NULL, false), _("Nothing to show"),
                   _("This view needs a run that has finished."));
        return false;
    }
    bool is_current = shared_dataset(app) && !strcmp(shared_dataset(app), run->dataset);
    study_ask(app, &train->diagnosis, &DIAGNOSIS,
              (StudyRequest){.names = {run->name},
                             .validation = train->validation,
                             .stamp = study_stamp(run),
                             .log = is_current ? shared_log(app) : NULL});
    return study_draw_until_ready(&train->diagnosis, area);
}

static void draw_protocol(const Train *train, Rect box) {
    const Run *run = results_selected(train);
    study_draw_note(box, train->validation || !run_has_test_fold(run), run_protocol_label(run));
}

static Series series_of(const Table *table, int x_column, int y_column, Arena *arena) {
    int count = (int)table_rows(table);
    double *x = ARENA_NEW(arena, double, count), *y = ARENA_NEW(arena, double, count);
    if (arena->failed)
        return (Series){0};
    for (int row = 0; row < count; row++) {
        x[row] = table_cell(table, row, x_column)->real;
        y[row] = table_cell(table, row, y_column)->real;
    }
    return (Series){.x = x, .y = y, .count = count};
}

/* The run's curve is drawn last, over the one that it is set against. */
static void draw_unit_chart(Rect inside, Series reference, Series own, const char *x_label) {
    reference.style = STYLE_DIM;
    own.style = style_series(0);
    chart_lines(inside, &(Chart){.series = (Series[]){reference, own},
                                 .series_count = 2,
                                 .x_high = 1,
                                 .y_high = 1,
                                 .x_label = x_label});
}

void diagnosis_draw_roc(App *app, Train *train, Rect area, bool focused) {
    if (!draw_until_ready(app, train, area))
        return;
    const Table *tables = train->diagnosis.tables, *slices = &tables[TABLE_OF_SLICES];
    Arena arena = {0};
    Series own = series_of(&tables[TABLE_OF_ROC], ROC_FALSE, ROC_TRUE, &arena);
    Series baseline =
        series_of(&tables[TABLE_OF_ROC], ROC_BASELINE_FALSE, ROC_BASELINE_TRUE, &arena);
    own.name = arena_printf(&arena, _("AUC %.4f"), table_cell(slices, 0, SLICE_AUC)->real);
    baseline.name =
        arena_printf(&arena, _("baseline %.4f"), table_cell(slices, 0, SLICE_BASELINE_AUC)->real);
    Rect left = rect_cut_left(&area, area.width / 2);
    draw_unit_chart(draw_box(left, _("ROC: true positive rate"), focused), baseline, own,
                    _("false positive rate"));
    draw_protocol(train, left);

    static const double ENDS[] = {0, 1};
    own = series_of(&tables[TABLE_OF_CALIBRATION], BIN_PREDICTED, BIN_OBSERVED, &arena);
    own.name = _("observed");
    draw_unit_chart(draw_box(area, _("Calibration: share right"), focused),
                    (Series){.name = _("ideal"), .x = ENDS, .y = ENDS, .count = 2}, own,
                    _("predicted"));
    draw_protocol(train, area);
    arena_free(&arena);
}

void diagnosis_draw_slices(App *app, Train *train, Rect area, bool focused) {
    if (!draw_until_ready(app, train, area))
        return;
    list_draw(&train->diagnosis.list, draw_box(area, results_selected(train)->name, focused),
              focused);
    draw_protocol(train, area);
}
