/* Words that play one role in word problems, so that a rare word shares what a common one
 * taught. The model learns what each role means; nothing here decides a term. */
#pragma once

#include "text/tokens.h"

/* The roles that the features treat specially. The rest are numbered after them. */
enum {
    ROLE_NONE,
    ROLE_EACH,
    ROLE_TIMES,
    ROLE_THAN,
    ROLE_MORE,
    ROLE_LESS,
    ROLE_TOTAL,
    ROLE_LEFT,
    ROLE_QUESTION,
    ROLE_NAMING,  /* after a number that names, and is not a quantity: 年级, 月份 */
    ROLE_ORDINAL, /* before such a number */
    ROLE_LENGTH,  /* from here, kinds of unit */
    ROLE_AREA,
    ROLE_VOLUME,
    ROLE_MASS,
    ROLE_TIME,
    ROLE_MONEY,
    ROLE_OTHERS,
    MOST_ROLES = 128,
};

typedef struct {
    uint8_t role, length; /* in tokens */
    uint16_t sense;       /* synonyms share one */
} Word;

/* Gives each token the longest word that starts at it and is not inside another. */
void lexicon_mark(const Tokens *tokens, Word *words);

static inline bool role_is_unit(int role) {
    return role >= ROLE_LENGTH && role <= ROLE_MONEY;
}
