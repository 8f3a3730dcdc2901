/* UTF-8 text, and making it harmless where it is shown. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

bool text_is_utf8(const char *text, size_t size);

/* Decodes one character of a C string and steps over it. A bad byte reads as U+FFFD. */
int32_t text_next(const char **text);
void text_add_character(Buffer *out, int32_t character);

/* What to show for a character: itself, or a visible stand-in for a control character. */
int32_t text_visible(int32_t character);

/* Terminal cells, after text_visible. */
int text_character_width(int32_t character);
int text_width(const char *text);

/* Appends the text as one line that cannot steer a terminal. */
void text_add_visible(Buffer *out, const char *text);

/* Appends the text as a quoted JSON string. */
void text_add_json(Buffer *out, const char *text);

/* Whether a spreadsheet would run this CSV cell. Such a cell is written behind an apostrophe. */
bool text_is_formula(const char *text);

/* The cell without the apostrophe that guards a formula. */
const char *text_unguarded(const char *text);

/* As "%.*d" and "%.*f" do, and several times faster. `digits` is 1 to 20. */
void text_add_integer(Buffer *out, int64_t number, int digits);
void text_add_fixed(Buffer *out, double number, int decimals);

/* Appends "8s", "3m05s" or "2h10m". */
void text_add_duration(Buffer *out, double seconds);

/* Whether the whole text is a finite decimal number. */
bool text_to_number(const char *text, double *number);
