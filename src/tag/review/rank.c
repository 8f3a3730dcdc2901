#include "tag/review/rank.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "tag/review/twins.h"
#include "tag/train.h"

#include <stdlib.h>

enum { FEWEST_TO_LEARN_FROM = 20 };

bool desk_load_base(const Desk *desk, Start start, Tagger **base, Error *error) {
    *base = NULL;
    if (start.path)
        return (*base = tagger_load(start.path, error));
    return start.none || tagger_usual_base(desk->taxonomy, base, error);
}

bool desk_needs_ranking(const Desk *desk) {
    int count = desk->bank.info.questions;
    return count && isnan(desk_question(desk, count - 1)->score.similarity);
}

/* The tagger learns nothing from its own guesses. Returns how many rows teach, or -1. */
static int gather(Desk *desk, Examples *examples, Error *error) {
    static const Labels NONE = {{"", "", ""}};
    int teaching = 0;
    for (int i = 0; i < desk->bank.info.questions; i++) {
        const BankQuestion *question = desk_question(desk, i);
        bool own_guess =
            !question->decided && question->predicted && !strcmp(question->source, SOURCE_TAGGER);
        const Labels *labels = own_guess ? &NONE : &question->current;
        teaching += !labels_empty(labels);
        if (!desk_add_example(desk, i, labels, examples, error))
            return -1;
    }
    return teaching;
}

/* The base's own probabilities, by the bank's terms. */
static float *ask_base(const Desk *desk, const Tagger *base, Progress *progress, Error *error) {
    const Taxonomy *taxonomy = desk->taxonomy;
    int count = desk->bank.info.questions, theirs[MOST_TERMS];
    for (int term = 0; term < taxonomy->count; term++)
        theirs[term] = taxonomy_match(tagger_taxonomy(base), &taxonomy->terms[term]);
    float *probability = calloc((size_t)count * taxonomy->count + 1, sizeof *probability);
    Tagging tagging = {0};
    bool ok = probability || error_memory(error);
    progress_begin(progress, _("tagging"), count);
    for (int i = 0; ok && i < count; i++) {
        ok = tagger_tag(base, desk_question(desk, i)->text, &tagging, error) &&
             progress_update(progress, i, error);
        for (int term = 0; ok && term < taxonomy->count; term++)
            if (theirs[term] >= 0)
                probability[(size_t)i * taxonomy->count + term] = tagging.probability[theirs[term]];
    }
    tagging_free(&tagging);
    if (ok)
        return probability;
    free(probability);
    return NULL;
}

/* Leaves `*probability` NULL when there is neither a base nor enough to learn from. */
static bool estimate(Desk *desk, const Tagger *base, float **probability, Progress *progress,
                     Error *error) {
    Examples examples = {.taxonomy = desk->taxonomy};
    int teaching = gather(desk, &examples, error);
    bool ok = teaching >= 0;
    if (teaching >= FEWEST_TO_LEARN_FROM) {
        TagTraining training = {&examples, base, .settings = tag_usual_settings()};
        ok = (*probability = tagger_out_of_fold(&training, progress, error));
    } else if (ok && base) {
        ok = (*probability = ask_base(desk, base, progress, error));
    }
    examples_free(&examples);
    return ok;
}

static bool kind_applies(const Taxonomy *taxonomy, TermKind kind, int verdict) {
    return taxonomy->first[kind] < taxonomy->first[kind + 1] &&
           (kind != TERM_LABEL || verdict <= VERDICT_AWP);
}

/* How well the least likely given term, and the likeliest one ruled out, fit the model. */
static float fit(const Taxonomy *taxonomy, const Example *example, TermKind kind,
                 const float *probability) {
    float given = 1, rival = 0;
    for (int term = taxonomy->first[kind]; term < taxonomy->first[kind + 1]; term++) {
        Truth truth = example_truth(taxonomy, example, term);
        if (truth == TRUTH_YES)
            given = MIN(given, probability[term]);
        else if (truth == TRUTH_NO)
            rival = MAX(rival, probability[term]);
    }
    return kind == TERM_VERDICT ? MIN(given, 1 - rival) : given * (1 - rival);
}

static float error_of(Desk *desk, const Labels *labels, const float *probability) {
    if (labels_empty(labels))
        return NAN;
    Example example = desk_terms(desk, labels);
    float worst = 1;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (*labels->cell[kind] &&
            kind_applies(desk->taxonomy, kind, example_verdict(desk->taxonomy, &example)))
            worst = MIN(worst, fit(desk->taxonomy, &example, kind, probability));
    return 1 - sqrtf(worst);
}

/* For each kind that matters, how near its least certain term is to an even chance. */
static float uncertainty_of(const Taxonomy *taxonomy, const Labels *labels, int verdict,
                            const float *probability) {
    float sum = 0;
    int kinds = 0;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        if (!kind_applies(taxonomy, kind, verdict) ||
            (!*labels->cell[kind] && !labels_empty(labels)))
            continue;
        float doubt = 0;
        for (int term = taxonomy->first[kind]; term < taxonomy->first[kind + 1]; term++)
            doubt = MAX(doubt, 1 - fabsf(2 * probability[term] - 1));
        sum += doubt;
        kinds++;
    }
    return kinds ? sum / (float)kinds : 0;
}

static bool score_all(Desk *desk, const float *probabilities, Error *error) {
    const Taxonomy *taxonomy = desk->taxonomy;
    Tagging tagging = {0};
    bool ok = true;
    for (int i = 0; ok && i < desk->bank.info.questions; i++) {
        BankQuestion *question = desk_question(desk, i);
        QuestionScore *score = &question->score;
        *score = (QuestionScore){NAN, NAN, {{"", "", ""}}, .twin = -1};
        if (!probabilities)
            continue;
        const float *probability = probabilities + (size_t)i * taxonomy->count;
        if (!(ok = tagging_decide(taxonomy, probability, &tagging, error)))
            break;
        score->suggested = desk_tagged(desk, taxonomy, &tagging);
        score->error = error_of(desk, &question->current, probability);
        score->uncertainty =
            uncertainty_of(taxonomy, &question->current, tagging.verdict, probability);
    }
    tagging_free(&tagging);
    return ok && desk_ok(desk, error);
}

bool desk_rank(Workspace *workspace, Desk *desk, Start start, Progress *progress, Error *error) {
    Tagger *base = NULL;
    float *probability = NULL;
    bool ok = desk_load_base(desk, start, &base, error) &&
              estimate(desk, base, &probability, progress, error) &&
              score_all(desk, probability, error);
    tagger_free(base);
    free(probability);
    return ok && twins_find(desk, progress, error) &&
           (workspace->read_only || bank_save_scores(workspace, &desk->bank, progress, error));
}
