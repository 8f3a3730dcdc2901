#include "insight/student/advice.h"

#include "base/numeric.h"
#include "insight/survey.h"

#include <stdlib.h>

enum { CANDIDATES = 32 };

/* The chance at which a question stretches a student without discouraging them. */
static const float WITHIN_REACH = 0.7f;

typedef struct {
    int count;
    int question[CANDIDATES];
    float p[CANDIDATES];
} Candidates;

/* The concept's most answered questions that are still unsolved or, failing that, typical ones. */
static void find_candidates(const Insight *insight, const bool *solved, int concept,
                            Candidates *found) {
    const ConceptQuestions *all = insight_questions(insight, concept);
    int count = 0;
    for (int i = 0; i < all->question_count && count < CANDIDATES; i++)
        if (!solved[all->questions[i]])
            found->question[count++] = all->questions[i];
    if (!count)
        for (; count < all->typical_count; count++)
            found->question[count] = all->typical[count];
    found->count = count;
}

static bool measure_candidates(const Insight *insight, int student, int after, Candidates *all,
                               int count, Error *error) {
    Posterior posterior = {0};
    bool ok = insight_posterior(insight, student, after, &posterior, error);
    for (Candidates *some = all; ok && some < all + count; some++)
        for (int i = 0; i < some->count; i++) {
            IrtQuestion question =
                calibration_question(&insight->calibration, insight->log, some->question[i]);
            some->p[i] = posterior_chance(&posterior, &question);
        }
    posterior_free(&posterior);
    return ok;
}

static bool forecast_candidates(Insight *insight, Responses history, Candidates *all, int count,
                                Error *error) {
    Survey survey = {.insight = insight};
    survey_history(&survey, history);
    for (Candidates *some = all; some < all + count; some++)
        for (int i = 0; i < some->count; i++)
            survey_chance(&survey, (int)history.count, &some->question[i], 1, &some->p[i]);
    bool ok = survey_run(&survey, error);
    survey_free(&survey);
    return ok;
}

/* How poor a choice a question is. One that is already advised is the last resort. */
static float unsuitability(const Advice *advice, int question, float p) {
    for (int i = 0; i < advice->count; i++)
        if (advice->items[i].question == question)
            return 1;
    return fabsf(p - WITHIN_REACH);
}

static void add_practice(Advice *advice, const Mastery *cell, const Candidates *from) {
    int best = 0;
    for (int i = 1; i < from->count; i++)
        if (unsuitability(advice, from->question[i], from->p[i]) <
            unsuitability(advice, from->question[best], from->p[best]))
            best = i;
    advice->items[advice->count++] =
        (Practice){cell->concept, from->question[best], cell->mastery, from->p[best]};
}

bool advice_practise(Insight *insight, int student, int after, const StudentMastery *mastery,
                     Advice *advice, Error *error) {
    Responses history = history_until(insight, student, after);
    bool *solved = calloc(insight->log->questions.count + 1, sizeof *solved);
    if (!solved)
        return error_memory(error);
    for (int i = 0; i < (int)history.count; i++)
        solved[history.question[i]] |= history.correct[i];
    const ConceptProgress *rows = mastery->concepts;
    Candidates candidates[MOST_PRACTICE] = {0};
    int count = 0, most = MIN(mastery->seen, MOST_PRACTICE);
    for (; count < most && rows[count].now.mastery < MASTERY_SECURE; count++)
        find_candidates(insight, solved, rows[count].now.concept, &candidates[count]);
    bool ok = insight->tracer
                  ? forecast_candidates(insight, history, candidates, count, error)
                  : measure_candidates(insight, student, after, candidates, count, error);
    free(solved);
    advice->count = 0;
    for (int i = 0; ok && i < count; i++)
        add_practice(advice, &rows[i].now, &candidates[i]);
    return ok;
}

/* Adds `weight` times the run's three figures for the concept. */
static bool forecast_what_if(const Insight *insight, LiveStudent *student, int concept,
                             int question, float weight, WhatIf *what_if, Error *error) {
    const ConceptQuestions *all = insight_questions(insight, concept);
    int count = all->typical_count;
    if (!count || !survey_covers(insight, concept)) {
        what_if->now = what_if->if_right = what_if->if_wrong = NAN;
        return true;
    }
    question = question < 0 ? all->typical[count / 2] : question;
    float now[COUNT_OF(all->typical)], right[COUNT_OF(now)], wrong[COUNT_OF(now)];
    Tracer *tracer = insight->tracer;
    if (!tracer_chances(tracer, student, all->typical, count, NAN, now, error) ||
        !tracer_chances_after(tracer, student, question, true, all->typical, count, right, error) ||
        !tracer_chances_after(tracer, student, question, false, all->typical, count, wrong, error))
        return false;
    for (int i = 0; i < count; i++) {
        what_if->now += weight * now[i] / (float)count;
        what_if->if_right += weight * right[i] / (float)count;
        what_if->if_wrong += weight * wrong[i] / (float)count;
    }
    return true;
}

static bool forecast_what_ifs(const Insight *insight, Responses history, const int *concepts,
                              int count, int question, WhatIf *what_ifs, Error *error) {
    int orders = insight->log->assessment_count ? 2 : 1;
    bool ok = true;
    for (int i = 0; i < count; i++)
        what_ifs[i] = (WhatIf){.low = NAN, .high = NAN};
    for (int order = 0; ok && order < orders; order++) {
        LiveStudent *student = live_student_new(error);
        ok = student && survey_advance(insight, history, order ? -1 : 1, student, error);
        for (int i = 0; ok && i < count; i++)
            ok = forecast_what_if(insight, student, concepts[i], question, 1 / (float)orders,
                                  &what_ifs[i], error);
        live_student_free(student);
    }
    return ok;
}

/* The imagined answer comes straight after the last, and is of that moment's stage. */
static bool measure_what_if(const Insight *insight, const Posterior *present, Posterior *future,
                            int concept, int number, WhatIf *what_if) {
    const Calibration *calibration = &insight->calibration;
    IrtQuestion question = number < 0 ? calibration_new_question(calibration, &concept, 1)
                                      : calibration_question(calibration, insight->log, number);
    question.stages = NULL;
    ConceptEstimate now = posterior_concept(present, concept);
    *what_if = (WhatIf){.now = now.mastery, .low = now.low, .high = now.high};
    for (int right = 0; right < 2; right++) {
        if (!posterior_copy(future, present, &question, concept) ||
            !posterior_observe(future, &(Observation){question, (float)right}, 1, false, NAN))
            return false;
        *(right ? &what_if->if_right : &what_if->if_wrong) =
            posterior_concept(future, concept).mastery;
    }
    return true;
}

bool advice_what_if(Insight *insight, int student, int after, const int *concepts, int count,
                    int question, WhatIf *what_ifs, Error *error) {
    if (insight->tracer)
        return forecast_what_ifs(insight, history_until(insight, student, after), concepts, count,
                                 question, what_ifs, error);
    Posterior present = {0}, future = {0};
    bool ok = insight_posterior(insight, student, after, &present, error);
    for (int i = 0; ok && i < count; i++)
        ok = measure_what_if(insight, &present, &future, concepts[i], question, &what_ifs[i]) ||
             error_memory(error);
    posterior_free(&present);
    posterior_free(&future);
    return ok;
}
