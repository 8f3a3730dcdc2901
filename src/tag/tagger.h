/* A trained model, and what it says about a text. A Tagger never changes, so threads may share
 * one, each with a Tagging of its own. */
#pragma once

#include "tag/taxonomy.h"
#include "text/span.h"

#include <stdint.h>
#include <stdio.h>

enum { MOST_HIDDEN = 1024 }; /* units of a model */

typedef struct Tagger Tagger;

/* NULL is the shipped model. */
Tagger *tagger_load(const char *path, Error *error);
bool tagger_save(const Tagger *tagger, const char *path, bool overwrite, Error *error);

/* The bytes that tagger_save writes. The stream reports a failure. */
void tagger_write(const Tagger *tagger, FILE *stream);

/* The size of its file in millions of bytes, rounded up. */
int tagger_megabytes(const Tagger *tagger);
void tagger_free(Tagger *tagger);
const Taxonomy *tagger_taxonomy(const Tagger *tagger);

/* The probability under which a term is never given. */
float tagger_threshold(const Tagger *tagger, int term);

/* The probability that it needs to be given beside a likelier term of its kind. */
float tagger_further_threshold(const Tagger *tagger, int term);

typedef struct {
    Span span;
    int verdict; /* of this sub-question with the stem */
    float probability;
} TaggedPart;

/* A result, with the room to compute it. Zeroed, it is ready; reuse it, with any tagger. */
typedef struct {
    bool empty;  /* the text says nothing: no terms, and all probabilities 0 */
    int verdict; /* -1 when empty, or when the tagger has learnt no verdicts */
    /* By kind, the accepted terms, best first. In a tree these are the deepest: their ancestors
     * hold too, and are not listed. An empty list means that none fits. */
    TermList accepted[TERM_KINDS];
    TermList categories, labels; /* the same as those of `accepted` */
    TermList topics, points;     /* accepted[TERM_TOPIC] at LEVEL_TOPIC, and below that level */
    int form;                    /* or -1 */
    int grade;                   /* in which the best point is usually taught, or 0 */
    const float *probability;    /* by term, calibrated; a label's supposes an AWP */
    const TaggedPart *parts;     /* the sub-questions, if there are two or more */
    int part_count;
    struct TagScratch *scratch;
} Tagging;

/* Fails on text that is not UTF-8 or is longer than QUESTION_MOST_BYTES. */
bool tagger_tag(const Tagger *tagger, const char *text, Tagging *tagging, Error *error);

/* Fills the result from probabilities by term that come without a model, such as out-of-fold
 * ones. The thresholds are those that a model has before they are fitted. */
bool tagging_decide(const Taxonomy *taxonomy, const float *probability, Tagging *tagging,
                    Error *error);

/* The terms that say most about the question: a word problem's categories; else its knowledge
 * points, if it is a sound question that merely is no word problem; else the reason against it. */
TermList tagging_headline(const Taxonomy *taxonomy, const Tagging *tagging);

/* Makes the result an empty one without probabilities, as for a text that could not be read. */
void tagging_clear(Tagging *tagging);
void tagging_free(Tagging *tagging);

typedef struct {
    Span span;
    float strength; /* above 0; the strongest has 1 */
} Highlight;

enum { MOST_HIGHLIGHTS = 8 };

/* The words that spoke most for a term in the text that `tagging` last tagged, in text order and
 * not overlapping. A term of -1 is the headline.
 * Returns how many. */
int tagger_highlights(const Tagger *tagger, Tagging *tagging, int term,
                      Highlight highlights[MOST_HIGHLIGHTS]);
