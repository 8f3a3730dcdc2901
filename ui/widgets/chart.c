/* Line charts. */
#include "ui/widgets/chart.h"

#include "base/numeric.h"
#include "base/text.h"
#include "ui/widgets/canvas.h"

#include <stdio.h>

enum { LABEL_SIZE = 24 };

typedef struct {
    double low, high;
} Range;

typedef struct {
    Rect area;
    Range x, y;
} Plot;

static char symbol_of(int series) {
    static const char SYMBOLS[] = "*+o#x@%&";
    return SYMBOLS[series % (sizeof SYMBOLS - 1)];
}

static double x_of(const Series *series, int point) {
    return series->x ? series->x[point] : point + 1;
}

static void include(Plot *plot, double x, double y) {
    if (isfinite(x) && isfinite(y)) {
        plot->x = (Range){fmin(plot->x.low, x), fmax(plot->x.high, x)};
        plot->y = (Range){fmin(plot->y.low, y), fmax(plot->y.high, y)};
    }
}

static Range settle(Range data, double low, double high, double margin) {
    if (low < high)
        return (Range){low, high};
    if (data.low > data.high)
        return (Range){0, 1};
    return data.low < data.high ? data : (Range){data.low - margin, data.high + margin};
}

static Plot fit(const Chart *chart) {
    Plot plot = {.x = {INFINITY, -INFINITY}, .y = {INFINITY, -INFINITY}};
    for (int s = 0; s < chart->series_count; s++)
        for (int i = 0; i < chart->series[s].count; i++)
            include(&plot, x_of(&chart->series[s], i), chart->series[s].y[i]);
    for (int i = 0; i < chart->mark_count; i++)
        include(&plot, chart->marks[i].x, chart->marks[i].y);
    plot.x = settle(plot.x, chart->x_low, chart->x_high, 1);
    plot.y = settle(plot.y, chart->y_low, chart->y_high, 0.05);
    return plot;
}

/* A value out of range is held just outside the plot, so that a line to it stays short. */
static int scale(Range range, double value, int dots) {
    double fraction = (value - range.low) / (range.high - range.low);
    return (int)lround(fmax(-1, fmin(2, fraction)) * (dots - 1));
}

static int dot_x(const Plot *plot, double x) {
    return scale(plot->x, x, plot->area.width * DOTS_ACROSS);
}

static int dot_y(const Plot *plot, double y) {
    return scale((Range){plot->y.high, plot->y.low}, y, plot->area.height * DOTS_DOWN);
}

static void draw_at(const Plot *plot, double x, double y, Style style, int32_t character) {
    if (isfinite(x) && isfinite(y) && dot_x(plot, x) >= 0 && dot_y(plot, y) >= 0)
        draw_character(plot->area, dot_x(plot, x) / DOTS_ACROSS, dot_y(plot, y) / DOTS_DOWN, style,
                       character);
}

static int format_y(char label[static LABEL_SIZE], Range range, int gaps, double value) {
    double digits = -log10(range.high - range.low);
    double decimals = gaps > 2 ? floor(digits) + 2 : ceil(digits) + 1;
    snprintf(label, LABEL_SIZE, "%.*f", (int)fmax(0, fmin(5, decimals)), value);
    return (int)strlen(label);
}

static void draw_y_axis(Plot *plot, Rect *bottom) {
    char label[LABEL_SIZE];
    int gaps = plot->area.height >= 12 ? 4 : plot->area.height >= 3 ? 2 : 1;
    int low_width = format_y(label, plot->y, gaps, plot->y.low);
    int high_width = format_y(label, plot->y, gaps, plot->y.high);
    Rect labels = rect_cut_left(&plot->area, MAX(low_width, high_width));
    Rect axis = rect_cut_left(&plot->area, 1);
    rect_cut_left(bottom, labels.width + 1);
    draw_fill(axis, STYLE_DIM, glyph("│", "|"));
    for (int tick = 0; tick <= gaps; tick++) {
        double value = plot->y.low + (plot->y.high - plot->y.low) * tick / gaps;
        int row = dot_y(plot, value) / DOTS_DOWN;
        format_y(label, plot->y, gaps, value);
        draw_right(rect_row(labels, row), STYLE_DIM, label);
        draw_fill(rect_row(axis, row), STYLE_DIM, glyph("┤", "+"));
    }
}

static void draw_x_axis(const Plot *plot, Rect line, const char *name) {
    char high[LABEL_SIZE];
    snprintf(high, sizeof high, "%.*g", plot->x.high >= 1000 ? 9 : 3, plot->x.high);
    draw_span(&line, STYLE_DIM, "%.*g ", plot->x.low >= 1000 ? 9 : 3, plot->x.low);
    line.width -= draw_right(line, STYLE_DIM, high);
    if (name)
        draw_centred(rect_inset(line, 1, 0), STYLE_DIM, name);
}

/* From the right, so that the last always shows. */
static void draw_ticks(const Plot *plot, Rect line, const ChartTick *ticks, int count) {
    while (count--) {
        int width = text_width(ticks[count].label);
        int at = dot_x(plot, ticks[count].x) / DOTS_ACROSS - width / 2;
        at = CLAMP(at, 0, plot->area.width - width);
        if (at + width > line.width)
            continue;
        draw_text((Rect){line.x + at, line.y, width, line.height}, STYLE_DIM, ticks[count].label);
        line.width = at - 1;
    }
}

static void draw_legend(const Chart *chart, Rect *area) {
    Rect line = {0};
    for (int s = 0, rows = 0; s < chart->series_count; s++) {
        const Series *series = &chart->series[s];
        if (!series->name)
            continue;
        if (text_width(series->name) + 3 > line.width && (!rows || area->height > 6)) {
            line = rect_cut_top(area, 1);
            rows++;
        }
        draw_span(&line, series->style | STYLE_BOLD, " %c", symbol_of(s));
        draw_span(&line, series->style, " %s ", series->name);
    }
}

static bool is_drawable(const Series *series, int point) {
    return isfinite(x_of(series, point)) && isfinite(series->y[point]);
}

/* The mean of the points from `*point` on that share a column of dots. Steps to the last. */
static double column_mean(const Plot *plot, const Series *series, int *point) {
    int first = *point, x = dot_x(plot, x_of(series, first));
    double sum = series->y[first];
    while (*point + 1 < series->count && is_drawable(series, *point + 1) &&
           dot_x(plot, x_of(series, *point + 1)) == x)
        sum += series->y[++*point];
    return sum / (*point - first + 1);
}

/* A line with more points than there are dots is averaged, or its noise would be a smear. */
static void trace_series(const Plot *plot, Canvas *canvas, const Series *series, char symbol) {
    bool dense = !series->points_only && series->count > plot->area.width * DOTS_ACROSS;
    int last_x = 0, last_y = 0;
    bool joined = false;
    for (int i = 0; i < series->count; i++) {
        if (!is_drawable(series, i))
            continue;
        int x = dot_x(plot, x_of(series, i));
        int y = dot_y(plot, dense ? column_mean(plot, series, &i) : series->y[i]);
        canvas_line(canvas, joined ? last_x : x, joined ? last_y : y, x, y, series->style, symbol);
        last_x = x;
        last_y = y;
        joined = !series->points_only;
    }
}

/* The series' symbol at its last point, or at every point that no line joins. */
static void mark_series(const Plot *plot, const Series *series, char symbol) {
    for (int i = series->count - 1; i >= 0; i--) {
        draw_at(plot, x_of(series, i), series->y[i], series->style | STYLE_BOLD, symbol);
        if (!series->points_only && isfinite(series->y[i]))
            break;
    }
}

Rect chart_lines(Rect area, const Chart *chart) {
    Plot plot = fit(chart);
    draw_legend(chart, &area);
    Rect bottom = rect_cut_bottom(&area, area.height > 3);
    plot.area = area;
    if (area.height < 1)
        return area;
    draw_y_axis(&plot, &bottom);
    if (chart->ticks)
        draw_ticks(&plot, bottom, chart->ticks, chart->tick_count);
    else
        draw_x_axis(&plot, bottom, chart->x_label);
    bool several = chart->series_count > 1;
    Canvas canvas = canvas_begin(plot.area);
    for (int s = 0; s < chart->series_count; s++)
        trace_series(&plot, &canvas, &chart->series[s],
                     several && chart->series[s].name ? symbol_of(s) : 0);
    canvas_end(&canvas);
    for (int row = 0; chart->has_cursor && row < plot.area.height; row++)
        draw_character(plot.area, dot_x(&plot, chart->cursor_x) / DOTS_ACROSS, row, STYLE_DIM,
                       draw_is_ascii() ? '|' : U'┊');
    for (int s = 0; s < chart->series_count; s++)
        if (chart->series[s].name)
            mark_series(&plot, &chart->series[s], symbol_of(s));
    for (int i = 0; i < chart->mark_count; i++) {
        const char *mark = chart->marks[i].glyph;
        draw_at(&plot, chart->marks[i].x, chart->marks[i].y, chart->marks[i].style,
                text_next(&mark));
    }
    return plot.area;
}
