/* Figures of runs. */
#include "base/i18n.h"
#include "research/figures/figures.h"
#include "research/figures/svg.h"

#include <math.h>

enum { WIDTH = 300, HEIGHT = 240, GAP = 85, LEGEND_GAP = 16 };

/* A figure must not lose the warning that its table carries. */
static void name_protocol(Svg *svg, const Table *table) {
    const char **protocol = figure_texts(svg, table, "protocol");
    if (protocol)
        svg_text(svg, 0, -14, ANCHOR_START,
                 arena_printf(&svg->arena, _("protocol: %s"), protocol[0]));
}

bool figure_curves(const Table *table, FILE *out, Error *error) {
    static const char *const PANELS[][2] = {{"train_loss", N_("Training loss")},
                                            {"valid_log_loss", N_("Validation loss")},
                                            {"valid_auc", N_("Validation AUC")}};
    Svg svg = {0};
    Names labels = {0};
    int count = (int)table_rows(table);
    double *epoch = figure_numbers(&svg, table, "epoch");
    const double *seconds = figure_numbers(&svg, table, "train_seconds");
    for (int row = 0; !svg.arena.failed && row < count; row++)
        epoch[row] = isnan(seconds[row]) ? NAN : epoch[row]; /* single batches are mostly noise */
    const int *run = figure_groups(&svg, figure_texts(&svg, table, "label"), count, &labels);
    for (int panel = 0; count && panel < COUNT_OF(PANELS); panel++) {
        Axes axes = {panel * (WIDTH + GAP),
                     0,
                     WIDTH,
                     HEIGHT,
                     .x = {_("epoch"), 0, 1, .whole = true},
                     axis_empty(_(PANELS[panel][1]))};
        const double *y = figure_numbers(&svg, table, PANELS[panel][0]);
        if (svg.arena.failed)
            break;
        for (int row = 0; row < count; row++) {
            axis_include(&axes.x, epoch[row]);
            axis_include(&axes.y, isnan(epoch[row]) ? NAN : y[row]);
        }
        svg_axes(&svg, &axes);
        figure_lines(&svg, &axes, epoch, y, run, count, labels.count);
    }
    for (int i = 0; i < labels.count; i++)
        svg_legend(&svg, 0, HEIGHT + 46, i, i, labels.text[i]);
    names_free(&labels);
    return svg_finish(&svg, _("Curves"), out, error);
}

/* The run's line, over one that it is set against. */
typedef struct {
    const char *title;
    Axes axes;
    const char *x, *y;                     /* keys; without `x`, the rows are 0, 1, 2... */
    const char *reference_x, *reference_y; /* keys; without them, the diagonal */
    const char *name, *reference_name;
} LinePair;

static bool draw_pair(Svg *svg, const Table *table, LinePair pair, FILE *out, Error *error) {
    static const double ENDS[] = {0, 1};
    int count = (int)table_rows(table);
    double *x = figure_numbers(svg, table, pair.x ? pair.x : "");
    const double *y = figure_numbers(svg, table, pair.y);
    const double *base_x = pair.reference_x ? figure_numbers(svg, table, pair.reference_x) : x;
    const double *base_y = pair.reference_y ? figure_numbers(svg, table, pair.reference_y) : NULL;
    if (count && !svg->arena.failed) {
        for (int row = 0; row < count; row++) {
            x[row] = pair.x ? x[row] : row;
            axis_include(&pair.axes.x, x[row]);
            axis_include(&pair.axes.y, y[row]);
            axis_include(&pair.axes.y, base_y ? base_y[row] : NAN);
        }
        svg_axes(svg, &pair.axes);
        svg_line(svg, &pair.axes, base_y ? base_x : ENDS, base_y ? base_y : ENDS,
                 base_y ? count : 2, SVG_REFERENCE);
        svg_line(svg, &pair.axes, x, y, count, 0);
        svg_legend(svg, pair.axes.width + LEGEND_GAP, 0, 0, 0, pair.name);
        svg_legend(svg, pair.axes.width + LEGEND_GAP, 0, 1, SVG_REFERENCE, pair.reference_name);
        name_protocol(svg, table);
    }
    return svg_finish(svg, pair.title, out, error);
}

static Axes unit_square(const char *x, const char *y) {
    return (Axes){0, 0, WIDTH, WIDTH, {x, .high = 1}, {y, .high = 1}};
}

bool figure_roc(const Table *table, FILE *out, Error *error) {
    return draw_pair(
        &(Svg){0}, table,
        (LinePair){_("ROC"), unit_square(_("false positive rate"), _("true positive rate")),
                   "false_positive_rate", "true_positive_rate", "baseline_false_positive_rate",
                   "baseline_true_positive_rate", _("model"), _("baseline")},
        out, error);
}

bool figure_calibration(const Table *table, FILE *out, Error *error) {
    return draw_pair(&(Svg){0}, table,
                     (LinePair){_("Calibration"),
                                unit_square(_("predicted chance"), _("share right")), "predicted",
                                "observed", NULL, NULL, _("observed"), _("ideal")},
                     out, error);
}

static LinePair auc_against(const char *title, Axis axis, const char *key) {
    return (LinePair){title,      {0, 0, 1.4 * WIDTH, HEIGHT, axis, axis_empty(_("AUC"))},
                      key,        "auc",
                      NULL,       "baseline_auc",
                      _("model"), _("baseline")};
}

bool figure_lengths(const Table *table, FILE *out, Error *error) {
    Svg svg = {0};
    Axis axis = {_("earlier answers"), .names = figure_texts(&svg, table, "history")};
    return draw_pair(&svg, table, auc_against(_("AUC by history"), axis, NULL), out, error);
}

bool figure_ahead(const Table *table, FILE *out, Error *error) {
    Axis axis = {_("steps ahead"), 1, 1, .whole = true};
    return draw_pair(&(Svg){0}, table, auc_against(_("AUC by steps ahead"), axis, "steps"), out,
                     error);
}
