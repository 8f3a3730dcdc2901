#include "research/figures/svg.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"

enum { MARGIN = 10, FONT_SIZE = 12, MOST_MARKED = 30, TICK_SPACING = 64 };

/* Of one terminal cell of text. DejaVu Sans, the widest of the usual fonts, averages about this. */
static const double CELL_WIDTH = 7.2;

static void cover(Svg *svg, double x, double y, double width, double height) {
    svg->left = fmin(svg->left, x);
    svg->top = fmin(svg->top, y);
    svg->right = fmax(svg->right, x + width);
    svg->bottom = fmax(svg->bottom, y + height);
}

/* XML forbids control characters, U+FFFE and U+FFFF even when they are escaped. */
static void add_escaped(Buffer *out, const char *text) {
    while (*text) {
        int32_t character = text_visible(text_next(&text));
        if (character == '<' || character == '>' || character == '&')
            buffer_printf(out, "&#%d;", character);
        else
            text_add_character(out, (character | 1) == 0xFFFF ? 0xFFFD : character);
    }
}

double svg_text_width(const char *text) {
    return CELL_WIDTH * text_width(text);
}

static void add_text(Svg *svg, double x, double y, Anchor anchor, bool upright, const char *text) {
    static const char *const ANCHORS[] = {"start", "middle", "end"};
    if (!text || !*text)
        return;
    double length = svg_text_width(text), before = length * anchor / 2, half = FONT_SIZE / 2.0;
    if (upright) {
        cover(svg, x - half, y - length + before, FONT_SIZE, length);
        buffer_printf(&svg->body, "<text transform='translate(%.1f %.1f) rotate(-90)'", x + 4, y);
    } else {
        cover(svg, x - before, y - half, length, FONT_SIZE);
        buffer_printf(&svg->body, "<text x='%.1f' y='%.1f'", x, y + 4);
    }
    buffer_printf(&svg->body, " text-anchor='%s'>", ANCHORS[anchor]);
    add_escaped(&svg->body, text);
    buffer_add_text(&svg->body, "</text>\n");
}

void svg_text(Svg *svg, double x, double y, Anchor anchor, const char *text) {
    add_text(svg, x, y, anchor, false, text);
}

void svg_upright_text(Svg *svg, double x, double y, Anchor anchor, const char *text) {
    add_text(svg, x, y, anchor, true, text);
}

void svg_rectangle(Svg *svg, double x, double y, double width, double height, const char *colour) {
    cover(svg, x, y, width, height);
    buffer_printf(&svg->body,
                  "<rect x='%.2f' y='%.2f' width='%.2f' height='%.2f' fill='%s' "
                  "shape-rendering='crispEdges'/>\n",
                  x, y, width, height, colour);
}

/* Okabe and Ito's colours, which colour-blind readers can tell apart, without their yellow. */
const char *svg_colour(int series) {
    static const char *const COLOURS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#000000"};
    return series < 0 ? "#888888" : COLOURS[series % COUNT_OF(COLOURS)];
}

void svg_marker(Svg *svg, double x, double y, int series) {
    static const char *const SHAPES[] = {"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-3-3h6v6h-6z",
                                         "m0-4l4 7h-8z", "m0-4l4 4l-4 4l-4-4z", "m0 4l4-7h-8z"};
    buffer_printf(&svg->body, "<path d='M%.1f %.1f%s' fill='%s'/>\n", x, y,
                  SHAPES[MAX(series, 0) % COUNT_OF(SHAPES)], svg_colour(series));
}

static void start_line(Svg *svg, int series) {
    static const char *const DASHES[] = {"none", "7 3", "2 2", "8 2 2 2"};
    buffer_printf(&svg->body,
                  "<polyline fill='none' stroke='%s' stroke-width='1.5' stroke-dasharray='%s' "
                  "points='",
                  svg_colour(series), series < 0 ? "4 4" : DASHES[series % COUNT_OF(DASHES)]);
}

void svg_legend(Svg *svg, double x, double y, int row, int series, const char *name) {
    y += (row + 0.5) * SVG_LINE_HEIGHT;
    start_line(svg, series);
    buffer_printf(&svg->body, "%.1f,%.1f %.1f,%.1f'/>\n", x, y, x + 28, y);
    if (series >= 0)
        svg_marker(svg, x + 14, y, series);
    svg_text(svg, x + 34, y, ANCHOR_START, name);
}

void svg_line(Svg *svg, const Axes *axes, const double *x, const double *y, int count, int series) {
    int drawn = 0;
    start_line(svg, series);
    for (int i = 0; i < count; i++)
        if (isfinite(x[i] + y[i]))
            buffer_printf(&svg->body, "%s%.1f,%.1f", drawn++ ? " " : "", axes_x(axes, x[i]),
                          axes_y(axes, y[i]));
    buffer_add_text(&svg->body, "'/>\n");
    for (int i = 0; series >= 0 && drawn <= MOST_MARKED && i < count; i++)
        if (isfinite(x[i] + y[i]))
            svg_marker(svg, axes_x(axes, x[i]), axes_y(axes, y[i]), series);
}

Axis axis_empty(const char *title) {
    return (Axis){title, .low = INFINITY, .high = -INFINITY};
}

void axis_include(Axis *axis, double value) {
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

double axes_x(const Axes *axes, double value) {
    return axes->left + (value - axes->x.low) / (axes->x.high - axes->x.low) * axes->width;
}

double axes_y(const Axes *axes, double value) {
    return axes->top + (axes->y.high - value) / (axes->y.high - axes->y.low) * axes->height;
}

/* Gives the axis a range, and returns the step between its ticks: 1, 2 or 5 times a power of ten.
 * Named values get half a step of room at each end, and as many names as fit. */
static double settle(Axis *axis, double length) {
    if (axis->names) {
        *axis = (Axis){axis->title, -0.5, axis->high + 0.5, .names = axis->names};
        return ceil((axis->high - axis->low) * SVG_LINE_HEIGHT / (length + 0.5));
    }
    if (axis->low > axis->high)
        axis->low = axis->high = 0;
    if (axis->high - axis->low < 1e-9 * fmax(1, fabs(axis->high))) {
        double margin = axis->whole ? 1 : 0.01 * fmax(1, fabs(axis->high));
        axis->low -= margin;
        axis->high += margin;
    }
    double rough = (axis->high - axis->low) / fmax(2, length / TICK_SPACING + 1);
    double power = pow(10, floor(log10(rough))), ratio = rough / power;
    double step = fmax(axis->whole, power * (ratio > 5 ? 10 : ratio > 2 ? 5 : ratio > 1 ? 2 : 1));
    axis->low = step * floor(axis->low / step + 1e-9);
    axis->high = step * ceil(axis->high / step - 1e-9);
    return step;
}

typedef struct {
    double value;
    const char *label;
} AxisTick;

static AxisTick *ticks_of(Svg *svg, Axis *axis, double length, int *count, double *widest) {
    double step = settle(axis, length), first = axis->names ? 0 : axis->low;
    *count = axis->hidden ? 0 : (int)((axis->high - first) / step + 1e-6) + 1;
    *widest = 0;
    AxisTick *ticks = ARENA_NEW(&svg->arena, AxisTick, *count);
    int decimals = (int)fmax(0, ceil(-log10(step) - 1e-9));
    for (int i = 0; !svg->arena.failed && i < *count; i++) {
        double value = step * round(first / step + i) + 0.0;
        const char *label = axis->names ? axis->names[(int)value]
                                        : arena_printf(&svg->arena, "%.*f", decimals, value);
        ticks[i] = (AxisTick){value, label};
        *widest = fmax(*widest, label ? svg_text_width(label) : 0);
    }
    *count *= !svg->arena.failed;
    return ticks;
}

static void stroke(Svg *svg, double x, double y, char direction, double length,
                   const char *colour) {
    buffer_printf(&svg->body, "<path d='M%.1f %.1f%c%.1f' stroke='%s'/>\n", x, y, direction, length,
                  colour);
}

void svg_axes(Svg *svg, Axes *axes) {
    static const char GRID[] = "#e6e6e6", INK[] = "#333333";
    double bottom = axes->top + axes->height, widest;
    int count;
    const AxisTick *ticks = ticks_of(svg, &axes->y, axes->height, &count, &widest);
    for (int i = 0; i < count; i++) {
        double y = axes_y(axes, ticks[i].value);
        stroke(svg, axes->left, y, 'h', axes->y.names ? 0 : axes->width, GRID);
        stroke(svg, axes->left, y, 'h', -4, INK);
        svg_text(svg, axes->left - 7, y, ANCHOR_END, ticks[i].label);
    }
    svg_upright_text(svg, axes->left - widest - 20, axes->top + axes->height / 2, ANCHOR_MIDDLE,
                     axes->y.title);
    ticks = ticks_of(svg, &axes->x, axes->width, &count, &widest);
    bool upright = axes->x.names && count > 1 && (widest + 4) * count > axes->width;
    for (int i = 0; i < count; i++) {
        double x = axes_x(axes, ticks[i].value);
        stroke(svg, x, axes->top, 'v', axes->x.names ? 0 : axes->height, GRID);
        stroke(svg, x, bottom, 'v', 4, INK);
        add_text(svg, x, bottom + (upright ? 7 : 13), upright ? ANCHOR_END : ANCHOR_MIDDLE, upright,
                 ticks[i].label);
    }
    svg_text(svg, axes->left + axes->width / 2, bottom + 18 + (upright ? widest : 14),
             ANCHOR_MIDDLE, axes->x.title);
    cover(svg, axes->left, axes->top, axes->width, axes->height);
    buffer_printf(&svg->body, "<path d='M%.1f %.1fv%.1fh%.1f' fill='none' stroke='%s'/>\n",
                  axes->left, axes->top, axes->height, axes->width, INK);
}

bool svg_finish(Svg *svg, const char *title, FILE *out, Error *error) {
    Buffer head = {0};
    double x = floor(svg->left) - MARGIN, y = floor(svg->top) - MARGIN;
    double width = ceil(svg->right) + MARGIN - x, height = ceil(svg->bottom) + MARGIN - y;
    buffer_printf(&head,
                  "<svg xmlns='http://www.w3.org/2000/svg' width='%.0f' height='%.0f' "
                  "viewBox='%.0f %.0f %.0f %.0f' font-family='sans-serif' font-size='%d'>\n<title>",
                  width, height, x, y, width, height, FONT_SIZE);
    add_escaped(&head, title);
    buffer_printf(&head,
                  "</title>\n<rect x='%.0f' y='%.0f' width='%.0f' height='%.0f' fill='#fff'/>\n", x,
                  y, width, height);
    bool ok = arena_ok(&svg->arena, error) && buffer_ok(&svg->body, error) &&
              buffer_ok(&head, error) &&
              (svg->body.size || error_set(error, _("there is nothing to draw")));
    if (ok)
        fprintf(out, "%s%s</svg>\n", buffer_text(&head), buffer_text(&svg->body));
    buffer_free(&head);
    buffer_free(&svg->body);
    arena_free(&svg->arena);
    return ok;
}
