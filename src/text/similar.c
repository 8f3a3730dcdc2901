/* An inverted index. A search gathers candidates through the text's rarest pairs, up to a fixed
 * effort, and then scores the best of them exactly, so its time does not grow with the index. */
#include "text/similar.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "text/key_index.h"
#include "text/tokens.h"

#include <stdlib.h>

enum { POSTINGS_SEARCHED = 1500, SPARE_CANDIDATES = 8, INTS_A_CACHE_LINE = 16 };

#define MARGIN 0.05f /* of a query's weight; see gather */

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

/* A pair of the query, with its number of rows above its own number. */
static uint64_t enter_query(SimilarIndex *index, int pair) {
    index->in_query[pair] = index->weights[pair];
    return (uint64_t)(index->posting_starts[pair + 1] - index->posting_starts[pair]) << 32 | pair;
}

typedef struct {
    uint64_t *pairs; /* those that the index has, as enter_query gives them */
    int count;
    float weight; /* of all its pairs */
    int except;
    float least; /* the similarity that is of interest */
} SimilarQuery;

/* A row that shares a weight s with a query of weight w has a cosine of at most sqrt(s / w). So one
 * that reaches `least` lacks at most 1 - least^2 of w, and once the rarest pairs that have been
 * searched outweigh that, it must have been met. A margin beyond that rules out most other rows. */
static int gather(SimilarIndex *index, const SimilarQuery *query, SimilarText *candidates,
                  int most) {
    const uint64_t *pairs = query->pairs;
    int touched[POSTINGS_SEARCHED] = {0}, touched_count = 0, effort = 0, found = 0;
    float may_lack = (1 - query->least * query->least) * query->weight, searched = 0;
    for (int i = 0; i < query->count; i++)
        __builtin_prefetch(&index->postings[index->posting_starts[(uint32_t)pairs[i]]]);
    for (int i = 0; i < query->count && effort < POSTINGS_SEARCHED &&
                    searched < may_lack + MARGIN * query->weight;
         i++) {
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
        searched += (size_t)taken == starts[1] - starts[0] ? weight : 0;
    }
    for (int i = 0; i < touched_count; i++) {
        IndexedText *row = &index->rows[touched[i]];
        if (touched[i] != query->except && searched - row->score <= may_lack)
            found =
                rank(candidates, found, most, (SimilarText){touched[i], row->score / row->length});
        row->score = 0;
    }
    return found;
}

static int search(SimilarIndex *index, SimilarQuery *query, SimilarText *nearest, int most,
                  Error *error) {
    int found = 0, wanted = 2 * most + SPARE_CANDIDATES;
    SimilarText *candidates = arena_reserve(&index->scratch, wanted, sizeof *candidates);
    qsort(query->pairs, query->count, sizeof *query->pairs, compare_keys);
    wanted = candidates ? gather(index, query, candidates, wanted) : 0;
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
        float cosine = shared / (sqrtf(query->weight) * index->rows[row].length);
        if (cosine >= query->least)
            found = rank(nearest, found, most, (SimilarText){row, MIN(cosine, 1)});
    }
    for (int i = 0; i < query->count; i++)
        index->in_query[(uint32_t)query->pairs[i]] = 0;
    return arena_ok(&index->scratch, error) ? found : -1;
}

int similar_find(SimilarIndex *index, const char *text, int except, SimilarText *nearest, int most,
                 Error *error) {
    int count;
    SimilarQuery query = {read_pairs(text, &index->scratch, &count, error), .except = except};
    if (!query.pairs)
        return -1;
    for (int i = 0; i < count; i++) {
        int pair = key_index_slot(&index->key_index, query.pairs[i])->number;
        query.weight += pair < 0 ? squared_rarity(index, 0) : index->weights[pair];
        if (pair >= 0)
            query.pairs[query.count++] = enter_query(index, pair);
    }
    return search(index, &query, nearest, most, error);
}

int similar_twins(SimilarIndex *index, int row, SimilarText *nearest, int most, Error *error) {
    const size_t *starts = index->row_starts + row;
    arena_reset(&index->scratch);
    SimilarQuery query = {ARENA_NEW(&index->scratch, uint64_t, starts[1] - starts[0] + 1),
                          .except = row, .least = NEAR_DUPLICATE};
    if (!arena_ok(&index->scratch, error))
        return -1;
    for (size_t k = starts[0]; k < starts[1]; k++) {
        query.weight += index->weights[index->pairs.items[k]];
        query.pairs[query.count++] = enter_query(index, index->pairs.items[k]);
    }
    return search(index, &query, nearest, most, error);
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
