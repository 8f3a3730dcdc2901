/* Finds the words behind a result. With the hidden units' state fixed the model is linear, so a
 * logit splits exactly into one share for each feature, which goes to the feature's tokens. */
#include "tag/model.h"

#define WEAKEST_SHOWN 0.4f /* of the strongest token */

static void add_shares(const Tagger *tagger, const Pass *pass, int term, float *shares) {
    ModelShape shape = tagger->shape;
    float slopes[MOST_HIDDEN + WIDTH_STEP];
    for (int unit = 0; unit < shape.hidden; unit++)
        slopes[unit] =
            pass->sums[shape.terms + unit] > 0 ? tagger->top[unit * shape.terms + term] : 0;
    for (int i = 0; i < pass->found.count; i++) {
        const Feature *feature = &pass->found.at[i];
        const int8_t *row = tagger->weights + (size_t)pass->numbers[i] * shape_width(shape);
        float weight = row[term];
        for (int unit = 0; unit < shape.hidden; unit++)
            weight += slopes[unit] * (float)row[shape.terms + unit];
        weight *= pass->values[i] * tagger->info[pass->numbers[i]].scale;
        for (int k = 0; k < feature->span; k++)
            shares[feature->first + k] += weight / (float)feature->span;
    }
}

/* Adds a highlight at the end, dropping the weakest when there are too many. */
static int keep(Highlight *highlights, int count, Highlight next) {
    if (count == MOST_HIGHLIGHTS) {
        int weakest = 0;
        for (int i = 1; i < count; i++)
            weakest = highlights[i].strength < highlights[weakest].strength ? i : weakest;
        if (highlights[weakest].strength >= next.strength)
            return count;
        memmove(highlights + weakest, highlights + weakest + 1, (--count - weakest) * sizeof next);
    }
    highlights[count] = next;
    return count + 1;
}

/* Joins neighbouring strong tokens. */
static int pick(const Tokens *tokens, float *shares, Highlight *highlights) {
    float strongest = 0;
    for (int i = 0; i < tokens->count; i++) {
        shares[i] = tokens->at[i].id == TOKEN_BREAK ? 0 : shares[i];
        strongest = MAX(strongest, shares[i]);
    }
    int count = 0;
    for (int i = 0; strongest > 0 && i < tokens->count; i++) {
        Highlight next = {{tokens->at[i].start, 0}, 0};
        for (; i < tokens->count &&
               (shares[i] >= WEAKEST_SHOWN * strongest || tokens->at[i].start < next.span.end);
             i++) {
            next.span.end = MAX(next.span.end, tokens->at[i].end);
            next.strength = MAX(next.strength, shares[i] / strongest);
        }
        if (next.strength > 0)
            count = keep(highlights, count, next);
    }
    return count;
}

int tagger_highlights(const Tagger *tagger, Tagging *tagging, int term,
                      Highlight highlights[MOST_HIGHLIGHTS]) {
    if (!tagging->scratch || !tagging->scratch->whole.sums)
        return 0;
    TermList terms = term >= 0                        ? (TermList){&term, 1}
                     : tagging->verdict > VERDICT_AWP ? (TermList){&tagging->verdict, 1}
                                                      : tagging->categories;
    bool of_verdict = terms.count && tagger->taxonomy->terms[*terms.terms].kind == TERM_VERDICT;
    const Pass *pass = of_verdict ? &tagging->scratch->deciding : &tagging->scratch->whole;
    float *shares = memset(pass->shares, 0, pass->tokens.count * sizeof *shares);
    for (int i = 0; i < terms.count; i++)
        add_shares(tagger, pass, terms.terms[i], shares);
    return pick(&pass->tokens, shares, highlights);
}
