#include "text/paste.h"

#include "base/i18n.h"
#include "base/text.h"
#include "text/outline.h"

#include <string.h>

/* What decides whether a line starts a question. */
typedef struct {
    Span span;
    bool numbered;  /* "3." */
    int part;       /* the 2 of "(2)", or 0 */
    bool follows;   /* an option, an answer, or a word that goes on from the line before */
    bool asks;      /* something */
    bool closed;    /* it ends as a question does, or with its options */
    bool full_stop; /* it ends a sentence */
} PastedLine;

static bool is_blank(const char *from, const char *to) {
    while (from < to)
        if (!is_one_of(text_next(&from), U" \t\r\f\v\u00A0\u3000\uFEFF"))
            return false;
    return true;
}

static bool describe(const char *text, PastedLine *line, Arena *arena, Error *error) {
    arena_reset(arena);
    const char *copy =
        arena_copy(arena, text + line->span.start, line->span.end - line->span.start);
    Glyphs glyphs;
    if (!arena_ok(arena, error) || !glyphs_read(copy, arena, &glyphs, error))
        return false;
    const Glyph *first = glyphs.at, *last = first + glyphs.count - 1;
    bool option = false;
    for (char32_t letter = 'A'; letter <= 'F'; letter++)
        option |= outline_option_marker(first, letter) > 1 && first[2].c != letter + 1;
    if (first->c == '(' && is_digit(first[1].c) && first[2].c == ')' && first[3].c != U'班')
        line->part = (int)(first[1].c - '0');
    line->numbered = outline_question_number(&glyphs, first) > 0;
    line->follows =
        option || glyphs_match(first, U"() _ 答: 解: 为什么 够 还剩 再 , ; ? (a) (b) (c)");
    line->asks = outline_asks(&glyphs, 0, glyphs.count);
    line->closed = option || is_one_of(last->c, U"?)_");
    line->full_stop = line->closed || is_one_of(last->c, U".;!");
    return true;
}

/* The question so far. */
typedef struct {
    PastedLine last;
    bool asked, numbered;
    int first_part, last_part;
} Open;

static bool starts_question(const Open *open, const PastedLine *line, bool after_gap) {
    if (line->follows)
        return false;
    if (line->part) /* a list with no stem is one of whole questions */
        return open->first_part || (line->part <= open->last_part && open->asked);
    if (line->numbered)
        return after_gap || open->last.full_stop || open->asked;
    if (after_gap)
        return open->asked || !open->last.full_stop;
    return !open->numbered && open->asked && open->last.full_stop;
}

bool paste_split(const char *text, Spans *questions, Error *error) {
    size_t size = strnlen(text, PASTE_MOST_BYTES + 1);
    questions->count = 0;
    if (size > PASTE_MOST_BYTES)
        return error_set(error, _("the paste is larger than %d MB; use 'ktlab tag FILE' instead"),
                         PASTE_MOST_BYTES >> 20);
    Arena arena = {0};
    Open open = {0};
    bool ok = true, after_gap = false;
    for (int start = 0, end; ok && start < (int)size; start = end + 1) {
        end = start + (int)strcspn(text + start, "\r\n");
        PastedLine line = {.span = {start + (int)strspn(text + start, " \t"), end}};
        end += text[end] == '\r' && text[end + 1] == '\n';
        if (is_blank(text + start, text + line.span.end)) {
            after_gap = true;
            continue;
        }
        while (strchr(" \t", text[line.span.end - 1]))
            line.span.end--;
        ok = describe(text, &line, &arena, error);
        if (ok && (!questions->count || starts_question(&open, &line, after_gap))) {
            ok = ARRAY_PUSH(*questions, line.span) || error_memory(error);
            open = (Open){.numbered = line.numbered, .first_part = line.part};
        }
        if (ok)
            questions->items[questions->count - 1].end = line.span.end;
        open.last = line;
        open.asked |= line.asks;
        open.last_part = line.part ? line.part : open.last_part;
        after_gap = false;
    }
    arena_free(&arena);
    return ok;
}
