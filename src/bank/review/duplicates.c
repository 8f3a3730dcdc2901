#include "bank/review/duplicates.h"

#include "base/i18n.h"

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
        texts[i] = bank_question(loaded, questions[i])->text;
    SimilarIndex *index = similar_index(texts, count, progress, error);
    free(texts);
    return index;
}

static void offer(LoadedBank *loaded, int question, int twin, float similarity) {
    QuestionScore *score = &bank_question(loaded, question)->score;
    if (similarity > score->similarity) {
        score->twin = twin;
        score->similarity = similarity;
    }
}

static bool search(LoadedBank *loaded, SimilarIndex *index, const int *labelled, int count,
                   Progress *progress, Error *error) {
    progress_begin(progress, _("finding near-duplicates"), count);
    for (int i = 0; i < count; i++) {
        const BankQuestion *question = bank_question(loaded, labelled[i]);
        SimilarText nearest[NEIGHBOURS];
        int found = similar_find(index, question->text, i, nearest, NEIGHBOURS, error);
        if (found < 0 || !progress_update(progress, i, error))
            return false;
        for (int n = 0; n < found && nearest[n].similarity >= NEAR_DUPLICATE; n++) {
            int other = labelled[nearest[n].row];
            if (bank_conflict(loaded, &question->current, &bank_question(loaded, other)->current)) {
                offer(loaded, labelled[i], other, nearest[n].similarity);
                offer(loaded, other, labelled[i], nearest[n].similarity);
            }
        }
    }
    return bank_ok(loaded, error);
}

bool twins_find(LoadedBank *loaded, Progress *progress, Error *error) {
    int *labelled = calloc(loaded->bank.questions.count + 1, sizeof *labelled), count = 0;
    if (!labelled)
        return error_memory(error);
    for (int i = 0; i < loaded->bank.info.questions; i++)
        if (!labels_empty(&bank_question(loaded, i)->current))
            labelled[count++] = i;
    SimilarIndex *index = twins_index(loaded, labelled, count, progress, error);
    bool ok = index && search(loaded, index, labelled, count, progress, error);
    similar_free(index);
    free(labelled);
    return ok;
}
