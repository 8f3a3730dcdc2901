/* What the Student pane computes, off the interface's thread: a history may be very long. */
#include "ui/panes/student/student.h"

static bool read_model(void *result, Progress *progress UNUSED, Error *error) {
    Model *model = result;
    return explain_dimensions(&model->head.insight, &model->head.arena, &model->ties, error);
}

/* The one to practise, or else a typical one, or else the student's latest. */
static int question_for(const Insight *insight, const Portrait *portrait) {
    int concept = portrait->at.concept;
    for (int i = 0; i < portrait->advice.count; i++)
        if (portrait->advice.items[i].concept == concept)
            return portrait->advice.items[i].question;
    if (concept >= 0 && insight->concepts[concept].typical_count)
        return insight->concepts[concept].typical[insight->concepts[concept].typical_count / 2];
    History history = history_of(insight->log, portrait->at.student);
    return history.count ? history.question[history.count - 1] : 0;
}

static void settle_viewpoint(const Insight *insight, Portrait *portrait) {
    const Log *log = insight->log;
    Viewpoint *at = &portrait->at;
    if (at->concept < 0 && at->question < 0 && portrait->mastery.count)
        at->concept = portrait->mastery.concepts[0].now.concept;
    if (at->question < 0)
        at->question = question_for(insight, portrait);
    if (at->concept < 0 && log->concept_first[at->question] < log->concept_first[at->question + 1])
        at->concept = log->concept[log->concept_first[at->question]];
}

static bool paint(void *result, Progress *progress UNUSED, Error *error) {
    Portrait *portrait = result;
    Insight *insight = &portrait->head.basis->insight;
    Arena *arena = &portrait->head.arena;
    const Viewpoint *at = &portrait->at;
    portrait->at = *(const Viewpoint *)portrait->head.request;
    if (!mastery_of_student(insight, at->student, at->after, arena, &portrait->mastery, error) ||
        !advice_practise(insight, at->student, at->after, &portrait->mastery, &portrait->advice,
                         error))
        return false;
    settle_viewpoint(insight, portrait);
    if (!explain_prediction(insight, at->student, at->after, at->question, arena,
                            &portrait->explanation, error))
        return false;
    return at->concept < 0 || (mastery_timeline(insight, at->student, at->concept, arena,
                                                &portrait->timeline, error) &&
                               advice_what_if(insight, at->student, at->after, at->concept,
                                              at->question, &portrait->what_if, error));
}

const DerivedType MODEL_TYPE = {N_("Loading the model"), DERIVED_FROM_MODEL, sizeof(Model),
                                .work = read_model};
const DerivedType PORTRAIT_TYPE = {N_("Reading the student"),
                                   DERIVED_FROM_BASIS,
                                   sizeof(Portrait),
                                   sizeof(Viewpoint),
                                   paint,
                                   .brief = true};
