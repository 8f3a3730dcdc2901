/* Finding a student's name inside a title or a file's name. */
#pragma once

#include "base/buffer.h"

/* Appends the text with `stand_in` wherever it has the name, and says whether it had it. Case, and
 * the spaces, dots, dashes and underscores between a name's words, do not matter. In an alphabet
 * the name must be whole words, so "Annual" does not name Ann. A single character names nobody. */
bool name_replace(const char *text, const char *name, const char *stand_in, Buffer *out);

/* A quick test that is false for most texts which lack the name. */
bool name_may_be_in(const char *text, const char *name);

/* Whether the id is long enough to be told from the numbers of weeks, years and questions. */
bool id_is_telling(const char *id);
