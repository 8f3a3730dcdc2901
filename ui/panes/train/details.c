/* Everything that is stored about the selected run. */
#include "base/text.h"
#include "research/run_facts.h"
#include "ui/panes/train/train.h"

enum { LABEL_CELLS = 12, FIGURE_CELLS = 10 };

static void add_padded(Buffer *out, const char *text, int cells) {
    buffer_printf(out, "%s%*s", text, MAX(1, cells - text_width(text)), "");
}

static void add_metrics(Buffer *out, const char *label, Metrics metrics) {
    if (isnan(metrics.log_loss))
        return;
    double figures[] = {metrics.auc, metrics.accuracy, metrics.log_loss, metrics.rmse,
                        metrics.calibration_error};
    add_padded(out, label, LABEL_CELLS);
    for (int i = 0; i < COUNT_OF(figures); i++) {
        if (isnan(figures[i]))
            add_padded(out, "-", FIGURE_CELLS);
        else
            buffer_printf(out, "%-*.4f", FIGURE_CELLS, figures[i]);
    }
    buffer_add_text(out, "\n");
}

static void add_figures(Buffer *out, const Run *run) {
    const char *titles[] = {_("AUC"), _("accuracy"), _("log loss"), _("RMSE"), _("ECE")};
    add_padded(out, "", LABEL_CELLS);
    for (int i = 0; i < COUNT_OF(titles); i++)
        add_padded(out, titles[i], FIGURE_CELLS);
    buffer_add_text(out, "\n");
    add_metrics(out, _("validation"), run->valid);
    add_metrics(out, _("test"), run->test);
    add_metrics(out, _("baseline"), run->baseline);
    if (run->epochs)
        buffer_printf(out, _("The best epoch was %d of %d, after %.1f of %.1f seconds.\n"),
                      run->best_epoch, run->epochs, run->seconds_to_best, run->seconds);
}

static void describe(const Train *train, const Run *run, Buffer *out) {
    const char *const facts[][2] = {
        {_("model"), run->model},
        {_("settings"), run->settings},
        {_("dataset"), run->dataset},
        {_("protocol"), run_protocol_label(run)},
        {_("experiment"), run->experiment},
        {_("Start from"), run->origin},
        {_("frozen"), run->frozen},
        {_("state"), results_state(train, run)},
        {_("note"), *run->note ? _(run->note) : ""},
        {_("created"), run->created},
    };
    if (results_caveat(run))
        buffer_printf(out, "%s\n", results_caveat(run));
    if (run->has_weights || run_is_external(run))
        add_figures(out, run);
    for (int i = 0; i < COUNT_OF(facts); i++) {
        if (!*facts[i][1])
            continue;
        add_padded(out, facts[i][0], LABEL_CELLS);
        buffer_printf(out, "%s\n", facts[i][1]);
    }
    if (run->fold == FOLD_WHOLE_CLASS)
        buffer_printf(out, _("Fitted on the whole class, with seed %d, on %d threads."), run->seed,
                      run->threads);
    else if (run_is_external(run))
        buffer_printf(out, _("Fold %d."), run->fold);
    else
        buffer_printf(out, _("Fold %d, with seed %d, on %d threads."), run->fold, run->seed,
                      run->threads);
}

void details_draw(App *app UNUSED, Train *train, Rect area, bool focused) {
    const Run *run = results_selected(train);
    buffer_truncate(&train->details.text, 0);
    describe(train, run, &train->details.text);
    text_view_draw(&train->details, draw_box(area, run->name, focused));
}
