#include "tag/features.h"

#include "base/numeric.h"

enum {
    MOST_ROLES_PAIRED = 14,
    SHORTEST_PIECE = 3,
    LONGEST_PIECE = 5,
    LONGEST_WORD = 16,
    PER_LETTER = LONGEST_PIECE - SHORTEST_PIECE + 1,
    PER_TOKEN = 16 + QUANTITY_FEATURES_PER_TOKEN + NOTATION_FEATURES_PER_TOKEN,
    PER_TEXT = QUANTITY_FEATURES + NOTATION_FEATURES + MOST_ROLES_PAIRED * MOST_ROLES_PAIRED,
};

/* Starting values, which keep the kinds of feature apart. */
enum {
    SEED_GRAM = 0x51000,
    SEED_OPTION = 0x53000,
    SEED_LETTERS = 0x54000,
    SEED_BLANK = 0x55000,
    SEED_ROLE = 0x56000,
    SEED_OUTLINE = 0x57000,
    SEED_PAIR = 0x58000,
    SEED_EDGE = 0x59000,
};

static uint32_t seeded(uint32_t seed, uint32_t value) {
    return hash_mix(seed * 0x85EBCA6Bu, value);
}

/* In a run of tokens, most numbers are alike. */
static uint32_t coarse_id(const Token *token) {
    return token->id > TOKEN_ONE && token->id <= TOKEN_DECIMAL ? TOKEN_TENS : token->id;
}

/* A clause asks if it has a question word or mark. Failing any, the last one does. */
static void mark_asking(const Tokens *tokens, const Word *words, bool *asking) {
    int start = 0, last_start = 0, last_end = 0;
    bool asks = false, any = false;
    for (int i = 0; i < tokens->count; i++) {
        const Token *token = &tokens->at[i];
        asks |= token->id == TOKEN_ASK || token->ends_question || words[i].role == ROLE_QUESTION;
        if (token->id != TOKEN_BREAK)
            continue;
        asks &= !token->in_option;
        memset(asking + start, asks, i + 1 - start);
        if (!token->in_option)
            last_start = start, last_end = i + 1;
        any |= asks;
        asks = false;
        start = i + 1;
    }
    if (!any)
        memset(asking + last_start, true, last_end - last_start);
}

/* Pieces of a word, which its other forms share. */
static void put_letters(FeatureWriter *writer, int i) {
    const Token *token = &writer->tokens[i];
    int count = MIN(token->letter_count, LONGEST_WORD);
    for (int from = -1; from + 1 < count; from++) {
        uint32_t hash = seeded(SEED_LETTERS, 0);
        for (int at = from; at <= count && at < from + LONGEST_PIECE; at++) {
            hash = hash_mix(hash, at < 0 || at == count ? ' ' : lower_case(token->letters[at].c));
            if (at - from >= SHORTEST_PIECE - 1)
                feature_put(writer, BLOCK_LETTERS, hash, i, 1);
        }
    }
}

static void put_grams(FeatureWriter *writer, int i, bool triples) {
    const Token *token = &writer->tokens[i];
    uint32_t seed = token->in_option ? SEED_OPTION : SEED_GRAM;
    uint32_t one = seeded(seed, token->id);
    uint32_t two = hash_mix(seeded(seed, coarse_id(token)), coarse_id(token + 1));
    int room = writer->count - i;
    for (int again = 0; again <= writer->asking[i]; again++) {
        int block = again ? BLOCK_QUESTION : BLOCK_RUNS;
        feature_put(writer, again ? BLOCK_QUESTION : BLOCK_TOKENS, one, i, 1);
        if (room > 1)
            feature_put(writer, block, two, i, 2);
        if (triples && room > 2 && !token->in_option)
            feature_put(writer, block, hash_mix(two, coarse_id(token + 2)), i, 3);
    }
    if (token->in_option)
        feature_put(writer, BLOCK_QUESTION, one, i, 1);
    if (token->letter_count > 2)
        put_letters(writer, i);
    if (token->blank) {
        feature_put(writer, BLOCK_QUESTION, seeded(SEED_BLANK, token[1].id), i, 1);
        feature_put(writer, BLOCK_QUESTION, seeded(SEED_BLANK + 1, token[-1].id), i, 1);
    }
}

/* The text cut down to its numbers, breaks and roles, in runs of two and three. */
static void put_outline(FeatureWriter *writer) {
    uint32_t before[2] = {0};
    for (int i = 0; i < writer->count && !writer->tokens[i].in_option; i++) {
        uint32_t id = coarse_id(&writer->tokens[i]), role = writer->words[i].role;
        if (!role && id > TOKEN_OPTIONS)
            continue;
        id = !role ? id : TOKEN_OPTIONS + (role_is_unit(role) ? ROLE_LENGTH : role);
        uint32_t two = hash_mix(seeded(SEED_OUTLINE, id), before[0]);
        feature_put(writer, BLOCK_ROLES, two, i, writer->words[i].length);
        feature_put(writer, BLOCK_ROLES, hash_mix(two, before[1]), i, writer->words[i].length);
        before[1] = before[0];
        before[0] = id;
    }
}

/* Each role, in the story or in the question, and each pair of them. */
static void put_roles(FeatureWriter *writer) {
    bool seen[2 * MOST_ROLES] = {0};
    int found[MOST_ROLES_PAIRED], count = 0;
    for (int i = writer->count - 1; i >= 0; i--) {
        uint32_t id = writer->tokens[i].id;
        Word word = writer->words[i];
        if (id == TOKEN_FRACTION || id == TOKEN_PERCENT)
            word = (Word){MOST_ROLES - 1 - (id == TOKEN_PERCENT), 1, 0};
        int role = word.role * 2 + writer->asking[i];
        if (!word.role || seen[role] || writer->tokens[i].in_option)
            continue;
        seen[role] = true;
        feature_put(writer, BLOCK_ROLES, seeded(SEED_ROLE, word.role), i, word.length);
        feature_put(writer, BLOCK_ROLES, seeded(SEED_ROLE + 1, role), i, word.length);
        if (count == MOST_ROLES_PAIRED)
            continue;
        for (int k = 0; k < count; k++) {
            uint32_t pair = MIN(role, found[k]) * 2 * MOST_ROLES + MAX(role, found[k]);
            feature_put(writer, BLOCK_ROLES, seeded(SEED_PAIR, pair), i, word.length);
        }
        found[count++] = role;
    }
}

bool features_read(const Tokens *tokens, bool triples, Arena *arena, Features *features,
                   Error *error) {
    size_t most = PER_TEXT + (size_t)tokens->count * PER_TOKEN;
    for (int i = 0; i < tokens->count; i++)
        most += MIN(tokens->at[i].letter_count, LONGEST_WORD) * PER_LETTER;
    Word *words = arena_reserve(arena, tokens->count + 1, sizeof *words);
    bool *asking = ARENA_NEW(arena, bool, tokens->count + 1);
    Feature *first = arena_reserve(arena, most, sizeof *first);
    if (!arena_ok(arena, error))
        return false;
    lexicon_mark(tokens, words);
    mark_asking(tokens, words, asking);
    FeatureWriter writer = {tokens->at, tokens->count, words, asking, first};
    for (int i = 0; i < tokens->count; i++)
        put_grams(&writer, i, triples);
    feature_put(&writer, BLOCK_QUESTION, seeded(SEED_EDGE, tokens->at->id), 0, 0);
    put_outline(&writer);
    put_roles(&writer);
    features_put_quantities(&writer);
    features_put_notation(&writer);
    *features = (Features){first, (int)(writer.out - first)};
    return true;
}
