#include "ui/widgets/input.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "base/system.h"
#include "base/text.h"

const char *input_text(const Input *input) {
    return buffer_text(&input->text);
}

void input_free(Input *input) {
    buffer_free(&input->text);
    input->cursor = input->first = 0;
}

static size_t before(const Input *input, size_t at) {
    while (at > 0 && (input_text(input)[--at] & 0xC0) == 0x80)
        ;
    return at;
}

static size_t after(const Input *input, size_t at) {
    const char *next = input_text(input) + at;
    if (*next)
        text_next(&next);
    return next - input_text(input);
}

static int width_between(const Input *input, size_t from, size_t to) {
    int width = 0;
    for (const char *at = input_text(input) + from; at < input_text(input) + to;)
        width += text_character_width(text_next(&at));
    return width;
}

static InputResult cut(Input *input, size_t from, size_t to) {
    if (from == to)
        return INPUT_MOVED;
    memmove(input->text.bytes + from, input->text.bytes + to, input->text.size - to);
    buffer_truncate(&input->text, input->text.size - (to - from));
    input->cursor = from;
    input->first = MIN(input->first, from);
    return INPUT_CHANGED;
}

/* On one line, line ends become spaces, and those at the end of a paste are dropped. */
static InputResult insert(Input *input, const char *text) {
    Buffer clean = {0};
    while (*text && (input->multiline || text[strspn(text, "\r\n")])) {
        int32_t character = text_next(&text);
        text_add_character(&clean, !input->multiline && character == '\n' ? ' ' : character);
    }
    size_t limit = input->multiline ? LONGEST_PASTE : LONGEST_LINE_INPUT, size = clean.size;
    input->refused =
        clean.failed || input->text.size + size > limit || !buffer_extend(&input->text, size);
    input->text.failed = false;
    if (!input->refused && size) {
        char *at = input->text.bytes + input->cursor;
        memmove(at + size, at, input->text.size - size - input->cursor);
        memcpy(at, clean.bytes, size);
        input->cursor += size;
    }
    buffer_free(&clean);
    return input->refused ? INPUT_MOVED : INPUT_CHANGED;
}

void input_set(Input *input, const char *text) {
    /* The new text may be a part of the old. */
    Buffer old = input->text;
    input->text = (Buffer){0};
    input->cursor = input->first = 0;
    insert(input, text);
    buffer_free(&old);
}

/* Where the row after the one that starts at `row` starts. One cell is kept for the cursor. */
static size_t next_row(const Input *input, size_t row) {
    if (!input->multiline)
        return input->text.size;
    return wrap_line(input_text(input) + row, input->area.width - 1) - input_text(input);
}

static bool is_last_row(const Input *input, size_t row, size_t next) {
    return next == input->text.size &&
           (next == row || !input->text.bytes || input->text.bytes[next - 1] != '\n');
}

static size_t row_start(const Input *input, size_t at) {
    const char *text = input_text(input), *newline = find_last(text, '\n', at);
    size_t row = newline ? (size_t)(newline + 1 - text) : 0;
    for (size_t next; (next = next_row(input, row)) <= at && !is_last_row(input, row, next);)
        row = next;
    return row;
}

/* The offset at a column of a row, or the row's end. */
static size_t offset_at(const Input *input, size_t row, int column) {
    size_t next = next_row(input, row);
    size_t end = is_last_row(input, row, next) ? next : before(input, next);
    while (row < end && (column -= width_between(input, row, after(input, row))) >= 0)
        row = after(input, row);
    return row;
}

static size_t step_rows(const Input *input, size_t row, int rows) {
    for (; rows < 0 && row > 0; rows++)
        row = row_start(input, before(input, row));
    for (; rows > 0 && !is_last_row(input, row, next_row(input, row)); rows--)
        row = next_row(input, row);
    return row;
}

static InputResult move_to(Input *input, size_t offset) {
    input->cursor = offset;
    return INPUT_MOVED;
}

static InputResult move_rows(Input *input, int rows) {
    if (!input->multiline)
        return INPUT_IGNORED;
    size_t row = row_start(input, input->cursor);
    int column = width_between(input, row, input->cursor);
    return move_to(input, offset_at(input, step_rows(input, row, rows), column));
}

static size_t word_start(const Input *input) {
    const char *text = input_text(input);
    size_t at = input->cursor;
    while (at > 0 && strchr(" \n/", text[at - 1]))
        at--;
    while (at > 0 && !strchr(" \n/", text[at - 1]))
        at--;
    return at;
}

static InputResult click(Input *input, const Key *key) {
    if (!rect_contains(input->area, key->x, key->y))
        return INPUT_IGNORED;
    if (key->code != K_CLICK)
        return move_rows(input, key->code == K_WHEEL_UP ? -1 : 1);
    size_t row = step_rows(input, input->first, key->y - input->area.y);
    return move_to(input, offset_at(input, row, key->x - input->area.x));
}

static InputResult type(Input *input, int32_t character) {
    Buffer typed = {0};
    text_add_character(&typed, character);
    InputResult result = insert(input, buffer_text(&typed));
    buffer_free(&typed);
    return result;
}

InputResult input_key(Input *input, const Key *key) {
    size_t cursor = input->cursor;
    input->refused = false;
    if (key_is_mouse(key))
        return click(input, key);
    switch (key->code) {
    case K_PASTE:
        return insert(input, key->text);
    case K_ENTER:
        return input->multiline ? insert(input, "\n") : INPUT_IGNORED;
    case K_BACKSPACE:
        return cut(input, before(input, cursor), cursor);
    case K_DELETE:
        return cut(input, cursor, after(input, cursor));
    case K_CTRL('u'):
        return cut(input, 0, input->text.size);
    case K_CTRL('w'):
        return cut(input, word_start(input), cursor);
    case K_CTRL('k'):
        return cut(input, cursor, cursor + strcspn(input_text(input) + cursor, "\n"));
    case K_LEFT:
        return move_to(input, before(input, cursor));
    case K_RIGHT:
        return move_to(input, after(input, cursor));
    case K_HOME:
    case K_CTRL('a'):
        return move_to(input, row_start(input, cursor));
    case K_END:
    case K_CTRL('e'):
        return move_to(input, offset_at(input, row_start(input, cursor), LONGEST_PASTE));
    case K_UP:
    case K_DOWN:
        return move_rows(input, key->code == K_UP ? -1 : 1);
    case K_PAGE_UP:
    case K_PAGE_DOWN:
        return move_rows(input, key->code == K_PAGE_UP ? -input->area.height : input->area.height);
    default:
        return key_is_character(key) ? type(input, key->code) : INPUT_IGNORED;
    }
}

static void scroll_to_cursor(Input *input) {
    if (input->multiline) {
        size_t row = row_start(input, input->cursor), first = row_start(input, input->first);
        size_t lowest = step_rows(input, row, 1 - input->area.height);
        input->first = CLAMP(first, lowest, row);
        return;
    }
    size_t lowest = input->cursor;
    for (int room = input->area.width - 1;
         lowest > 0 && (room -= width_between(input, before(input, lowest), lowest)) >= 0;)
        lowest = before(input, lowest);
    bool fits = width_between(input, 0, input->text.size) < input->area.width;
    input->first = fits ? 0 : CLAMP(input->first, lowest, input->cursor);
}

void input_draw(Input *input, Rect area, bool focused) {
    if (area.width < 2 || area.height < 1)
        return;
    input->area = input->multiline ? area : rect_row(area, 0);
    scroll_to_cursor(input);
    if (!input->text.size && input->placeholder)
        draw_wrapped(input->area, STYLE_DIM, input->placeholder);
    size_t start = input->first;
    for (int row = 0; row < input->area.height; row++) {
        size_t next = next_row(input, start);
        bool last = is_last_row(input, start, next);
        int column = 0;
        for (size_t at = start; at < next && column < area.width;) {
            Style style = input->style_at ? input->style_at(input->context, at) : STYLE_PLAIN;
            const char *text = input_text(input) + at;
            column += draw_character(area, column, row, style, text_next(&text));
            at = text - input_text(input);
        }
        if (focused && input->cursor >= start && (input->cursor < next || last))
            draw_cursor(area, width_between(input, start, input->cursor), row);
        if (last)
            break;
        start = next;
    }
    if (input->refused)
        draw_right(rect_row(input->area, input->area.height - 1), STYLE_BAD | STYLE_REVERSE,
                   _(" too long: not added "));
}
