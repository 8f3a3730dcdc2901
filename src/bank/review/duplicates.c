#include "bank/review/duplicates.h"

#include "base/i18n.h"
#include "base/numeric.h"

#include <stdlib.h>

enum { NEIGHBOURS = 16 };

SimilarIndex *twins_index(const LoadedBank *loaded, const int *questions, int count,
                          Progress *progress, Error *error) {
    const char **texts = calloc(count + 1, sizeof *texts);
    if (!texts) {
        error_memory(error);
        return NULL;
    }
    for (int i = 0; i < count; i++)
        texts[i] = bank_question(loaded, questions ? questions[i] : i)->text;
    SimilarIndex *index = similar_index(texts, count, progress, error);
    free(texts);
    return index;
}

static int first_of(int *families, int question) {
    while (families[question] != question)
        question = families[question] = families[families[question]];
    return question;
}

int families_join(int *families, int a, int b) {
    a = first_of(families, a);
    b = first_of(families, b);
    return families[MAX(a, b)] = MIN(a, b);
}

static void offer(LoadedBank *loaded, bool *conflicts, int question, int twin, float similarity,
                  bool conflict) {
    QuestionScore *score = &bank_question(loaded, question)->score;
    if (conflict != conflicts[question] ? conflict : similarity > score->similarity) {
        score->twin = twin;
        score->similarity = similarity;
        conflicts[question] = conflict;
    }
}

static bool search(LoadedBank *loaded, SimilarIndex *index, bool *conflicts, int *families,
                   Progress *progress, Error *error) {
    int count = loaded->bank.info.questions;
    progress_begin(progress, _("finding near-duplicates"), count);
    for (int i = 0; i < count; i++) {
        const BankQuestion *question = bank_question(loaded, i);
        SimilarText nearest[NEIGHBOURS];
        int found = similar_twins(index, i, nearest, NEIGHBOURS, error);
        if (found < 0 || !progress_update(progress, i, error))
            return false;
        for (int n = 0; n < found; n++) {
            int other = nearest[n].row;
            bool conflict =
                bank_conflict(loaded, &question->current, &bank_question(loaded, other)->current);
            families_join(families, i, other);
            offer(loaded, conflicts, i, other, nearest[n].similarity, conflict);
            offer(loaded, conflicts, other, i, nearest[n].similarity, conflict);
        }
    }
    return bank_ok(loaded, error);
}

bool twins_find(LoadedBank *loaded, int *families, Progress *progress, Error *error) {
    int count = loaded->bank.info.questions;
    bool *conflicts = calloc(count + 1, sizeof *conflicts);
    if (!conflicts)
        return error_memory(error);
    SimilarIndex *index = twins_index(loaded, NULL, count, progress, error);
    for (int i = 0; i < count; i++)
        families[i] = i;
    bool ok = index && search(loaded, index, conflicts, families, progress, error);
    for (int i = 0; i < count; i++)
        families[i] = families_join(families, i, i);
    similar_free(index);
    free(conflicts);
    return ok;
}
