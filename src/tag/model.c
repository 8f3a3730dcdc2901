/* The arithmetic that training and tagging share. */
#include "tag/model.h"

#include <assert.h>

#define LEAST_PROBABILITY 1e-9f

KindRule wiring_rule(const Wiring *wiring, TermKind kind) {
    while (wiring->rules[kind] == KIND_PASSED && wiring->below)
        wiring = &wiring->below->wiring;
    return wiring->rules[kind];
}

int wiring_place_columns(Wiring *wiring) {
    const int *first = wiring->taxonomy->first;
    int columns = 0;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        wiring->shift[kind] = first[kind] - columns;
        columns += wiring->rules[kind] == KIND_PASSED ? 0 : first[kind + 1] - first[kind];
    }
    return columns;
}

static VECTORISED void sum_squares(const FeatureInfo *info, const int *features, int count,
                                   float by_block[BLOCKS]) {
    Floats8 sums = {0};
    static_assert(sizeof sums == BLOCKS * sizeof *by_block, "a lane for each block");
    for (int i = 0; i < count; i++) {
        const FeatureInfo *feature = &info[features[i]];
        sums += feature->rarity * feature->rarity * FLOATS8(block_unit(feature->key));
    }
    memcpy(by_block, &sums, sizeof sums);
}

void model_weigh(ModelShape shape, const FeatureInfo *info, const int *features, int count,
                 const int unknown[BLOCKS], float *values) {
    float factors[BLOCKS];
    sum_squares(info, features, count, factors);
    for (int block = 0; block < BLOCKS; block++) {
        float rarity =
            block == BLOCK_QUANTITIES ? MIN(shape.unknown_rarity, 1) : shape.unknown_rarity;
        factors[block] += (float)unknown[block] * rarity * rarity;
        factors[block] = shape.block_lengths[block] / sqrtf(factors[block] + 1);
    }
    for (int i = 0; i < count; i++)
        values[i] = info[features[i]].rarity * factors[info[features[i]].key % BLOCKS];
}

static VECTORISED void add_hidden(ModelShape shape, const float *top, float *sums) {
    float *hidden = sums + shape.terms;
    SIMD for (int unit = 0; unit < shape.hidden; unit++) hidden[unit] = MAX(hidden[unit], 0);
    for (int unit = 0; unit < shape.hidden; unit++)
        if (hidden[unit] > 0)
            add_scaled(sums, hidden[unit], top + (size_t)unit * shape.terms, shape.terms);
}

void model_add_hidden(ModelShape shape, const float *top, float *sums) {
    add_hidden(shape, top, sums);
}

void model_add_ancestors(const Wiring *wiring, float *sums) {
    const Taxonomy *taxonomy = wiring->taxonomy;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        if (wiring->rules[kind] == KIND_PASSED || taxonomy->levels[kind] < 2)
            continue;
        int shift = wiring->shift[kind];
        for (int term = taxonomy->first[kind]; term < taxonomy->first[kind + 1]; term++)
            if (taxonomy->terms[term].parent >= 0)
                sums[term - shift] += sums[taxonomy->terms[term].parent - shift];
    }
}

static VECTORISED void exponentiate(float *x, int count, float less) {
    SIMD for (int i = 0; i < count; i++) x[i] = fast_exp(MAX(x[i] - less, -40.0f));
}

static VECTORISED void scale_probabilities(float *p, int count, float scale) {
    SIMD for (int i = 0; i < count; i++) {
        float own = p[i] * scale;
        p[i] = own > LEAST_PROBABILITY ? MIN(own, 1) : LEAST_PROBABILITY; /* NaN too */
    }
}

/* A subtree is a run of terms, so its leaves' sum is the difference of two running sums. Doubles
 * keep that exact enough down to LEAST_PROBABILITY. */
static void share_among_leaves(const Taxonomy *taxonomy, int from, int to, float *p) {
    float largest = 0;
    for (int term = from; term < to; term++)
        if (p[term - from] > largest && taxonomy_is_leaf(taxonomy, term))
            largest = p[term - from];
    exponentiate(p, to - from, largest);
    double onwards[MOST_TERMS + 1], total = onwards[to] = 0;
    for (int term = to - 1; term >= from; term--) {
        if (taxonomy_is_leaf(taxonomy, term))
            total += p[term - from];
        else
            p[term - from] = (float)(total - onwards[taxonomy->terms[term].end]);
        onwards[term] = total;
    }
    scale_probabilities(p, to - from, 1 / ((float)total + fast_exp(-largest)));
}

static VECTORISED void take_sigmoids(float *x, int count) {
    SIMD for (int i = 0; i < count; i++) x[i] = sigmoid(x[i]);
}

static void judge_each(const Taxonomy *taxonomy, int from, int to, float *p) {
    const Term *terms = taxonomy->terms;
    float totals[MOST_TERMS];
    memset(totals, 0, taxonomy->group_count * sizeof *totals);
    take_sigmoids(p, to - from);
    scale_probabilities(p, to - from, 1);
    for (int term = from; term < to; term++)
        if (terms[term].group >= 0)
            totals[terms[term].group] += p[term - from];
    for (int term = to - 1; term >= from; term--) {
        const Term *about = &terms[term];
        if (about->group >= 0 && (about->kind == TERM_VERDICT || totals[about->group] > 1))
            p[term - from] /= totals[about->group];
        if (about->parent >= 0)
            p[about->parent - from] = MAX(p[about->parent - from], p[term - from]);
    }
}

void model_calibrate(const Wiring *wiring, TermKind kind, const Tuning *tuning, float *logits) {
    const Taxonomy *taxonomy = wiring->taxonomy;
    int from = taxonomy->first[kind], to = taxonomy->first[kind + 1];
    for (int term = from; term < to; term++)
        logits[term - from] = tuning[term].slope * logits[term - from] + tuning[term].offset;
    (wiring->rules[kind] == KIND_SOFTMAX ? share_among_leaves : judge_each)(taxonomy, from, to,
                                                                            logits);
}
