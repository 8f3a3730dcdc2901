/* Cells, styles and the cursor: all the drawing that goes to curses. */
#include "ui/screen.h"

#include "base/numeric.h"
#include "base/text.h"
#include "insight/mastery.h"

#include <curses.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* Curses has one screen, so this has too. */
static struct {
    bool ascii, coloured, has_cursor, unfinished;
    int cursor_x, cursor_y;
    Buffer wide; /* for each cell of this frame, whether a character of two cells starts there */
} screen;

/* Text colours are mid-tones, which read on light and dark backgrounds alike. */
static void define_colours(void) {
    static const short TEXT[][2] = {{COLOR_RED, 167}, {COLOR_GREEN, 35},    {COLOR_YELLOW, 172},
                                    {COLOR_BLUE, 69}, {COLOR_MAGENTA, 134}, {COLOR_CYAN, 37}};
    static const short HEAT[HEAT_LEVELS][2] = {{COLOR_RED, 203},
                                               {COLOR_RED, 216},
                                               {COLOR_YELLOW, 229},
                                               {COLOR_YELLOW, 193},
                                               {COLOR_GREEN, 114}};
    bool rich = COLORS >= 256;
    for (int i = 0; i < COUNT_OF(TEXT); i++)
        init_pair(STYLE_BAD + i, TEXT[i][rich], -1);
    for (int i = 0; i < HEAT_LEVELS; i++)
        init_pair(STYLE_HEAT + i, rich ? 16 : COLOR_BLACK, HEAT[i][rich]);
}

void screen_setup(bool ascii) {
    const char *no_colour = getenv("NO_COLOR");
    screen.ascii = ascii;
    screen.coloured = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                      use_default_colors() == OK;
    if (screen.coloured)
        define_colours();
}

Rect screen_begin(void) {
    erase();
    buffer_truncate(&screen.wide, 0);
    if (buffer_extend(&screen.wide, (size_t)LINES * COLS))
        memset(screen.wide.bytes, 0, screen.wide.size);
    screen.has_cursor = screen.unfinished = false;
    return (Rect){0, 0, COLS, LINES};
}

bool screen_has_cursor(void) {
    return screen.has_cursor;
}

void draw_again_soon(void) {
    screen.unfinished = true;
}

bool screen_wants_frame(void) {
    return screen.unfinished;
}

void screen_hide_cursor(void) {
    screen.has_cursor = false;
}

void screen_end(void) {
    if (!screen.has_cursor)
        curs_set(0);
    move(screen.has_cursor ? screen.cursor_y : 0, screen.has_cursor ? screen.cursor_x : 0);
    refresh();
    if (screen.has_cursor)
        curs_set(1);
}

void draw_cursor(Rect area, int column, int row) {
    screen.has_cursor = rect_contains(area, area.x + column, area.y + row);
    screen.cursor_x = area.x + column;
    screen.cursor_y = area.y + row;
}

bool draw_is_ascii(void) {
    return screen.ascii;
}

const char *glyph(const char *unicode, const char *ascii) {
    return screen.ascii ? ascii : unicode;
}

Style style_series(int index) {
    static const Style COLOURS[] = {STYLE_ACCENT, STYLE_WARN, STYLE_NOTE,
                                    STYLE_GOOD,   STYLE_INFO, STYLE_BAD};
    return COLOURS[abs(index) % COUNT_OF(COLOURS)];
}

/* Two bands are weak, two developing, and one secure. */
static int heat_band(double level) {
    return (level >= 0.35) + (level >= MASTERY_WEAK) + (level >= 0.65) + (level >= MASTERY_SECURE);
}

Style style_heat(double level) {
    return STYLE_HEAT + heat_band(level);
}

Style style_level(double level) {
    static const Style COLOURS[HEAT_LEVELS] = {STYLE_BAD, STYLE_BAD, STYLE_WARN, STYLE_WARN,
                                               STYLE_GOOD};
    return COLOURS[heat_band(level)];
}

static attr_t attributes_of(Style style) {
    return (style & STYLE_BOLD ? A_BOLD : 0) | (style & STYLE_DIM ? A_DIM : 0) |
           (style & STYLE_REVERSE ? A_REVERSE : 0) | (style & STYLE_UNDERLINE ? A_UNDERLINE : 0);
}

static short pair_of(Style style) {
    return screen.coloured ? (short)(style & STYLE_COLOUR_MASK) : 0;
}

/* Curses keeps the other half of a wide character that is partly overwritten, as by a dialog's
 * edge, and then shifts the rest of the row. So such a character is blanked first. */
static void claim_cells(int x, int y, int width) {
    if (!width || x < 0 || y < 0 || x + width > COLS || (size_t)(y + 1) * COLS > screen.wide.size)
        return;
    char *wide = screen.wide.bytes + (size_t)y * COLS;
    for (int at = MAX(0, x - 1); at < x + width; at++) {
        if (wide[at])
            mvaddstr(y, at, "  ");
        wide[at] = false;
    }
    wide[x] = (char)(width == 2);
}

int draw_character(Rect area, int column, int row, Style style, int32_t character) {
    if (screen.ascii && (character == U'“' || character == U'”'))
        character = '"'; /* as wide as box characters, on the terminals that --ascii serves */
    bool plain = character >= ' ' && character < 0x7F;
    int width = plain ? 1 : text_character_width(character);
    if (row < 0 || row >= area.height || column < (width ? 0 : 1) || column + width > area.width)
        return width;
    wchar_t shown[] = {plain ? character : text_visible(character), 0};
    /* A character that the locale lacks, or measures differently, would shift the whole row. */
    if (!plain && wcwidth(shown[0]) != width) {
        for (int i = 0; i < width; i++)
            draw_character(area, column + i, row, style, '?');
        return width;
    }
    claim_cells(area.x + column, area.y + row, width);
    cchar_t cell;
    setcchar(&cell, shown, attributes_of(style), pair_of(style), NULL);
    mvadd_wch(area.y + row, area.x + column, &cell);
    return width;
}

void draw_restyle(Rect area, Style style) {
    for (int row = 0; area.width > 0 && row < area.height; row++)
        mvchgat(area.y + row, area.x, area.width, attributes_of(style), pair_of(style), NULL);
}
