/* Splits pasted text, from a few questions to a whole test paper, into its questions. */
#pragma once

#include "base/buffer.h"
#include "text/outline.h"
#include "text/span.h"

enum { PASTE_MOST_BYTES = 1 << 20, PASTED_LABEL_SIZE = 40 };

/* Each span is trimmed, and is empty where the paper has no such thing. */
typedef struct {
    /* Its number on the paper, or its place if it has none. Where numbers start again in each
     * section, the section's place comes first, as in "2-1". No two questions share a label. */
    char label[PASTED_LABEL_SIZE];
    Span section;               /* the heading's name, without its number and marks */
    Span text;                  /* the stem, sub-questions and options: what to tag */
    Span stem;                  /* the text without its options */
    Span options[MOST_OPTIONS]; /* A, B and so on, without their letters */
    int option_count;
    Span answer, explanation; /* from after the question, or from a key at the paper's end */
    double marks;             /* NaN unless the paper states them or they follow from it */
} PastedQuestion;

/* Zeroed, it is empty and ready. */
typedef struct {
    Span title;
    ARRAY(PastedQuestion) questions;
} Paper;

/* Replaces the paper's contents. Sub-questions, answer options and lines broken in mid-sentence
 * stay with their question. Titles, name lines, instructions and headings are no questions. Fails
 * on text that is not UTF-8 or is longer than PASTE_MOST_BYTES. */
bool paste_split(const char *text, Paper *paper, Error *error);
void paper_free(Paper *paper);
