/* Figures of students, classes and concepts. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "research/figures/figures.h"
#include "research/figures/svg.h"

#include <stdlib.h>

enum { ROW = SVG_LINE_HEIGHT + 2, MOST_CELLS = 200000, MOST_LABELLED = 60 };

/* Rows are drawn from the top, and an axis counts from the bottom. */
static Axis axis_of_rows(Svg *svg, const char *const *names, int count) {
    const char **reversed = ARENA_NEW(&svg->arena, const char *, count);
    for (int i = 0; reversed && i < count; i++)
        reversed[count - 1 - i] = names[i];
    return (Axis){NULL, 0, count - 1, .names = reversed};
}

bool figure_terms(const Table *table, FILE *out, Error *error) {
    enum { WIDTH = 190, GAP = 45 };
    const char *titles[] = {_("discrimination α"), _("ability minus difficulty, θ − β"),
                            _("effect on the logit")};
    Svg svg = {0};
    int count = (int)table_rows(table);
    double *values[] = {figure_numbers(&svg, table, "alpha"), figure_numbers(&svg, table, "theta"),
                        figure_numbers(&svg, table, "effect")};
    const double *beta = figure_numbers(&svg, table, "beta"), *p = figure_numbers(&svg, table, "p");
    const char **names = figure_texts(&svg, table, "name");
    const char **question = figure_texts(&svg, table, "question");
    bool drawn = count && !svg.arena.failed && !isnan(values[2][0]);
    for (int row = 0; drawn && row < count; row++)
        values[1][row] -= beta[row];
    for (int panel = 0; drawn && panel < COUNT_OF(values); panel++) {
        Axes axes = {panel * (WIDTH + GAP),
                     0,
                     WIDTH,
                     count * (ROW + 6),
                     .x = {.title = titles[panel]},
                     panel ? (Axis){.hidden = true} : axis_of_rows(&svg, names, count)};
        for (int row = 0; row < count; row++)
            axis_include(&axes.x, values[panel][row]);
        svg_axes(&svg, &axes);
        for (int row = 0; row < count; row++) {
            double zero = axes_x(&axes, 0), end = axes_x(&axes, values[panel][row]);
            if (isfinite(end))
                svg_rectangle(&svg, fmin(zero, end), row * (ROW + 6) + 4, fabs(end - zero), ROW - 2,
                              svg_colour(end < zero));
        }
    }
    if (drawn && *question[0])
        svg_text(&svg, 0, -14, ANCHOR_START,
                 arena_printf(&svg.arena, _("question %s: chance %.2f"), question[0], p[0]));
    return svg_finish(&svg, _("The terms of a prediction"), out, error);
}

/* From pale at 0 to dark at 1, so that it also reads in grey. */
static void heat_cell(Svg *svg, double x, double y, double width, double height, double level) {
    static const double STOPS[][3] = {{255, 237, 160}, {65, 182, 196}, {8, 29, 88}};
    double place = 2 * CLAMP(level, 0, 1);
    int stop = place >= 1, mixed[3];
    for (int i = 0; i < 3; i++)
        mixed[i] =
            (int)lround(STOPS[stop][i] + (place - stop) * (STOPS[stop + 1][i] - STOPS[stop][i]));
    char colour[32];
    snprintf(colour, sizeof colour, "#%02x%02x%02x", mixed[0], mixed[1], mixed[2]);
    svg_rectangle(svg, x, y, width, height, colour);
}

static void heat_scale(Svg *svg, const Axes *map) {
    enum { STEPS = 20, STEP = 7, WIDTH = 14 };
    Axes axes = {map->width + 75,          0, WIDTH, STEPS * STEP, {.hidden = true},
                 {_("mastery"), .high = 1}};
    svg_axes(svg, &axes);
    for (int i = 0; i < STEPS; i++)
        heat_cell(svg, axes.left, i * STEP, WIDTH, STEP, 1 - (i + 0.5) / STEPS);
}

static bool check_cells(const Table *table, Error *error) {
    return table_rows(table) <= MOST_CELLS ||
           error_set(error, _("a figure holds at most %d cells; choose one class or concept"),
                     MOST_CELLS);
}

/* A concept keeps its colour from one estimate to the next, and the last is as wide as any. */
bool figure_timeline(const Table *table, FILE *out, Error *error) {
    if (!check_cells(table, error))
        return false;
    Svg svg = {0};
    Names concepts = {0};
    int count = (int)table_rows(table);
    const double *position = figure_numbers(&svg, table, "position");
    const double *answers = figure_numbers(&svg, table, "answers");
    const double *mastery = figure_numbers(&svg, table, "mastery");
    const int *line = figure_groups(&svg, figure_texts(&svg, table, "concept"), count, &concepts);
    if (count && !svg.arena.failed) {
        Axes axes = {0,
                     0,
                     600,
                     concepts.count * ROW,
                     .x = {_("answers given"), .whole = true},
                     axis_of_rows(&svg, concepts.text, concepts.count)};
        for (int row = 0; row < count; row++)
            axis_include(&axes.x, position[row] + answers[row]);
        double last = axes.x.high;
        svg_axes(&svg, &axes);
        for (int row = 0; row < count; row++) {
            bool goes_on = row + 1 < count && line[row + 1] == line[row];
            double x = axes_x(&axes, position[row]);
            if (!isnan(mastery[row]))
                heat_cell(&svg, x, line[row] * ROW,
                          axes_x(&axes, goes_on ? position[row + 1] : last) - x, ROW - 1,
                          mastery[row]);
        }
        heat_scale(&svg, &axes);
    }
    names_free(&concepts);
    return svg_finish(&svg, _("Mastery over time"), out, error);
}

bool figure_mastery(const Table *table, FILE *out, Error *error) {
    if (!check_cells(table, error))
        return false;
    Svg svg = {0};
    Names students = {0}, concepts = {0};
    int count = (int)table_rows(table);
    const double *mastery = figure_numbers(&svg, table, "mastery");
    const char **name = figure_texts(&svg, table, "name");
    const int *line = figure_groups(&svg, figure_texts(&svg, table, "student"), count, &students);
    const int *place = figure_groups(&svg, figure_texts(&svg, table, "concept"), count, &concepts);
    const char **labels = ARENA_NEW(&svg.arena, const char *, students.count);
    if (count && !svg.arena.failed) {
        for (int row = 0; row < count; row++)
            labels[line[row]] = name[row];
        Axes axes = {0,
                     0,
                     concepts.count * ROW,
                     students.count * ROW,
                     .x = {.high = concepts.count - 1, .names = concepts.text},
                     axis_of_rows(&svg, labels, students.count)};
        svg_axes(&svg, &axes);
        for (int row = 0; row < count; row++)
            if (!isnan(mastery[row]))
                heat_cell(&svg, place[row] * ROW + 1, line[row] * ROW, ROW - 1, ROW - 1,
                          mastery[row]);
        heat_scale(&svg, &axes);
    }
    names_free(&students);
    names_free(&concepts);
    return svg_finish(&svg, _("Mastery"), out, error);
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Numbers each row's occasion: its date and test, in the order of the dates, which are ISO 8601.
 * Tests without dates keep the order in which they come. */
static double *number_occasions(Svg *svg, const Table *table, Names *occasions) {
    int count = (int)table_rows(table), dated = 0;
    const char **date = figure_texts(svg, table, "date");
    const char **label = figure_texts(svg, table, "assessment");
    const char **sorted = ARENA_NEW(&svg->arena, const char *, count);
    double *x = ARENA_NEW(&svg->arena, double, count);
    for (int row = 0; !svg->arena.failed && row < count; row++)
        if (*date[row])
            sorted[dated++] = label[row] =
                arena_printf(&svg->arena, "%.10s %s", date[row], label[row]);
    if (svg->arena.failed)
        return NULL;
    qsort((void *)sorted, dated, sizeof *sorted, by_text);
    figure_groups(svg, sorted, dated, occasions);
    const int *number = figure_groups(svg, label, count, occasions);
    for (int row = 0; !svg->arena.failed && row < count; row++)
        x[row] = number[row];
    return x;
}

/* A row of two panels for each concept, whose rows come together. */
bool figure_progress(const Table *table, FILE *out, Error *error) {
    enum { WIDTH = 340, HEIGHT = 150, GAP = 80 };
    const char *titles[] = {_("share of the marks"), _("mastery")};
    Svg svg = {0};
    Names classes = {0}, occasions = {0};
    int count = (int)table_rows(table);
    const double *x = number_occasions(&svg, table, &occasions);
    const double *y[] = {figure_numbers(&svg, table, "share"),
                         figure_numbers(&svg, table, "mastery")};
    const char **concept = figure_texts(&svg, table, "concept");
    const int *line = figure_groups(&svg, figure_texts(&svg, table, "class"), count, &classes);
    for (int first = 0, end = 0; !svg.arena.failed && first < count; first = end) {
        double top = first ? svg.bottom + 40 : 0;
        while (end < count && !strcmp(concept[end], concept[first]))
            end++;
        svg_text(&svg, 0, top - 14, ANCHOR_START, concept[first]);
        for (int panel = 0; panel < COUNT_OF(y); panel++) {
            Axes axes = {panel * (WIDTH + GAP),
                         top,
                         WIDTH,
                         HEIGHT,
                         .x = {.high = occasions.count - 1, .names = occasions.text},
                         .y = {.title = titles[panel], .high = 1}};
            svg_axes(&svg, &axes);
            figure_lines(&svg, &axes, x + first, y[panel] + first, line + first, end - first,
                         classes.count);
        }
    }
    for (int i = 0; i < classes.count; i++)
        if (*classes.text[i])
            svg_legend(&svg, 2 * WIDTH + GAP + 16, 0, i, i, classes.text[i]);
    names_free(&classes);
    names_free(&occasions);
    return svg_finish(&svg, _("Progress"), out, error);
}

typedef struct {
    double left, right, y;
} LabelPlace;

/* Beside its point, on the first line above or below it that earlier labels leave free. */
static void label_point(Svg *svg, double x, double y, bool leftwards, const char *text,
                        LabelPlace *places, int count) {
    enum { LINE = 13, MOST_TRIES = 8 };
    double width = svg_text_width(text), left = leftwards ? x - 4 - width : x + 4;
    LabelPlace *place = &places[count];
    bool taken = true;
    for (int attempt = 0; taken && attempt < MOST_TRIES; attempt++) {
        int lines = attempt / 2;
        *place = (LabelPlace){left, left + width, y + (attempt % 2 ? 1 : -1) * (9 + lines * LINE)};
        taken = false;
        for (const LabelPlace *other = places; other < place; other++)
            taken |= other->left < place->right && place->left < other->right &&
                     fabs(other->y - place->y) < LINE;
    }
    svg_text(svg, leftwards ? place->right : place->left, place->y,
             leftwards ? ANCHOR_END : ANCHOR_START, text);
}

bool figure_map(const Table *table, FILE *out, Error *error) {
    enum { SIZE = 480 };
    Svg svg = {0};
    int count = (int)table_rows(table), named = 0, labelled = 0;
    LabelPlace places[MOST_LABELLED];
    const double *x = figure_numbers(&svg, table, "x"), *y = figure_numbers(&svg, table, "y");
    const double *cluster = figure_numbers(&svg, table, "cluster");
    const char **concept = figure_texts(&svg, table, "concept");
    const char **question = figure_texts(&svg, table, "question");
    const char **cluster_name = figure_texts(&svg, table, "cluster_name");
    Axes axes = {
        0, 0, SIZE, SIZE, {_("first coordinate"), .high = 1}, {_("second coordinate"), .high = 1}};
    if (count)
        svg_axes(&svg, &axes);
    for (int row = 0; !svg.arena.failed && row < count; row++) {
        if (!isfinite(x[row] + y[row]))
            continue;
        double across = axes_x(&axes, x[row]), down = axes_y(&axes, y[row]);
        int series = isnan(cluster[row]) ? SVG_REFERENCE : (int)cluster[row] - 1;
        svg_marker(&svg, across, down, series);
        if (count <= MOST_LABELLED)
            label_point(&svg, across, down, x[row] > 0.6,
                        *concept[row] ? concept[row] : question[row], places, labelled++);
        for (; named <= series; named = series + 1) {
            svg_marker(&svg, SIZE + 24, (series + 0.5) * ROW, series);
            svg_text(&svg, SIZE + 34, (series + 0.5) * ROW, ANCHOR_START, cluster_name[row]);
        }
    }
    return svg_finish(&svg, _("Map"), out, error);
}
