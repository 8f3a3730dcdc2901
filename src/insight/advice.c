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

/* The concept's most answered questions that are still unsolved or, failing that, typical ones. */
static int list_candidates(const ConceptQuestions *concept, History history, Probe *probes) {
    int count = 0;
    for (int i = 0; i < concept->question_count && count < CANDIDATES; i++)
        if (!solved(history, concept->questions[i]))
            probes[count++] = (Probe){history.count, concept->questions[i]};
    if (!count)
        for (; count < concept->typical_count; count++)
            probes[count] = (Probe){history.count, concept->typical[count]};
    return count;
}

bool advice_practise(Insight *insight, int student, int after, const StudentMastery *mastery,
                     Advice *advice, Error *error) {
    History history = history_until(insight->log, student, after);
    Probe probes[MOST_PRACTICE * CANDIDATES];
    float p[MOST_PRACTICE * CANDIDATES];
    int first[MOST_PRACTICE + 1] = {0}, count = 0;
    for (; count < MIN(mastery->seen, MOST_PRACTICE); count++) {
        const Mastery *cell = &mastery->concepts[count].now;
        if (cell->mastery >= MASTERY_SECURE)
            break;
        advice->items[count] = (Practice){.concept = cell->concept, .mastery = cell->mastery};
        first[count + 1] = first[count] + list_candidates(&insight->concepts[cell->concept],
                                                          history, probes + first[count]);
    }
    advice->count = count;
    Inquiry inquiry = {history, probes, first[count], p, NULL};
    if (count && !tracer_ask(insight->tracer, &inquiry, 1, NULL, error))
        return false;
    for (int i = 0; i < count; i++) {
        int best = first[i];
        for (int k = first[i]; k < first[i + 1]; k++)
            if (fabsf(p[k] - WITHIN_REACH) < fabsf(p[best] - WITHIN_REACH))
                best = k;
        advice->items[i].question = probes[best].question;
        advice->items[i].p = p[best];
    }
    return true;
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
