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

/* A total, or marks that lead the question, stand for the whole. Otherwise the parts' add up. */
static void read_marks(const Glyphs *glyphs, int to, int base, PastedQuestion *question) {
    double whole = NAN, sum = NAN;
    for (int i = 0; i < to; i++) {
        double marks;
        bool is_total;
        int length = paper_marks(glyphs, glyphs->at + i, &marks, &is_total);
        if (!length)
            continue;
        if (is_total || !i)
            whole = marks;
        else
            sum = (isnan(sum) ? 0 : sum) + marks;
        if (!i && length < to)
            question->text.start = base + glyphs->at[length - 1].end;
        else if (i && i + length == to)
            question->text.end = base + glyphs->at[i].start;
    }
    question->marks = isnan(whole) ? sum : whole;
}

static void read_options(const char *paper, const Glyphs *glyphs, PastedQuestion *question) {
    Outline outline;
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
    int answer = outline_answer_start(&glyphs, 1);
    Span after = {answer < glyphs.count ? whole.start + glyphs.at[answer].start : whole.end,
                  whole.end};
    question->text.end = after.start;
    read_marks(&glyphs, answer, whole.start, question);
    question->text = span_trimmed(paper, question->text);
    if (!paper_glyphs(paper, question->text, scratch, &glyphs, error))
        return false;
    read_options(paper, &glyphs, question);
    *blanks = count_blanks(&glyphs);
    return paper_answer_read(paper, after, question, scratch, error);
}
