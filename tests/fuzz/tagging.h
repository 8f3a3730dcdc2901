#pragma once

#include "tag/tagger.h"

/* Tags the text and describes the result. Its spans must be whole characters of the text, and its
 * JSON must parse. */
void fuzz_tag(const Tagger *tagger, const char *text);

/* The span lies in the text, and cuts no character. */
void fuzz_check_span(const char *text, Span span);
