/* What the model sees of a question: hashed facts about its wording and its structure.
 * Saved models depend on every key, so new facts go in a new block, which older models ignore. */
#pragma once

#include "tag/lexicon.h"

/* Each block is scaled to a length of its own, so that a long story cannot drown the question
 * that it ends with. A key's lowest bits are its block. */
enum {
    BLOCK_TOKENS,
    BLOCK_RUNS,    /* of two tokens, or three */
    BLOCK_LETTERS, /* pieces of words */
    BLOCK_QUESTION,
    BLOCK_ROLES,
    BLOCK_QUANTITIES,
    BLOCK_NOTATION,
    BLOCKS = 8,
};

typedef struct {
    uint32_t key;         /* never 0 */
    uint16_t first, span; /* the tokens that gave it; a span of 0 is the text as a whole */
} Feature;

typedef struct {
    Feature *at; /* may repeat */
    int count;
} Features;

/* Only a model that rests on one of format 1 reads `triples` of tokens. They cost time,
 * and make no model more accurate. */
bool features_read(const Tokens *tokens, bool triples, Arena *arena, Features *features,
                   Error *error);

/* The rest is for the files that make features. */

typedef struct {
    const Token *tokens;
    int count;
    const Word *words;
    const bool *asking; /* by token: its clause asks */
    Feature *out;
} FeatureWriter;

static inline void feature_put(FeatureWriter *writer, int block, uint32_t hash, int first,
                               int span) {
    *writer->out++ = (Feature){(hash | BLOCKS) / BLOCKS * BLOCKS + block, first, span};
}

/* Writes at most QUANTITY_FEATURES, and QUANTITY_FEATURES_PER_TOKEN for each token. */
void features_put_quantities(FeatureWriter *writer);
enum { QUANTITY_FEATURES = 96, QUANTITY_FEATURES_PER_TOKEN = 4 };

/* Writes at most NOTATION_FEATURES, and NOTATION_FEATURES_PER_TOKEN for each token. */
void features_put_notation(FeatureWriter *writer);
enum {
    MOST_SHAPES_PAIRED = 10,
    NOTATION_FEATURES = MOST_SHAPES_PAIRED * (MOST_SHAPES_PAIRED + 2),
    NOTATION_FEATURES_PER_TOKEN = 5
};
