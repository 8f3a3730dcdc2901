/* A question's wording as people read it, for showing. What is stored keeps its markup. */
#pragma once

#include "base/buffer.h"

/* Appends the text with its LaTeX written out: $1\frac{1}{2}\times x^{2}$ becomes 1 1/2×x^2.
 * Prices in dollars, and commands that are not known, stay as they are. */
void readable_add(Buffer *out, const char *text);

/* The same, in place of what `scratch` held. Returns its text. */
const char *readable_text(Buffer *scratch, const char *text);
