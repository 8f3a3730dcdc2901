/* What one line of a pasted paper says, taken alone. Spans count from the start of the paper. */
#pragma once

#include "text/outline.h"
#include "text/span.h"

/* Each is NaN when it is not stated. */
typedef struct {
    double total, each_question, each_blank;
    bool by_number; /* some questions have marks of their own; see paper_section_marks */
} SectionMarks;

typedef enum {
    LINE_WORDING,
    LINE_HEADING,   /* of a section */
    LINE_FURNITURE, /* a space for the name, an instruction or a page number */
    LINE_KEY,       /* the heading of the answer key */
} PaperLineKind;

typedef struct {
    PaperLineKind kind;
    Span span, body;    /* the body lacks the number, and a heading's lacks its marks too */
    int number;         /* the 3 of "3." or of "三、", or 0 */
    bool doubtful;      /* that number may be the start of a decimal */
    char32_t dot;       /* what ends the number: a full-width form stays one */
    int part;           /* the 2 of "(2)", or 0 */
    SectionMarks marks; /* of a heading */
    bool follows;       /* an option, an answer, or a word that goes on from the line before */
    bool answers;       /* it has an answer or an explanation */
    bool asks;          /* something */
    bool closed;        /* it ends as a question does, or with its options */
    bool full_stop;     /* it ends a sentence */
} PaperLine;

/* Reads the glyphs of `span` from `from` on, and returns where it stopped: at their end, or where
 * the next question starts on the same line. `expected` is the next question's likely number. */
int paper_line_read(const Glyphs *glyphs, int from, Span span, int expected, PaperLine *line);

/* The length of a question's number here, or 0. The expected number needs less to be taken for
 * one: "8.125×8" after question 7, and "8 Work out". */
int paper_number(const Glyphs *glyphs, const Glyph *at, int expected, int *number);

/* The length of "三、", "第二部分", "Section B:" or "II." here, or 0. */
int paper_section_number(const Glyphs *glyphs, const Glyph *at);

/* The length of a question's marks such as "(5分)" or "[3 marks]" here, or 0. */
int paper_marks(const Glyphs *glyphs, const Glyph *at, double *marks, bool *is_total);

/* What a heading says of the marks of the question with this number, as in "第2、3题各9分". */
SectionMarks paper_section_marks(const Glyphs *heading, int number);

/* The length of the start of a space for the answer here, such as "Answer: ____", or 0. */
int paper_answer_space(const Glyph *at);

/* As outline_answer_start, but such a space is no answer. */
int paper_answer_start(const Glyphs *glyphs, int from);

/* Without the white space at its ends. */
Span span_trimmed(const char *text, Span span);
