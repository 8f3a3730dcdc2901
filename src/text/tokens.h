/* Normalised text: characters, words and numbers, each tied to its place in the original. Texts
 * that differ only in how they were typed or pasted give the same tokens. */
#pragma once

#include "text/outline.h"

/* A token's id is one of these, a character, or a word's hash with TOKEN_WORD set. */
enum {
    TOKEN_ONE = 1,
    TOKEN_TWO,
    TOKEN_DIGIT,
    TOKEN_TENS,
    TOKEN_LARGE,
    TOKEN_DECIMAL,
    TOKEN_FRACTION,
    TOKEN_PERCENT,
    TOKEN_YEAR,
    TOKEN_ASK,     /* 多少, 几, "how many" or a blank */
    TOKEN_BREAK,   /* between clauses */
    TOKEN_OPTIONS, /* numbers to choose from, where the stem points to them */
    TOKEN_WORD = 1 << 30,
};

typedef struct {
    uint32_t id;
    uint16_t start, end;
    float value;        /* of a whole number or a decimal */
    bool blank;         /* a TOKEN_ASK to fill in */
    bool ends_question; /* a TOKEN_BREAK with a question mark */
    bool in_option;
    uint8_t letter_count; /* of a word */
    const Glyph *letters;
} Token;

/* Zeroed tokens lie before the first and after the last, for looking around. */
typedef struct {
    Token *at;
    int count;
    bool has_options; /* the question does, though they may have left no token */
} Tokens;

enum { TOKEN_PADDING = 4 };

typedef struct {
    Tokens tokens;
    int part_count;                  /* 0, or at least 2 */
    int part_starts[MOST_PARTS + 1]; /* the stem ends at the first; the last is the end */
} Question;

/* Fails as glyphs_read does. Everything lives in the arena. */
bool question_read(const char *text, Arena *arena, Question *question, Error *error);

/* The stem followed by one sub-question. */
bool question_part(const Question *question, int part, Arena *arena, Tokens *tokens, Error *error);

static inline bool token_is_number(uint32_t id) {
    return id >= TOKEN_ONE && id <= TOKEN_YEAR;
}

static inline uint32_t hash_mix(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9E3779B1u;
    return hash ^ hash >> 15;
}

/* Extends a word's id, from 0, by a letter. */
static inline uint32_t word_id_add(uint32_t id, char32_t letter) {
    return hash_mix(id, lower_case(letter)) | TOKEN_WORD;
}
