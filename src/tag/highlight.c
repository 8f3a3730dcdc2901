/* Finds the words behind a result. With the hidden units' state fixed the model is linear, so a
 * logit splits exactly into one share for each feature, which goes to the feature's tokens. */
#include "tag/model.h"

#define WEAKEST_SHOWN 0.4f /* of the strongest token */

/* `slopes` has, by column, how much the column's sum adds to the logit. */
static void add_feature_shares(const Tagger *layer, const Pass *pass, const float *slopes,
                               float *shares) {
    ModelShape shape = layer->shape;
    size_t width = shape_width(shape);
    for (int i = 0; i < pass->found.count; i++) {
        const Feature *feature = &pass->found.at[i];
        int number = pass->numbers[i];
        float weight = 0;
        for (size_t k = 0; number < shape.dense && k < width; k++)
            weight += slopes[k] * (float)layer->weights[number * width + k];
        for (size_t k = 0; number >= shape.dense && k < SPARSE_WEIGHTS; k++) {
            SparseWeight one = layer->sparse[(size_t)(number - shape.dense) * SPARSE_WEIGHTS + k];
            weight += slopes[one.column] * (float)one.weight;
        }
        weight *= pass->values[i] * layer->info[number].scale;
        for (int k = 0; k < feature->span; k++)
            shares[feature->first + k] += weight / (float)feature->span;
    }
}

/* Follows the term down through the layers. What reaches it by links is not traced to words. */
static void add_shares(const Tagger *layer, const Pass *pass, int term, float *shares) {
    for (; term >= 0;
         term = layer->wiring.origins[term], layer = layer->wiring.below, pass = pass->below) {
        const Term *terms = layer->wiring.taxonomy->terms;
        ModelShape shape = layer->shape;
        if (layer->wiring.rules[terms[term].kind] == KIND_PASSED)
            continue;
        float slopes[MOST_COLUMNS] = {0};
        for (int above = term; above >= 0; above = terms[above].parent) {
            int column = above - layer->wiring.shift[terms[term].kind];
            slopes[column] = 1;
            for (int unit = 0; unit < shape.hidden; unit++)
                if (pass->sums[shape.terms + unit] > 0)
                    slopes[shape.terms + unit] += layer->top[unit * shape.terms + column];
        }
        add_feature_shares(layer, pass, slopes, shares);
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
    struct TagScratch *scratch = tagging->scratch;
    if (!scratch || !scratch->whole)
        return 0;
    const Taxonomy *taxonomy = tagger_taxonomy(tagger);
    TermList terms = term >= 0 ? (TermList){&term, 1} : tagging_headline(taxonomy, tagging);
    bool of_verdict = terms.count && taxonomy->terms[*terms.terms].kind == TERM_VERDICT;
    const Pass *pass = of_verdict ? scratch->deciding : scratch->whole;
    float *shares = memset(scratch->shares, 0, pass->tokens.count * sizeof *shares);
    for (int i = 0; i < terms.count; i++)
        add_shares(tagger, pass, terms.terms[i], shares);
    return pick(&pass->tokens, shares, highlights);
}
