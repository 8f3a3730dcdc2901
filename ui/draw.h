/* Drawing by cells. Every frame is drawn afresh, and only what changed reaches the terminal.
 * Nothing is drawn outside the Rect given, and any text is safe: control characters show as
 * stand-ins. Panes need no curses call of their own. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
    int x, y, width, height;
} Rect;

/* Each takes a strip off `area`, as far as there is room, and returns it:
 *     Rect header = rect_cut_top(&area, 1), side = rect_cut_left(&area, area.width / 3); */
Rect rect_cut_top(Rect *area, int height);
Rect rect_cut_bottom(Rect *area, int height);
Rect rect_cut_left(Rect *area, int width);
Rect rect_cut_right(Rect *area, int width);

Rect rect_row(Rect area, int row); /* empty past the end */
Rect rect_inset(Rect area, int columns, int rows);
Rect rect_centred(Rect area, int width, int height);
bool rect_contains(Rect area, int x, int y);

/* One colour, with any attributes or-ed in. Under NO_COLOR only the attributes show, so a colour
 * must never carry meaning alone. */
typedef unsigned Style;
enum {
    STYLE_PLAIN,
    STYLE_BAD,    /* red */
    STYLE_GOOD,   /* green */
    STYLE_WARN,   /* yellow */
    STYLE_INFO,   /* blue */
    STYLE_NOTE,   /* magenta */
    STYLE_ACCENT, /* cyan */
    STYLE_HEAT,   /* the first of HEAT_LEVELS backgrounds; see style_heat */
    STYLE_COLOUR_MASK = 0xFF,
    STYLE_BOLD = 1 << 8,
    STYLE_DIM = 1 << 9,
    STYLE_REVERSE = 1 << 10,
    STYLE_UNDERLINE = 1 << 11,
};
enum { HEAT_LEVELS = 5 };

Style style_series(int index);   /* colours for curves and clusters, in turn */
Style style_heat(double level);  /* a background, from weak at 0 to strong at 1 */
Style style_level(double level); /* the same scale as a text colour */

/* Whether charts and borders must be plain ASCII. */
bool draw_is_ascii(void);

/* The one to use: glyph("▲", "^"). */
const char *glyph(const char *unicode, const char *ascii);

/* These draw one line on the first row of `area`, end it with an ellipsis if it is too long,
 * and return the cells used. */
int draw_text(Rect area, Style style, const char *text);
int draw_right(Rect area, Style style, const char *text);
int draw_centred(Rect area, Style style, const char *text);
int draw_printf(Rect area, Style style, const char *format, ...) PRINTF_LIKE(3);

/* Draws at the left of `line` and cuts those cells off it, for a line of several styles. */
void draw_span(Rect *line, Style style, const char *format, ...) PRINTF_LIKE(3);

/* One of a row of views, as a span. Returns the cells that it took, for clicks. */
Rect draw_tab(Rect *line, const char *title, bool shown);

/* One character at a column and row of `area`. Returns its width. */
int draw_character(Rect area, int column, int row, Style style, int32_t character);

/* Repeats a one-cell glyph over the area; " " clears it. */
void draw_fill(Rect area, Style style, const char *cell);

/* Changes the style of what is already drawn, as a cursor bar does. */
void draw_restyle(Rect area, Style style);

/* Where a line of wrapped text ends: at a newline, after a space, or between Chinese characters.
 * Returns the start of the next line, which is past `text` unless that is empty. */
const char *wrap_line(const char *text, int width);
int wrap_height(const char *text, int width);

/* Wrapped text. Returns the rows used. */
int draw_wrapped(Rect area, Style style, const char *text);

/* The same, with an ellipsis if the text goes on. */
int draw_abridged(Rect area, Style style, const char *text);

/* A cleared box with a title, which may be NULL. Returns its inside. */
Rect draw_box(Rect area, const char *title, bool focused);

/* A few words at the right of a box's bottom border. Takes the box's own area. */
void draw_box_note(Rect area, const char *text);

/* What an empty view shows: a heading, and advice on what to do next. */
void draw_empty(Rect area, const char *heading, const char *advice);

/* A thumb, over the column to the right of `area` (a box's border), unless everything shows. */
void draw_scrollbar(Rect area, int first, int total);

/* Shows the real cursor at a column and row of `area`, for this frame. */
void draw_cursor(Rect area, int column, int row);

/* Asks for another frame once the waiting keys are answered, to go on with a slice of work. */
void draw_again_soon(void);
