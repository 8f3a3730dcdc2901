#include "bank/review/queue.h"

#include "bank/review/decide.h"
#include "bank/review/duplicates.h"
#include "bank/review/search.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/random.h"

#include <stdlib.h>

const QueueType QUEUE_TYPES[QUEUE_KINDS] = {
    {N_("errors"), N_("labels most likely to be wrong")},
    {N_("uncertain"), N_("questions that the model is least sure of")},
    {N_("rare"), N_("questions with the rarest labels")},
    {N_("duplicates"), N_("duplicates and near-duplicates, those whose labels conflict first")},
    {N_("disputed"), N_("where annotators disagree")},
    {N_("skipped"), N_("questions that you skipped")},
    {N_("reviewed"), N_("questions that have been decided")},
    {N_("all"), N_("the whole bank, in its own order")},
    {N_("blind"), N_("label without seeing any labels")},
};

bool queue_named(const char *name, QueueKind *kind, Error *error) {
    for (*kind = 0; *kind < QUEUE_KINDS; (*kind)++)
        if (!strcmp(QUEUE_TYPES[*kind].name, name))
            return true;
    return error_usage(error,
                       _("unknown queue '%s'; choose errors, uncertain, rare, duplicates, "
                         "disputed, skipped, reviewed, all or blind"),
                       name);
}

static void measure_rarity(LoadedBank *loaded, int *rarity, int *uses) {
    int count = loaded->bank.info.questions;
    for (int i = 0; i < count; i++) {
        TermList terms = bank_terms(loaded, question_shown(bank_question(loaded, i))).yes;
        for (int t = 0; t < terms.count; t++)
            uses[terms.terms[t]]++;
    }
    for (int i = 0; i < count; i++) {
        TermList terms = bank_terms(loaded, question_shown(bank_question(loaded, i))).yes;
        rarity[i] = count;
        for (int t = 0; t < terms.count; t++)
            rarity[i] = MIN(rarity[i], uses[terms.terms[t]]);
    }
}

/* Twins, and their twins, come together. A family with a conflict goes before those without, and
 * then the more alike before the less. */
static void gather_families(LoadedBank *loaded, Orders *orders) {
    int count = loaded->bank.info.questions, *family = orders->family;
    for (int i = 0; i < count; i++)
        family[i] = i;
    for (int i = 0; i < count; i++) {
        int twin = bank_question(loaded, i)->score.twin;
        families_join(family, i, twin < 0 ? i : twin);
    }
    for (int i = 0; i < count; i++) {
        const BankQuestion *question = bank_question(loaded, i);
        float *place = &orders->family_place[family[i] = families_join(family, i, i)];
        if (question->score.twin >= 0)
            *place = fmaxf(*place, roundf(question->score.similarity * 1000) / 1000 +
                                       (float)bank_twin_conflicts(loaded, question));
    }
}

bool bank_twin_conflicts(LoadedBank *loaded, const BankQuestion *question) {
    return question->score.twin >= 0 &&
           bank_conflict(loaded, &question->current,
                         &bank_question(loaded, question->score.twin)->current);
}

double queue_score(const LoadedBank *loaded, const Orders *orders, QueueKind kind, int question) {
    const QuestionScore *score = &bank_question(loaded, question)->score;
    switch (kind) {
    case QUEUE_BLIND:
        return NAN;
    case QUEUE_UNCERTAIN:
        return score->uncertainty;
    case QUEUE_RARE:
        return orders->rarity[question];
    case QUEUE_DUPLICATES:
        return score->twin < 0 ? NAN : score->similarity;
    default:
        return score->error;
    }
}

typedef struct {
    float first, second; /* the higher, the earlier */
    int question;
} QueueKey;

static int by_place(const void *left, const void *right) {
    const QueueKey *a = left, *b = right;
    if (a->first != b->first)
        return a->first > b->first ? -1 : 1;
    if (a->second != b->second)
        return a->second > b->second ? -1 : 1;
    return a->question - b->question;
}

static float known(double score) {
    return isnan(score) ? -1 : (float)score;
}

/* The blind order is a shuffle, so that a question's place gives nothing away. */
static QueueKey place_of(const LoadedBank *loaded, const Orders *orders, QueueKind kind,
                         int question) {
    const QuestionScore *score = &bank_question(loaded, question)->score;
    float own = known(queue_score(loaded, orders, kind, question));
    switch (kind) {
    case QUEUE_BLIND:
        return (QueueKey){(float)random_uniform(&(Random){question}), 0, question};
    case QUEUE_RARE:
        return (QueueKey){-own, known(score->error), question};
    case QUEUE_DUPLICATES:
        return (QueueKey){orders->family_place[orders->family[question]],
                          (float)-orders->family[question], question};
    default:
        return (QueueKey){own, known(score->uncertainty), question};
    }
}

static void sort(const LoadedBank *loaded, Orders *orders, QueueKind kind, QueueKey *places) {
    int count = loaded->bank.info.questions;
    for (int i = 0; i < count; i++)
        places[i] = place_of(loaded, orders, kind, i);
    if (kind <= QUEUE_DUPLICATES || kind == QUEUE_BLIND)
        qsort(places, count, sizeof *places, by_place);
    for (int i = 0; i < count; i++)
        orders->order[kind][i] = places[i].question;
}

bool orders_sort(LoadedBank *loaded, Orders *orders, Error *error) {
    *orders = (Orders){0};
    size_t room = loaded->bank.questions.count + 1;
    Arena scratch = {0};
    QueueKey *places = ARENA_NEW(&scratch, QueueKey, room);
    int *uses = ARENA_NEW(&scratch, int, loaded->taxonomy->count);
    orders->rarity = ARENA_NEW(&orders->storage, int, room);
    orders->family = ARENA_NEW(&orders->storage, int, room);
    orders->family_place = ARENA_NEW(&orders->storage, float, room);
    for (int kind = 0; kind < QUEUE_KINDS; kind++)
        orders->order[kind] = ARENA_NEW(&orders->storage, int, room);
    bool ok = arena_ok(&scratch, error) && arena_ok(&orders->storage, error);
    if (ok) {
        measure_rarity(loaded, orders->rarity, uses);
        gather_families(loaded, orders);
    }
    for (int kind = 0; ok && kind < QUEUE_KINDS; kind++)
        sort(loaded, orders, kind, places);
    arena_free(&scratch);
    return ok && bank_ok(loaded, error);
}

void orders_free(Orders *orders) {
    arena_free(&orders->storage);
    *orders = (Orders){0};
}

/* Whether the question waits for the annotator in that queue. */
static bool queue_holds(LoadedBank *loaded, QueueKind kind, const char *annotator, int number) {
    const BankQuestion *question = bank_question(loaded, number);
    bool skipped = question_skipped(question, annotator);
    bool waits = !question->decided && !skipped;
    switch (kind) {
    case QUEUE_DUPLICATES:
        return waits && question->score.twin >= 0;
    case QUEUE_BLIND:
        return !skipped && !question_opinion(question, annotator);
    case QUEUE_DISPUTED:
        return bank_disputed(loaded, question);
    case QUEUE_SKIPPED:
        return skipped && !question->decided;
    case QUEUE_REVIEWED:
        return question->decided;
    case QUEUE_ALL:
        return true;
    default:
        return waits;
    }
}

/* The blind queue starts with what others have labelled, since only that yields a kappa. */
static int pass_of(const BankQuestion *question, QueueKind kind) {
    return kind == QUEUE_BLIND && !question->decided;
}

int queue_fill(LoadedBank *loaded, const Orders *orders, QueueKind kind, const char *annotator,
               const bool *found, int *questions) {
    int count = 0;
    for (int pass = 0; pass <= (kind == QUEUE_BLIND); pass++) {
        for (int i = 0; i < loaded->bank.info.questions; i++) {
            int question = orders->order[kind][i];
            if ((!found || found[question]) &&
                pass_of(bank_question(loaded, question), kind) == pass &&
                queue_holds(loaded, kind, annotator, question))
                questions[count++] = question;
        }
    }
    return count;
}

bool queue_search(LoadedBank *loaded, QueueKind kind, const char *search, bool **found,
                  Error *error) {
    *found = NULL;
    if (!search || !*search)
        return true;
    if (kind == QUEUE_BLIND)
        return error_usage(
            error, _("the blind queue cannot be searched, since that would show its labels"));
    int *questions, count;
    bool ok = bank_search(loaded, search, &questions, &count, error) &&
              ((*found = calloc(loaded->bank.questions.count + 1, sizeof **found)) ||
               error_memory(error));
    for (int i = 0; ok && i < count; i++)
        (*found)[questions[i]] = true;
    free(questions);
    return ok;
}
