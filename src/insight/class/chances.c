#include "insight/class/chances.h"

#include "bank/bank.h"
#include "base/i18n.h"
#include "insight/class/summary.h"
#include "insight/survey.h"

#include <stdlib.h>

bool chances_add_concept(LinkedConcepts *linked, const Log *log, const char *name) {
    int concept = names_find(&log->concepts, name), at = 0;
    while (at < linked->count && linked->concepts[at] != concept)
        at++;
    if (concept >= 0 && at == linked->count && at < MOST_LINKED)
        linked->concepts[linked->count++] = concept;
    return concept >= 0;
}

LinkedConcepts chances_concepts(const LinkMap *map, TermList categories, const Log *log) {
    LinkedConcepts linked = {.unlinked = -1};
    const Link *links[MOST_SUBJECTS];
    links_of_terms(map, categories, links);
    for (int i = 0; i < categories.count; i++) {
        const Link *link = links[i];
        bool found = false;
        for (int k = 0; k < link->count; k++)
            found |= chances_add_concept(&linked, log, link->concepts[k]);
        if (!found && linked.unlinked < 0)
            linked.unlinked = categories.terms[i];
    }
    return linked;
}

static int answers_on(const Log *log, Responses history, const LinkedConcepts *linked) {
    int answers = 0;
    for (int i = 0; i < (int)history.count; i++) {
        bool relevant = false;
        for (int k = 0; k < linked->count; k++)
            relevant |= question_tests(log, history.question[i], linked->concepts[k]);
        answers += relevant;
    }
    return answers;
}

static int least_likely_first(const void *left, const void *right) {
    const Chance *a = left, *b = right;
    return a->p != b->p ? (a->p > b->p ? 1 : -1) : a->student - b->student;
}

static bool forecast_chances(Insight *insight, const LinkedConcepts *question, Chance *all,
                             int count, Progress *progress, Error *error) {
    int added = tracer_add_question(insight->tracer, question->concepts, question->count, error);
    bool ok = added >= 0;
    Survey survey = {.insight = insight};
    for (int i = 0; ok && i < count; i++) {
        Responses history = log_history(insight->log, all[i].student);
        survey_history(&survey, history);
        survey_chance(&survey, (int)history.count, &added, 1, &all[i].p);
        ok = survey_pace(&survey, progress, i, error);
    }
    ok = ok && survey_run(&survey, error);
    survey_free(&survey);
    return ok;
}

static bool measure_chances(Insight *insight, const LinkedConcepts *linked, Chance *all, int count,
                            Progress *progress, Error *error) {
    IrtQuestion question =
        calibration_new_question(&insight->calibration, linked->concepts, linked->count);
    Posterior posterior = {0};
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = insight_posterior(insight, all[i].student, ALL_ANSWERS, &posterior, error) &&
             (i % 256 || progress_update(progress, i, error));
        all[i].p = ok ? posterior_chance(&posterior, &question) : NAN;
    }
    posterior_free(&posterior);
    return ok;
}

bool chances_of_class(Insight *insight, const LinkedConcepts *question, const char *class_name,
                      Arena *arena, Chance **chances, int *count, Progress *progress,
                      Error *error) {
    int *students;
    if (!class_members(insight->log, class_name, arena, &students, count, error))
        return false;
    Chance *all = *chances = ARENA_NEW(arena, Chance, *count);
    if (!arena_ok(arena, error))
        return false;
    for (int i = 0; i < *count; i++)
        all[i] =
            (Chance){students[i],
                     answers_on(insight->log, log_history(insight->log, students[i]), question), 0};
    progress_begin(progress, _("Estimating chances"), *count);
    bool ok = (insight->tracer ? forecast_chances : measure_chances)(insight, question, all, *count,
                                                                     progress, error);
    if (ok)
        qsort(all, *count, sizeof *all, least_likely_first);
    return ok;
}
