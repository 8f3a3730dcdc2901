/* The selected run's AUC by the length of the history, and by steps ahead. */
#include "research/horizon.h"
#include "research/run_facts.h"
#include "ui/panes/train/train.h"

static bool measure(void *context, Progress *progress, Error *error) {
    StudyResult *result = context;
    const StudyRequest *request = result->head.request;
    Workspace *workspace = result->head.workspace;
    Scored scored;
    bool ok = scored_load(workspace, request->names[0], request->validation, result->head.log,
                          &scored, progress, error) &&
              horizon_lengths(&scored, &result->tables[TABLE_OF_LENGTHS], error) &&
              (run_is_leaky(&scored.run) || run_is_external(&scored.run) ||
               horizon_ahead(workspace, &scored, USUAL_STEPS, &result->tables[TABLE_OF_STEPS],
                             progress, error));
    scored_free(&scored);
    return ok && study_finish(result, error);
}

/* The legend has the AUC of the first and last rows. */
static void draw_auc(const Table *table, Rect inside, const char *x_label, Arena *arena) {
    Series series[] = {study_series(table, -1, HORIZON_BASELINE_AUC, arena),
                       study_series(table, -1, HORIZON_AUC, arena)};
    int count = series[1].count;
    ChartTick *ticks = ARENA_NEW(arena, ChartTick, count);
    if (arena->failed)
        return;
    series[0].name = _("baseline");
    series[0].style = STYLE_DIM;
    series[1].name = arena_printf(arena, _("%.4f to %.4f"), series[1].y[0], series[1].y[count - 1]);
    series[1].style = style_series(0);
    for (int row = 0; !x_label && row < count; row++) {
        const char *range = table_cell(table, row, HORIZON_KEY)->text;
        ticks[row].x = row + 1;
        snprintf(ticks[row].label, sizeof ticks->label, "%.*s+", (int)strcspn(range, " +"), range);
    }
    chart_lines(inside, &(Chart){series, COUNT_OF(series), .x_label = x_label,
                                 .ticks = x_label ? NULL : ticks, .tick_count = count});
}

void horizon_draw(App *app, Train *train, Rect area, bool focused) {
    static const DerivedType TYPES[] = {
        STUDY_TYPE(N_("Scoring the run"), DERIVED_FROM_WORKSPACE, measure),
        STUDY_TYPE(N_("Scoring the run"), DERIVED_FROM_LOG, measure)};
    if (!diagnosis_draw_until_ready(app, train, &train->horizon, TYPES, NULL, area))
        return;
    const Table *tables = train->horizon.tables;
    Arena arena = {0};
    Rect left = rect_cut_left(&area, area.width / 2);
    draw_auc(&tables[TABLE_OF_LENGTHS], draw_box(left, _("AUC by earlier answers"), focused), NULL,
             &arena);
    diagnosis_draw_protocol(train, left);
    Rect inside = draw_box(area, _("AUC by steps ahead"), focused);
    if (table_rows(&tables[TABLE_OF_STEPS]))
        draw_auc(&tables[TABLE_OF_STEPS], inside, _("steps ahead"), &arena);
    else
        draw_empty(inside, _("Nothing to show"), _("This needs a strict run of ktlab's own."));
    diagnosis_draw_protocol(train, area);
    arena_free(&arena);
}
