/* The layout of a question: its number, stem, sub-questions and answer options. */
#pragma once

#include "text/glyphs.h"

enum { MOST_PARTS = 20, MOST_OPTIONS = 6 };

/* Glyphs `from` to `options` - 1 are the wording, and from there to `to` - 1 the options. */
typedef struct {
    int from, options, to;
    bool numeric_options; /* they are all numbers, and so only a way of asking */
} Section;

typedef struct {
    Section sections[1 + MOST_PARTS]; /* the stem, then no sub-questions or at least two */
    int count;
} Outline;

/* Leaves out question numbers, marks, source tags, and an answer or explanation after the question.
 */
void outline_read(const Glyphs *glyphs, Outline *outline);

/* The length of a question number such as "3.", "第3题" or "例3" that starts here, or 0. */
int outline_question_number(const Glyphs *glyphs, const Glyph *at);

/* The length of an option's marker such as "B." or "(B)" that starts here, or 0. */
int outline_option_marker(const Glyph *at, char32_t letter);

/* Where the option ends whose words start at `from`. A is option 0, and `marker` is the length of
 * its marker. */
int outline_option_end(const Glyphs *glyphs, const Section *section, int from, int option,
                       int marker);

/* The length of a heading such as 【答案】, "解析：" or "Solution:" that starts here, or 0. It
 * heads either the answer or an explanation. */
int outline_answer_marker(const Glyph *at, bool *is_answer);

/* Where the first such heading from `from` on starts, or the count of glyphs. */
int outline_answer_start(const Glyphs *glyphs, int from);

/* Whether glyphs `from` to `to` - 1 ask something. */
bool outline_asks(const Glyphs *glyphs, int from, int to);
