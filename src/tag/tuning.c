#include "tag/tuning.h"

#define USUAL_THRESHOLD 0.42f
#define LOWEST_THRESHOLD 0.2f
#define THRESHOLD_STEP 0.02f

enum {
    THRESHOLD_STEPS = 24,
    NEWTON_STEPS = 12,
    CURVE_PRIOR = 20, /* how strongly a term's curve is held to that of its kind, at least */
    PRIOR_ROWS = 300, /* a term with so many rows gets half way to its own best threshold */
};

/* Platt scaling over the terms `from` to `to` - 1: logistic regression of truth on logit by
 * Newton's method, drawn towards the starting values with the given strength. */
static Tuning fit_curve(const HeldOut *held, int from, int to, Tuning start, double strength) {
    Tuning fit = start;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double ss = 8 * strength, so = 0, oo = strength; /* the Hessian, in slope and offset */
        double s = ss * (fit.slope - start.slope), o = oo * (fit.offset - start.offset);
        for (int row = 0; row < held->rows; row++) {
            size_t at = (size_t)row * held->taxonomy->count;
            for (size_t i = at + from; held->weights[row] > 0 && i < at + to; i++) {
                float x = held->logits[i], p = sigmoid(fit.slope * x + fit.offset);
                float weight = held->truths[i] < 0 ? 0 : held->weights[row];
                float miss = weight * (p - (float)held->truths[i]), curve = weight * p * (1 - p);
                s += miss * x, o += miss;
                ss += curve * x * x, so += curve * x, oo += curve;
            }
        }
        double determinant = ss * oo - so * so;
        double slope = (oo * s - so * o) / determinant, offset = (ss * o - so * s) / determinant;
        double size = MAX(2 * fabs(slope) / fit.slope, fabs(offset));
        fit.slope -= (float)(slope / MAX(size, 1));
        fit.offset -= (float)(offset / MAX(size, 1));
        if (size < 1e-3)
            break;
    }
    return fit;
}

/* The threshold with the best F1, drawn towards `usual`. */
static float fit_threshold(const HeldOut *held, int term, float usual) {
    double from[2][THRESHOLD_STEPS + 1] = {0}, positives = 0; /* by truth and lowest step passed */
    for (int row = 0; row < held->rows; row++) {
        size_t at = (size_t)row * held->taxonomy->count + term;
        if (held->truths[at] == TRUTH_UNKNOWN)
            continue;
        positives += held->truths[at] ? held->weights[row] : 0;
        float step = (held->logits[at] - LOWEST_THRESHOLD) / THRESHOLD_STEP;
        if (step >= 0)
            from[held->truths[at]][MIN((int)step, THRESHOLD_STEPS)] += held->weights[row];
    }
    double right = 0, wrong = 0, best_score = 0;
    float best = usual;
    for (int step = THRESHOLD_STEPS; step >= 0; step--) {
        right += from[TRUTH_YES][step];
        wrong += from[TRUTH_NO][step];
        float threshold = LOWEST_THRESHOLD + THRESHOLD_STEP * (float)step;
        double score =
            2 * right / (right + wrong + positives + 1) - 0.01 * fabsf(threshold - usual);
        if (score > best_score)
            best_score = score, best = threshold;
    }
    return usual + (best - usual) * (float)(positives / (positives + PRIOR_ROWS));
}

void tuning_fit(HeldOut *held, const Tagger *base, Tuning *tuning) {
    const Taxonomy *taxonomy = held->taxonomy;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        int from = taxonomy->first[kind], to = taxonomy->first[kind + 1];
        Tuning shared = {1, 0, kind == TERM_VERDICT ? 0.5f : USUAL_THRESHOLD};
        shared = fit_curve(held, from, to, shared, 1);
        /* Among many terms, curves that differ by chance would upset the ranking. */
        int prior = MAX(CURVE_PRIOR, to - from);
        for (int term = from; term < to; term++) {
            int old = base ? taxonomy_match(base->taxonomy, &taxonomy->terms[term]) : -1;
            tuning[term] =
                fit_curve(held, term, term + 1, old < 0 ? shared : base->tuning[old], prior);
        }
    }
    for (int row = 0; row < held->rows; row++)
        model_calibrate(taxonomy, tuning, held->logits + (size_t)row * taxonomy->count);
    for (int term = 0; term < taxonomy->count; term++)
        tuning[term].threshold = fit_threshold(held, term, tuning[term].threshold);
}
