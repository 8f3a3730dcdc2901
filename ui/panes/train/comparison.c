/* The selected run against another, with an interval from resampling students. */
#include "research/compare.h"
#include "ui/panes/train/train.h"

static bool compare(void *context, Progress *progress, Error *error) {
    StudyResult *result = context;
    const StudyRequest *request = result->head.request;
    Comparison comparison = {.runs = {request->names[0], request->names[1]},
                             .validation = request->validation,
                             .resamples = USUAL_RESAMPLES,
                             .seed = USUAL_SEED};
    return compare_runs(result->head.workspace, &comparison, result->tables, progress, error) &&
           study_finish(result, error);
}

static void show(List *list, Table *tables) {
    static const char *const TITLES[COMPARE_PROTOCOL + 1] = {
        [COMPARE_METRIC] = N_("metric"),  [COMPARE_FIRST] = N_("first"),
        [COMPARE_SECOND] = N_("second"),  [COMPARE_BASELINE] = N_("base"),
        [COMPARE_DIFFERENCE] = N_("gap"), [COMPARE_LOW] = /* xgettext:no-c-format */ N_("95% from"),
        [COMPARE_HIGH] = N_("to"),        [COMPARE_P_VALUE] = N_("p"),
        [COMPARE_BETTER] = N_("better"),
    };
    list_set_table(list, tables, TITLES);
}

static void picked(App *app UNUSED, void *context, int index UNUSED, const char *item) {
    Train *train = context;
    const Run *first = results_find(train, train->subject);
    char second[STUDY_NAME_SIZE];
    snprintf(second, sizeof second, "%.*s", (int)strcspn(item, "\t"), item);
    if (!first)
        return;
    train->view = VIEW_COMPARISON;
    train->compared = study_request(first->name, second, false, 0);
}

void comparison_choose(App *app, void *self) {
    Train *train = self;
    const Run *first = results_selected(train);
    Arena arena = {0};
    const char **items = ARENA_NEW(&arena, const char *, train->count);
    int count = 0;
    for (const Run *run = train->runs; items && run < train->runs + train->count; run++)
        if (run != first && run->state == RUN_DONE && !run->stale && !compare_obstacle(first, run))
            items[count++] = arena_printf(&arena, "%s\t%s %s", run->name, run->model,
                                          train->differences[run - train->runs]);
    Error error;
    train->subject = first->id;
    if (!arena_ok(&arena, &error))
        app_error(app, &error);
    else if (count)
        dialog_pick(app, _("Compare with"), items, count, 0, picked, train);
    else
        app_status(app, "%s", _("No other finished run has this dataset, protocol and fold."));
    arena_free(&arena);
}

static void draw_verdict(const Study *study, Rect area) {
    const Table *table = study->tables;
    const Cell *better = table_cell(table, 0, COMPARE_BETTER);
    Buffer text = {0};
    if (better->kind == CELL_TEXT)
        buffer_printf(&text, _("%s has the higher AUC: the interval leaves out zero."),
                      better->text);
    else
        buffer_add_text(&text, _("Neither AUC is surely higher: the interval holds zero."));
    buffer_add_text(&text, "\n");
    buffer_printf(&text,
                  _("The interval comes from %d resamples of the %d students. It does not cover "
                    "the luck of the seed."),
                  USUAL_RESAMPLES, (int)table_cell(table, 0, COMPARE_STUDENTS)->integer);
    draw_wrapped(area, STYLE_PLAIN, buffer_text(&text));
    buffer_free(&text);
}

void comparison_draw(App *app, Train *train, Rect area, bool focused) {
    Study *study = &train->comparison;
    static const DerivedType TYPE =
        STUDY_TYPE(N_("Comparing two runs"), DERIVED_FROM_WORKSPACE, compare);
    StudyRequest *request = &train->compared;
    if (!*request->names[0]) {
        study_draw_absent(study, area, _("No comparison yet"),
                          _("Select a finished run, and press = to compare it with another."));
        return;
    }
    request->stamp = request->validation = 0;
    for (int i = 0; i < COUNT_OF(request->names); i++) {
        const Run *run = results_named(train, request->names[i]);
        request->stamp += study_stamp(run);
        request->validation |= run && results_on_validation(train, run);
    }
    if (!study_draw_until_ready(app, study, &TYPE, request, show, area))
        return;
    char text[3 * STUDY_NAME_SIZE];
    snprintf(text, sizeof text, _("%s (first) against %s (second)"), request->names[0],
             request->names[1]);
    Rect inside = draw_box(area, text, focused);
    list_draw(&study->list, rect_cut_top(&inside, (int)table_rows(study->tables) + 1), focused);
    rect_cut_top(&inside, 1);
    draw_verdict(study, rect_inset(inside, 1, 0));
    study_draw_note(area, request->validation,
                    table_cell(study->tables, 0, COMPARE_PROTOCOL)->text);
}
