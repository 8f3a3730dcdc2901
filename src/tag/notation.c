/* Features of how the mathematics is written. The wording's features make most numbers alike, but
 * 3/4 + 2/5, 0.75 + 0.4 and 3x + 2 belong to different topics. */
#include "tag/features.h"

#include "base/numeric.h"

enum {
    SEED = 0x71000,
    SHAPE_UNKNOWN = TOKEN_OPTIONS + 1,
    SHAPE_LETTER,
    SHAPE_POINTS,
    SHAPE_NEGATIVE = SHAPE_POINTS + 5,
    SHAPE_SIZES
};

static void put(FeatureWriter *writer, int kind, uint32_t a, uint32_t b, int first, int span) {
    feature_put(writer, BLOCK_NOTATION, hash_mix(hash_mix((SEED + kind) * 0x85EBCA6Bu, a), b),
                first, span);
}

/* What a token is in a formula, or 0 for a word. Whole numbers are all TOKEN_TENS. */
static uint32_t shape_of(const Token *token) {
    if (token_is_number(token->id))
        return token->id >= TOKEN_DECIMAL && token->id <= TOKEN_PERCENT ? token->id : TOKEN_TENS;
    if (!token->letter_count) {
        bool negates =
            token->id == '-' && !token_is_number(token[-1].id) && token[-1].id != ')' &&
            !(token[-1].letter_count && token[-1].letter_count <= 2 && !token[-1].letters->spaced);
        bool word = is_han(token->id) || token->id == TOKEN_BREAK ||
                    (token->id == TOKEN_ASK && !token->blank);
        return word ? 0 : negates && token[-1].letter_count != 1 ? SHAPE_NEGATIVE : token->id;
    }
    if (token->letter_count == 4 && glyphs_match(token->letters, U"sqrt"))
        return U'√';
    int capitals = 0;
    for (int i = 0; i < token->letter_count; i++)
        capitals += token->letters[i].c - 'A' < 26;
    bool joined = !token->letters->spaced && token[-1].id > 0 && token[-1].id < 0x3000 &&
                  token[-1].id != TOKEN_BREAK;
    if (capitals == token->letter_count && capitals <= 4)
        return SHAPE_POINTS + capitals;
    if (token->letter_count == 1 && is_one_of(token->letters->c, U"xy"))
        return SHAPE_UNKNOWN;
    bool article = token->letters->c == 'a' && token[1].letter_count > 1 && !joined;
    bool product = joined && token->letter_count <= 3 && is_one_of(token->letters->c, U"abxy");
    return (token->letter_count == 1 && !article) || product ? SHAPE_LETTER : 0;
}

/* The number itself where it is small or round, since 90 and 180 mean angles; else its size. */
static uint32_t size_of(const Token *token) {
    if (token->id == TOKEN_FRACTION || token->id == TOKEN_PERCENT)
        return token->id;
    return SHAPE_SIZES + (token->id == TOKEN_DECIMAL) * 64 + (token->value > 20) +
           (uint32_t)MIN(log10f(token->value + 0.01f) + 2, 12);
}

static bool is_variable(const Token *token) {
    uint32_t shape = shape_of(token);
    return shape == SHAPE_UNKNOWN || shape == SHAPE_LETTER;
}

/* What the formulas are as a whole, whatever their letters: how many relations and variables they
 * have, and whether a variable is squared, divides, or is under a root. */
static void put_equation(FeatureWriter *writer) {
    enum { SQUARED = 1, DIVIDES = 2, ROOT = 4, ORDER = 8, FUNCTION = 16 };
    uint32_t letters = 0, traits = 0, equals = 0;
    for (const Token *token = writer->tokens; token < writer->tokens + writer->count; token++) {
        if (token->in_option)
            continue;
        equals += token->id == '=' && token[1].id != TOKEN_ASK && token[1].id != TOKEN_BREAK;
        traits |= token->id == U'√'                                                        ? ROOT
                  : token->id > '9' && token->id < 0x3000 && is_one_of(token->id, U"<>≤≥") ? ORDER
                                                                                           : 0;
        if (!token->letter_count || !is_variable(token))
            continue;
        letters |= 1u << (lower_case(token->letters->c) - 'a');
        traits |= token[1].id == '^' || (token[1].id == ')' && token[2].id == '^') ? SQUARED : 0;
        traits |= token[-1].id == '/' || token[-2].id == '/' ||
                          (token[-3].id == '/' && token[-2].id == '(')
                      ? DIVIDES
                      : 0;
        traits |= token->letters->c == 'y' && token[1].id == '=' && shape_of(token - 1) == 0
                      ? FUNCTION
                      : 0;
    }
    uint32_t variables = MIN(__builtin_popcount(letters), 3);
    put(writer, 8, MIN(equals, 2) * 4 + variables, traits, 0, 0);
    put(writer, 9, MIN(equals, 2) * 4 + variables, 0, 0, 0);
    put(writer, 10, MIN(equals, 1) * 2 + MIN(variables, 1), traits, 0, 0);
}

void features_put_notation(FeatureWriter *writer) {
    uint32_t before[3] = {0}, largest = 0;
    uint32_t seen[MOST_SHAPES_PAIRED];
    int kinds = 0, words = 0;
    for (int i = 0; i < writer->count; i++) {
        const Token *token = &writer->tokens[i];
        uint32_t shape = shape_of(token);
        words += !shape;
        if (shape || before[0]) {
            uint32_t two = hash_mix(hash_mix(SEED, shape), before[0]);
            put(writer, 0, two, 0, i, 1);
            if (before[0] && (shape || before[1]))
                put(writer, 1, two, before[1], i, 1);
            if (before[0] && before[1] && (shape || before[2]))
                put(writer, 2, two, hash_mix(hash_mix(SEED, before[1]), before[2]), i, 1);
        }
        if (token_is_number(token->id)) {
            uint32_t size = size_of(token);
            put(writer, 3, size, shape_of(token + 1) > TOKEN_OPTIONS ? token[1].id : 0, i, 1);
            if (token->id <= TOKEN_DECIMAL)
                put(writer, 4, (uint32_t)MIN(token->value * 100, 1e9f), before[0] == '^', i, 1);
            largest = token->id <= TOKEN_LARGE ? MAX(largest, size) : largest;
        }
        bool known = !shape;
        for (int k = 0; k < kinds; k++)
            known |= seen[k] == shape;
        if (!known && kinds < MOST_SHAPES_PAIRED) {
            seen[kinds++] = shape;
            for (int k = 0; k < kinds; k++)
                put(writer, 5, MIN(shape, seen[k]), MAX(shape, seen[k]), i, 1);
        }
        before[2] = before[1], before[1] = before[0], before[0] = shape;
    }
    put_equation(writer);
    for (int k = 0; k < kinds; k++) {
        put(writer, 6, seen[k], largest, 0, 0);
        put(writer, 7, seen[k], words > 8, 0, 0);
    }
}
