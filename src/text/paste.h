/* Splits pasted text into questions. */
#pragma once

#include "base/buffer.h"
#include "text/span.h"

enum { PASTE_MOST_BYTES = 1 << 20 };

typedef ARRAY(Span) Spans;

/* Replaces `questions` with the trimmed span of each. Sub-questions, answer options and lines
 * broken in mid-sentence stay with their question. Fails on text that is not UTF-8 or is longer
 * than PASTE_MOST_BYTES. */
bool paste_split(const char *text, Spans *questions, Error *error);
