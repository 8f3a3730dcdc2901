#include "tag/evaluate.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "tag/sample.h"

#include <stdlib.h>

#define HEAD_SHARE 0.8 /* the head is the commonest terms, up to this much of a kind's labels */

enum { CALIBRATION_BINS = 10, MOST_LEVELS = 8 };

typedef struct {
    int64_t right, support, claimed;
} TermCounts;

typedef struct {
    int64_t right, rows;
} Share;

typedef struct {
    int expected, predicted;
    int64_t count;
} Confusion;

struct TagEvaluation {
    const Taxonomy *taxonomy;
    int *own;     /* by term of the tagger: the examples' term, or -1 */
    bool *chosen; /* by term, for the row in hand */
    signed char *truths;
    TermCounts *counts;
    bool *head;
    int64_t rows[TERM_KINDS];
    Share verdict, pass_through;
    Share best[TERM_KINDS], best_at[TERM_KINDS][MOST_LEVELS]; /* how often the best term is right */
    int64_t *on_sample; /* by term: how many questions of the shipped sample get it */
    Share new_on_sample;
    double overconfidence[CALIBRATION_BINS];
    ARRAY(Confusion) confusions;
    Arena storage;
};

static void add_share(Share *share, bool right) {
    share->right += right;
    share->rows++;
}

static void choose(TagEvaluation *evaluation, TermList terms) {
    for (int i = 0; i < terms.count; i++)
        for (int term = evaluation->own[terms.terms[i]]; term >= 0;
             term = evaluation->taxonomy->terms[term].parent)
            evaluation->chosen[term] = true;
}

static void choose_all(TagEvaluation *evaluation, const Tagging *tagging) {
    memset(evaluation->chosen, 0, evaluation->taxonomy->count);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        choose(evaluation, tagging->accepted[kind]);
}

/* Returns the number of mistakes, or -1 when memory ran out. */
static int count_kind(TagEvaluation *evaluation, TermKind kind) {
    const Taxonomy *taxonomy = evaluation->taxonomy;
    const signed char *truths = evaluation->truths;
    const bool *chosen = evaluation->chosen;
    int from = taxonomy->first[kind], to = taxonomy->first[kind + 1], mistakes = 0;
    bool known = false;
    for (int term = from; term < to; term++) {
        if (truths[term] == TRUTH_UNKNOWN)
            continue;
        known = true;
        TermCounts *counts = &evaluation->counts[term];
        counts->right += truths[term] && chosen[term];
        counts->support += truths[term];
        counts->claimed += chosen[term];
        mistakes += truths[term] != chosen[term];
        for (int other = from; truths[term] && !chosen[term] && other < to; other++)
            if (chosen[other] && truths[other] == TRUTH_NO &&
                taxonomy->terms[other].group == taxonomy->terms[term].group &&
                taxonomy->terms[other].level == taxonomy->terms[term].level &&
                !ARRAY_PUSH(evaluation->confusions, (Confusion){term, other, 1}))
                return -1;
    }
    evaluation->rows[kind] += known;
    return mistakes;
}

static bool is_right(const TagEvaluation *evaluation, int taggers_term) {
    int term = taggers_term < 0 ? -1 : evaluation->own[taggers_term];
    return term >= 0 && evaluation->truths[term] == TRUTH_YES;
}

static void count_verdict(TagEvaluation *evaluation, const Tagging *tagging) {
    bool right = is_right(evaluation, tagging->verdict);
    float p = tagging->verdict < 0 ? 0 : tagging->probability[tagging->verdict];
    add_share(&evaluation->verdict, right);
    evaluation->overconfidence[MIN((int)(p * CALIBRATION_BINS), CALIBRATION_BINS - 1)] +=
        p - (float)right;
}

/* Giving no term is a miss. A row that stops at a branch is judged only that far down. */
static void count_best(TagEvaluation *evaluation, TermKind kind, const Tagging *tagging) {
    const Taxonomy *taxonomy = evaluation->taxonomy;
    int best = -1, depth = 0;
    bool to_leaf = false;
    for (int theirs = TERM_KINDS - 1; theirs >= 0; theirs--) {
        TermList given = tagging->accepted[theirs];
        int own = given.count ? evaluation->own[*given.terms] : -1;
        best = own >= 0 && taxonomy->terms[own].kind == kind ? own : best;
    }
    for (int term = taxonomy->first[kind]; term < taxonomy->first[kind + 1]; term++) {
        if (evaluation->truths[term] != TRUTH_YES)
            continue;
        depth = MAX(depth, taxonomy->terms[term].level + 1);
        to_leaf |= taxonomy_is_leaf(taxonomy, term);
    }
    if (to_leaf)
        add_share(&evaluation->best[kind], best >= 0 && taxonomy_is_leaf(taxonomy, best) &&
                                               evaluation->truths[best] == TRUTH_YES);
    for (int level = 0; level < MIN(depth, MOST_LEVELS); level++) {
        int term = best < 0 ? -1 : taxonomy_at_level(taxonomy, best, level);
        add_share(&evaluation->best_at[kind][level], term >= 0 &&
                                                         taxonomy->terms[term].level == level &&
                                                         evaluation->truths[term] == TRUTH_YES);
    }
}

static bool count_row(TagEvaluation *evaluation, const Example *example, const Tagging *tagging) {
    example_truths(evaluation->taxonomy, example, evaluation->truths);
    choose_all(evaluation, tagging);
    int verdict = example_verdict(evaluation->taxonomy, example);
    if (verdict >= 0)
        count_verdict(evaluation, tagging);
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        int mistakes = count_kind(evaluation, kind);
        if (mistakes < 0)
            return false;
        count_best(evaluation, kind, tagging);
        if (kind == TERM_CATEGORY && verdict == VERDICT_AWP && evaluation->chosen[verdict] &&
            example->complete[kind])
            add_share(&evaluation->pass_through, !mistakes);
    }
    return true;
}

static void mark_head(TagEvaluation *evaluation, TermKind kind) {
    int from = evaluation->taxonomy->first[kind], to = evaluation->taxonomy->first[kind + 1];
    const TermCounts *counts = evaluation->counts;
    const Term *terms = evaluation->taxonomy->terms;
    for (int term = from; term < to; term++) {
        double commoner = 0, total = 0;
        for (int other = from; other < to; other++) {
            if (terms[other].level != terms[term].level)
                continue;
            total += (double)counts[other].support;
            commoner += counts[other].support > counts[term].support ? counts[other].support : 0;
        }
        evaluation->head[term] = commoner < HEAD_SHARE * total;
    }
}

static int commonest_first(const void *a, const void *b) {
    const Confusion *x = a, *y = b;
    return x->count != y->count         ? (x->count < y->count ? 1 : -1)
           : x->expected != y->expected ? x->expected - y->expected
                                        : x->predicted - y->predicted;
}

static void merge_confusions(TagEvaluation *evaluation) {
    Confusion *all = evaluation->confusions.items;
    if (!all)
        return;
    qsort(all, evaluation->confusions.count, sizeof *all, commonest_first);
    size_t last = 0;
    for (size_t i = 1; i < evaluation->confusions.count; i++) {
        if (all[i].expected == all[last].expected && all[i].predicted == all[last].predicted)
            all[last].count++;
        else
            all[++last] = all[i];
    }
    qsort(all, evaluation->confusions.count = last + 1, sizeof *all, commonest_first);
}

/* A file of a new term's own questions cannot show that the term takes other questions too. */
static bool try_sample(TagEvaluation *evaluation, const Tagger *tagger, Tagging *tagging,
                       Error *error) {
    const Taxonomy *taxonomy = evaluation->taxonomy;
    QuestionSample sample;
    Taxonomy *shipped = taxonomy_load(NULL, error);
    bool *is_new = ARENA_NEW(&evaluation->storage, bool, taxonomy->count), any_new = false;
    bool ok = shipped &&
              question_sample_read(SAMPLE_FOR_EVALUATION, &evaluation->storage, &sample, error);
    for (int term = 0; ok && term < taxonomy->count; term++)
        any_new |= is_new[term] = taxonomy_match(shipped, &taxonomy->terms[term]) < 0;
    for (int i = 0; ok && any_new && i < sample.count &&
                    (ok = tagger_tag(tagger, sample.texts[i], tagging, error));
         i++) {
        bool gets_new = false;
        choose_all(evaluation, tagging);
        for (int term = 0; term < taxonomy->count; term++) {
            evaluation->on_sample[term] += evaluation->chosen[term];
            gets_new |= evaluation->chosen[term] && is_new[term];
        }
        add_share(&evaluation->new_on_sample, gets_new);
    }
    taxonomy_free(shipped);
    return ok;
}

static bool measure(TagEvaluation *evaluation, const Tagger *tagger, const Examples *examples,
                    Progress *progress, Error *error) {
    const Taxonomy *taxonomy = evaluation->taxonomy = examples->taxonomy;
    const Taxonomy *taggers = tagger_taxonomy(tagger);
    Arena *storage = &evaluation->storage;
    evaluation->own = ARENA_NEW(storage, int, taggers->count);
    evaluation->chosen = ARENA_NEW(storage, bool, taxonomy->count);
    evaluation->truths = ARENA_NEW(storage, signed char, taxonomy->count);
    evaluation->counts = ARENA_NEW(storage, TermCounts, taxonomy->count);
    evaluation->head = ARENA_NEW(storage, bool, taxonomy->count);
    evaluation->on_sample = ARENA_NEW(storage, int64_t, taxonomy->count);
    bool ok = arena_ok(storage, error);
    for (int term = 0; ok && term < taggers->count; term++)
        evaluation->own[term] = taxonomy_match(taxonomy, &taggers->terms[term]);
    Tagging tagging = {0};
    progress_begin(progress, _("Evaluating the tagger"), (int64_t)examples->rows.count);
    for (size_t row = 0; ok && row < examples->rows.count; row++) {
        const Example *example = &examples->rows.items[row];
        ok = tagger_tag(tagger, example->text, &tagging, error) &&
             (count_row(evaluation, example, &tagging) || error_memory(error)) &&
             progress_update(progress, (int64_t)row, error);
    }
    ok = ok && try_sample(evaluation, tagger, &tagging, error);
    tagging_free(&tagging);
    for (int kind = 0; ok && kind < TERM_KINDS; kind++)
        mark_head(evaluation, kind);
    merge_confusions(evaluation);
    return ok;
}

TagEvaluation *tagger_evaluate(const Tagger *tagger, const Examples *examples, Progress *progress,
                               Error *error) {
    TagEvaluation *evaluation = calloc(1, sizeof *evaluation);
    if (evaluation ? measure(evaluation, tagger, examples, progress, error) : error_memory(error))
        return evaluation;
    tag_evaluation_free(evaluation);
    return NULL;
}

void tag_evaluation_free(TagEvaluation *evaluation) {
    if (!evaluation)
        return;
    free(evaluation->confusions.items);
    arena_free(&evaluation->storage);
    free(evaluation);
}

static double ratio(double part, int64_t whole) {
    return whole ? part / (double)whole : NAN;
}

static double f1_of(TermCounts counts) {
    return ratio(2 * (double)counts.right, counts.support + counts.claimed);
}

static void add_measure(Table *table, const char *subject, const char *name, double value,
                        int64_t rows) {
    if (!rows || isnan(value))
        return;
    char key[64];
    snprintf(key, sizeof key, "%s%s", subject, name);
    table_text(table, key);
    table_real(table, value);
    table_integer(table, rows);
}

/* Over the terms at a level, and the leaves above it. Macro figures are means over the terms that
 * the rows hold. */
static void summarise_level(const TagEvaluation *evaluation, TermKind kind, int level,
                            const char *subject, Table *table) {
    const int *first = evaluation->taxonomy->first;
    TermCounts all = {0};
    double f1[2] = {0}, precision = 0, recall = 0; /* F1 by tail and head */
    int terms[2] = {0};
    for (int term = first[kind]; term < first[kind + 1]; term++) {
        TermCounts counts = evaluation->counts[term];
        int own = evaluation->taxonomy->terms[term].level;
        if (own > level || (own < level && !taxonomy_is_leaf(evaluation->taxonomy, term)))
            continue;
        all.right += counts.right, all.support += counts.support, all.claimed += counts.claimed;
        if (!counts.support)
            continue;
        f1[evaluation->head[term]] += f1_of(counts);
        terms[evaluation->head[term]]++;
        precision += ratio((double)counts.right, MAX(counts.claimed, 1));
        recall += ratio((double)counts.right, counts.support);
    }
    int64_t rows = evaluation->rows[kind], present = terms[0] + terms[1];
    bool deepest = level == evaluation->taxonomy->levels[kind] - 1;
    if (!all.support && !all.claimed)
        return;
    if (!deepest) {
        add_measure(table, subject, "f1", f1_of(all), rows);
        return;
    }
    add_measure(table, subject, "precision", ratio((double)all.right, all.claimed), rows);
    add_measure(table, subject, "recall", ratio((double)all.right, all.support), rows);
    add_measure(table, subject, "f1", f1_of(all), rows);
    add_measure(table, subject, "macro_precision", ratio(precision, present), rows);
    add_measure(table, subject, "macro_recall", ratio(recall, present), rows);
    add_measure(table, subject, "macro_f1", ratio(f1[0] + f1[1], present), rows);
    add_measure(table, subject, "head_f1", ratio(f1[1], terms[1]), rows);
    add_measure(table, subject, "tail_f1", ratio(f1[0], terms[0]), rows);
}

static void add_share_measure(Table *table, const char *name, Share share) {
    add_measure(table, "", name, ratio((double)share.right, share.rows), share.rows);
}

/* The figures of a tree's upper levels follow those of its leaves. */
static void summarise_kind(const TagEvaluation *evaluation, TermKind kind, Table *table) {
    static const char *const SUBJECTS[TERM_KINDS] = {"", "category_", "label_", "point_", "form_"};
    int levels = evaluation->taxonomy->levels[kind];
    const Share *best = &evaluation->best[kind];
    if (kind != TERM_LABEL)
        add_measure(table, kind == TERM_CATEGORY ? "" : SUBJECTS[kind], "top1",
                    ratio((double)best->right, best->rows), best->rows);
    if (kind != TERM_FORM)
        summarise_level(evaluation, kind, levels - 1, SUBJECTS[kind], table);
    for (int level = MIN(levels - 2, MOST_LEVELS - 1); level >= 0; level--) {
        char subject[32];
        if (kind == TERM_TOPIC && level <= LEVEL_TOPIC)
            snprintf(subject, sizeof subject, "%s_", level ? "topic" : "strand");
        else
            snprintf(subject, sizeof subject, "%slevel_%d_", SUBJECTS[kind], level + 1);
        best = &evaluation->best_at[kind][level];
        add_measure(table, subject, "top1", ratio((double)best->right, best->rows), best->rows);
        summarise_level(evaluation, kind, level, subject, table);
    }
}

void tag_evaluation_summary(const TagEvaluation *evaluation, Table *table) {
    static const Column COLUMNS[] = {{"measure", 0}, {"value", 3}, {"rows", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    if (evaluation->rows[TERM_VERDICT]) {
        TermCounts awp = evaluation->counts[VERDICT_AWP];
        add_measure(table, "", "awp_f1", f1_of(awp), evaluation->rows[TERM_VERDICT]);
        add_share_measure(table, "awp_recall", (Share){awp.right, awp.support});
    }
    add_share_measure(table, "pass_through", evaluation->pass_through);
    add_share_measure(table, "verdict", evaluation->verdict);
    double gap = 0;
    for (int bin = 0; bin < CALIBRATION_BINS; bin++)
        gap += fabs(evaluation->overconfidence[bin]);
    add_measure(table, "verdict_", "calibration_error", ratio(gap, evaluation->verdict.rows),
                evaluation->verdict.rows);
    for (int kind = TERM_CATEGORY; kind < TERM_KINDS; kind++)
        summarise_kind(evaluation, kind, table);
    add_share_measure(table, "new_terms_on_sample", evaluation->new_on_sample);
}

void tag_evaluation_terms(const TagEvaluation *evaluation, Table *table) {
    static const Column COLUMNS[] = {{"kind", 0},    {"id", 0},        {"name", 0},   {"part", 0},
                                     {"support", 0}, {"precision", 3}, {"recall", 3}, {"f1", 3},
                                     {"level", 0},   {"on_sample", 3}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int number = 0; number < evaluation->taxonomy->count; number++) {
        const Term *term = &evaluation->taxonomy->terms[number];
        TermCounts counts = evaluation->counts[number];
        if (!counts.support && !counts.claimed)
            continue;
        table_text(table, term_kind_key(term->kind));
        table_text(table, term->id);
        table_text(table, term_name(term));
        table_text(table, evaluation->head[number] ? "head" : "tail");
        table_integer(table, counts.support);
        table_real(table, ratio((double)counts.right, counts.claimed));
        table_real(table, ratio((double)counts.right, counts.support));
        table_real(table, f1_of(counts));
        table_integer(table, term->level + 1);
        table_real(table,
                   ratio((double)evaluation->on_sample[number], evaluation->new_on_sample.rows));
    }
}

void tag_evaluation_confusions(const TagEvaluation *evaluation, Table *table) {
    static const Column COLUMNS[] = {{"kind", 0}, {"expected", 0}, {"predicted", 0}, {"count", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    const Term *terms = evaluation->taxonomy->terms;
    for (size_t i = 0; i < evaluation->confusions.count; i++) {
        const Confusion *confusion = &evaluation->confusions.items[i];
        table_text(table, term_kind_key(terms[confusion->expected].kind));
        table_text(table, terms[confusion->expected].id);
        table_text(table, terms[confusion->predicted].id);
        table_integer(table, confusion->count);
    }
}
