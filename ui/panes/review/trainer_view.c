/* The dialog that shows a training: its curves, then its figures. */
#include "ui/pane.h"
#include "ui/panes/review/trainer.h"
#include "ui/widgets/chart.h"

enum { WIDEST = 130, TALLEST = 40 };

static const struct {
    const char *title, *const columns[8];
} TABLES[RETRAINED_TABLES] = {
    {N_("Before and after the corrections"),
     {N_("measure"), N_("rows"), N_("start"), N_("before"), N_("after")}},
    {N_("Each term"),
     {NULL, NULL, N_("term"), N_("part"), N_("rows"), N_("precision"), N_("recall"), N_("F1")}},
    {N_("Confusions"), {N_("kind"), N_("expected"), N_("predicted"), N_("count")}},
};

void trainer_show_table(TaggerTrainer *trainer, int table) {
    trainer->shown = table;
    list_free(&trainer->list);
    list_set_table(&trainer->list, &trainer->result.tables[table], TABLES[table].columns);
}

static void draw_curves(const TaggerTrainer *trainer, Rect area) {
    int points = trainer->points;
    Series series[CURVES] = {
        {.name = _("training loss")}, {.name = _("validation loss")}, {.name = _("validation F1")}};
    for (int curve = 0; curve < CURVES; curve++) {
        series[curve].y = trainer->curves[curve];
        series[curve].count = points;
        series[curve].style = style_series(curve);
    }
    Chart chart = {series, CURVE_VALID_F1, .x_low = 1, .x_label = _("epoch"),
                   .x_high = MAX(2, trainer->request.settings.epochs)};
    chart_lines(rect_inset(rect_cut_left(&area, area.width * 3 / 5), 1, 0), &chart);
    chart.series += CURVE_VALID_F1;
    chart.series_count = 1;
    chart_lines(rect_inset(area, 1, 0), &chart);
}

static void draw_result(App *app, TaggerTrainer *trainer, Rect area) {
    Buffer summary = {0};
    retrained_describe(&trainer->result, &summary);
    Rect note = rect_cut_bottom(&area, wrap_height(buffer_text(&summary), area.width - 2));
    draw_wrapped(rect_inset(note, 1, 0), STYLE_DIM, buffer_text(&summary));
    buffer_free(&summary);
    list_draw_boxed(&trainer->list, area, _(TABLES[trainer->shown].title), true);
    app_hints(app, trainer->request.path ? _("Enter use this tagger  Tab next table  Esc close")
                                         : _("Tab next table  Esc close"));
}

static void draw(App *app, void *self, Rect screen) {
    TaggerTrainer *trainer = *(TaggerTrainer **)self;
    Rect area =
        dialog_frame(screen, _("Training a tagger"), MIN(screen.width - 2, WIDEST), TALLEST);
    if (trainer->failed && !trainer->task) {
        bool stopped = trainer->failure.kind == ERROR_STOPPED;
        draw_empty(area, stopped ? _("Cancelled") : _("That did not work"),
                   stopped ? _("No model was written.") : trainer->failure.message);
        return;
    }
    draw_curves(trainer, rect_cut_top(&area, area.height * (trainer->task ? 7 : 4) / 10));
    if (!trainer->task) {
        draw_result(app, trainer, area);
        return;
    }
    task_draw(trainer->task, area);
    app_hints(app, _("Esc go on in the background  Del cancel"));
}

static void use(App *app, void *self, const TaggerTrainer *trainer) {
    dialog_close(app, self);
    trainer_use_tagger(app, trainer->path);
}

static bool key(App *app, void *self, const Key *pressed) {
    TaggerTrainer *trainer = *(TaggerTrainer **)self;
    int32_t code = key_command(pressed);
    if (trainer->task && (code == K_DELETE || code == 'x'))
        task_stop(trainer->task, STOP_CANCEL);
    if (trainer->task || trainer->failed)
        return false;
    if (code == K_TAB)
        trainer_show_table(trainer, (trainer->shown + 1) % RETRAINED_TABLES);
    else if (code == K_ENTER && trainer->request.path && !trainer->list.filtering)
        use(app, self, trainer);
    else
        return list_key(&trainer->list, pressed) != LIST_IGNORED;
    return true;
}

static void release(void *self) {
    (*(TaggerTrainer **)self)->watched = false;
}

void trainer_show(App *app, TaggerTrainer *trainer) {
    static const DialogType VIEW = {sizeof(TaggerTrainer *), draw, key, release};
    TaggerTrainer **self = dialog_open(app, &VIEW);
    if (self) {
        *self = trainer;
        trainer->watched = true;
    }
}
