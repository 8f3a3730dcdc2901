/* The asymmetric loss of Ridnik et al. (2021), of which the other two are special cases:
 *   yes: -(1 - p)^gamma_yes * log p
 *   no:  -m^gamma_no * log(1 - m), where m = max(p - clip, 0) */
#include "tag/loss.h"

#include "base/i18n.h"
#include "base/numeric.h"

static const struct {
    const char *name;
    int gamma_yes, gamma_no; /* 0, 1, 2 or 4 */
    float clip;
} LOSSES[LOSS_KINDS] = {
    [LOSS_CROSS_ENTROPY] = {"cross-entropy", 0, 0, 0},
    [LOSS_FOCAL] = {"focal", 2, 2, 0},
    [LOSS_ASYMMETRIC] = {"asymmetric", 1, 4, 0.05f},
};

const char *tag_loss_name(TagLoss loss) {
    return LOSSES[loss].name;
}

bool tag_loss_named(const char *name, TagLoss *loss, Error *error) {
    for (*loss = 0; *loss < LOSS_KINDS; ++*loss)
        if (!strcmp(name, LOSSES[*loss].name))
            return true;
    return error_usage(error, _("unknown loss '%s'; use cross-entropy, focal or asymmetric"), name);
}

/* log x for a normal positive x, in a form that vectorises. */
INLINE float fast_log(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    int32_t exponent = (bits - 0x3F3504F3) >> 23; /* leaves a mantissa within sqrt(2) of 1 */
    bits -= exponent * (1 << 23);
    memcpy(&x, &bits, sizeof x);
    float s = (x - 1) / (x + 1), z = s * s;
    return 2 * s * (1 + z * (1.0f / 3 + z * (0.2f + z / 7))) + (float)exponent * 0.69314718f;
}

static VECTORISED float summed_loss(TagLoss loss, const float *logits, const signed char *truths,
                                    int count, float *slopes) {
    float gamma_yes = (float)LOSSES[loss].gamma_yes, gamma_no = (float)LOSSES[loss].gamma_no;
    float clip = LOSSES[loss].clip, total = 0;
#pragma omp simd reduction(+ : total)
    for (int i = 0; i < count; i++) {
        float truth = truths[i], sign = truth > 0 ? 1.0f : -1.0f;
        float gamma = truth > 0 ? gamma_yes : gamma_no, shift = truth > 0 ? 0 : clip;
        float odds = fast_exp(-sign * logits[i]), right = 1 / (1 + odds), wrong = odds * right;
        float miss = wrong - shift, hit = right + shift, surprise = -fast_log(hit);
        /* miss^(gamma - 1), and miss^gamma */
        float lower = (gamma > 1 ? miss : 1) * (gamma > 2 ? miss * miss : 1);
        float power = gamma > 0 ? lower * miss : 1;
        float counts = truth >= 0 && miss > 0 ? 1.0f : 0.0f;
        total += counts * power * surprise;
        slopes[i] =
            -counts * sign * wrong * (gamma * lower * surprise * right + power * right / hit);
    }
    return total;
}

float tag_loss(TagLoss loss, const float *logits, const signed char *truths, int count,
               float *slopes) {
    return summed_loss(loss, logits, truths, count, slopes);
}

/* Adds `share` of the loss for the leaves `low` to `high` - 1 that are not ruled out. `extra` is
 * the probability of "none" if that is right too. With P their probability and g the gamma:
 *   loss = -(1 - P)^g log P,   d loss / d logit[i] = pull * (p[i] - [i is right] * p[i] / P),
 *   pull = (1 - P)^g - g (1 - P)^(g - 1) P log P */
static float add_target(int gamma, const float *p, const signed char *truths, int count, int low,
                        int high, float extra, float share, float *slopes) {
    float right = extra + 1e-30f;
    for (int i = low; i < high; i++)
        right += truths[i] == TRUTH_NO ? 0 : p[i];
    float miss = MAX(1 - right, 0), surprise = -logf(right);
    float lower = gamma > 1 ? miss : 1, power = gamma ? lower * miss : 1;
    float pull = share * (power + (float)gamma * lower * right * surprise);
    add_scaled(slopes, pull, p, count);
    for (int i = low; i < high; i++)
        slopes[i] -= truths[i] == TRUTH_NO ? 0 : pull * p[i] / right;
    return share * power * surprise;
}

float tag_softmax_loss(TagLoss loss, const Taxonomy *taxonomy, TermKind kind,
                       const Example *example, const signed char *truths, const float *logits,
                       float *slopes, float *none) {
    int from = taxonomy->first[kind], count = taxonomy->first[kind + 1] - from;
    int gamma = LOSSES[loss].gamma_yes, targets[MOST_TERMS], target_count = 0;
    float p[MOST_TERMS], largest = 0, total = 0;
    for (int i = 0; i < count; i++)
        largest = taxonomy_is_leaf(taxonomy, from + i) ? MAX(logits[i], largest) : largest;
    float sum = *none = fast_exp(MAX(-largest, -40.0f));
    for (int i = 0; i < count; i++)
        sum += p[i] =
            taxonomy_is_leaf(taxonomy, from + i) ? fast_exp(MAX(logits[i] - largest, -40.0f)) : 0;
    for (int i = 0; i < count; i++)
        p[i] /= sum;
    *none /= sum;
    memset(slopes, 0, count * sizeof *slopes);
    for (int i = 0; i < example->yes.count; i++) {
        int term = example->yes.terms[i];
        if (taxonomy->terms[term].kind == kind && example_ends_at(taxonomy, example, term))
            targets[target_count++] = term;
    }
    for (int i = 0; i < target_count; i++)
        total += add_target(gamma, p, truths, count, targets[i] - from,
                            taxonomy->terms[targets[i]].end - from, 0,
                            (i ? 1.0f : 2.0f) / (float)(target_count + 1), slopes);
    if (!target_count && memchr(truths, TRUTH_NO, count))
        total = add_target(gamma, p, truths, count, 0, count, *none, 1, slopes);
    return total;
}
