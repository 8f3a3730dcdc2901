/* Charts: braille and blocks, or ASCII. A value that is not finite is left out. */
#pragma once

#include "ui/draw.h"

/* A one-row bar, filled from the left. */
void chart_bar(Rect area, Style style, double fraction);

/* A one-row bar from a middle line: leftwards for -1 to 0, rightwards for 0 to 1. */
void chart_signed_bar(Rect area, Style style, double fraction);

/* One row of levels between `low` and `high`. More values than cells are averaged. */
void chart_sparkline(Rect area, Style style, const float *values, int count, double low,
                     double high);

/* Upright bars, with the highest count at the left and two labels under the ends. More bins than
 * columns are added together. */
void chart_histogram(Rect area, Style style, const double *counts, int bins, const char *low_label,
                     const char *high_label);

typedef struct {
    const char *name;    /* for the legend; may be NULL */
    const double *x, *y; /* without `x`, the points are at 1, 2, 3... */
    int count;
    Style style;
    bool points_only;
} Series;

/* A character drawn over the curves. */
typedef struct {
    double x, y;
    const char *glyph;
    Style style;
} ChartMark;

/* A label under the x axis. */
typedef struct {
    double x;
    char label[16];
} ChartTick;

typedef struct {
    const Series *series;
    int series_count;
    const ChartMark *marks;
    int mark_count;
    double x_low, x_high, y_low, y_high; /* where a pair is equal, that axis fits the data */
    const char *x_label;                 /* may be NULL */
    bool has_cursor;                     /* an upright line at cursor_x */
    double cursor_x;
    const ChartTick *ticks; /* optional, ascending; as many as fit replace the axis's numbers */
    int tick_count;
} Chart;

/* Curves with axes and a legend. Each of several series has a symbol as well as a colour.
 * Returns the area inside the axes. */
Rect chart_lines(Rect area, const Chart *chart);
