/* Takes a text's features through the layers of a model. */
#include "tag/model.h"

#include <stdlib.h>

/* Numeric options leave no trace in the features, so that they change no other term. This much is
 * added to the logit of the form that has options when they are there, and taken off when not. */
#define OPTIONS_LOGIT 12.0f

enum { CACHE_LINE = 64 };

INLINE void prefetch_row(const Tagger *layer, int number, int width) {
    __builtin_prefetch(layer->info + number);
    if (number < layer->shape.dense) {
        for (int column = 0; column < width; column += CACHE_LINE)
            __builtin_prefetch(layer->weights + (size_t)number * width + column);
        __builtin_prefetch(layer->weights + (size_t)number * width + width - 1);
    } else {
        __builtin_prefetch(layer->sparse + (size_t)(number - layer->shape.dense) * SPARSE_WEIGHTS);
    }
}

/* Keeps the features that the layer knows, each once, and counts the rest. */
static void look_up(const Tagger *layer, Features all, uint8_t *seen, Pass *pass,
                    int unknown[BLOCKS]) {
    Feature *kept = pass->found.at;
    int read = 0, count = 0, width = shape_width(layer->shape);
    for (int i = 0; i < all.count; i++) {
        kept[read] = all.at[i];
        read += layer->shape.block_lengths[all.at[i].key % BLOCKS] > 0;
    }
    for (int i = 0; i < read; i++)
        __builtin_prefetch(key_index_home(&layer->key_index, kept[i].key));
    seen[0] = 1; /* bit 0 stands for all unknown features */
    for (int i = 0; i < read; i++) {
        int number = key_index_slot(&layer->key_index, kept[i].key)->number;
        unsigned bit = number + 1;
        unknown[kept[i].key % BLOCKS] += number < 0;
        kept[count] = kept[i];
        pass->numbers[count] = number;
        count += !(seen[bit / 8] >> bit % 8 & 1);
        seen[bit / 8] |= 1 << bit % 8;
    }
    for (int i = 0; i < count; i++) {
        seen[(pass->numbers[i] + 1) / 8] = 0;
        prefetch_row(layer, pass->numbers[i], width);
    }
    pass->found.count = count;
}

/* A row of weights, and what it is multiplied by. */
typedef struct {
    int number;
    float value;
} ScaledRow;

/* Sums `span` columns, which the compiler keeps in registers. */
INLINE void sum_columns(const Tagger *layer, const ScaledRow *rows, int count, int column, int span,
                        float *out) {
    float sums[4 * WIDTH_STEP];
    size_t width = shape_width(layer->shape);
    memcpy(sums, layer->bias + column, span * sizeof *sums);
    for (int i = 0; i < count; i++) {
        const int8_t *row = layer->weights + rows[i].number * width + column;
        float value = rows[i].value;
#pragma GCC unroll 4
        for (int step = 0; step < span; step += WIDTH_STEP)
            for (int k = step; k < step + WIDTH_STEP; k++)
                sums[k] += value * (float)row[k];
    }
    memcpy(out + column, sums, span * sizeof *sums);
}

/* `rows` is room for the pass's features: whole rows fill it from the front, sparse from the back.
 */
static VECTORISED void sum_rows(const Tagger *layer, const Pass *pass, ScaledRow *rows) {
    int width = shape_width(layer->shape), column = 0, whole = 0, sparse = pass->found.count;
    for (int i = 0; i < pass->found.count; i++) {
        int number = pass->numbers[i];
        rows[whole] = rows[sparse - 1] =
            (ScaledRow){number, pass->values[i] * layer->info[number].scale};
        whole += number < layer->shape.dense;
        sparse -= number >= layer->shape.dense;
    }
    for (; column + 4 * WIDTH_STEP <= width; column += 4 * WIDTH_STEP)
        sum_columns(layer, rows, whole, column, 4 * WIDTH_STEP, pass->sums);
    for (; column < width; column += WIDTH_STEP)
        sum_columns(layer, rows, whole, column, WIDTH_STEP, pass->sums);
    for (int i = sparse; i < pass->found.count; i++) {
        const SparseWeight *row =
            layer->sparse + (size_t)(rows[i].number - layer->shape.dense) * SPARSE_WEIGHTS;
        for (int k = 0; k < SPARSE_WEIGHTS; k++)
            pass->sums[row[k].column] += rows[i].value * (float)row[k].weight;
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
    for (int term = from; term < to; term++) {
        int origin = wiring->origins[term];
        float logit = pass->logits[term] = (learnt ? pass->sums[term - wiring->shift[kind]] : 0) +
                                           (origin < 0 ? 0 : pass->below->logits[origin]);
        pass->probability[term] = learnt       ? logit
                                  : origin < 0 ? 0
                                               : pass->below->probability[origin];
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
Pass *model_run(const Tagger *tagger, const Tokens *tokens, Features features,
                struct TagScratch *scratch, Error *error) {
    const Tagger *lower = tagger->wiring.below;
    const Pass *below = lower ? model_run(lower, tokens, features, scratch, error) : NULL;
    if (lower && !below)
        return NULL;
    Arena *arena = &scratch->arena;
    int terms = tagger->wiring.taxonomy->count, unknown[BLOCKS] = {0};
    Pass own = {.tokens = *tokens,
                .found.at = arena_reserve(arena, features.count, sizeof(Feature)),
                .numbers = arena_reserve(arena, features.count, sizeof(int)),
                .values = arena_reserve(arena, features.count, sizeof(float)),
                .sums = arena_reserve(arena, shape_width(tagger->shape), sizeof(float)),
                .logits = arena_reserve(arena, terms, sizeof(float)),
                .probability = arena_reserve(arena, terms, sizeof(float)),
                .below = below};
    ScaledRow *rows = arena_reserve(arena, features.count, sizeof *rows);
    Pass *pass = arena_copy(arena, &own, sizeof own);
    if (arena->failed || !reserve_seen(scratch, tagger->shape.features)) {
        error_memory(error);
        return NULL;
    }
    look_up(tagger, features, scratch->seen, pass, unknown);
    model_weigh(tagger->shape, tagger->info, pass->numbers, pass->found.count, unknown,
                pass->values);
    sum_rows(tagger, pass, rows);
    model_add_hidden(tagger->shape, tagger->top, pass->sums);
    model_add_ancestors(&tagger->wiring, pass->sums);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        finish_kind(tagger, kind, pass);
    if (tagger->wiring.rules[TERM_CATEGORY] == KIND_SIGMOID)
        insist_on_category(tagger->wiring.taxonomy, pass->probability);
    return pass;
}

void tag_scratch_free(struct TagScratch *scratch) {
    arena_free(&scratch->arena);
    free(scratch->seen);
    *scratch = (struct TagScratch){0};
}
