#include "tag/tuning.h"

#include "tag/loss.h"
#include "tag/wiring.h"

/* Chosen on held-out rows. A question that needs a category, a topic or a form is better served by
 * the likeliest than by none, so the best term needs less than a further one. */
#define USUAL_THRESHOLD 0.42f
#define BEST_CATEGORY 0.1f
#define BEST_COMPETING 0.05f
#define FURTHER_COMPETING 0.3f
#define LOWEST_THRESHOLD 0.2f
#define THRESHOLD_STEP 0.02f

enum {
    THRESHOLD_STEPS = 24,
    NEWTON_STEPS = 12,
    SLOPE_HALVINGS = 5,
    CURVE_PRIOR = 20, /* how strongly a term's curve is held to that of its kind, at least */
    PRIOR_ROWS = 300, /* a term with so many rows gets half way to its own best threshold */
};

/* Platt scaling over the columns `from` to `to` - 1: logistic regression of truth on logit by
 * Newton's method, drawn towards the starting values with the given strength. */
static Tuning fit_curve(const HeldOut *held, int from, int to, Tuning start, double strength) {
    Tuning fit = start;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double ss = 8 * strength, so = 0, oo = strength; /* the Hessian, in slope and offset */
        double s = ss * (fit.slope - start.slope), o = oo * (fit.offset - start.offset);
        for (int row = 0; row < held->rows; row++) {
            size_t at = (size_t)row * held->columns;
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
static float fit_threshold(const HeldOut *held, int column, float usual) {
    double from[2][THRESHOLD_STEPS + 1] = {0}, positives = 0; /* by truth and lowest step passed */
    for (int row = 0; row < held->rows; row++) {
        size_t at = (size_t)row * held->columns + column;
        if (held->truths[at] == TRUTH_UNKNOWN || held->weights[row] == 0)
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

Tuning tuning_usual(TermKind kind, KindRule rule) {
    if (rule == KIND_SOFTMAX)
        return (Tuning){1, 0, BEST_COMPETING, FURTHER_COMPETING};
    float further = kind == TERM_VERDICT ? 0.5f : USUAL_THRESHOLD;
    return (Tuning){1, 0, kind == TERM_CATEGORY ? BEST_CATEGORY : further, further};
}

/* The cross-entropy of the held-out rows that give a term of the kind, with their logits scaled. */
static double scaled_loss(const HeldOut *held, TermKind kind, float slope) {
    const Taxonomy *taxonomy = held->wiring->taxonomy;
    int from = taxonomy->first[kind], count = taxonomy->first[kind + 1] - from;
    float logits[MOST_TERMS], slopes[MOST_TERMS], none;
    double total = 0;
    for (int row = 0; row < held->rows; row++) {
        size_t at = (size_t)row * held->columns + from - held->wiring->shift[kind];
        if (held->weights[row] == 0 || !memchr(held->truths + at, TRUTH_YES, count))
            continue;
        for (int i = 0; i < count; i++)
            logits[i] = slope * held->logits[at + i];
        total += held->weights[row] * tag_softmax_loss(LOSS_CROSS_ENTROPY, taxonomy, kind,
                                                       &held->examples[row], held->truths + at,
                                                       logits, slopes, &none);
    }
    return total;
}

/* Competing terms share one slope, the inverse of a temperature. It is found by steps that halve,
 * and is drawn towards the starting one. */
static void fit_competing(const HeldOut *held, TermKind kind, Tuning *tuning) {
    const int *first = held->wiring->taxonomy->first;
    float start = 1, best = 0;
    for (int term = first[kind]; term < first[kind + 1]; term++)
        start = held->wiring->origins[term] < 0 ? start : tuning[term].slope;
    double least = scaled_loss(held, kind, start);
    for (int halving = 1; halving <= SLOPE_HALVINGS; halving++) {
        float centre = best, step = 1.0f / (float)(1 << halving);
        for (int side = -1; side <= 1; side += 2) {
            float tried = centre + (float)side * step;
            double loss =
                scaled_loss(held, kind, start * expf(tried)) + CURVE_PRIOR * tried * tried;
            if (loss < least)
                least = loss, best = tried;
        }
    }
    for (int term = first[kind]; term < first[kind + 1]; term++)
        tuning[term].slope = start * expf(best);
}

static void fit_curves(const HeldOut *held, TermKind kind, Tuning *tuning) {
    const Wiring *wiring = held->wiring;
    int from = wiring->taxonomy->first[kind], to = wiring->taxonomy->first[kind + 1],
        shift = wiring->shift[kind];
    Tuning shared = fit_curve(held, from - shift, to - shift, tuning_usual(kind, KIND_SIGMOID), 1);
    /* Among many terms, curves that differ by chance would upset the ranking. */
    int prior = MAX(CURVE_PRIOR, to - from);
    for (int term = from; term < to; term++)
        tuning[term] = fit_curve(held, term - shift, term - shift + 1,
                                 wiring->origins[term] < 0 ? shared : tuning[term], prior);
}

/* A new term beside known ones is never given merely for being the best, and nor is one whose
 * probability no held-out row has checked. */
static void fit_thresholds(const HeldOut *held, TermKind kind, bool checked, Tuning *tuning) {
    const Wiring *wiring = held->wiring;
    bool strict = !checked || wiring_continues(wiring, kind);
    for (int term = wiring->taxonomy->first[kind]; term < wiring->taxonomy->first[kind + 1];
         term++) {
        Tuning *own = &tuning[term];
        own->further = fit_threshold(held, term - wiring->shift[kind], own->further);
        bool lenient = kind == TERM_CATEGORY && !(strict && wiring_is_new(wiring, term)) &&
                       own->threshold <= BEST_CATEGORY;
        own->threshold = lenient ? MIN(BEST_CATEGORY, own->further) : own->further;
    }
}

void tuning_fit(HeldOut *held, Tuning *tuning) {
    const Wiring *wiring = held->wiring;
    const Taxonomy *taxonomy = wiring->taxonomy;
    for (int term = 0; term < taxonomy->count; term++) {
        TermKind kind = taxonomy->terms[term].kind;
        int origin = wiring->origins[term];
        tuning[term] =
            origin < 0 ? tuning_usual(kind, wiring->rules[kind]) : wiring->below->tuning[origin];
    }
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        if (wiring->rules[kind] == KIND_PASSED)
            continue;
        (wiring->rules[kind] == KIND_SOFTMAX ? fit_competing : fit_curves)(held, kind, tuning);
        bool checked = false;
        for (int row = 0; row < held->rows; row++) {
            checked |= held->weights[row] > 0;
            if (held->weights[row] > 0)
                model_calibrate(wiring, kind, tuning,
                                held->logits + (size_t)row * held->columns + taxonomy->first[kind] -
                                    wiring->shift[kind]);
        }
        if (wiring->rules[kind] == KIND_SIGMOID)
            fit_thresholds(held, kind, checked, tuning);
    }
}
