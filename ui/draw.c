/* Text and boxes, built from single cells. */
#include "ui/draw.h"

#include "base/numeric.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

enum { LONGEST_LINE = 2048, ADVICE_WIDTH = 64 };

/* The text's width, without reading further than it takes to pass `limit`. */
static int width_up_to(const char *text, int limit) {
    int width = 0;
    while (*text && width <= limit)
        width += text_character_width(text_next(&text));
    return width;
}

/* Draws up to `end`, or as much as fits. */
static int draw_part(Rect area, Style style, const char *text, const char *end) {
    int used = 0;
    while (*text && text != end) {
        int width = draw_character(area, used, 0, style, text_next(&text));
        if (used + width > area.width)
            break;
        used += width;
    }
    return used;
}

static int draw_ellipsis(Rect area, int column, Style style) {
    return draw_character(area, column, 0, style, draw_is_ascii() ? '~' : U'…');
}

int draw_text(Rect area, Style style, const char *text) {
    if (area.width <= 0 || area.height <= 0)
        return 0;
    if (width_up_to(text, area.width) <= area.width)
        return draw_part(area, style, text, NULL);
    int used = draw_part((Rect){area.x, area.y, area.width - 1, 1}, style, text, NULL);
    return used + draw_ellipsis(area, used, style);
}

int draw_right(Rect area, Style style, const char *text) {
    return draw_text(rect_cut_right(&area, width_up_to(text, area.width)), style, text);
}

int draw_centred(Rect area, Style style, const char *text) {
    rect_cut_left(&area, (area.width - width_up_to(text, area.width)) / 2);
    return draw_text(area, style, text);
}

static int draw_formatted(Rect area, Style style, const char *format, va_list arguments) {
    char text[LONGEST_LINE];
    vsnprintf(text, sizeof text, format, arguments);
    return draw_text(area, style, text);
}

int draw_printf(Rect area, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int used = draw_formatted(area, style, format, arguments);
    va_end(arguments);
    return used;
}

void draw_span(Rect *line, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rect_cut_left(line, draw_formatted(*line, style, format, arguments));
    va_end(arguments);
}

Rect draw_tab(Rect *line, const char *title, bool shown) {
    Rect tab = *line;
    draw_span(line, shown ? STYLE_ACCENT | STYLE_BOLD : STYLE_DIM, shown ? "[%s]" : " %s ", title);
    tab.width -= line->width;
    return tab;
}

void draw_fill(Rect area, Style style, const char *cell) {
    int32_t character = text_next(&cell);
    for (int row = 0; row < area.height; row++)
        for (int column = 0; column < area.width; column++)
            draw_character(area, column, row, style, character);
}

static bool closes_a_phrase(int32_t character) {
    return character >= 0x80 && wcschr(L"，。、；：？！）》」】", character);
}

const char *wrap_line(const char *text, int width) {
    const char *at = text, *last_break = NULL;
    bool may_break = false;
    for (int used = 0; *at;) {
        const char *before = at;
        int32_t character = text_next(&at);
        if (character == '\n')
            return at;
        int cells = text_character_width(character);
        if (before > text && cells && (may_break || cells == 2) && !closes_a_phrase(character))
            last_break = before;
        used += cells;
        if (used > width && before > text)
            return character == ' ' ? at : last_break ? last_break : before;
        may_break = character == ' ' || cells == 2;
    }
    return at;
}

int wrap_height(const char *text, int width) {
    int rows = 0;
    for (; *text; rows++)
        text = wrap_line(text, width);
    return rows;
}

int draw_wrapped(Rect area, Style style, const char *text) {
    int row = 0;
    for (; *text && row < area.height; row++) {
        const char *next = wrap_line(text, area.width);
        draw_part(rect_row(area, row), style, text, next);
        text = next;
    }
    return row;
}

int draw_abridged(Rect area, Style style, const char *text) {
    Rect last = rect_cut_bottom(&area, 1);
    int rows = draw_wrapped(area, style, text);
    for (int row = 0; row < rows; row++)
        text = wrap_line(text, area.width);
    if (!*text || !last.height)
        return rows;
    if (!*wrap_line(text, last.width))
        return rows + draw_wrapped(last, style, text);
    Rect room = {last.x, last.y, last.width - 1, 1};
    draw_ellipsis(last, draw_part(room, style, text, strchr(text, '\n')), style);
    return rows + 1;
}

static void draw_edge(Rect line, Style style, const char *left, const char *right) {
    draw_fill(rect_cut_left(&line, 1), style, left);
    draw_fill(rect_cut_right(&line, 1), style, right);
    draw_fill(line, style, style & STYLE_BOLD ? glyph("─", "=") : glyph("─", "-"));
}

/* Text between spaces, on a border. */
static void draw_label(Rect line, Style style, const char *text) {
    draw_fill(rect_cut_left(&line, 1), STYLE_PLAIN, " ");
    int used = draw_text((Rect){line.x, line.y, line.width - 1, line.height}, style, text);
    draw_character(line, used, 0, STYLE_PLAIN, ' ');
}

Rect draw_box(Rect area, const char *title, bool focused) {
    Style border = focused ? STYLE_ACCENT | STYLE_BOLD : STYLE_DIM;
    Rect top = rect_cut_top(&area, 1);
    draw_edge(top, border, glyph("╭", "+"), glyph("╮", "+"));
    draw_edge(rect_cut_bottom(&area, 1), border, glyph("╰", "+"), glyph("╯", "+"));
    draw_fill(rect_cut_left(&area, 1), border, glyph("│", "|"));
    draw_fill(rect_cut_right(&area, 1), border, glyph("│", "|"));
    draw_fill(area, STYLE_PLAIN, " ");
    if (title && *title)
        draw_label(rect_inset(top, 2, 0), focused ? border : STYLE_BOLD, title);
    return area;
}

void draw_box_note(Rect area, const char *text) {
    Rect line = rect_inset(rect_cut_bottom(&area, 1), 2, 0);
    if (*text)
        draw_label(rect_cut_right(&line, text_width(text) + 2), STYLE_DIM, text);
}

void draw_empty(Rect area, const char *heading, const char *advice) {
    int width = MIN(ADVICE_WIDTH, area.width - 2), rows = wrap_height(advice, width);
    int gap = area.height >= rows + 2;
    Rect block = rect_centred(area, width, 1 + gap + rows);
    draw_centred(rect_cut_top(&block, 1 + gap), STYLE_BOLD, heading);
    while (*advice && block.height) {
        const char *next = wrap_line(advice, width);
        int used = 0;
        for (const char *at = advice; at < next;)
            used += text_character_width(text_next(&at));
        Rect line = rect_cut_top(&block, 1);
        draw_part(rect_centred(line, used, 1), STYLE_PLAIN, advice, next);
        advice = next;
    }
}

void draw_scrollbar(Rect area, int first, int total) {
    if (total <= area.height || area.height < 2)
        return;
    int length = MAX(1, area.height * area.height / total);
    int64_t start = (int64_t)first * (area.height - length) / (total - area.height);
    start = CLAMP(start, 0, area.height - length);
    draw_fill((Rect){area.x + area.width, area.y + (int)start, 1, length}, STYLE_ACCENT,
              glyph("┃", "#"));
}
