#include "text/numbers.h"

#include "base/buffer.h"

static const char32_t *const SMALL_WORDS[] = {
    U"zero",     U"one",     U"two",     U"three",     U"four",     U"five",     U"six",
    U"seven",    U"eight",   U"nine",    U"ten",       U"eleven",   U"twelve",   U"thirteen",
    U"fourteen", U"fifteen", U"sixteen", U"seventeen", U"eighteen", U"nineteen", U"twenty",
    U"thirty",   U"forty",   U"fifty",   U"sixty",     U"seventy",  U"eighty",   U"ninety",
};

static bool continues_digits(const Glyphs *glyphs, const Glyph *at) {
    return is_digit(at->c) && (glyphs->chinese || !at->spaced);
}

static bool is_thousands_comma(const Glyph *at) {
    return at->c == ',' && is_digit(at[1].c) && is_digit(at[2].c) && is_digit(at[3].c) &&
           !is_digit(at[4].c);
}

static Number read_digits(const Glyphs *glyphs, const Glyph *at) {
    Number number = {0};
    do {
        number.value = number.value * 10 + (at[number.length++].c - '0');
        if (is_thousands_comma(at + number.length) &&
            (glyphs->chinese ? at[number.length + 1].c == '0' : !at[number.length + 1].spaced))
            number.length++;
    } while (continues_digits(glyphs, at + number.length));
    if (at[number.length].c == '.' && continues_digits(glyphs, at + number.length + 1)) {
        number.form = NUMBER_DECIMAL;
        number.length++;
        for (double place = 1; continues_digits(glyphs, at + number.length); number.length++)
            number.value += (at[number.length].c - '0') * (place /= 10);
    }
    return number;
}

/* 十, 百 or 千, unless it begins a unit such as 千克 or a word such as 百分之. */
static int place_value(const Glyph *at) {
    if (at->c == U'十')
        return 10;
    if (at->c == U'百')
        return glyphs_match(at + 1, U"分点 分数 分比 分率 货 合") ? 0 : 100;
    return at->c == U'千' && !is_one_of(at[1].c, U"克米瓦卡焦帕") ? 1000 : 0;
}

/* Digits read out one by one, as in 八五折 and 二零二四年. */
static Number read_spelled_out(const Glyph *at) {
    Number number = {0};
    for (; chinese_digit(at[number.length].c) >= 0 && number.length < 4; number.length++)
        number.value = number.value * 10 + chinese_digit(at[number.length].c);
    char32_t next = at[number.length].c;
    bool fits = (number.length == 2 && next == U'折') || (number.length == 4 && next == U'年');
    return fits ? number : (Number){0};
}

/* A Chinese numeral below 万. */
static Number read_numeral(const Glyph *at) {
    Number number = {0};
    int last_place = 10000;
    if (at->c == U'十')
        number = (Number){.length = 1, .value = last_place = 10};
    for (;;) {
        const Glyph *next = at + number.length;
        bool skips = number.length && next->c == U'零' && chinese_digit(next[1].c) > 0;
        int digit = chinese_digit(next[skips].c);
        if (digit < 0 || (!digit && (number.length || is_one_of(next[1].c, U"件食售花钱用下部上"))))
            return number;
        int place = place_value(next + skips + 1);
        if (place >= last_place || (!place && number.length && next->c == U'两'))
            return number;
        number.length += skips + 1 + (place > 0);
        if (!place) {
            number.value += digit * (skips || last_place > 1000 ? 1 : last_place / 10);
            return number;
        }
        number.value += digit * (last_place = place);
    }
}

static Number read_chinese(const Glyph *at) {
    Number number = read_spelled_out(at);
    if (number.length)
        return number;
    number = read_numeral(at);
    if (!number.length || at[number.length].c != U'点')
        return number;
    Number decimal = {number.length + 1, NUMBER_DECIMAL, number.value};
    for (double place = 1; chinese_digit(at[decimal.length].c) >= 0; decimal.length++)
        decimal.value += chinese_digit(at[decimal.length].c) * (place /= 10);
    bool clock = is_one_of(at[decimal.length].c, U"十刻共起");
    return decimal.length == number.length + 1 || clock ? number : decimal;
}

/* The length of the word here if it is one of `words`, else 0. */
static int whole_word(const Glyphs *glyphs, const Glyph *at, const char32_t *words) {
    int length = glyphs_match(at, words);
    return length && length == glyphs_word_length(glyphs, at) ? length : 0;
}

static Number read_english_word(const Glyphs *glyphs, const Glyph *at) {
    char32_t initial = lower_case(at->c);
    if (is_one_of(initial, U"zotfsen"))
        for (int i = 0; i < COUNT_OF(SMALL_WORDS); i++)
            if (SMALL_WORDS[i][0] == initial && whole_word(glyphs, at, SMALL_WORDS[i]))
                return (Number){glyphs_word_length(glyphs, at), NUMBER_WHOLE,
                                i <= 20 ? i : (i - 18) * 10};
    return (Number){0};
}

static Number read_english(const Glyphs *glyphs, const Glyph *at) {
    Number number = read_english_word(glyphs, at);
    if (!number.length)
        return number;
    int next = number.length + (at[number.length].c == '-');
    Number ones = read_english_word(glyphs, at + next);
    if (number.value >= 20 && ones.length && ones.value < 10)
        return (Number){next + ones.length, NUMBER_WHOLE, number.value + ones.value};
    int part = whole_word(glyphs, at + next,
                          U"thirds third fourths fourth fifths fifth sixths sixth sevenths seventh "
                          U"eighths eighth ninths ninth tenths tenth half");
    if (!part && glyphs_match(at + next, U"quarterof quartersof"))
        part = glyphs_word_length(glyphs, at + next);
    return part ? (Number){next + part, NUMBER_FRACTION, 0} : number;
}

/* A whole number or a decimal. */
static Number read_plain(const Glyphs *glyphs, const Glyph *at) {
    Number number = is_digit(at->c)    ? read_digits(glyphs, at)
                    : is_letter(at->c) ? read_english(glyphs, at)
                                       : read_chinese(at);
    if (!number.length)
        return number;
    const Glyph *next = at + number.length;
    if (next->c == U'万' || next->c == U'亿') {
        Number rest = next[1].c == U'零' ? read_numeral(next + 2) : read_numeral(next + 1);
        number.value = number.value * (next->c == U'万' ? 1e4 : 1e8) + rest.value;
        number.length += 1 + (next[1].c == U'零') + rest.length;
    } else if (is_letter(next->c) && whole_word(glyphs, next, U"hundred thousand million")) {
        number.value *= lower_case(next->c) == 'h' ? 1e2 : lower_case(next->c) == 't' ? 1e3 : 1e6;
        number.length += glyphs_word_length(glyphs, next);
    }
    return number;
}

/* A plain number, a percentage or a simple fraction. */
static Number read_simple(const Glyphs *glyphs, const Glyph *at) {
    if (at->c == U'百' || at->c == U'千') {
        Number share = glyphs_match(at + 1, U"分之") ? read_plain(glyphs, at + 3) : (Number){0};
        return (Number){share.length ? share.length + 3 : 0, NUMBER_PERCENT, 0};
    }
    Number number = read_plain(glyphs, at);
    if (!number.length)
        return number;
    const Glyph *next = at + number.length;
    int sign = glyphs_match(next, U"% ‰ percent");
    if (sign && (sign == 1 || !glyphs_match(next + sign, U"age")))
        return (Number){number.length + sign, NUMBER_PERCENT, 0};
    int bar = glyphs_match(next, U"/ 分之");
    Number other = bar ? read_plain(glyphs, next + bar) : (Number){0};
    return other.length ? (Number){number.length + bar + other.length, NUMBER_FRACTION, 0} : number;
}

/* As read_simple, taking in the brackets that some banks put around a fraction. */
static Number read_bracketed(const Glyphs *glyphs, const Glyph *at) {
    if (at->c != '(')
        return read_simple(glyphs, at);
    Number inner = read_simple(glyphs, at + 1);
    bool fits = inner.length && inner.form == NUMBER_FRACTION && at[inner.length + 1].c == ')';
    return (Number){fits ? inner.length + 2 : 0, NUMBER_FRACTION, 0};
}

Number number_at(const Glyphs *glyphs, const Glyph *at) {
    Number number = read_bracketed(glyphs, at);
    if (!number.length || number.form != NUMBER_WHOLE)
        return number;
    const Glyph *next = at + number.length;
    int joint = next->c == U'又';
    if (!joint && next->c != '(' && !is_digit(next->c))
        return number;
    Number part = read_bracketed(glyphs, next + joint); /* of a mixed number */
    if (part.length && part.form == NUMBER_FRACTION)
        return (Number){number.length + joint + part.length, NUMBER_FRACTION, 0};
    return number;
}
