#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { REPLACEMENT = 0xFFFD, LONGEST_CHARACTER = 4, MOST_DIGITS = 20 };

bool text_is_utf8(const char *text, size_t size) {
    const utf8proc_uint8_t *at = (const utf8proc_uint8_t *)text, *end = at + size;
    while (at < end) {
        uint64_t eight; /* most text is ASCII */
        if (end - at >= 8 && !(*(uint64_t *)memcpy(&eight, at, 8) & 0x8080808080808080)) {
            at += 8;
            continue;
        }
        utf8proc_int32_t character;
        utf8proc_ssize_t length = *at < 0x80 ? 1 : utf8proc_iterate(at, end - at, &character);
        if (length < 0)
            return false;
        at += length;
    }
    return true;
}

int32_t text_next(const char **text) {
    utf8proc_int32_t character = (unsigned char)**text;
    utf8proc_ssize_t length = 1;
    if (character >= 0x80)
        length = utf8proc_iterate((const utf8proc_uint8_t *)*text,
                                  (utf8proc_ssize_t)strnlen(*text, LONGEST_CHARACTER), &character);
    *text += length < 0 ? 1 : length;
    return length < 0 ? REPLACEMENT : character;
}

void text_add_character(Buffer *out, int32_t character) {
    utf8proc_uint8_t bytes[LONGEST_CHARACTER];
    buffer_add(out, bytes, utf8proc_encode_char(character, bytes));
}

static bool is_control(int32_t character) {
    bool reorders = (character >= 0x2028 && character <= 0x202E) ||
                    (character >= 0x2066 && character <= 0x2069);
    return character < ' ' || (character >= 0x7F && character < 0xA0) || reorders;
}

int32_t text_visible(int32_t character) {
    if (character == '\t' || character == '\n' || character == '\r')
        return ' ';
    return is_control(character) ? '?' : character;
}

int text_character_width(int32_t character) {
    return character < 0x80 ? 1 : utf8proc_charwidth(text_visible(character));
}

int text_width(const char *text) {
    int width = 0;
    while (*text)
        width += text_character_width(text_next(&text));
    return width;
}

/* Copies the printable ASCII at the start, but for what JSON escapes, and returns the rest. */
static const char *add_plain(Buffer *out, const char *text) {
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    buffer_add(out, text, end - text);
    return end;
}

void text_add_visible(Buffer *out, const char *text) {
    text = add_plain(out, text);
    while (*text)
        text_add_character(out, text_visible(text_next(&text)));
}

void text_add_json(Buffer *out, const char *text) {
    buffer_add(out, "\"", 1);
    text = add_plain(out, text);
    while (*text) {
        int32_t character = text_next(&text);
        if (character == '"' || character == '\\')
            buffer_add(out, "\\", 1);
        if (is_control(character))
            buffer_printf(out, "\\u%04x", character);
        else
            text_add_character(out, character);
    }
    buffer_add(out, "\"", 1);
}

bool text_is_formula(const char *text) {
    /* Apostrophes before a formula count too, so that guarding can be undone exactly. */
    const char *start = text;
    while (*start == '\'')
        start++;
    double number;
    return *start && *start <= '@' && strchr("=+-@\t\r", *start) && !text_to_number(start, &number);
}

const char *text_unguarded(const char *text) {
    return *text == '\'' && text_is_formula(text) ? text + 1 : text;
}

/* The last `decimals` digits come after a point. */
static void add_digits(Buffer *out, bool negative, uint64_t number, int fewest, int decimals) {
    char digits[2 + MOST_DIGITS], *end = digits + sizeof digits, *at = end;
    for (int count = 0; number || count < fewest; number /= 10) {
        *--at = (char)('0' + number % 10);
        if (++count == decimals)
            *--at = '.';
    }
    if (negative)
        *--at = '-';
    buffer_add(out, at, end - at);
}

void text_add_integer(Buffer *out, int64_t number, int digits) {
    add_digits(out, number < 0, number < 0 ? -(uint64_t)number : (uint64_t)number, digits, 0);
}

void text_add_fixed(Buffer *out, double number, int decimals) {
    static const double SCALES[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    double scaled = decimals < COUNT_OF(SCALES) ? fabs(number) * SCALES[decimals] : NAN;
    /* Near a tie, the product's own rounding could tip it the wrong way. */
    if (scaled < 1e15 && fabs(scaled - (double)(int64_t)scaled - 0.5) > 2e-16 * scaled)
        add_digits(out, signbit(number), (uint64_t)llrint(scaled), decimals + 1, decimals);
    else
        buffer_printf(out, "%.*f", decimals, number);
}

void text_add_duration(Buffer *out, double seconds) {
    long whole = lround(seconds);
    if (whole < 60)
        buffer_printf(out, "%lds", whole);
    else if (whole < 3600)
        buffer_printf(out, "%ldm%02lds", whole / 60, whole % 60);
    else
        buffer_printf(out, "%ldh%02ldm", whole / 3600, whole / 60 % 60);
}

bool text_to_number(const char *text, double *number) {
    if (!*text || text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end;
    *number = strtod(text, &end);
    return !*end && isfinite(*number);
}
