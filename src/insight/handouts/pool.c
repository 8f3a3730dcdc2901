#include "insight/handouts/pool.h"

#include "base/numeric.h"
#include "base/random.h"

#include <stdlib.h>

bool question_pool_exclude_tests(QuestionPool *pool, const Log *log, Error *error) {
    for (int q = 0; q < log->questions.count; q++)
        if (log->assessment[q] >= 0 && names_add(&pool->wordings, log->question_text[q]) < 0)
            return error_memory(error);
    pool->excluded = pool->wordings.count;
    return true;
}

bool question_pool_add(QuestionPool *pool, const PoolQuestion *question, Error *error) {
    if (!question->concept_count || !*question->text ||
        names_find(&pool->wordings, question->text) >= 0)
        return true;
    PoolQuestion copy = *question;
    int wording = names_add(&pool->wordings, question->text);
    copy.text = wording < 0 ? NULL : pool->wordings.text[wording];
    copy.options = arena_text(&pool->storage, question->options);
    copy.answer = arena_text(&pool->storage, question->answer);
    copy.concepts = arena_copy(&pool->storage, copy.concepts, copy.concept_count * sizeof(int));
    return (copy.text && !pool->storage.failed && ARRAY_PUSH(pool->questions, copy)) ||
           error_memory(error);
}

bool question_pool_index(QuestionPool *pool, const Log *log, Error *error) {
    int concepts = log->concepts.count;
    const PoolQuestion *questions = pool->questions.items;
    size_t links = 0;
    for (size_t q = 0; q < pool->questions.count; q++)
        links += questions[q].concept_count;
    int *first = pool->first = ARENA_NEW(&pool->storage, int, concepts + 2);
    pool->by_concept = ARENA_NEW(&pool->storage, int, links);
    pool->of_question = ARENA_NEW(&pool->storage, int, log->questions.count);
    if (!arena_ok(&pool->storage, error))
        return false;
    for (int q = 0; q < log->questions.count; q++) {
        int wording = names_find(&pool->wordings, log->question_text[q]);
        pool->of_question[q] = MAX(wording - pool->excluded, -1);
    }
    for (size_t q = 0; q < pool->questions.count; q++)
        for (int i = 0; i < questions[q].concept_count; i++)
            first[questions[q].concepts[i] + 2]++;
    for (int k = 0; k < concepts; k++)
        first[k + 2] += first[k + 1];
    for (size_t q = 0; q < pool->questions.count; q++)
        for (int i = 0; i < questions[q].concept_count; i++)
            pool->by_concept[first[questions[q].concepts[i] + 1]++] = (int)q;
    return true;
}

void question_pool_free(QuestionPool *pool) {
    free(pool->questions.items);
    names_free(&pool->wordings);
    arena_free(&pool->storage);
    *pool = (QuestionPool){0};
}

int question_pool_nearest(const QuestionPool *pool, int concept, float difficulty,
                          const bool *taken, uint64_t seed) {
    /* Half a logit is about a tenth of the marks, which is as well as a difficulty is known. */
    static const float ABOUT_AS_NEAR = 0.5f, LAST_RESORT = 100;
    Random random = random_seeded(seed, concept);
    float least = INFINITY;
    int best = -1;
    for (int i = pool->first[concept]; i < pool->first[concept + 1]; i++) {
        const PoolQuestion *question = &pool->questions.items[pool->by_concept[i]];
        float distance = fabsf(question->difficulty - difficulty) +
                         ABOUT_AS_NEAR * (float)random_uniform(&random) +
                         (question->model_written ? LAST_RESORT : 0);
        if (!taken[pool->by_concept[i]] && distance < least) {
            least = distance;
            best = pool->by_concept[i];
        }
    }
    return best;
}

bool pool_question_is_choice(const PoolQuestion *question) {
    const char *answer = question->answer;
    return answer[0] >= 'A' && answer[0] <= 'E' && !answer[1] &&
           (*question->options || (strchr(question->text, 'A') && strchr(question->text, 'B') &&
                                   strchr(question->text, answer[0])));
}
