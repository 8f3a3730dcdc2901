/* A question's wording as people read it, for showing. What is stored keeps its markup. */
#pragma once

#include "base/buffer.h"

/* Appends the text with its LaTeX written out: $1\frac{1}{2}\times x^{2}$ becomes 1 1/2×x^2.
 * Prices in dollars, and commands that are not known, stay as they are. */
void readable_add(Buffer *out, const char *text);

/* The same, in place of what `scratch` held. Returns its text. */
const char *readable_text(Buffer *scratch, const char *text);

/* Each of the first four opens a part that a MATHS_END closes. */
typedef enum {
    MATHS_FRACTION = 1,
    MATHS_POWER,
    MATHS_INDEX,
    MATHS_ROOT,        /* what the sign before it covers */
    MATHS_DENOMINATOR, /* within a fraction */
    MATHS_END,
} MathsMark;

/* As readable_add, for printing: fractions and powers, in LaTeX or as plain as 3/4 and x^2, stand
 * between marks, which are single bytes. */
void readable_add_marked(Buffer *out, const char *text);

/* Whether it has a Chinese character. */
bool text_is_chinese(const char *text);
