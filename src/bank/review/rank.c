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

/* A question is scored by a model that has not seen its labels. */
typedef struct {
    LoadedBank *loaded;
    const Tagger *base;      /* may be NULL */
    bool base_is_own;        /* the workspace's, and not the shipped one */
    bool taught[TERM_KINDS]; /* by the base or the bank; other probabilities mean nothing */
    int *families;           /* by question: the first of it and its near-duplicates */
    Examples examples;       /* the questions that go into folds */
    int *questions;          /* by example */
    bool *folded;            /* by question: it is among the examples */
    Tagging tagging;
    Progress *progress;
    Arena storage;
} Ranker;

/* The tagger learns nothing from its own guesses. */
static bool may_teach(const BankQuestion *question) {
    return !question_is_guess(question) && !labels_empty(&question->current);
}

/* Takes the questions that may teach. Where they are many, one more fit would cost much and add
 * little, so the rest go into the folds too, each apart from its near-duplicates. */
static bool gather(Ranker *ranker, Error *error) {
    LoadedBank *loaded = ranker->loaded;
    int count = loaded->bank.info.questions, candidates = 0;
    int *families = ARENA_NEW(&ranker->storage, int, count + 1);
    int *heads = ARENA_NEW(&ranker->storage, int, count + 1); /* by family: 1 + an example */
    if (!arena_ok(&ranker->storage, error))
        return false;
    ranker->examples.families = families;
    for (int i = 0; i < count; i++)
        candidates += may_teach(bank_question(loaded, i));
    Random random = random_seeded(1, 0);
    for (int i = 0, row = 0; i < count; i++) {
        const BankQuestion *question = bank_question(loaded, i);
        bool may = may_teach(question);
        if (!(ranker->folded[i] = may || candidates > SMALL_BANK))
            continue;
        int *head = &heads[ranker->families[i]];
        *head = may && !*head ? row + 1 : *head;
        families[row] = may ? *head - 1 : row;
        ranker->questions[row++] = i;
        bool teaches =
            may && (question->decided || random_uniform(&random) * candidates < ROWS_A_FIT);
        if (!bank_add_example(loaded, i, teaches ? &question->current : &NO_LABELS,
                              &ranker->examples, error))
            return false;
    }
    return true;
}

static float *out_of_fold(const Ranker *ranker, const Tagger *base, Error *error) {
    const Examples *examples = &ranker->examples;
    Progress *progress = ranker->progress;
    TagTraining training = {examples, base, .settings = tag_usual_settings()};
    /* Repeating the odd rows out would teach the very errors that are sought. */
    training.settings.upsample = training.settings.mine_hard = false;
    int rows = 1;
    for (size_t i = 0; i < examples->rows.count; i++)
        rows += examples->rows.items[i].yes.count > 0;
    int epochs = CLAMP(ROWS_A_FIT / rows, 2, training.settings.epochs);
    training.settings.rate *=
        pow((double)training.settings.epochs / epochs, 0.75); /* fewer, longer steps */
    training.settings.epochs = epochs;
    int splits = ranker->loaded->bank.info.questions <= SMALL_BANK ? SMALL_BANK_SPLITS : 1;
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
static bool add_second_opinion(const Ranker *ranker, float *probability, Error *error) {
    Tagger *shipped = NULL;
    float *second =
        bank_load_base((Start){0}, &shipped, error) ? out_of_fold(ranker, shipped, error) : NULL;
    bool ok = second;
    size_t terms = ranker->loaded->taxonomy->count;
    for (size_t row = 0; ok && row < ranker->examples.rows.count; row++) {
        bool trusted = question_trusted(bank_question(ranker->loaded, ranker->questions[row]));
        for (size_t at = row * terms; trusted && at < (row + 1) * terms; at++)
            probability[at] = (probability[at] + second[at]) / 2;
    }
    free(second);
    tagger_free(shipped);
    return ok;
}

static bool kind_applies(const Ranker *ranker, TermKind kind, int verdict) {
    return ranker->taught[kind] && (kind != TERM_LABEL || verdict <= VERDICT_AWP);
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
static float error_of(LoadedBank *loaded, const Ranker *ranker, const Labels *labels,
                      const float *probability) {
    if (labels_empty(labels))
        return NAN;
    Example example = bank_terms(loaded, labels);
    double against = 0;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (*labels->cell[kind] &&
            kind_applies(ranker, kind, example_verdict(loaded->taxonomy, &example)))
            against += odds_against(loaded->taxonomy, &example, kind, probability);
    return (float)(1 - 1 / (1 + sqrt(against)));
}

/* For each kind that matters, how near its least certain term is to an even chance. */
static float uncertainty_of(const Taxonomy *taxonomy, const Ranker *ranker, const Labels *labels,
                            int verdict, const float *probability) {
    float sum = 0;
    int kinds = 0;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        if (!kind_applies(ranker, kind, verdict) || (!*labels->cell[kind] && !labels_empty(labels)))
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

/* `tagging` is in the bank's terms. */
static void score_one(Ranker *ranker, int number, const Tagging *tagging) {
    LoadedBank *loaded = ranker->loaded;
    const Taxonomy *taxonomy = loaded->taxonomy;
    const float *probability = tagging->probability;
    BankQuestion *question = bank_question(loaded, number);
    QuestionScore *score = &question->score;
    score->suggested = bank_tagged(loaded, taxonomy, tagging);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (!ranker->taught[kind])
            score->suggested.cell[kind] = "";
        else if (tagging->accepted[kind].count || tagging->verdict <= VERDICT_AWP)
            score->sure[kind] = sureness_of(taxonomy, tagging, kind, probability);
    score->error = error_of(loaded, ranker, &question->current, probability);
    score->uncertainty =
        uncertainty_of(taxonomy, ranker, &question->current, tagging->verdict, probability);
}

static bool score_by_probability(Ranker *ranker, int number, float *probability, Error *error) {
    const Taxonomy *taxonomy = ranker->loaded->taxonomy;
    if (!ranker->taught[TERM_VERDICT] && taxonomy->first[TERM_CATEGORY])
        probability[VERDICT_AWP] = 1; /* so that no guessed reason holds back the other kinds */
    if (!tagging_decide(taxonomy, probability, &ranker->tagging, error))
        return false;
    score_one(ranker, number, &ranker->tagging);
    return true;
}

static bool score_in_folds(Ranker *ranker, bool second_opinion, Error *error) {
    size_t rows = ranker->examples.rows.count, terms = ranker->loaded->taxonomy->count;
    float *probability = out_of_fold(ranker, ranker->base, error);
    bool ok = probability && (!second_opinion || add_second_opinion(ranker, probability, error));
    for (size_t row = 0; ok && row < rows; row++)
        ok = score_by_probability(ranker, ranker->questions[row], probability + row * terms, error);
    free(probability);
    return ok;
}

/* Scores the questions outside the folds. A tagger with the bank's very terms decides for itself.
 */
static bool score_by_tagger(Ranker *ranker, const Tagger *tagger, Error *error) {
    const Taxonomy *taxonomy = ranker->loaded->taxonomy, *its = tagger_taxonomy(tagger);
    int count = ranker->loaded->bank.info.questions, theirs[MOST_TERMS];
    float probability[MOST_TERMS];
    bool ok = true, same = !memcmp(its->first, taxonomy->first, sizeof its->first) &&
                           (ranker->taught[TERM_VERDICT] || !taxonomy->levels[TERM_VERDICT]);
    for (int term = 0; term < taxonomy->count; term++)
        same &= (theirs[term] = taxonomy_match(its, &taxonomy->terms[term])) == term;
    Tagging tagging = {0};
    progress_begin(ranker->progress, _("tagging"), count);
    for (int i = 0; ok && i < count; i++) {
        if (ranker->folded[i])
            continue;
        ok = tagger_tag(tagger, bank_question(ranker->loaded, i)->text, &tagging, error) &&
             progress_update(ranker->progress, i, error);
        for (int term = 0; ok && !same && term < taxonomy->count; term++)
            probability[term] = theirs[term] < 0 ? 0 : tagging.probability[theirs[term]];
        if (ok && same)
            score_one(ranker, i, &tagging);
        else if (ok)
            ok = score_by_probability(ranker, i, probability, error);
    }
    tagging_free(&tagging);
    return ok;
}

/* The model is the one that `tagger train` makes of all the labelled questions. */
static bool score_the_rest(Ranker *ranker, Error *error) {
    TagTraining training = {&ranker->examples, ranker->base, .settings = tag_usual_settings()};
    Tagger *tagger = tagger_train(&training, ranker->progress, error);
    bool ok = tagger && score_by_tagger(ranker, tagger, error);
    tagger_free(tagger);
    return ok;
}

/* A base is enough to start on terms that it lacks, from their names and however few examples. */
static bool score_all(Ranker *ranker, Error *error) {
    const Taxonomy *taxonomy = ranker->loaded->taxonomy;
    const Tagger *base = ranker->base;
    int count = ranker->loaded->bank.info.questions, teaching[TERM_KINDS] = {0};
    for (int i = 0; i < count; i++) {
        const BankQuestion *question = bank_question(ranker->loaded, i);
        for (int kind = 0; may_teach(question) && kind < TERM_KINDS; kind++)
            teaching[kind] += *question->current.cell[kind] != '\0';
    }
    bool enough = false, new_terms = false;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        enough |= teaching[kind] >= FEWEST_TO_LEARN_FROM;
        ranker->taught[kind] =
            taxonomy->levels[kind] && (base || teaching[kind] >= FEWEST_TO_LEARN_FROM);
    }
    for (int term = 0; base && term < taxonomy->count; term++)
        new_terms |= taxonomy_match(tagger_taxonomy(base), &taxonomy->terms[term]) < 0;
    if (!enough && !new_terms)
        return !base || score_by_tagger(ranker, base, error);
    if (!gather(ranker, error))
        return false;
    int folded = (int)ranker->examples.rows.count;
    return (!folded || score_in_folds(ranker, enough && ranker->base_is_own, error)) &&
           (folded == count || score_the_rest(ranker, error));
}

bool bank_rank(Workspace *workspace, LoadedBank *loaded, Start start, Progress *progress,
               Error *error) {
    int count = loaded->bank.info.questions;
    for (int i = 0; i < count; i++)
        bank_question(loaded, i)->score = (QuestionScore){NAN, NAN, NO_LABELS, .twin = -1};
    Ranker ranker = {loaded, .examples.taxonomy = loaded->taxonomy, .progress = progress};
    ranker.families = ARENA_NEW(&ranker.storage, int, count + 1);
    ranker.questions = ARENA_NEW(&ranker.storage, int, count + 1);
    ranker.folded = ARENA_NEW(&ranker.storage, bool, count + 1);
    Tagger *base = NULL;
    Buffer chosen = {0};
    bool ok = arena_ok(&ranker.storage, error) &&
              (start.path || start.none || labels_chosen_tagger(workspace, &chosen, error)) &&
              (chosen.size ? (base = bank_tagger(workspace, error)) != NULL
                           : bank_load_base(start, &base, error));
    ranker.base = base;
    ranker.base_is_own = chosen.size;
    ok = ok && twins_find(loaded, ranker.families, progress, error) && score_all(&ranker, error);
    tagging_free(&ranker.tagging);
    examples_free(&ranker.examples);
    arena_free(&ranker.storage);
    tagger_free(base);
    buffer_free(&chosen);
    loaded->bank.info.stale &= !ok;
    return ok && bank_ok(loaded, error) &&
           (workspace->read_only || bank_save_scores(workspace, &loaded->bank, progress, error));
}
