/* The selected run against another, with an interval from resampling students. */
#include "research/compare.h"
#include "ui/panes/train/train.h"

#include <limits.h>

static bool compare(const StudyRequest *request, Workspace *workspace, Table *tables,
                    Progress *progress, Error *error) {
    Comparison comparison = {.runs = {request->names[0], request->names[1]},
                             .validation = request->validation,
                             .resamples = USUAL_RESAMPLES,
                             .seed = USUAL_SEED};
    return compare_runs(workspace, &comparison, tables, progress, error);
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

static const StudyType COMPARISON = {N_("Comparing two runs"), compare, show};

static void ask(App *app, Train *train, const char *first, const char *second) {
    study_ask(app, &train->comparison, &COMPARISON,
              (StudyRequest){.names = {first, second},
                             .validation = train->validation,
                             .stamp = study_stamp(results_named(train, first)) +
                                      study_stamp(results_named(train, second))});
}

static void picked(App *app, void *context, int index UNUSED, const char *item) {
    Train *train = context;
    const Run *first = results_find(train, train->subject);
    char second[PATH_MAX];
    snprintf(second, sizeof second, "%.*s", (int)strcspn(item, "\t"), item);
    if (!first)
        return;
    train->view = VIEW_COMPARISON;
    train->comparison.retry = true;
    ask(app, train, first->name, second);
}

void comparison_choose(App *app, void *self) {
    Train *train = self;
    const Run *first = results_selected(train);
    Arena arena = {0};
    const char **items = ARENA_NEW(&arena, const char *, train->count);
    int count = 0;
    for (const Run *run = train->runs; items && run < train->runs + train->count; run++)
        if (run != first && run->state == RUN_DONE && !run->stale && !compare_obstacle(first, run))
            items[count++] = arena_printf(&arena, "%s\t%s", run->name, run->model);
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
    if (!study->request.names[0] || !study->request.names[1]) {
        draw_empty(draw_box(area, NULL, focused), _("No comparison yet"),
                   _("Select a finished run, and press = to compare it with another."));
        return;
    }
    ask(app, train, study->request.names[0], study->request.names[1]);
    if (!study_draw_until_ready(study, area))
        return;
    char text[512];
    snprintf(text, sizeof text, _("%s (first) against %s (second)"), study->request.names[0],
             study->request.names[1]);
    Rect inside = draw_box(area, text, focused);
    list_draw(&study->list, rect_cut_top(&inside, (int)table_rows(study->tables) + 1), focused);
    rect_cut_top(&inside, 1);
    draw_verdict(study, rect_inset(inside, 1, 0));
    const Run *first = results_named(train, study->request.names[0]);
    study_draw_note(area, train->validation || (first && !run_has_test_fold(first)),
                    table_cell(study->tables, 0, COMPARE_PROTOCOL)->text);
}
