/* The values in cells, as people type them: words, numbers, marks and lists of concepts. */
#pragma once

#include "base/buffer.h"

#include <math.h>

enum { WORD_SIZE = 128 };

#define UNCALCULATED "=?" /* the cell of a formula whose result a workbook does not hold */

/* Full-width characters as plain ones, and ASCII letters in lower case. Text that is too long
 * for a word gives "". Returns `word`. */
const char *word_folded(const char *text, char word[static WORD_SIZE]);

/* As word_folded, without spaces and punctuation: "User ID" and "user_id" give "userid". */
const char *word_key(const char *text, char word[static WORD_SIZE]);

/* What is left of a name without its case, its spaces, a full stop at its end, and the different
 * ways of typing one character. A name of one or two letters keeps its case. Free the result;
 * it is NULL when memory ran out. */
char *word_spelling(const char *name);

/* The word's place in a list such as "yes|no", or -1. */
int word_place(const char *word, const char *list);

/* Whether the word holds any of the list's. */
bool word_has(const char *word, const char *list);

/* Whether the cell is blank, or has one of the words that programs write for that. */
bool value_is_missing(const char *text);

/* Whether the cell is a spreadsheet's failed formula, such as #REF!. */
bool value_is_error(const char *text);

/* False, with the remedy, for such a cell. */
bool value_check(const char *text, Error *error);

/* Whether the text says that a student did not sit the test. */
bool value_says_absent(const char *text);

/* Whether it says that the work has yet to be marked. */
bool value_says_unmarked(const char *text);

/* A number with a decimal point or comma, and perhaps a unit such as "pts". 1,234 is none. */
bool number_read(const char *text, double *number);

typedef struct {
    enum { MARK_NONE, MARK_WRONG, MARK_RIGHT, MARK_POINTS } kind;
    double points;
    double maximum; /* NaN unless the cell gives one, as 3/5 and 60% do */

    /* Why there is no mark. An empty cell may be a question that was not set. */
    enum { GAP_NO_ANSWER, GAP_EMPTY, GAP_LEFT_BLANK } gap;
} Mark;

#define NO_MARK ((Mark){MARK_NONE, NAN, NAN, GAP_NO_ANSWER})

/* False when the text is neither a mark nor a way of saying that there is none. */
bool mark_parse(const char *text, Mark *mark);
bool mark_read(const char *text, Mark *mark, Error *error);

/* Right when the choice matches the key. Without a choice, there is no mark. */
Mark mark_of_choice(const char *choice, const char *key);
bool choice_matches_key(const char *choice, const char *key);

/* Whether the choice is some of the key's options, and no others. */
bool choice_is_partly_right(const char *choice, const char *key);

/* The choice as it is stored and counted, spelled like the key if that is not NULL: under "AC",
 * "b" is "B" and "C,A" is "AC". */
const char *choice_spelled(const char *choice, const char *key, char word[static WORD_SIZE]);

/* Whether the points reach the share `pass` of the maximum. Fails when they are above it. */
bool points_judge(double points, double maximum, double pass, bool *correct, Error *error);

/* Appends "3/5"; nothing without points. */
void points_add_text(Buffer *out, double points, double maximum);

/* Separators of concepts, as lists for concepts_next. */
#define CONCEPTS_NATIVE ";|；"
#define CONCEPTS_TYPED ";|；|、|，|~~||"
#define CONCEPTS_TILDES "~~"
#define CONCEPTS_NUMBERED "_|,|;| "

/* Puts the next concept of a list into `concept` and steps over it; false after the last.
 * A backslash before a separator makes it plain text, and there \\ is one backslash. */
bool concepts_next(const char **list, const char *separators, Buffer *concept);

/* Adds a concept to a list that concepts_next reads with CONCEPTS_NATIVE. */
void concepts_join(Buffer *list, const char *concept);
