/* The arithmetic that training and tagging share. */
#include "tag/model.h"

static const float BLOCK_LENGTHS[BLOCKS] = {
    [BLOCK_TOKENS] = 0.7f,   [BLOCK_RUNS] = 0.6f,  [BLOCK_LETTERS] = 0.7f,
    [BLOCK_QUESTION] = 0.5f, [BLOCK_ROLES] = 0.6f, [BLOCK_QUANTITIES] = 0.9f,
};

void model_weigh(const FeatureInfo *info, const int *features, int count, float *values) {
    float factors[BLOCKS] = {0};
    for (int i = 0; i < count; i++) {
        const FeatureInfo *feature = &info[features[i]];
        factors[feature->key % BLOCKS] += feature->rarity * feature->rarity;
    }
    for (int block = 0; block < BLOCKS; block++)
        factors[block] = BLOCK_LENGTHS[block] / sqrtf(factors[block] + 1);
    for (int i = 0; i < count; i++)
        values[i] = info[features[i]].rarity * factors[info[features[i]].key % BLOCKS];
}

static VECTORISED void add_hidden(ModelShape shape, const float *top, float *sums) {
    float *hidden = sums + shape.terms;
    SIMD for (int unit = 0; unit < shape.hidden; unit++) hidden[unit] = MAX(hidden[unit], 0);
    for (int unit = 0; unit < shape.hidden; unit++)
        add_scaled(sums, hidden[unit], top + (size_t)unit * shape.terms, shape.terms);
}

void model_add_hidden(ModelShape shape, const float *top, float *sums) {
    add_hidden(shape, top, sums);
}

void model_calibrate(const Taxonomy *taxonomy, const Tuning *tuning, float *logits) {
    float totals[MOST_TERMS];
    memset(totals, 0, taxonomy->group_count * sizeof *totals);
    for (int term = 0; term < taxonomy->count; term++) {
        float p = sigmoid(tuning[term].slope * logits[term] + tuning[term].offset);
        logits[term] = p > 1e-9f ? p : 1e-9f; /* NaN too */
        if (taxonomy->terms[term].group >= 0)
            totals[taxonomy->terms[term].group] += logits[term];
    }
    for (int term = 0; term < taxonomy->count; term++) {
        const Term *about = &taxonomy->terms[term];
        if (about->group >= 0 && (about->kind == TERM_VERDICT || totals[about->group] > 1))
            logits[term] /= totals[about->group];
    }
}
