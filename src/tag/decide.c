#include "tag/decide.h"

#include <limits.h>

/* Under a verdict such as "not mathematics", a category needs at least this. It matters only to
 * models of format 1, whose best category has no threshold. */
#define UNTYPED_CATEGORY 0.1f

/* Where the leaves share their probability with "none", they need this much of it together. */
#define LEAST_TOTAL 0.15f

#define LEAST_BRANCH 0.5f /* for a branch that is given because none of its leaves can be */

typedef struct {
    const Taxonomy *taxonomy;
    const Tuning *tuning;
    const float *probability;
    int *given, count; /* so far, of every kind */
} TermChoice;

static int likeliest(const float *probability, int from, int to) {
    int best = from;
    for (int term = from + 1; term < to; term++)
        best = probability[term] > probability[best] ? term : best;
    return best;
}

int decide_verdict(const Taxonomy *taxonomy, const Tuning *tuning, const float *probability) {
    int verdicts = taxonomy->first[TERM_CATEGORY];
    if (!verdicts || probability[likeliest(probability, 0, verdicts)] == 0)
        return -1;
    if (probability[VERDICT_AWP] >= tuning[VERDICT_AWP].threshold)
        return VERDICT_AWP;
    return likeliest(probability, VERDICT_AWP + 1, verdicts);
}

static bool is_excluded(const TermChoice *choice, int term) {
    for (int i = 0; i < choice->count; i++)
        if (taxonomy_excludes(choice->taxonomy, choice->given[i], term))
            return true;
    return false;
}

/* Gives those of the terms `from` to `to` - 1 that stand at `level`, or are leaves above it, and
 * reach their thresholds: best first, without any that a better one excludes. */
static TermList accept(TermChoice *choice, int from, int to, int level, float least) {
    const Taxonomy *taxonomy = choice->taxonomy;
    const float *probability = choice->probability;
    int *terms = choice->given + choice->count, count = 0, start = choice->count;
    for (int term = from; term < to; term++) {
        float p = probability[term];
        if (p < choice->tuning[term].threshold || p < least)
            continue;
        int own = taxonomy->terms[term].level;
        if (own > level || (own < level && !taxonomy_is_leaf(taxonomy, term)))
            continue;
        int at = count++;
        for (; at > 0 && probability[terms[at - 1]] < p; at--)
            terms[at] = terms[at - 1];
        terms[at] = term;
    }
    for (int i = 0; i < count; i++) {
        int term = terms[i];
        bool enough = choice->count == start || probability[term] >= choice->tuning[term].further;
        if (enough && !is_excluded(choice, term))
            choice->given[choice->count++] = term;
    }
    return (TermList){terms, choice->count - start};
}

/* The leaves that fit, or failing them the deepest branches that do. */
static TermList accept_deepest(TermChoice *choice, TermKind kind, float least) {
    const Taxonomy *taxonomy = choice->taxonomy;
    TermList terms = {0};
    for (int level = taxonomy->levels[kind] - 1; level >= 0 && !terms.count; level--) {
        terms = accept(choice, taxonomy->first[kind], taxonomy->first[kind + 1], level, least);
        least = LEAST_BRANCH;
    }
    return terms;
}

/* Topics come first, since points that split a topic's probability still agree on the topic. */
static void accept_topics(TermChoice *choice, int *deepest, Tagging *tagging) {
    const Taxonomy *taxonomy = choice->taxonomy;
    TermList topics = tagging->topics = accept(choice, taxonomy->first[TERM_TOPIC],
                                               taxonomy->first[TERM_TOPIC + 1], LEVEL_TOPIC, 0);
    int count = 0, first_point = choice->count;
    for (int i = 0; i < topics.count; i++) {
        int topic = topics.terms[i];
        TermList points = accept(choice, topic + 1, taxonomy->terms[topic].end, INT_MAX, 0);
        for (int k = 0; k < MAX(points.count, 1); k++)
            deepest[count++] = points.count ? points.terms[k] : topic;
    }
    tagging->points = (TermList){choice->given + first_point, choice->count - first_point};
    tagging->accepted[TERM_TOPIC] = (TermList){deepest, count};
    tagging->grade = count ? taxonomy->terms[*deepest].grade : 0;
}

/* Whether the kind is likely enough to have any term at all. */
static bool has_any(const Wiring *wiring, TermKind kind, const float *probability) {
    const Taxonomy *taxonomy = wiring->taxonomy;
    float total = 0;
    for (int term = taxonomy->first[kind]; term < taxonomy->first[kind + 1];
         term = taxonomy->terms[term].end)
        total += probability[term];
    return wiring_rule(wiring, kind) != KIND_SOFTMAX || total >= LEAST_TOTAL;
}

bool decide_terms(const Wiring *wiring, const Tuning *tuning, const float *probability,
                  Tagging *tagging, Error *error) {
    const Taxonomy *taxonomy = wiring->taxonomy;
    int *room = arena_reserve(&tagging->scratch->arena, 2 * (size_t)taxonomy->count, sizeof *room);
    if (!room)
        return error_memory(error);
    int verdict = *room = tagging->verdict = decide_verdict(taxonomy, tuning, probability);
    TermChoice choice = {taxonomy, tuning, probability, room, verdict >= 0};
    bool untyped = verdict >= 0 && taxonomy->terms[verdict].untyped && probability[verdict] > 0.5f;
    TermList *accepted = tagging->accepted;
    accepted[TERM_VERDICT] = (TermList){room, choice.count};
    for (int kind = TERM_CATEGORY; kind < TERM_KINDS; kind++) {
        if ((kind == TERM_LABEL && verdict > VERDICT_AWP) || !has_any(wiring, kind, probability))
            continue;
        if (kind == TERM_TOPIC)
            accept_topics(&choice, room + taxonomy->count, tagging);
        else
            accepted[kind] = accept_deepest(
                &choice, kind, untyped && kind == TERM_CATEGORY ? UNTYPED_CATEGORY : 0);
    }
    tagging->empty = false;
    tagging->probability = probability;
    tagging->categories = accepted[TERM_CATEGORY];
    tagging->labels = accepted[TERM_LABEL];
    tagging->form = accepted[TERM_FORM].count ? *accepted[TERM_FORM].terms : -1;
    return true;
}
