/* An inverted index. A search gathers candidates through the text's rarest pairs, up to a fixed
 * effort, and then scores the best of them exactly, so its time does not grow with the index. */
#include "text/similar.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "text/key_index.h"
#include "text/tokens.h"

#include <stdlib.h>

enum { POSTINGS_SEARCHED = 1500, SPARE_CANDIDATES = 8, INTS_A_CACHE_LINE = 16 };

typedef ARRAY(int) Ints;

/* Side by side, as a search reads them together for rows all over the index. */
typedef struct {
    float length;
    float score; /* 0 between searches */
} IndexedText;

struct SimilarIndex {
    int count;
    KeyIndex key_index;
    Ints pairs;             /* each row's distinct pairs, row after row */
    size_t *row_starts;     /* into `pairs` */
    size_t *posting_starts; /* by pair, into `postings` */
    int *postings;
    float *weights;  /* by pair: its squared IDF */
    float *in_query; /* by pair: its weight, or 0 */
    IndexedText *rows;
    Arena storage, scratch;
};

static int compare_keys(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static uint32_t plain_id(const Token *token) {
    return token_is_number(token->id) ? TOKEN_ONE : token->id;
}

/* The keys of the text's distinct pairs of tokens; NULL on failure. */
static uint64_t *read_pairs(const char *text, Arena *arena, int *count, Error *error) {
    Question question;
    arena_reset(arena);
    if (!question_read(text, arena, &question, error))
        return NULL;
    const Token *tokens = question.tokens.at;
    uint64_t *keys = ARENA_NEW(arena, uint64_t, question.tokens.count);
    if (!arena_ok(arena, error))
        return NULL;
    for (int i = 0; i < question.tokens.count; i++)
        keys[i] = hash_mix(hash_mix(1, plain_id(tokens + i - 1)), plain_id(tokens + i)) | 1;
    qsort(keys, question.tokens.count, sizeof *keys, compare_keys);
    *count = 0;
    for (int i = 0; i < question.tokens.count; i++)
        if (!*count || keys[i] != keys[*count - 1])
            keys[(*count)++] = keys[i];
    return keys;
}

static bool read_rows(SimilarIndex *index, const char *const *texts, Progress *progress,
                      Error *error) {
    index->row_starts = ARENA_NEW(&index->storage, size_t, index->count + 1);
    if (!index->row_starts || !key_index_reserve(&index->key_index, 0))
        return error_memory(error);
    progress_begin(progress, _("Indexing questions"), index->count);
    for (int row = 0, count; row < index->count; row++) {
        const uint64_t *keys = read_pairs(texts[row], &index->scratch, &count, error);
        if (!keys || !progress_update(progress, row, error))
            return false;
        for (int i = 0; i < count; i++) {
            int pair = key_index_add(&index->key_index, keys[i]);
            if (pair < 0 || !ARRAY_PUSH(index->pairs, pair))
                return error_memory(error);
        }
        index->row_starts[row + 1] = index->pairs.count;
    }
    return true;
}

static float squared_rarity(const SimilarIndex *index, size_t rows) {
    float rarity = 1 + logf((float)(index->count + 1) / (float)(rows + 1));
    return rarity * rarity;
}

static bool invert(SimilarIndex *index, Error *error) {
    Arena *storage = &index->storage;
    int pairs = index->key_index.count;
    size_t *starts = index->posting_starts = ARENA_NEW(storage, size_t, pairs + 2);
    index->postings = ARENA_NEW(storage, int, index->pairs.count);
    index->weights = ARENA_NEW(storage, float, pairs);
    index->in_query = ARENA_NEW(storage, float, pairs);
    index->rows = ARENA_NEW(storage, IndexedText, index->count);
    if (!arena_ok(storage, error))
        return false;
    for (size_t i = 0; i < index->pairs.count; i++)
        starts[index->pairs.items[i] + 2]++;
    for (int pair = 0; pair < pairs; pair++) {
        index->weights[pair] = squared_rarity(index, starts[pair + 2]);
        starts[pair + 2] += starts[pair + 1];
    }
    for (int row = 0; row < index->count; row++) {
        for (size_t i = index->row_starts[row]; i < index->row_starts[row + 1]; i++) {
            index->postings[starts[index->pairs.items[i] + 1]++] = row;
            index->rows[row].length += index->weights[index->pairs.items[i]];
        }
        index->rows[row].length = sqrtf(index->rows[row].length);
    }
    return true;
}

SimilarIndex *similar_index(const char *const *texts, size_t count, Progress *progress,
                            Error *error) {
    SimilarIndex *index = calloc(1, sizeof *index);
    if (!index) {
        error_memory(error);
        return NULL;
    }
    index->count = (int)count;
    if (read_rows(index, texts, progress, error) && invert(index, error))
        return index;
    similar_free(index);
    return NULL;
}

/* Inserts into a list of the best `most`, and returns its new length. */
static int rank(SimilarText *list, int count, int most, SimilarText next) {
    int at = count;
    for (; at > 0 && list[at - 1].similarity < next.similarity; at--)
        if (at < most)
            list[at] = list[at - 1];
    if (at < most)
        list[at] = next;
    return MIN(count + 1, most);
}

/* `pairs` hold their number of rows above their own number, and are sorted. */
static int gather(SimilarIndex *index, const uint64_t *pairs, int count, int except,
                  SimilarText *candidates, int most) {
    int touched[POSTINGS_SEARCHED] = {0}, touched_count = 0, effort = 0, found = 0;
    for (int i = 0; i < count; i++)
        __builtin_prefetch(&index->postings[index->posting_starts[(uint32_t)pairs[i]]]);
    for (int i = 0; i < count && effort < POSTINGS_SEARCHED; i++) {
        const size_t *starts = index->posting_starts + (uint32_t)pairs[i];
        const int *rows = index->postings + starts[0];
        int taken = (int)MIN(starts[1] - starts[0], (size_t)(POSTINGS_SEARCHED - effort));
        float weight = index->weights[(uint32_t)pairs[i]];
        for (int k = 0; k < taken; k++)
            __builtin_prefetch(&index->rows[rows[k]]);
        for (int k = 0; k < taken; k++) {
            touched[touched_count] = rows[k];
            touched_count += index->rows[rows[k]].score == 0;
            index->rows[rows[k]].score += weight;
        }
        effort += taken;
    }
    for (int i = 0; i < touched_count; i++) {
        int row = touched[i];
        if (row != except)
            found = rank(candidates, found, most,
                         (SimilarText){row, index->rows[row].score / index->rows[row].length});
        index->rows[row].score = 0;
    }
    return found;
}

int similar_find(SimilarIndex *index, const char *text, int except, SimilarText *nearest, int most,
                 Error *error) {
    int count, known = 0, found = 0, wanted = 2 * most + SPARE_CANDIDATES;
    uint64_t *pairs = read_pairs(text, &index->scratch, &count, error);
    SimilarText *candidates = ARENA_NEW(&index->scratch, SimilarText, wanted);
    if (!pairs || !arena_ok(&index->scratch, error))
        return -1;
    float length = 0;
    for (int i = 0; i < count; i++) {
        int pair = key_index_slot(&index->key_index, pairs[i])->number;
        length += pair < 0 ? squared_rarity(index, 0) : index->weights[pair];
        if (pair < 0)
            continue;
        index->in_query[pair] = index->weights[pair];
        uint64_t rows = index->posting_starts[pair + 1] - index->posting_starts[pair];
        pairs[known++] = rows << 32 | pair;
    }
    qsort(pairs, known, sizeof *pairs, compare_keys);
    wanted = gather(index, pairs, known, except, candidates, wanted);
    for (int i = 0; i < wanted; i++) {
        const size_t *starts = index->row_starts + candidates[i].row;
        for (size_t k = starts[0]; k < starts[1]; k += INTS_A_CACHE_LINE)
            __builtin_prefetch(&index->pairs.items[k]);
    }
    for (int i = 0; i < wanted; i++) {
        int row = candidates[i].row;
        float shared = 0;
        for (size_t k = index->row_starts[row]; k < index->row_starts[row + 1]; k++)
            shared += index->in_query[index->pairs.items[k]];
        float cosine = shared / (sqrtf(length) * index->rows[row].length);
        found = rank(nearest, found, most, (SimilarText){row, MIN(cosine, 1)});
    }
    for (int i = 0; i < known; i++)
        index->in_query[(uint32_t)pairs[i]] = 0;
    return found;
}

void similar_free(SimilarIndex *index) {
    if (!index)
        return;
    key_index_free(&index->key_index);
    free(index->pairs.items);
    arena_free(&index->storage);
    arena_free(&index->scratch);
    free(index);
}
