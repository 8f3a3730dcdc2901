/* Reads a number however it is written: 35, 三十五, thirty-five, 3/4, 四分之三, 百分之五. */
#pragma once

#include "text/glyphs.h"

typedef enum { NUMBER_WHOLE, NUMBER_DECIMAL, NUMBER_FRACTION, NUMBER_PERCENT } NumberForm;

typedef struct {
    int length; /* in glyphs; 0 when no number starts here */
    NumberForm form;
    double value; /* of a whole number or a decimal */
} Number;

/* The value of a Chinese digit, or -1. */
static inline int chinese_digit(char32_t c) {
    // clang-format off
    switch (c) {
    case U'零': return 0;
    case U'一': return 1;
    case U'二': case U'两': return 2;
    case U'三': return 3;
    case U'四': return 4;
    case U'五': return 5;
    case U'六': return 6;
    case U'七': return 7;
    case U'八': return 8;
    case U'九': return 9;
    default: return -1;
    }
    // clang-format on
}

/* A quick test that spares most glyphs the call below. */
static inline bool may_start_number(char32_t c) {
    return c < 0x80 || chinese_digit(c) >= 0 || c == U'十' || c == U'百' || c == U'千';
}

Number number_at(const Glyphs *glyphs, const Glyph *at);
