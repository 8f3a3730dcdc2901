/* The first step of normalising: one form for each character, without markup or spaces. */
#pragma once

#include "base/arena.h"

#include <stdint.h>
#include <uchar.h>

typedef struct {
    char32_t c;
    uint16_t start, end; /* its bytes in the text */
    bool spaced;         /* white space came before it */
    bool wide;           /* it was a full-width form */
} Glyph;

/* Past `count` lie GLYPH_PADDING zeros, so that looking ahead needs no bounds check. */
typedef struct {
    Glyph *at;
    int count;
    bool chinese; /* mostly, so that spaces mean nothing */
} Glyphs;

enum { GLYPH_PADDING = 16, FIRST_HAN = 0x4E00, HAN_CHARACTERS = 0x5200 };

/* Fails on text that is not UTF-8 or is longer than QUESTION_MOST_BYTES. */
bool glyphs_check(const char *text, Error *error);

/* Fails as glyphs_check does. */
bool glyphs_read(const char *text, Arena *arena, Glyphs *glyphs, Error *error);

/* Whether a LaTeX command, named without its backslash, is \frac or one of its kin. */
bool glyphs_is_fraction(const char *name, int length);

/* Whether any other command is known. Its symbol is 0 if it only sets type. */
bool glyphs_command(const char *name, int length, char32_t *symbol);

static inline bool is_digit(char32_t c) {
    return c - '0' < 10;
}

static inline bool is_letter(char32_t c) {
    return (c | 0x20) - 'a' < 26;
}

static inline bool is_han(char32_t c) {
    return c - FIRST_HAN < HAN_CHARACTERS;
}

static inline char32_t lower_case(char32_t c) {
    return c - 'A' < 26 ? c | 0x20 : c;
}

static inline bool is_one_of(char32_t c, const char32_t *set) {
    while (*set && *set != c)
        set++;
    return *set != 0;
}

/* The length of the first of the lower-case words, joined by spaces, that starts here; or 0. */
int glyphs_match(const Glyph *at, const char32_t *words);

/* How many glyphs of one Latin word start here. */
int glyphs_word_length(const Glyphs *glyphs, const Glyph *at);
