#include "tag/wiring.h"

#include "base/i18n.h"

enum {
    CONTINUED_SHARE =
        5, /* with under a fifth of a kind's terms known below, the names only chance to agree */
    SEVERAL_SHARE =
        20, /* with over a twentieth of the rows giving several terms, they do not compete */
};

bool wiring_is_new(const Wiring *wiring, int term) {
    int origin = wiring->origins[term], parent = wiring->taxonomy->terms[term].parent;
    return origin < 0 || (parent >= 0 && origin == wiring->origins[parent]);
}

bool wiring_continues(const Wiring *wiring, TermKind kind) {
    for (int term = wiring->taxonomy->first[kind]; term < wiring->taxonomy->first[kind + 1]; term++)
        if (wiring->origins[term] >= 0)
            return true;
    return false;
}

/* Returns whether the kind is, term for term, as it is below. */
static bool find_origins(const Wiring *wiring, TermKind kind, int *origins) {
    const Taxonomy *taxonomy = wiring->taxonomy;
    const Taxonomy *below = wiring->below ? tagger_taxonomy(wiring->below) : NULL;
    int from = taxonomy->first[kind], to = taxonomy->first[kind + 1], known = 0;
    int theirs = below ? below->first[kind + 1] - below->first[kind] : 0;
    bool same = theirs == to - from;
    for (int term = from; term < to; term++) {
        const Term *about = &taxonomy->terms[term];
        int origin = below ? taxonomy_match(below, about) : -1;
        int inherited = about->parent < 0 ? -1 : origins[about->parent];
        if (origin >= 0 &&
            wiring_rule(&wiring->below->wiring, below->terms[origin].kind) == KIND_PASSED)
            origin = -1; /* no layer has learnt it */
        known += origin >= 0;
        same &= origin >= 0 && below->terms[origin].kind == kind &&
                below->terms[origin].parent == inherited;
        origins[term] = origin >= 0 ? origin : inherited;
    }
    for (int term = from; known * CONTINUED_SHARE < MIN(to - from, MAX(theirs, 1) * 2) && term < to;
         term++)
        origins[term] = -1;
    return same;
}

/* How many rows say anything of a kind, and how many give it several terms. */
typedef struct {
    size_t labelled, several;
} KindUse;

static void count_uses(const Examples *examples, KindUse uses[TERM_KINDS]) {
    const Taxonomy *taxonomy = examples->taxonomy;
    for (size_t row = 0; row < examples->rows.count; row++) {
        const Example *example = &examples->rows.items[row];
        int given[TERM_KINDS] = {0}, denied[TERM_KINDS] = {0};
        for (int i = 0; i < example->yes.count; i++)
            given[taxonomy->terms[example->yes.terms[i]].kind] +=
                example_ends_at(taxonomy, example, example->yes.terms[i]);
        for (int i = 0; i < example->no.count; i++)
            denied[taxonomy->terms[example->no.terms[i]].kind]++;
        for (int kind = 0; kind < TERM_KINDS; kind++) {
            uses[kind].labelled += given[kind] || denied[kind] || example->complete[kind];
            uses[kind].several += given[kind] > 1;
        }
    }
}

static KindRule rule_for(const Wiring *wiring, TermKind kind, KindUse use) {
    const Taxonomy *taxonomy = wiring->taxonomy;
    for (int term = taxonomy->first[kind]; term < taxonomy->first[kind + 1]; term++)
        if (wiring->origins[term] >= 0)
            return wiring_rule(&wiring->below->wiring,
                               tagger_taxonomy(wiring->below)->terms[wiring->origins[term]].kind);
    if (kind == TERM_TOPIC || kind == TERM_FORM)
        return KIND_SOFTMAX;
    /* Beside verdicts, categories follow the standard, which lets a question have several. */
    bool compete = !taxonomy->levels[TERM_VERDICT] && use.several * SEVERAL_SHARE <= use.labelled;
    return compete ? KIND_SOFTMAX : KIND_SIGMOID;
}

bool wiring_plan(Wiring *wiring, const Examples *examples, const Tagger *base, Arena *arena,
                 Error *error) {
    const Taxonomy *taxonomy = examples->taxonomy;
    int *origins = ARENA_NEW(arena, int, taxonomy->count), layers = 0;
    *wiring = (Wiring){taxonomy, base, .origins = origins};
    if (!origins)
        return error_memory(error);
    for (const Tagger *layer = base; layer; layer = layer->wiring.below)
        layers++;
    if (layers == MOST_LAYERS)
        return error_set(error, _("the starting model has been trained further too often; train on "
                                  "all of your questions at once, from the shipped model"));
    KindUse uses[TERM_KINDS] = {0};
    count_uses(examples, uses);
    bool taught = false;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        taught |= uses[kind].labelled > 0;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        bool same = find_origins(wiring, kind, origins);
        /* Names alone teach a kind only with a base's help, or when there is nothing else. */
        bool by_names = !same && (base || !taught);
        if (taxonomy->levels[kind] && (uses[kind].labelled || by_names))
            wiring->rules[kind] = rule_for(wiring, kind, uses[kind]);
    }
    return wiring_place_columns(wiring) > 0 ||
           error_set(error, _("no question has a label; label some before training"));
}
