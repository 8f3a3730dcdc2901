/* The questions from which practice sheets and quizzes are made, by the dataset's concepts. */
#pragma once

#include "base/buffer.h"
#include "data/log.h"

typedef struct {
    const char *text, *options, *answer; /* as a Log has them; "" for none */
    float full_marks;
    float difficulty; /* in logits, from its concept's usual question */
    bool model_written;
    int concept_count;
    const int *concepts; /* the log's numbers */
} PoolQuestion;

/* Zeroed, it is empty. Add every question, and then index it. */
typedef struct {
    ARRAY(PoolQuestion) questions;
    int *first, *by_concept; /* concept k has by_concept[first[k]] up to by_concept[first[k + 1]] */
    int *of_question;        /* by the log's question: its number here, or -1 */
    Names wordings;          /* the excluded, and then the questions' */
    int excluded;
    Arena storage;
} QuestionPool;

/* Before any is added: keeps out the wording of every question in the log's tests, sat or to come.
 */
bool question_pool_exclude_tests(QuestionPool *pool, const Log *log, Error *error);

/* Copies the question, unless it has no concept or its wording is there already. */
bool question_pool_add(QuestionPool *pool, const PoolQuestion *question, Error *error);

bool question_pool_index(QuestionPool *pool, const Log *log, Error *error);
void question_pool_free(QuestionPool *pool);

static inline int question_pool_count(const QuestionPool *pool, int concept) {
    return pool->first[concept + 1] - pool->first[concept];
}

/* The concept's question that is nearest to a difficulty, among those not `taken`; or -1. The
 * user's own come before the model-written. The seed decides among those about as near. */
int question_pool_nearest(const QuestionPool *pool, int concept, float difficulty,
                          const bool *taken, uint64_t seed);

/* Whether its answer is one option's letter, so that a mark sheet can take the letter chosen. */
bool pool_question_is_choice(const PoolQuestion *question);
