#include "bank/review/rank.h"

#include "bank/review/duplicates.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/random.h"
#include "tag/train.h"

#include <stdlib.h>

#define ADDED_OR_DROPPED 0.2 /* how common such a mistake is, beside one term put for another */

enum {
    FEWEST_TO_LEARN_FROM = 20,
    SMALL_BANK = 5000, /* which is split into folds several times, since one split is noisy */
    SMALL_BANK_SPLITS = 3,
    /* Beyond this many rows a bank needs fewer passes, and in the end only a sample teaches. */
    ROWS_A_FIT = 200000,
};

bool bank_load_base(Start start, Tagger **base, Error *error) {
    *base = NULL;
    if (start.path)
        return (*base = tagger_load(start.path, error));
    return start.none || (*base = tagger_load(NULL, error));
}

bool bank_needs_ranking(const LoadedBank *loaded) {
    int count = loaded->bank.info.questions;
    return count &&
           (loaded->bank.info.stale || isnan(bank_question(loaded, count - 1)->score.similarity));
}

/* What a model that has not seen a question's labels says of it. */
typedef struct {
    float *probability;      /* [questions][terms]; NULL with no base and too little to learn */
    bool taught[TERM_KINDS]; /* by the base or the bank; other probabilities mean nothing */
} Estimate;

/* The tagger learns nothing from its own guesses. */
static bool may_teach(const BankQuestion *question) {
    return !question_is_guess(question) && !labels_empty(&question->current);
}

/* Counts the rows that teach each kind. */
static bool gather(LoadedBank *loaded, Examples *examples, int teaching[TERM_KINDS], Error *error) {
    int candidates = 0;
    for (int i = 0; i < loaded->bank.info.questions; i++)
        candidates += may_teach(bank_question(loaded, i));
    Random random = random_seeded(1, 0);
    for (int i = 0; i < loaded->bank.info.questions; i++) {
        const BankQuestion *question = bank_question(loaded, i);
        bool teaches = may_teach(question) &&
                       (question->decided || random_uniform(&random) * candidates < ROWS_A_FIT);
        const Labels *labels = teaches ? &question->current : &NO_LABELS;
        for (int kind = 0; kind < TERM_KINDS; kind++)
            teaching[kind] += *labels->cell[kind] != '\0';
        if (!bank_add_example(loaded, i, labels, examples, error))
            return false;
    }
    return true;
}

/* The base's own probabilities, by the bank's terms. */
static float *ask_base(const LoadedBank *loaded, const Tagger *base, Progress *progress,
                       Error *error) {
    const Taxonomy *taxonomy = loaded->taxonomy;
    int count = loaded->bank.info.questions, theirs[MOST_TERMS];
    for (int term = 0; term < taxonomy->count; term++)
        theirs[term] = taxonomy_match(tagger_taxonomy(base), &taxonomy->terms[term]);
    float *probability = calloc((size_t)count * taxonomy->count + 1, sizeof *probability);
    Tagging tagging = {0};
    bool ok = probability || error_memory(error);
    progress_begin(progress, _("tagging"), count);
    for (int i = 0; ok && i < count; i++) {
        ok = tagger_tag(base, bank_question(loaded, i)->text, &tagging, error) &&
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

static float *out_of_fold(const Examples *examples, const Tagger *base, Progress *progress,
                          Error *error) {
    TagTraining training = {examples, base, .settings = tag_usual_settings()};
    /* Repeating the odd rows out would teach the very errors that are sought. */
    training.settings.upsample = training.settings.mine_hard = false;
    int rows = 1;
    for (size_t i = 0; i < examples->rows.count; i++)
        rows += examples->rows.items[i].yes.count > 0;
    int epochs = CLAMP(ROWS_A_FIT / rows, 1, training.settings.epochs);
    training.settings.rate *=
        sqrt((double)training.settings.epochs / epochs); /* fewer, longer steps */
    training.settings.epochs = epochs;
    int splits = examples->rows.count <= SMALL_BANK ? SMALL_BANK_SPLITS : 1;
    float *mean = tagger_out_of_fold(&training, progress, error);
    for (int split = 2; mean && split <= splits; split++) {
        training.settings.seed++;
        float *next = tagger_out_of_fold(&training, progress, error);
        if (!next) {
            free(mean);
            return NULL;
        }
        for (size_t i = 0; i < examples->rows.count * examples->taxonomy->count; i++)
            mean[i] += (next[i] - mean[i]) / (float)split;
        free(next);
    }
    return mean;
}

/* A tagger of the workspace's own may have learnt this bank's errors. So for labels that a person
 * gave, its word is averaged with that of models which start from the shipped one. */
static bool add_second_opinion(LoadedBank *loaded, const Examples *examples, float *probability,
                               Progress *progress, Error *error) {
    Tagger *shipped = NULL;
    float *second = bank_load_base((Start){0}, &shipped, error)
                        ? out_of_fold(examples, shipped, progress, error)
                        : NULL;
    bool ok = second;
    size_t terms = loaded->taxonomy->count;
    for (int i = 0; ok && i < loaded->bank.info.questions; i++)
        for (size_t at = i * terms;
             question_trusted(bank_question(loaded, i)) && at < (i + 1) * terms; at++)
            probability[at] = (probability[at] + second[at]) / 2;
    free(second);
    tagger_free(shipped);
    return ok;
}

/* A base is enough to start on terms that it lacks, from their names and however few examples. */
static bool estimate_all(LoadedBank *loaded, const Tagger *base, bool base_is_own,
                         const int *families, Estimate *estimate, Progress *progress,
                         Error *error) {
    const Taxonomy *taxonomy = loaded->taxonomy;
    Examples examples = {.taxonomy = taxonomy, .families = families};
    int teaching[TERM_KINDS] = {0};
    bool ok = gather(loaded, &examples, teaching, error), enough = false, new_terms = false;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        enough |= teaching[kind] >= FEWEST_TO_LEARN_FROM;
        estimate->taught[kind] =
            taxonomy->levels[kind] && (base || teaching[kind] >= FEWEST_TO_LEARN_FROM);
    }
    for (int term = 0; base && term < taxonomy->count; term++)
        new_terms |= taxonomy_match(tagger_taxonomy(base), &taxonomy->terms[term]) < 0;
    if (ok && (enough || base))
        ok = (estimate->probability = enough || new_terms
                                          ? out_of_fold(&examples, base, progress, error)
                                          : ask_base(loaded, base, progress, error));
    ok = ok && (!enough || !base_is_own ||
                add_second_opinion(loaded, &examples, estimate->probability, progress, error));
    examples_free(&examples);
    return ok;
}

static bool kind_applies(const Estimate *estimate, TermKind kind, int verdict) {
    return estimate->taught[kind] && (kind != TERM_LABEL || verdict <= VERDICT_AWP);
}

static double odds(float probability) {
    return MAX(probability, 1e-6) / MAX(1.0 - probability, 1e-6);
}

static bool has_group(const Taxonomy *taxonomy, TermList terms, int group) {
    for (int i = 0; i < terms.count; i++)
        if (taxonomy->terms[terms.terms[i]].group == group)
            return true;
    return false;
}

/* How much likelier than the given terms the model finds those one change away: a term of a group
 * changed for another, or a free term swapped, added or dropped. */
static double odds_against(const Taxonomy *taxonomy, const Example *example, TermKind kind,
                           const float *probability) {
    double in_groups = 0, given = 0, rivals = 0;
    for (int term = taxonomy->first[kind]; term < taxonomy->first[kind + 1]; term++) {
        Truth truth = example_truth(taxonomy, example, term);
        bool grouped = taxonomy->terms[term].group >= 0;
        if (truth == TRUTH_YES)
            *(grouped ? &in_groups : &given) += 1 / odds(probability[term]);
        else if (truth == TRUTH_NO && !grouped)
            rivals += odds(probability[term]);
        else if (truth == TRUTH_NO &&
                 !has_group(taxonomy, example->yes, taxonomy->terms[term].group))
            in_groups += odds(probability[term]);
    }
    return in_groups + given * rivals + ADDED_OR_DROPPED * (given + rivals);
}

/* From 0 to 1. The root keeps large odds apart in a float. */
static float error_of(LoadedBank *loaded, const Estimate *estimate, const Labels *labels,
                      const float *probability) {
    if (labels_empty(labels))
        return NAN;
    Example example = bank_terms(loaded, labels);
    double against = 0;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (*labels->cell[kind] &&
            kind_applies(estimate, kind, example_verdict(loaded->taxonomy, &example)))
            against += odds_against(loaded->taxonomy, &example, kind, probability);
    return (float)(1 - 1 / (1 + sqrt(against)));
}

/* For each kind that matters, how near its least certain term is to an even chance. */
static float uncertainty_of(const Taxonomy *taxonomy, const Estimate *estimate,
                            const Labels *labels, int verdict, const float *probability) {
    float sum = 0;
    int kinds = 0;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        if (!kind_applies(estimate, kind, verdict) ||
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

/* In per cent, from 1 to 99: the chance of the least likely term suggested, or that none holds. */
static uint8_t sureness_of(const Taxonomy *taxonomy, const Tagging *tagging, TermKind kind,
                           const float *probability) {
    TermList accepted = tagging->accepted[kind];
    float least = 1;
    for (int i = 0; i < accepted.count; i++)
        least = MIN(least, probability[accepted.terms[i]]);
    for (int term = taxonomy->first[kind]; !accepted.count && term < taxonomy->first[kind + 1];
         term++)
        least = MIN(least, 1 - probability[term]);
    return (uint8_t)CLAMP(lroundf(100 * least), 1, 99);
}

static bool score_one(LoadedBank *loaded, const Estimate *estimate, int number, Tagging *tagging,
                      Error *error) {
    const Taxonomy *taxonomy = loaded->taxonomy;
    BankQuestion *question = bank_question(loaded, number);
    QuestionScore *score = &question->score;
    float *probability = estimate->probability + (size_t)number * taxonomy->count;
    if (!estimate->taught[TERM_VERDICT] && taxonomy->first[TERM_CATEGORY])
        probability[VERDICT_AWP] = 1; /* so that no guessed reason holds back the other kinds */
    if (!tagging_decide(taxonomy, probability, tagging, error))
        return false;
    score->suggested = bank_tagged(loaded, taxonomy, tagging);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (!estimate->taught[kind])
            score->suggested.cell[kind] = "";
        else if (tagging->accepted[kind].count || tagging->verdict <= VERDICT_AWP)
            score->sure[kind] = sureness_of(taxonomy, tagging, kind, probability);
    score->error = error_of(loaded, estimate, &question->current, probability);
    score->uncertainty =
        uncertainty_of(taxonomy, estimate, &question->current, tagging->verdict, probability);
    return true;
}

bool bank_rank(Workspace *workspace, LoadedBank *loaded, Start start, Progress *progress,
               Error *error) {
    int count = loaded->bank.info.questions, *families = calloc(count + 1, sizeof *families);
    for (int i = 0; i < count; i++)
        bank_question(loaded, i)->score = (QuestionScore){NAN, NAN, NO_LABELS, .twin = -1};
    Tagger *base = NULL;
    Estimate estimate = {0};
    Tagging tagging = {0};
    Buffer chosen = {0};
    bool ok = (families || error_memory(error)) &&
              (start.path || start.none || labels_chosen_tagger(workspace, &chosen, error)) &&
              (chosen.size ? (base = bank_tagger(workspace, error)) != NULL
                           : bank_load_base(start, &base, error)) &&
              twins_find(loaded, families, progress, error) &&
              estimate_all(loaded, base, chosen.size, families, &estimate, progress, error);
    for (int i = 0; ok && estimate.probability && i < count; i++)
        ok = score_one(loaded, &estimate, i, &tagging, error);
    tagging_free(&tagging);
    tagger_free(base);
    free(estimate.probability);
    free(families);
    buffer_free(&chosen);
    loaded->bank.info.stale &= !ok;
    return ok && bank_ok(loaded, error) &&
           (workspace->read_only || bank_save_scores(workspace, &loaded->bank, progress, error));
}
