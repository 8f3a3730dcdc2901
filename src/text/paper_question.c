#include "text/paper_question.h"

#include "base/numeric.h"
#include "text/paper_line.h"

bool paper_glyphs(const char *paper, Span span, Arena *scratch, Glyphs *glyphs, Error *error) {
    arena_reset(scratch);
    const char *copy = arena_copy(scratch, paper + span.start, span.end - span.start);
    return arena_ok(scratch, error) && glyphs_read(copy, scratch, glyphs, error);
}

static bool is_too_long(Span span) {
    return span.end - span.start > QUESTION_MOST_BYTES;
}

/* An answer space such as "Answer: ____" holds no answer. */
static bool says_something(const Glyph *from, const Glyph *to) {
    for (; from < to; from++)
        if (!is_one_of(from->c, U"_.…()"))
            return true;
    return false;
}

bool paper_answer_read(const char *paper, Span span, PastedQuestion *question, Arena *scratch,
                       Error *error) {
    Glyphs glyphs = {0};
    if (!is_too_long(span) && !paper_glyphs(paper, span, scratch, &glyphs, error))
        return false;
    bool is_answer = true, next_is_answer = false;
    for (int from = 0, to = 0; to <= glyphs.count && glyphs.count; to++) {
        int marker = outline_answer_marker(glyphs.at + to, &next_is_answer);
        if (!marker && to < glyphs.count)
            continue;
        Span *into = is_answer ? &question->answer : &question->explanation;
        Span piece = {span.start + (from ? glyphs.at[from - 1].end : 0),
                      marker ? span.start + glyphs.at[to].start : span.end};
        if (says_something(glyphs.at + from, glyphs.at + to))
            *into = span_trimmed(
                paper, (Span){into->end && !is_answer ? into->start : piece.start, piece.end});
        is_answer = next_is_answer;
        from = to + marker;
        to = MAX(to, from - 1);
    }
    return true;
}

static bool starts_line(const char *text, const Glyph *at) {
    for (int i = at[-1].end; i < at->start; i++)
        if (text[i] == '\n' || text[i] == '\r')
            return true;
    return false;
}

/* The length of a space for the answer here, with the unit after it; or 0. Dots alone are one at
 * the start of a line. Marks such as the "(2)" after it go to `*marks`. */
static int answer_space(const char *text, const Glyphs *glyphs, int from, double *marks) {
    enum { LONGEST_UNIT = 12 };
    const Glyph *at = glyphs->at + from;
    int length = from ? paper_answer_space(at) : 0;
    if (!length && from && glyphs_match(at, U".... ……") && starts_line(text, at))
        length = 1;
    bool is_total;
    for (int unit = 0; length && at[length].c && !starts_line(text, at + length); length++) {
        const Glyph *next = at + length;
        if (paper_marks(glyphs, next, &(double){0}, &is_total))
            break;
        if (next->c == '(' && is_digit(next[1].c) && next[2].c == ')' &&
            (!next[3].c || starts_line(text, next + 3))) {
            *marks = next[1].c - '0';
            return length + 3;
        }
        if ((unit += !is_one_of(next->c, U"_.…")) > LONGEST_UNIT)
            return 0;
    }
    return length;
}

/* A total, or marks that lead the question, stand for the whole. Otherwise the parts' add up. The
 * marks and spaces for answers at its end are no part of the text. */
static void read_marks(const char *paper, const Glyphs *glyphs, int to, PastedQuestion *question) {
    double whole = NAN, sum = NAN;
    int base = question->text.start, end = 0;
    for (int i = 0, length; i < to; i += MAX(length, 1)) {
        double marks = NAN;
        bool is_total = false;
        if (!(length = paper_marks(glyphs, glyphs->at + i, &marks, &is_total))) {
            marks = NAN;
            length = answer_space(paper + base, glyphs, i, &marks);
        }
        if (!length)
            end = i + 1;
        else if (!i && length < to)
            question->text.start = base + glyphs->at[length - 1].end;
        if (!isnan(marks) && (is_total || !i))
            whole = marks;
        else if (!isnan(marks))
            sum = (isnan(sum) ? 0 : sum) + marks;
    }
    if (end && end < to)
        question->text.end = base + glyphs->at[end].start;
    question->marks = isnan(whole) ? sum : whole;
}

/* The "[3]" of "Answer: 15 [3]" is the question's. Returns where the answer ends. */
static int read_last_marks(const Glyphs *glyphs, int answer, Span whole, double *marks) {
    int at = glyphs->count - 1;
    while (at > answer && glyphs->at[at].c != '[')
        at--;
    double stated;
    bool is_total;
    if (at <= answer ||
        paper_marks(glyphs, glyphs->at + at, &stated, &is_total) != glyphs->count - at)
        return whole.end;
    *marks = isnan(*marks) ? stated : *marks;
    return whole.start + glyphs->at[at].start;
}

/* Where the small letter of "(b)", "b)" or "b." is, if one starts here; or NULL. */
static Glyph *small_marker(Glyph *at, char32_t letter) {
    if (at->c == '(')
        return at[1].c == letter && at[2].c == ')' ? at + 1 : NULL;
    bool ends = at[1].c == ')' || (at[1].c == '.' && at[2].spaced);
    return at->c == letter && at->spaced && ends ? at : NULL;
}

static bool has_word(const Glyphs *glyphs, int to, const char32_t *words) {
    for (const Glyph *at = glyphs->at; at < glyphs->at + to; at++)
        if ((at->spaced || !is_letter(at[-1].c)) && glyphs_match(at, words))
            return true;
    return false;
}

/* Small letters mostly mark sub-questions. They mark options, and become capitals here, if there
 * are three or more that ask nothing, after a stem that asks for one thing. */
static void raise_small_options(const Glyphs *glyphs) {
    Glyph *letters[MOST_OPTIONS];
    int count = 0, first = 0;
    double marks;
    bool is_total;
    for (int i = 1; i < glyphs->count; i++) {
        if (count && paper_marks(glyphs, glyphs->at + i, &marks, &is_total))
            return;
        if (count < MOST_OPTIONS && (letters[count] = small_marker(glyphs->at + i, 'a' + count)))
            first = count++ ? first : i;
    }
    if (count < 3 || outline_asks(glyphs, first, glyphs->count))
        return;
    const Glyph *last = glyphs->at + first - 1;
    last -= first > 1 && is_one_of(last->c, U".;");
    bool asks_one = is_one_of(last->c, U"?_)") &&
                    !has_word(glyphs, first, U"each these following 下列 各") &&
                    !is_one_of(glyphs->at[glyphs->count - 1].c, U".=");
    if (asks_one || has_word(glyphs, first, U"which choose 哪 是()"))
        for (int i = 0; i < count; i++)
            letters[i]->c = 'A' + i;
}

static void read_options(const char *paper, const Glyphs *glyphs, PastedQuestion *question) {
    Outline outline;
    raise_small_options(glyphs);
    outline_read(glyphs, &outline);
    const Section *section = outline.sections;
    int base = question->text.start;
    question->stem = question->text;
    if (outline.count > 1 || section->options == section->to)
        return;
    int marker = outline_option_marker(glyphs->at + section->options, 'A');
    question->stem = span_trimmed(paper, (Span){base, base + glyphs->at[section->options].start});
    for (int at = section->options; at < section->to && question->option_count < MOST_OPTIONS;) {
        int start = base + glyphs->at[at + marker - 1].end;
        at = outline_option_end(glyphs, section, at + marker, question->option_count, marker);
        Span option = {start, at < section->to ? base + glyphs->at[at].start : question->text.end};
        question->options[question->option_count++] = span_trimmed(paper, option);
    }
}

static int count_blanks(const Glyphs *glyphs) {
    int blanks = 0;
    for (const Glyph *at = glyphs->at; at->c; at++) {
        bool starts = at->c == '_' ? at[-1].c != '_' && at[-1].c != '(' &&
                                         (at[1].c == '_' || !is_letter(at[-1].c))
                                   : glyphs_match(at, U"() (_ (,) □ ○") > 0;
        blanks += starts;
    }
    return blanks;
}

bool paper_question_read(const char *paper, PastedQuestion *question, int *blanks, Arena *scratch,
                         Error *error) {
    Span whole = question->stem = question->text = span_trimmed(paper, question->text);
    Glyphs glyphs;
    question->marks = NAN;
    *blanks = 0;
    if (is_too_long(whole))
        return true;
    if (!paper_glyphs(paper, whole, scratch, &glyphs, error))
        return false;
    int answer = paper_answer_start(&glyphs, 1);
    Span after = {answer < glyphs.count ? whole.start + glyphs.at[answer].start : whole.end,
                  whole.end};
    question->text.end = after.start;
    read_marks(paper, &glyphs, answer, question);
    after.end = read_last_marks(&glyphs, answer, whole, &question->marks);
    question->text = span_trimmed(paper, question->text);
    if (!paper_glyphs(paper, question->text, scratch, &glyphs, error))
        return false;
    read_options(paper, &glyphs, question);
    *blanks = count_blanks(&glyphs);
    return paper_answer_read(paper, after, question, scratch, error);
}
