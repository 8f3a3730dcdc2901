/* Takes a text's features through the layers of a model. */
#include "tag/model.h"
#include "tag/row_sums.h"

#include <stdlib.h>

/* Numeric options leave no trace in the features, so that they change no other term. This much is
 * added to the logit of the form that has options when they are there, and taken off when not. */
#define OPTIONS_LOGIT 25.0f

/* Waiting for memory takes much of the time. So each step is a loop of its own that asks for what
 * the next will read, and none branches on what it reads. */

/* A text's features, looked up once for all layers. */
typedef struct {
    Features all;
    int *entries; /* by feature: in the key_index, or -1 */
    int *firsts;  /* the features that have an entry, without their repeats */
    int first_count;
} FoundFeatures;

static void find_entries(const Tagger *top, uint8_t *seen, FoundFeatures *found) {
    const KeyIndex index = top->key_index;
    const Feature *at = found->all.at;
    int count = found->all.count, *entries = found->entries, *firsts = found->firsts, kept = 0;
    for (int i = 0; i < count; i++)
        __builtin_prefetch(key_index_home(&index, at[i].key));
    for (int i = 0; i < count; i++) {
        const struct VocabularySlot *home = key_index_home(&index, at[i].key);
        entries[i] = home->number;
        firsts[kept] = i; /* for now, those whose home another key has taken */
        kept += (home->key != at[i].key) & (home->key != 0);
    }
    while (kept--)
        entries[firsts[kept]] = key_index_slot(&index, at[firsts[kept]].key)->number;
    kept = 0;
    *seen = 1; /* the bit of entry -1 */
    for (int i = 0; i < count; i++) {
        unsigned bit = entries[i] + 1, byte = seen[bit / 8];
        __builtin_prefetch(top->by_entry + MAX(entries[i], 0));
        seen[bit / 8] = byte | 1 << bit % 8;
        firsts[kept] = i;
        kept += ~byte >> bit % 8 & 1;
    }
    for (int i = 0; i < kept; i++)
        seen[(unsigned)(entries[firsts[i]] + 1) / 8] = 0;
    found->first_count = kept;
}

INLINE const int8_t *whole_row(const Tagger *layer, int number) {
    return layer->weights + (size_t)number * shape_width(layer->shape);
}

INLINE const SparseWeight *sparse_row(const Tagger *layer, int number) {
    return layer->sparse + (size_t)(number - layer->shape.dense) * SPARSE_WEIGHTS;
}

/* Appends to the pass those features whose numbers in the layer are `from` to `to` - 1. */
static void take_features(const Tagger *tagger, const FoundFeatures *found, int from, int to,
                          Pass *pass) {
    const Tagger layer = *tagger; /* a copy, which the stores below cannot change */
    Features taken = pass->found;
    int *numbers = pass->numbers;
    for (int k = 0, count = from < to ? found->first_count : 0; k < count; k++) {
        int i = found->firsts[k], number = layer_feature(&layer, found->entries[i]);
        taken.at[taken.count] = found->all.at[i];
        numbers[taken.count] = number;
        taken.count += (number >= from) & (number < to);
    }
    pass->found = taken;
}

/* Keeps the features that the layer knows, and counts the rest if it heeds them. */
static void look_up(const Tagger *layer, const FoundFeatures *found, Pass *pass,
                    int unknown[BLOCKS]) {
    take_features(layer, found, 0, layer->shape.dense, pass);
    pass->whole_rows = pass->found.count;
    for (int i = 0; i < pass->whole_rows; i++) {
        __builtin_prefetch(layer->info + pass->numbers[i]);
        __builtin_prefetch(whole_row(layer, pass->numbers[i]));
    }
    take_features(layer, found, layer->shape.dense, layer->shape.features, pass);
    for (int i = pass->whole_rows; i < pass->found.count; i++) {
        __builtin_prefetch(layer->info + pass->numbers[i]);
        __builtin_prefetch(sparse_row(layer, pass->numbers[i]));
    }
    for (int i = 0; layer->shape.unknown_rarity > 0 && i < found->all.count; i++)
        unknown[found->all.at[i].key % BLOCKS] += layer_feature(layer, found->entries[i]) < 0;
}

/* `factors` is room for a number a feature. */
static VECTORISED void sum_rows(const Tagger *layer, const Pass *pass, float *factors) {
    int width = shape_width(layer->shape), count = pass->found.count, whole = pass->whole_rows;
    const int *numbers = pass->numbers;
    float *sums = pass->sums;
    for (int i = 0; i < count; i++)
        factors[i] = pass->values[i] * layer->info[numbers[i]].scale;
    row_sums(&(ScaledRows){layer->weights, width, numbers, factors, whole}, sums);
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
static Pass *run_layers(const Tagger *tagger, const Tokens *tokens, const FoundFeatures *found,
                        Arena *arena) {
    size_t room = found->first_count + 1;
    int terms = tagger->wiring.taxonomy->count, unknown[BLOCKS] = {0};
    Pass own = {.tokens = *tokens,
                .found.at = arena_reserve(arena, room, sizeof(Feature)),
                .numbers = arena_reserve(arena, room, sizeof(int)),
                .values = arena_reserve(arena, room, sizeof(float)),
                .sums = arena_reserve(arena, shape_width(tagger->shape), sizeof(float)),
                .logits = arena_reserve(arena, terms, sizeof(float)),
                .probability = arena_reserve(arena, terms, sizeof(float))};
    float *factors = arena_reserve(arena, room, sizeof *factors);
    Pass *pass = arena_copy(arena, &own, sizeof own);
    if (arena->failed)
        return NULL;
    look_up(tagger, found, pass, unknown);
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
                           arena_reserve(arena, features.count, sizeof(int)), 0};
    Pass *pass = NULL;
    if (!arena->failed && reserve_seen(scratch, tagger->key_index.count)) {
        find_entries(tagger, scratch->seen, &found);
        pass = run_layers(tagger, tokens, &found, arena);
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
