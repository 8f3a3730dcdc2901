/* Chooses questions from a pool: for one student to practise, and for a class's next quiz.
 * The same marks always give the same choice, and new marks give another. */
#pragma once

#include "insight/handouts/pool.h"
#include "insight/mastery.h"

enum { MOST_NEEDS = 3, MOST_CHOSEN = 100 };

typedef struct {
    int count;
    int question[MOST_CHOSEN]; /* numbers in the pool */
    int concept[MOST_CHOSEN];  /* for which each was chosen */
} ChosenQuestions;

/* Up to MOST_NEEDS of a student's concepts, and how many they are. Needs are those that are not
 * secure and on which a mark was lost: the weak ones first, and then by mastery. Strengths are the
 * highest of those that are secure. With a pool, only concepts that it has questions for count. */
int choose_needs(const ClassMastery *mastery, int student, const QuestionPool *pool,
                 const Mastery **needs);
int choose_strengths(const ClassMastery *mastery, int student, const Mastery **strengths);

/* Questions that the student has not met, on their needs or else their lowest concept, each as near
 * as can be to a chance of 70%. `taken` is by the pool's question, and all false before and after.
 */
void choose_practice(const ClassMastery *mastery, int student, const QuestionPool *pool, int length,
                     bool *taken, ChosenQuestions *chosen);

typedef enum { QUIZ_EASY, QUIZ_USUAL, QUIZ_HARD, QUIZ_DIFFICULTIES } QuizDifficulty;

/* "easy", "usual" and "hard"; marked for translation. */
extern const char *const QUIZ_DIFFICULTY_NAMES[QUIZ_DIFFICULTIES];

typedef struct {
    int length;
    QuizDifficulty difficulty;
    const int *concepts; /* which share the quiz evenly; without any, the least certain are asked */
    int concept_count;
} QuizPlan;

/* For the students who have cells in `mastery`. The quiz is shorter where the pool runs out. It
 * starts with multiple choice, and then goes from easy to hard. */
bool choose_quiz(const ClassMastery *mastery, const QuestionPool *pool, const QuizPlan *plan,
                 ChosenQuestions *chosen, Error *error);
