/* The one SVG writer: shapes, text and axes. Lengths are in pixels, and y grows downwards. */
#pragma once

#include "base/names.h"
#include "base/table.h"

/* Zeroed, it is an empty picture. It grows to hold whatever is drawn. */
typedef struct {
    Buffer body;
    double left, top, right, bottom;
    Arena arena; /* for whoever draws; svg_finish checks and frees it */
} Svg;

typedef enum { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END } Anchor;

enum { SVG_LINE_HEIGHT = 16, SVG_REFERENCE = -1 };

/* `y` is the text's middle. Upright text reads from the bottom. */
void svg_text(Svg *svg, double x, double y, Anchor anchor, const char *text);
void svg_upright_text(Svg *svg, double x, double y, Anchor anchor, const char *text);
double svg_text_width(const char *text);
void svg_rectangle(Svg *svg, double x, double y, double width, double height, const char *colour);

/* A series is a number from 0, or SVG_REFERENCE for what it is set against. Each has a shape and
 * a dash as well as a colour, so that a figure survives printing in grey. */
const char *svg_colour(int series);
void svg_marker(Svg *svg, double x, double y, int series);

/* Row `row` of a legend whose top left corner is at x, y. */
void svg_legend(Svg *svg, double x, double y, int row, int series, const char *name);

/* Writes the picture and frees it. One with nothing in it is a failure. */
bool svg_finish(Svg *svg, const char *title, FILE *out, Error *error);

typedef struct {
    const char *title;
    double low, high;
    const char *const *names; /* if given, the values are 0 to `high`, and these name them */
    bool whole;               /* only whole numbers get a tick */
    bool hidden;              /* it has no ticks */
} Axis;

typedef struct {
    double left, top, width, height;
    Axis x, y;
} Axes;

/* An axis that axis_include will widen. */
Axis axis_empty(const char *title);
void axis_include(Axis *axis, double value);

/* Rounds the ranges outwards to a tick, and draws the grid, ticks and titles. */
void svg_axes(Svg *svg, Axes *axes);
double axes_x(const Axes *axes, double value);
double axes_y(const Axes *axes, double value);

/* Points that are not finite are left out. A line of few points marks each. */
void svg_line(Svg *svg, const Axes *axes, const double *x, const double *y, int count, int series);

/* cells.c: a table's column by its key, for drawing. A missing column reads as empty. */
double *figure_numbers(Svg *svg, const Table *table, const char *key);
const char **figure_texts(Svg *svg, const Table *table, const char *key);

/* By row, the number of its text among the distinct ones, which are added to `names`. */
int *figure_groups(Svg *svg, const char **texts, int count, Names *names);

/* One line for each group, through that group's rows in their order. */
void figure_lines(Svg *svg, const Axes *axes, const double *x, const double *y, const int *group,
                  int count, int groups);
