/* What the Student pane computes, off the interface's thread: a history may be very long. */
#include "ui/panes/student/student.h"

/* The Insight is all that is wanted. */
static bool read_model(void *result UNUSED, Progress *progress UNUSED, Error *error UNUSED) {
    return true;
}

/* The one to practise, or else a typical one, or else the student's latest. */
static int question_for(const Insight *insight, const Profile *profile) {
    int concept = profile->at.concept;
    for (int i = 0; i < profile->advice.count; i++)
        if (profile->advice.items[i].concept == concept)
            return profile->advice.items[i].question;
    if (concept >= 0 && insight->concepts[concept].typical_count)
        return insight->concepts[concept].typical[insight->concepts[concept].typical_count / 2];
    Responses history = log_history(insight->log, profile->at.student);
    return history.count ? history.question[(int)history.count - 1] : 0;
}

static void settle_viewpoint(const Insight *insight, Profile *profile) {
    const Log *log = insight->log;
    StudentCursor *at = &profile->at;
    if (at->concept < 0 && at->question < 0 && profile->mastery.count)
        at->concept = profile->mastery.concepts[0].now.concept;
    if (at->question < 0)
        at->question = question_for(insight, profile);
    if (at->concept < 0 && log->concept_first[at->question] < log->concept_first[at->question + 1])
        at->concept = log->concept[log->concept_first[at->question]];
}

static bool paint(void *result, Progress *progress UNUSED, Error *error) {
    Profile *profile = result;
    Insight *insight = &profile->head.basis->insight;
    Arena *arena = &profile->head.arena;
    const StudentCursor *at = &profile->at;
    profile->at = *(const StudentCursor *)profile->head.request;
    if (!mastery_of_student(insight, at->student, at->after, arena, &profile->mastery, error) ||
        !advice_practise(insight, at->student, at->after, &profile->mastery, &profile->advice,
                         error))
        return false;
    settle_viewpoint(insight, profile);
    if (!explain_prediction(insight, at->student, at->after, at->question, arena,
                            &profile->explanation, error))
        return false;
    return at->concept < 0 ||
           (mastery_timeline(insight, at->student, at->concept, arena, &profile->timeline, error) &&
            advice_what_if(insight, at->student, at->after, &at->concept, 1, at->question,
                           &profile->what_if, error));
}

const DerivedType MODEL_TYPE = {N_("Measuring the class"), DERIVED_FROM_MODEL,
                                sizeof(DerivedResult), .work = read_model};
const DerivedType PORTRAIT_TYPE = {N_("Reading the student"),
                                   DERIVED_FROM_BASIS,
                                   sizeof(Profile),
                                   sizeof(StudentCursor),
                                   paint,
                                   .brief = true};
