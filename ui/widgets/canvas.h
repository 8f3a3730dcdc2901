/* An area of the screen as dots: two across and four down in each cell. */
#pragma once

#include "ui/draw.h"

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4 };

typedef struct {
    Rect area;
    struct CanvasCell *cells; /* NULL when memory ran out; nothing is then drawn */
} Canvas;

Canvas canvas_begin(Rect area);

/* From the top left. A cell takes the style of its last dot. In ASCII it shows `symbol` or, if
 * that is 0, a character at the height of its dots. Dots outside are ignored. */
void canvas_dot(Canvas *canvas, int x, int y, Style style, char symbol);
void canvas_line(Canvas *canvas, int x0, int y0, int x1, int y1, Style style, char symbol);

/* Draws the whole area, and frees the canvas. */
void canvas_end(Canvas *canvas);
