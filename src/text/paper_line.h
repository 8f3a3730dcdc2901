/* What one line of a pasted paper says, taken alone. Spans count from the start of the paper. */
#pragma once

#include "text/outline.h"
#include "text/span.h"

/* Each is NaN when it is not stated. */
typedef struct {
    double total, each_question, each_blank;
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

/* Without the white space at its ends. */
Span span_trimmed(const char *text, Span span);
