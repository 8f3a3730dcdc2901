#include "tag/review/twins.h"

#include "base/i18n.h"

#include <stdlib.h>

enum { NEIGHBOURS = 16 };

SimilarIndex *twins_index(const Desk *desk, const int *questions, int count, Progress *progress,
                          Error *error) {
    const char **texts = calloc(count + 1, sizeof *texts);
    if (!texts) {
        error_memory(error);
        return NULL;
    }
    for (int i = 0; i < count; i++)
        texts[i] = desk_question(desk, questions[i])->text;
    SimilarIndex *index = similar_index(texts, count, progress, error);
    free(texts);
    return index;
}

static void offer(Desk *desk, int question, int twin, float similarity) {
    QuestionScore *score = &desk_question(desk, question)->score;
    if (similarity > score->similarity) {
        score->twin = twin;
        score->similarity = similarity;
    }
}

static bool search(Desk *desk, SimilarIndex *index, const int *labelled, int count,
                   Progress *progress, Error *error) {
    progress_begin(progress, _("finding near-duplicates"), count);
    for (int i = 0; i < count; i++) {
        const BankQuestion *question = desk_question(desk, labelled[i]);
        Neighbour nearest[NEIGHBOURS];
        int found = similar_find(index, question->text, i, nearest, NEIGHBOURS, error);
        if (found < 0 || !progress_update(progress, i, error))
            return false;
        for (int n = 0; n < found && nearest[n].similarity >= NEAR_DUPLICATE; n++) {
            int other = labelled[nearest[n].row];
            if (desk_conflict(desk, &question->current, &desk_question(desk, other)->current)) {
                offer(desk, labelled[i], other, nearest[n].similarity);
                offer(desk, other, labelled[i], nearest[n].similarity);
            }
        }
    }
    return desk_ok(desk, error);
}

bool twins_find(Desk *desk, Progress *progress, Error *error) {
    int *labelled = calloc(desk->bank.questions.count + 1, sizeof *labelled), count = 0;
    if (!labelled)
        return error_memory(error);
    for (int i = 0; i < desk->bank.info.questions; i++)
        if (!labels_empty(&desk_question(desk, i)->current))
            labelled[count++] = i;
    SimilarIndex *index = twins_index(desk, labelled, count, progress, error);
    bool ok = index && search(desk, index, labelled, count, progress, error);
    similar_free(index);
    free(labelled);
    return ok;
}
