/* The selected run's ROC curve, calibration and slices, from one pass of predictions. */
#include "research/diagnose.h"
#include "ui/panes/train/train.h"
#include "ui/widgets/chart.h"

static bool diagnose(void *context, Progress *progress, Error *error) {
    StudyResult *result = context;
    const StudyRequest *request = result->head.request;
    Table *tables = result->tables;
    Scored scored;
    bool ok = scored_load(result->head.workspace, request->names[0], request->validation,
                          result->head.log, &scored, progress, error) &&
              diagnose_slices(&scored, &tables[TABLE_OF_SLICES], error) &&
              diagnose_roc(&scored, &tables[TABLE_OF_ROC], error) &&
              diagnose_calibration(&scored, &tables[TABLE_OF_CALIBRATION], error);
    scored_free(&scored);
    return ok && study_finish(result, error);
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

bool diagnosis_draw_until_ready(App *app, Train *train, Study *study,
                                const DerivedType types[static 2],
                                void (*show)(List *list, Table *tables), Rect area) {
    const Run *run = results_selected(train);
    if (run->state != RUN_DONE) {
        study_draw_absent(study, area, _("Nothing to show"),
                          _("This view needs a run that has finished."));
        return false;
    }
    bool is_current = shared_dataset(app) && !strcmp(shared_dataset(app), run->dataset);
    StudyRequest request =
        study_request(run->name, NULL, results_on_validation(train, run), study_stamp(run));
    return study_draw_until_ready(app, study, &types[is_current], &request, show, area);
}

static bool draw_until_ready(App *app, Train *train, Rect area) {
    static const DerivedType TYPES[] = {
        STUDY_TYPE(N_("Scoring the run"), DERIVED_FROM_WORKSPACE, diagnose),
        STUDY_TYPE(N_("Scoring the run"), DERIVED_FROM_LOG, diagnose)};
    return diagnosis_draw_until_ready(app, train, &train->diagnosis, TYPES, show_slices, area);
}

void diagnosis_draw_protocol(const Train *train, Rect box) {
    const Run *run = results_selected(train);
    study_draw_note(box, results_on_validation(train, run), run_protocol_label(run));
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
    Series own = study_series(&tables[TABLE_OF_ROC], ROC_FALSE, ROC_TRUE, &arena);
    Series baseline =
        study_series(&tables[TABLE_OF_ROC], ROC_BASELINE_FALSE, ROC_BASELINE_TRUE, &arena);
    own.name = arena_printf(&arena, _("AUC %.4f"), table_cell(slices, 0, SLICE_AUC)->real);
    baseline.name =
        arena_printf(&arena, _("baseline %.4f"), table_cell(slices, 0, SLICE_BASELINE_AUC)->real);
    Rect left = rect_cut_left(&area, area.width / 2);
    draw_unit_chart(draw_box(left, _("ROC: true positive rate"), focused), baseline, own,
                    _("false positive rate"));
    diagnosis_draw_protocol(train, left);

    static const double ENDS[] = {0, 1};
    own = study_series(&tables[TABLE_OF_CALIBRATION], BIN_PREDICTED, BIN_OBSERVED, &arena);
    own.name = _("observed");
    draw_unit_chart(draw_box(area, _("Calibration: share right"), focused),
                    (Series){.name = _("ideal"), .x = ENDS, .y = ENDS, .count = 2}, own,
                    _("predicted"));
    diagnosis_draw_protocol(train, area);
    arena_free(&arena);
}

void diagnosis_draw_slices(App *app, Train *train, Rect area, bool focused) {
    if (!draw_until_ready(app, train, area))
        return;
    list_draw(&train->diagnosis.list, draw_box(area, results_selected(train)->name, focused),
              focused);
    diagnosis_draw_protocol(train, area);
}
