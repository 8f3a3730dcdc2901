/* Reads the lines, joins them into questions, takes each apart, and then reads the answer key. */
#include "text/paste.h"

#include "base/i18n.h"
#include "base/names.h"
#include "base/numeric.h"
#include "text/paper_line.h"
#include "text/paper_question.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    PaperLine line;
    bool after_gap;
} PlacedLine;

/* Where a question stands on the paper. */
typedef struct {
    int section;              /* from 1; 0 before any heading */
    int number;               /* as printed, or 0 */
    const PaperLine *heading; /* or NULL */
    Span key;                 /* its entry in the answer key */
} QuestionPlace;

typedef struct {
    const char *text;
    Paper *paper;
    ARRAY(PlacedLine) lines;
    ARRAY(QuestionPlace) places; /* by question */
    size_t key;                  /* the line that heads the answer key, or the count of lines */
    Arena scratch;
} PaperReader;

static void drop_number(PaperLine *line) {
    line->number = 0;
    line->body = line->span;
}

static bool starts_with_decimal(const char *text, Span span) {
    const char *dot = text + span.start + strspn(text + span.start, "0123456789");
    return dot > text + span.start && *dot == '.' && is_digit(dot[1]);
}

/* After question 1, "2.5×4" may be question 2. It is a decimal if question 1 wrote its number in
 * another way, or if the line before is one too or a mere instruction. */
static bool is_decimal(const PaperReader *reader, const PaperLine *line, char32_t last_dot) {
    if (!line->doubtful || !reader->lines.count)
        return false;
    const PaperLine *before = &reader->lines.items[reader->lines.count - 1].line;
    if (last_dot != line->dot || before->kind != LINE_WORDING)
        return last_dot != line->dot;
    if (!before->number)
        return starts_with_decimal(reader->text, before->span);
    bool has_digit = false;
    for (int at = before->body.start; at < before->body.end; at++)
        has_digit |= is_digit(reader->text[at]);
    return !has_digit && !before->closed && !before->answers;
}

/* It also was one, like those after it, if the same number then comes beyond doubt. */
static void drop_doubtful_numbers(PaperReader *reader, int number) {
    PlacedLine *lines = reader->lines.items;
    size_t first = reader->lines.count;
    while (first-- && lines[first].line.kind != LINE_HEADING && lines[first].line.number != number)
        if (lines[first].line.number && !lines[first].line.doubtful)
            return;
    for (size_t i = first; i < reader->lines.count && lines[first].line.doubtful; i++)
        drop_number(&lines[i].line);
}

static bool read_lines(PaperReader *reader, int size, Error *error) {
    const char *text = reader->text;
    bool after_gap = false, in_key = false, in_answer = false;
    char32_t last_dot = 0;
    for (int start = 0, end, expected = 1; start < size; start = end + 1) {
        end = start + (int)strcspn(text + start, "\r\n");
        Span span = span_trimmed(text, (Span){start, end});
        end += text[end] == '\r' && text[end + 1] == '\n';
        Glyphs glyphs;
        if (span.start == span.end) {
            after_gap = true;
            continue;
        }
        if (!paper_glyphs(text, span, &reader->scratch, &glyphs, error))
            return false;
        int from = 0;
        do {
            PaperLine line;
            from = paper_line_read(&glyphs, from, span, expected, &line);
            if (is_decimal(reader, &line, last_dot))
                drop_number(&line);
            bool counts = line.number && (!in_answer || line.number >= expected); /* no step */
            if (counts && !line.doubtful)
                drop_doubtful_numbers(reader, line.number);
            last_dot = counts ? line.dot : last_dot;
            expected = counts ? line.number + 1 : expected;
            in_answer = line.answers || (in_answer && !counts && line.kind == LINE_WORDING);
            if (!ARRAY_PUSH(reader->lines, (PlacedLine){line, after_gap}))
                return error_memory(error);
            in_key |= line.kind == LINE_KEY && expected > 2;
            reader->key += !in_key;
            after_gap = false;
        } while (from < glyphs.count);
    }
    return true;
}

/* Finds the title, and returns the first line that may be a question. Whatever comes before a
 * paper's first heading and asks nothing is its cover, numbered instructions included. */
static size_t skip_cover(PaperReader *reader) {
    const PlacedLine *lines = reader->lines.items;
    size_t first = 0;
    while (first < reader->key && lines[first].line.kind != LINE_HEADING &&
           (lines[first].line.kind != LINE_WORDING || !lines[first].line.asks))
        first++;
    bool headed = first < reader->key && lines[first].line.kind == LINE_HEADING;
    if (reader->key < 2 || lines->line.kind != LINE_WORDING)
        return 0;
    const PaperLine *top = &lines[0].line, *next = &lines[1].line;
    bool titled = !top->number && !top->part && !top->asks && (!top->full_stop || top->closed) &&
                  (headed || next->kind == LINE_FURNITURE || next->number == 1);
    if (titled)
        reader->paper->title = top->span;
    bool instructed = false;
    for (size_t i = 0; headed && i < first; i++) {
        instructed |= lines[i].line.kind == LINE_FURNITURE;
        if (lines[i].line.number && !instructed)
            return titled;
    }
    return headed ? first : titled;
}

/* The question so far. */
typedef struct {
    const PaperLine *last; /* NULL when none is open */
    bool asked, answered;
    int number, first_part, last_part;
} OpenQuestion;

static bool starts_question(const OpenQuestion *open, const PaperLine *line, bool after_gap) {
    if (!open->last || (line->number && open->number && line->number == open->number + 1))
        return true;
    if (line->follows)
        return false;
    if (open->answered) /* an explanation has steps and parts of its own */
        return open->first_part
                   ? line->part == open->first_part + 1
                   : !open->number && !line->part && (after_gap || (line->asks && line->closed));
    if (line->part) /* a list with no stem is one of whole questions */
        return open->first_part || (line->part <= open->last_part && open->asked);
    if (line->number)
        return after_gap || open->last->full_stop || open->asked;
    if (after_gap)
        return open->asked || (!open->last->full_stop && !open->number);
    return !open->number && open->asked && open->last->full_stop;
}

static bool join_lines(PaperReader *reader, Error *error) {
    Paper *paper = reader->paper;
    OpenQuestion open = {0};
    const PaperLine *heading = NULL;
    int sections = 0;
    for (size_t i = skip_cover(reader); i < reader->key; i++) {
        const PaperLine *line = &reader->lines.items[i].line;
        if (line->kind == LINE_HEADING) {
            sections += !heading || open.last; /* two headings in a row are one section's */
            heading = line;
            open = (OpenQuestion){0};
        }
        if (line->kind == LINE_HEADING || line->kind == LINE_FURNITURE)
            continue;
        if (starts_question(&open, line, reader->lines.items[i].after_gap)) {
            PastedQuestion question = {.section = heading ? heading->body : (Span){0},
                                       .text = line->body};
            QuestionPlace place = {
                sections, line->number ? line->number : line->part, heading, {0}};
            if (!ARRAY_PUSH(paper->questions, question) || !ARRAY_PUSH(reader->places, place))
                return error_memory(error);
            open = (OpenQuestion){.number = line->number, .first_part = line->part};
        }
        paper->questions.items[paper->questions.count - 1].text.end = line->span.end;
        open.last = line;
        open.asked |= line->asks;
        open.answered |= line->answers;
        open.last_part = line->part ? line->part : open.last_part;
    }
    return true;
}

/* A section's total settles the marks of its one question that has none. */
static void settle_total(PaperReader *reader, size_t from, size_t to) {
    const PaperLine *heading = reader->places.items[from].heading;
    double left = heading ? heading->marks.total : NAN, *unknown = NULL;
    for (size_t i = from; i < to; i++) {
        double *own = &reader->paper->questions.items[i].marks;
        left -= !isnan(*own) ? *own : unknown ? NAN : 0;
        unknown = isnan(*own) ? own : unknown;
    }
    if (unknown && left > 0)
        *unknown = left;
}

/* The marks that a question has from its heading. */
static bool take_marks(PaperReader *reader, const QuestionPlace *place, int blanks, double *taken,
                       Error *error) {
    SectionMarks marks = place->heading->marks;
    if (marks.by_number) {
        Glyphs glyphs;
        if (!paper_glyphs(reader->text, place->heading->span, &reader->scratch, &glyphs, error))
            return false;
        marks = paper_section_marks(&glyphs, place->number);
    }
    *taken = blanks && !isnan(marks.each_blank) ? blanks * marks.each_blank : marks.each_question;
    return true;
}

static bool read_questions(PaperReader *reader, Error *error) {
    const QuestionPlace *places = reader->places.items;
    for (size_t i = 0, first = 0, count = reader->places.count; i < count; i++) {
        PastedQuestion *question = &reader->paper->questions.items[i];
        int blanks;
        if (!paper_question_read(reader->text, question, &blanks, &reader->scratch, error))
            return false;
        if (places[i].heading && isnan(question->marks) &&
            !take_marks(reader, &places[i], blanks, &question->marks, error))
            return false;
        if (i + 1 == count || places[i + 1].section != places[i].section) {
            settle_total(reader, first, i + 1);
            first = i + 1;
        }
    }
    return true;
}

typedef enum { BY_NUMBER, BY_SECTION, BY_PLACE } Labelling;

/* Takes the first way of labelling that tells all the questions apart. */
static bool label_questions(PaperReader *reader, Error *error) {
    int count = (int)reader->places.count, distinct = -1;
    for (Labelling way = BY_NUMBER; distinct < count; way++) {
        Names labels = {0};
        bool ok = true;
        for (int i = 0, within = 1; ok && i < count; i++, within++) {
            const QuestionPlace *place = &reader->places.items[i];
            char *label = reader->paper->questions.items[i].label;
            within = i && place->section != place[-1].section ? 1 : within;
            if (way == BY_SECTION)
                snprintf(label, PASTED_LABEL_SIZE, "%d-%d", place->section,
                         place->number ? place->number : within);
            else
                snprintf(label, PASTED_LABEL_SIZE, "%d",
                         way == BY_NUMBER && place->number ? place->number : i + 1);
            ok = names_add(&labels, label) >= 0;
        }
        distinct = labels.count;
        names_free(&labels);
        if (!ok)
            return error_memory(error);
    }
    return true;
}

/* The first question from `next` on that has this number, within `reach` of it; or -1. */
static int numbered_from(const PaperReader *reader, int next, int number, int reach) {
    for (int i = next; i < MIN(next + reach, (int)reader->places.count); i++)
        if (reader->places.items[i].number == number)
            return i;
    return -1;
}

/* The length of a run such as "1-5 BCADB" here, whose letters go to their questions; or 0. */
static int read_letter_run(PaperReader *reader, const Glyph *at, int base, int *next) {
    int first = 0, last = 0, length = 0;
    for (; is_digit(at[length].c) && length < 3 && (!length || !at[length].spaced); length++)
        first = first * 10 + (int)(at[length].c - '0');
    int dash = glyphs_match(at + length, U"-- -"), from = length += dash;
    for (; is_digit(at[length].c) && length < from + 3; length++)
        last = last * 10 + (int)(at[length].c - '0');
    length += is_one_of(at[length].c, U".:、");
    int question = numbered_from(reader, *next, first, 1), count = last - first + 1;
    if (question < 0 || count < 2 || question + count > (int)reader->places.count)
        return 0;
    for (int i = 0; i < count; i++)
        if (!is_one_of(at[length + i].c, U"ABCDEF√×"))
            return 0;
    for (int i = 0; i < count; i++)
        reader->places.items[question + i].key =
            (Span){base + at[length + i].start, base + at[length + i].end};
    *next = question + count;
    return length + count;
}

/* An entry runs from its number to the next entry's. Within a line only the very next number
 * starts one, since answers are numbers too. */
static bool read_key(PaperReader *reader, Error *error) {
    enum { MOST_SKIPPED = 30 };
    Span *open = NULL;
    int next = 0, sections = 0;
    for (size_t row = reader->key + 1; row < reader->lines.count; row++) {
        const PaperLine *line = &reader->lines.items[row].line;
        Glyphs glyphs;
        if (!paper_glyphs(reader->text, line->span, &reader->scratch, &glyphs, error))
            return false;
        int from = paper_section_number(&glyphs, glyphs.at), base = line->span.start;
        if (from || line->kind == LINE_HEADING) {
            open = NULL;
            for (sections++;
                 next < (int)reader->places.count && reader->places.items[next].section < sections;)
                next++;
        }
        for (int i = from, number; i < glyphs.count; i++) {
            const Glyph *at = glyphs.at + i;
            if (!is_digit(at->c) || !(i == from || at->spaced || is_one_of(at[-1].c, U";ABCDEF√×")))
                continue;
            int run = read_letter_run(reader, at, base, &next);
            int length = run ? 0 : paper_number(&glyphs, at, -1, &number);
            int question =
                length ? numbered_from(reader, next, number, i == from ? MOST_SKIPPED : 1) : -1;
            if (open && i && (run || question >= 0))
                open->end = base + at->start;
            if (run) {
                open = NULL;
                i += run - 1;
            } else if (question >= 0) {
                open = &reader->places.items[question].key;
                open->start = base + at[length - 1].end;
                next = question + 1;
                i += length; /* the answer itself is no number */
            }
        }
        if (open && line->kind != LINE_FURNITURE)
            open->end = line->span.end;
    }
    for (size_t i = 0; i < reader->places.count; i++)
        if (!paper_answer_read(reader->text, reader->places.items[i].key,
                               &reader->paper->questions.items[i], &reader->scratch, error))
            return false;
    return true;
}

bool paste_split(const char *text, Paper *paper, Error *error) {
    size_t size = strnlen(text, PASTE_MOST_BYTES + 1);
    paper->title = (Span){0};
    paper->questions.count = 0;
    if (size > PASTE_MOST_BYTES)
        return error_set(error, _("the paste is larger than %d MB; use 'ktlab tag FILE' instead"),
                         PASTE_MOST_BYTES >> 20);
    PaperReader reader = {.text = text, .paper = paper};
    bool ok = read_lines(&reader, (int)size, error) && join_lines(&reader, error) &&
              read_questions(&reader, error) && label_questions(&reader, error) &&
              read_key(&reader, error);
    paper->questions.count = ok ? paper->questions.count : 0;
    free(reader.lines.items);
    free(reader.places.items);
    arena_free(&reader.scratch);
    return ok;
}

void paper_free(Paper *paper) {
    free(paper->questions.items);
    *paper = (Paper){0};
}
