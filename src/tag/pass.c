/* Takes a text's features through the layers of a model. */
#include "tag/model.h"

#include <stdlib.h>

/* Numeric options leave no trace in the features, so that they change no other term. This much is
 * added to the logit of the form that has options when they are there, and taken off when not. */
#define OPTIONS_LOGIT 12.0f

enum {
    CACHE_LINE = 64,
    STRIP = 64, /* columns whose sums stay in registers */
    AHEAD = 24, /* rows between asking for one and reading it */
};

/* Waiting for memory takes most of the time. So a loop that reads far memory neither branches on
 * what it reads nor stores to a place that depends on it, and its reads overlap. */

/* A text's features, looked up once for all layers. */
typedef struct {
    Features all;
    int *entries;    /* in the key_index, or -1 */
    bool *is_repeat; /* of an earlier feature */
} FoundFeatures;

static void find_entries(const Tagger *top, uint8_t *seen, FoundFeatures found) {
    const KeyIndex index = top->key_index;
    const Feature *at = found.all.at;
    int count = found.all.count;
    for (int i = 0; i < count; i++)
        __builtin_prefetch(key_index_home(&index, at[i].key));
    for (int i = 0; i < count; i++) {
        const struct VocabularySlot *home = key_index_home(&index, at[i].key);
        int elsewhere = (home->key != at[i].key) & (home->key != 0);
        found.entries[i] = (home->number | -elsewhere) - elsewhere; /* -2: look further */
    }
    for (int i = 0; i < count; i++)
        if (found.entries[i] < -1)
            found.entries[i] = key_index_slot(&index, at[i].key)->number;
    for (int i = 0; i < count; i++) {
        unsigned bit = found.entries[i] + 1;
        __builtin_prefetch(top->by_entry + MAX(found.entries[i], 0));
        found.is_repeat[i] = seen[bit / 8] >> bit % 8 & 1;
        seen[bit / 8] |= 1 << bit % 8;
    }
    for (int i = 0; i < count; i++)
        seen[(unsigned)(found.entries[i] + 1) / 8] = 0;
}

/* Keeps the features that the layer knows, each once, and counts the rest. `room` has two numbers
 * for each feature. */
static VECTORISED void look_up(const Tagger *layer, FoundFeatures found, int *room, Pass *pass,
                               int unknown[BLOCKS]) {
    enum { WORD = 64 };
    const Feature *at = found.all.at;
    int all = found.all.count, *numbers = room, *places = room + all, whole = 0, sparse = all;
    unsigned read = 0, dense = layer->shape.dense;
    for (int block = 0; block < BLOCKS; block++)
        read |= (layer->shape.block_lengths[block] > 0) << block;
    for (int i = 0; i < all; i++)
        numbers[i] = layer_feature(layer, found.entries[i]);
    Floats8 lacking = {0};
    for (int from = 0; from < all; from += WORD) {
        uint64_t known = 0, wanted = 0, has_row = 0;
        int to = MIN(from + WORD, all);
        for (int i = to - 1; i >= from; i--) {
            known = 2 * known + (numbers[i] >= 0);
            wanted = 2 * wanted + (read >> at[i].key % BLOCKS & !found.is_repeat[i]);
            has_row = 2 * has_row + ((unsigned)numbers[i] < dense);
        }
        for (uint64_t bits = ~known & UINT64_MAX >> (from + WORD - to); bits; bits &= bits - 1)
            lacking += FLOATS8(block_unit(at[from + __builtin_ctzll(bits)].key));
        for (uint64_t bits = wanted & has_row; bits; bits &= bits - 1)
            places[whole++] = from + __builtin_ctzll(bits);
        for (uint64_t bits = wanted & known & ~has_row; bits; bits &= bits - 1)
            places[--sparse] = from + __builtin_ctzll(bits);
    }
    for (int block = 0; block < BLOCKS; block++)
        unknown[block] = (int)lacking[block];
    memmove(places + whole, places + sparse, (all - sparse) * sizeof *places);
    pass->whole_rows = whole;
    pass->found.count = whole + all - sparse;
    for (int i = 0, count = pass->found.count; i < count; i++) {
        __builtin_prefetch(layer->info + numbers[places[i]]);
        pass->found.at[i] = at[places[i]];
        pass->numbers[i] = numbers[places[i]];
    }
}

typedef int32_t Ints8 __attribute__((vector_size(32), aligned(1), may_alias));
typedef uint32_t Unsigneds8 __attribute__((vector_size(32)));

/* Rows of weights, and what each is multiplied by. */
typedef struct {
    const int *numbers;
    const float *factors;
    int count;
} ScaledRows;

/* The sums of STRIP columns. Shifts take every fourth weight from 32 of them, which is quick with
 * any processor's vectors; so parts[4 half + byte][k] is column 32 half + 4 k + byte. */
typedef struct {
    Floats8 parts[STRIP / 8];
} StripSums;

/* Adds a strip of the AHEAD rows that start at `from`, and asks for that of the next ones. */
INLINE void add_strip(const int8_t *weights, size_t width, ScaledRows rows, int from,
                      StripSums *sums) {
    Floats8 parts[STRIP / 8];
#pragma GCC unroll 8
    for (int part = 0; part < STRIP / 8; part++)
        parts[part] = from ? sums->parts[part] : (Floats8){0};
    for (int i = from; i < MIN(from + AHEAD, rows.count); i++) {
        const Ints8 *row = (const Ints8 *)(weights + rows.numbers[i] * width);
        const int8_t *later = weights + rows.numbers[MIN(i + AHEAD, rows.count - 1)] * width;
        __builtin_prefetch(later);
        __builtin_prefetch(later + STRIP - 1);
#pragma GCC unroll 8
        for (int part = 0; part < STRIP / 8; part++) {
            Ints8 raised = (Ints8)((Unsigneds8)row[part / 4] << (24 - part % 4 * 8));
            parts[part] += rows.factors[i] * __builtin_convertvector(raised >> 24, Floats8);
        }
    }
#pragma GCC unroll 8
    for (int part = 0; part < STRIP / 8; part++)
        sums->parts[part] = parts[part];
}

/* The last strip may overlap the one before it. */
INLINE void sum_strips(const int8_t *weights, int width, ScaledRows rows, float *sums) {
    StripSums strips[MOST_COLUMNS / STRIP + 1];
    int from = 0;
    do {
        for (int column = 0; column < width; column += STRIP)
            add_strip(weights + MIN(column, width - STRIP), width, rows, from,
                      &strips[column / STRIP]);
    } while ((from += AHEAD) < rows.count);
    for (int column = 0; column < width; column += STRIP) {
        const Floats8 *parts = strips[column / STRIP].parts;
        float *out = sums + MIN(column, width - STRIP);
#pragma GCC unroll 64
        for (int k = 0; k < STRIP; k++)
            out[k] = parts[k / 32 * 4 + k % 4][k % 32 / 4];
    }
}

INLINE void sum_whole_rows(const Tagger *layer, ScaledRows rows, float *sums) {
    int width = shape_width(layer->shape);
    if (width >= STRIP) {
        sum_strips(layer->weights, width, rows, sums);
        return;
    }
    memset(sums, 0, width * sizeof *sums);
    for (int i = 0; i < rows.count; i++) {
        const int8_t *row = layer->weights + (size_t)rows.numbers[i] * width;
        SIMD for (int k = 0; k < width; k++) sums[k] += rows.factors[i] * (float)row[k];
    }
}

INLINE const SparseWeight *sparse_row(const Tagger *layer, int number) {
    return layer->sparse + (size_t)(number - layer->shape.dense) * SPARSE_WEIGHTS;
}

/* `factors` is room for a number a feature. */
static VECTORISED void sum_rows(const Tagger *layer, const Pass *pass, float *factors) {
    int width = shape_width(layer->shape), count = pass->found.count, whole = pass->whole_rows;
    const int *numbers = pass->numbers;
    float *sums = pass->sums;
    for (int i = 0; i < MIN(whole, AHEAD); i++)
        __builtin_prefetch(layer->weights + (size_t)numbers[i] * width);
    for (int i = 0; i < count; i++)
        factors[i] = pass->values[i] * layer->info[numbers[i]].scale;
    for (int i = whole; i < count; i++) {
        __builtin_prefetch(sparse_row(layer, numbers[i]));
        __builtin_prefetch(sparse_row(layer, numbers[i]) + SPARSE_WEIGHTS - 1);
    }
    sum_whole_rows(layer, (ScaledRows){numbers, factors, whole}, sums);
    add_scaled(sums, 1, layer->bias, width);
    for (int i = whole; i < count; i++) {
        SparseWeight row[SPARSE_WEIGHTS];
        memcpy(row, sparse_row(layer, numbers[i]), sizeof row);
        float factor = factors[i];
#pragma GCC unroll 8
        for (int k = 0; k < SPARSE_WEIGHTS; k++)
            sums[row[k].column] += factor * (float)row[k].weight;
    }
    const Taxonomy *below = pass->below ? tagger_taxonomy(layer->wiring.below) : NULL;
    for (int term = 0; below && term < below->count; term++) {
        float signal = model_signal(&below->terms[term], pass->below->probability[term]);
        if (signal > 0)
            add_scaled(pass->sums, signal, layer->links + (size_t)term * width, width);
    }
}

static void finish_kind(const Tagger *layer, TermKind kind, Pass *pass) {
    const Wiring *wiring = &layer->wiring;
    const Taxonomy *taxonomy = wiring->taxonomy;
    int from = taxonomy->first[kind], to = taxonomy->first[kind + 1];
    bool learnt = wiring->rules[kind] != KIND_PASSED;
    const int *origins = wiring->origins;
    const Pass *below = pass->below;
    float *logits = pass->logits, *probability = pass->probability;
    size_t size = (to - from) * sizeof(float);
    if (learnt)
        memcpy(logits + from, pass->sums + (from - wiring->shift[kind]), size);
    else
        memset(logits + from, 0, size);
    memcpy(probability + from, logits + from, size);
    for (int term = from; below && term < to; term++) {
        int origin = origins[term];
        if (origin < 0)
            continue;
        float logit = logits[term] += below->logits[origin];
        probability[term] = learnt ? logit : below->probability[origin];
    }
    for (int term = from; learnt && kind == TERM_FORM && term < to; term++)
        if (taxonomy->terms[term].options)
            pass->probability[term] += pass->tokens.has_options ? OPTIONS_LOGIT : -OPTIONS_LOGIT;
    if (learnt)
        model_calibrate(wiring, kind, layer->tuning, pass->probability + from);
}

/* Categories are judged one by one, so some probability is left for none of them holding. Under a
 * verdict that always has a category that cannot be, and the best category takes its share. */
static void insist_on_category(const Taxonomy *taxonomy, float *probability) {
    int from = taxonomy->first[TERM_CATEGORY], to = taxonomy->first[TERM_LABEL], best = from;
    float typed = 0, none = 1, total = 0;
    for (int verdict = 0; verdict < from; verdict++)
        typed += taxonomy->terms[verdict].typed ? probability[verdict] : 0;
    for (int term = from; typed > 0 && term < to; term++) {
        if (!taxonomy_is_leaf(taxonomy, term))
            continue;
        none *= 1 - probability[term];
        best = total == 0 || probability[term] > probability[best] ? term : best;
        total += probability[term];
    }
    float raised = total > 0 ? probability[best] * (1 + typed * none / total) : 0;
    for (int term = best; total > 0 && term >= 0; term = taxonomy->terms[term].parent)
        probability[term] = MAX(probability[term], MIN(raised, 1));
}

static bool reserve_seen(struct TagScratch *scratch, int features) {
    size_t needed = features / 8 + 1;
    if (scratch->seen_size < needed) {
        free(scratch->seen);
        scratch->seen = calloc(needed, 1);
        scratch->seen_size = scratch->seen ? needed : 0;
    }
    return scratch->seen;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MOST_LAYERS deep
static Pass *run_layers(const Tagger *tagger, const Tokens *tokens, FoundFeatures found,
                        Arena *arena) {
    Features features = found.all;
    int terms = tagger->wiring.taxonomy->count, unknown[BLOCKS];
    Pass own = {.tokens = *tokens,
                .found.at = arena_reserve(arena, features.count, sizeof(Feature)),
                .numbers = arena_reserve(arena, features.count, sizeof(int)),
                .values = arena_reserve(arena, features.count, sizeof(float)),
                .sums = arena_reserve(arena, shape_width(tagger->shape), sizeof(float)),
                .logits = arena_reserve(arena, terms, sizeof(float)),
                .probability = arena_reserve(arena, terms, sizeof(float))};
    int *room = arena_reserve(arena, features.count, 2 * sizeof *room);
    float *factors = arena_reserve(arena, features.count, sizeof *factors);
    Pass *pass = arena_copy(arena, &own, sizeof own);
    if (arena->failed)
        return NULL;
    look_up(tagger, found, room, pass, unknown);
    /* What the look-up asked of memory arrives while the layers below are summed. */
    const Tagger *lower = tagger->wiring.below;
    if (lower && !(pass->below = run_layers(lower, tokens, found, arena)))
        return NULL;
    model_weigh(tagger->shape, tagger->info, pass->numbers, pass->found.count, unknown,
                pass->values);
    sum_rows(tagger, pass, factors);
    model_add_hidden(tagger->shape, tagger->top, pass->sums);
    model_add_ancestors(&tagger->wiring, pass->sums);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        finish_kind(tagger, kind, pass);
    if (tagger->wiring.rules[TERM_CATEGORY] == KIND_SIGMOID)
        insist_on_category(tagger->wiring.taxonomy, pass->probability);
    return pass;
}

Pass *model_run(const Tagger *tagger, const Tokens *tokens, Features features,
                struct TagScratch *scratch, Error *error) {
    Arena *arena = &scratch->arena;
    FoundFeatures found = {features, arena_reserve(arena, features.count, sizeof(int)),
                           arena_reserve(arena, features.count, sizeof(bool))};
    Pass *pass = NULL;
    if (!arena->failed && reserve_seen(scratch, tagger->key_index.count)) {
        find_entries(tagger, scratch->seen, found);
        pass = run_layers(tagger, tokens, found, arena);
    }
    if (!pass)
        error_memory(error);
    return pass;
}

void tag_scratch_free(struct TagScratch *scratch) {
    arena_free(&scratch->arena);
    free(scratch->seen);
    *scratch = (struct TagScratch){0};
}
