#include "bank/review/agreement.h"

#include "bank/review/decide.h"
#include "base/numeric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Two independent sets of labels for one question. */
typedef struct {
    const char *who[2];
    const Labels *labels[2];
    bool original; /* the first are the question's own */
} LabelPair;

typedef ARRAY(LabelPair) Pairs;

/* What the annotator thought when the blind label came, or else their first thought after it. */
static const Decision *view_before(const BankQuestion *question, const char *annotator,
                                   const Decision *blind) {
    const Decision *view = NULL;
    bool after = false;
    for (const Decision *decision = question->history; decision; decision = decision->next) {
        after |= decision == blind;
        if (decision_labels(decision) && decision->kind != DECISION_SETTLE &&
            !strcmp(decision->annotator, annotator) && (!after || !view))
            view = decision;
    }
    return view;
}

static bool pair_up(const BankQuestion *question, const Decision *blind, Pairs *pairs) {
    LabelPair original = {
        {question->source, blind->annotator}, {&question->original, &blind->labels}, true};
    if (!labels_empty(&question->original) && !ARRAY_PUSH(*pairs, original))
        return false;
    for (const Decision *other = question->history; other; other = other->next) {
        int order = strcmp(other->annotator, blind->annotator);
        bool counted_from_the_other_side = other->kind == DECISION_BLIND && order > 0;
        if (!order || counted_from_the_other_side ||
            other != view_before(question, other->annotator, blind))
            continue;
        const Decision *a = order < 0 ? other : blind, *b = order < 0 ? blind : other;
        LabelPair pair = {{a->annotator, b->annotator}, {&a->labels, &b->labels}, false};
        if (!ARRAY_PUSH(*pairs, pair))
            return false;
    }
    return true;
}

static int by_annotators(const void *left, const void *right) {
    const LabelPair *a = left, *b = right;
    int order = a->original - b->original;
    order = order ? order : strcmp(a->who[0], b->who[0]);
    return order ? order : strcmp(a->who[1], b->who[1]);
}

/* How often each of two raters chose each class, and how often they chose the same. */
typedef struct {
    int (*chosen)[2];
    int classes, rated, agreed;
} KappaCounts;

static void tally_add(KappaCounts *tally, int first, int second) {
    tally->chosen[first][0]++;
    tally->chosen[second][1]++;
    tally->rated++;
    tally->agreed += first == second;
}

/* `level` counts from 0, and is -1 for the terms as they were given. */
static void add_row(Table *table, const LabelPair *pair, TermKind kind, int level, const char *term,
                    const KappaCounts *tally) {
    double rated = tally->rated, observed = tally->agreed / rated, chance = 0;
    for (int i = 0; i < tally->classes; i++)
        chance += tally->chosen[i][0] / rated * (tally->chosen[i][1] / rated);
    table_text(table, pair->who[0]);
    table_text(table, pair->who[1]);
    table_text(table, term_kind_key(kind));
    table_text(table, term);
    table_integer(table, tally->rated);
    table_real(table, observed);
    table_real(table, chance < 1 ? (observed - chance) / (1 - chance) : NAN);
    if (level < 0)
        table_text(table, NULL);
    else
        table_integer(table, level + 1);
}

/* The cell with each term replaced by its ancestor at a level. */
static const char *rolled_up(LoadedBank *loaded, const Labels *labels, TermKind kind, int level) {
    if (level < 0 || !*labels->cell[kind])
        return labels->cell[kind];
    Example example = bank_terms(loaded, labels);
    int terms[MOST_TERMS];
    TermList given = example.yes;
    example.yes = (TermList){terms, 0};
    for (int i = 0; i < given.count; i++) {
        int term = taxonomy_at_level(loaded->taxonomy, given.terms[i], level);
        if (!term_list_has(example.yes, term))
            terms[example.yes.count++] = term;
    }
    return bank_labels(loaded, &example).cell[kind];
}

static bool compare_sets(LoadedBank *loaded, const LabelPair *pairs, int count, TermKind kind,
                         int level, Table *table) {
    Names classes = {0};
    KappaCounts tally = {.chosen = calloc(2 * (size_t)count, sizeof *tally.chosen)};
    bool ok = tally.chosen;
    for (int i = 0; ok && i < count; i++) {
        const char *a = rolled_up(loaded, pairs[i].labels[0], kind, level),
                   *b = rolled_up(loaded, pairs[i].labels[1], kind, level);
        if (!*a || !*b)
            continue;
        int first = names_add(&classes, a), second = names_add(&classes, b);
        if ((ok = first >= 0 && second >= 0))
            tally_add(&tally, first, second);
    }
    tally.classes = classes.count;
    if (ok && tally.rated)
        add_row(table, pairs, kind, level, NULL, &tally);
    names_free(&classes);
    free(tally.chosen);
    return ok;
}

static void compare_term(LoadedBank *loaded, const LabelPair *pairs, int count, int term,
                         Table *table) {
    int chosen[2][2] = {0};
    KappaCounts tally = {chosen, .classes = 2};
    for (int i = 0; i < count; i++) {
        Example a = bank_terms(loaded, pairs[i].labels[0]),
                b = bank_terms(loaded, pairs[i].labels[1]);
        Truth first = example_truth(loaded->taxonomy, &a, term);
        Truth second = example_truth(loaded->taxonomy, &b, term);
        if (first != TRUTH_UNKNOWN && second != TRUTH_UNKNOWN)
            tally_add(&tally, first, second);
    }
    const Term *named = &loaded->taxonomy->terms[term];
    if (chosen[TRUTH_YES][0] || chosen[TRUTH_YES][1])
        add_row(table, pairs, named->kind, named->level, named->id, &tally);
}

static bool compare(LoadedBank *loaded, const LabelPair *pairs, int count, bool by_term,
                    Table *table) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        for (int level = -1; level < MAX(0, loaded->taxonomy->levels[kind] - 1); level++)
            if (!compare_sets(loaded, pairs, count, kind, level, table))
                return false;
    for (int term = 0; by_term && term < loaded->taxonomy->count; term++)
        compare_term(loaded, pairs, count, term, table);
    return true;
}

bool bank_agreement(LoadedBank *loaded, bool by_term, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"first", 0}, {"second", 0},    {"kind", 0},
                                     {"term", 0},  {"questions", 0}, {"agreement", 3},
                                     {"kappa", 3}, {"level", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    Pairs pairs = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < loaded->bank.decisions.count; i++) {
        const Decision *decision = loaded->bank.decisions.items[i];
        if (decision->kind == DECISION_BLIND && !decision->undone)
            ok = pair_up(bank_question(loaded, decision->question), decision, &pairs);
    }
    if (pairs.count)
        qsort(pairs.items, pairs.count, sizeof *pairs.items, by_annotators);
    for (size_t start = 0, end = 0; ok && start < pairs.count; start = end) {
        while (end < pairs.count && !by_annotators(&pairs.items[start], &pairs.items[end]))
            end++;
        ok = compare(loaded, &pairs.items[start], (int)(end - start), by_term, table);
    }
    free(pairs.items);
    return ((ok && !table->failed) || error_memory(error)) && bank_ok(loaded, error);
}
