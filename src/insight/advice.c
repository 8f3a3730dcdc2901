#include "insight/advice.h"

#include "base/numeric.h"
#include "insight/survey.h"

#include <stdlib.h>

enum { CANDIDATES = 32 };

/* The chance at which a question stretches a student without discouraging them. */
static const float WITHIN_REACH = 0.7f;

static bool solved(History history, int question) {
    for (int i = 0; i < history.count; i++)
        if (history.question[i] == question && history.correct[i])
            return true;
    return false;
}

typedef struct {
    int count;
    int question[CANDIDATES];
    float p[CANDIDATES];
} Candidates;

/* The concept's most answered questions that are still unsolved or, failing that, typical ones. */
static void request_candidates(Survey *survey, History history, int concept, Candidates *found) {
    const ConceptQuestions *all = &survey->insight->concepts[concept];
    int count = 0;
    for (int i = 0; i < all->question_count && count < CANDIDATES; i++)
        if (!solved(history, all->questions[i]))
            found->question[count++] = all->questions[i];
    if (!count)
        for (; count < all->typical_count; count++)
            found->question[count] = all->typical[count];
    found->count = count;
    for (int i = 0; i < count; i++)
        survey_chance(survey, history.count, &found->question[i], 1, &found->p[i]);
}

static Practice choose_practice(const Mastery *cell, const Candidates *candidates) {
    int best = 0;
    for (int i = 1; i < candidates->count; i++)
        if (fabsf(candidates->p[i] - WITHIN_REACH) < fabsf(candidates->p[best] - WITHIN_REACH))
            best = i;
    return (Practice){cell->concept, candidates->question[best], cell->mastery,
                      candidates->p[best]};
}

bool advice_practise(Insight *insight, int student, int after, const StudentMastery *mastery,
                     Advice *advice, Error *error) {
    History history = history_until(insight->log, student, after);
    const ConceptProgress *rows = mastery->concepts;
    Candidates candidates[MOST_PRACTICE] = {0};
    Survey survey = {.insight = insight};
    survey_history(&survey, history, history.count);
    int count = 0, most = MIN(mastery->seen, MOST_PRACTICE);
    for (; count < most && rows[count].now.mastery < MASTERY_SECURE; count++)
        request_candidates(&survey, history, rows[count].now.concept, &candidates[count]);
    bool ok = survey_run(&survey, error);
    survey_free(&survey);
    advice->count = ok ? count : 0;
    for (int i = 0; i < advice->count; i++)
        advice->items[i] = choose_practice(&rows[i].now, &candidates[i]);
    return ok;
}

/* The history and one more answer, given straight after the last. */
static History imagine(History history, int question, bool correct, Arena *arena) {
    int count = history.count;
    int *questions = ARENA_NEW(arena, int, count + 1);
    uint8_t *answers = ARENA_NEW(arena, uint8_t, count + 1);
    double *time = history.time && count ? ARENA_NEW(arena, double, count + 1) : NULL;
    if (arena->failed)
        return history;
    for (int i = 0; i <= count; i++) {
        questions[i] = i < count ? history.question[i] : question;
        answers[i] = i < count ? history.correct[i] : correct;
        if (time)
            time[i] = history.time[MIN(i, count - 1)];
    }
    return (History){count + 1, questions, answers, time};
}

bool advice_what_if(Insight *insight, int student, int after, int concept, int question,
                    WhatIf *what_if, Error *error) {
    const ConceptQuestions *questions = &insight->concepts[concept];
    *what_if = (WhatIf){NAN, NAN, NAN};
    if (!questions->typical_count)
        return true;
    if (question < 0)
        question = questions->typical[questions->typical_count / 2];
    History history = history_until(insight->log, student, after);
    Arena scratch = {0};
    History futures[] = {history, imagine(history, question, true, &scratch),
                         imagine(history, question, false, &scratch)};
    float *results[] = {&what_if->now, &what_if->if_right, &what_if->if_wrong};
    Survey survey = {.insight = insight};
    for (int i = 0; i < COUNT_OF(futures); i++) {
        survey_history(&survey, futures[i], history.count);
        survey_read(&survey, futures[i].count, concept, results[i]);
    }
    bool ok = arena_ok(&scratch, error) && survey_run(&survey, error);
    survey_free(&survey);
    arena_free(&scratch);
    return ok;
}
