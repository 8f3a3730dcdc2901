/* What the Student pane computes, off the interface's thread: a history may be very long. */
#include "ui/panes/student/student.h"

static void list_tests(Profile *profile) {
    const TestResults *results = &measured_under(profile)->tests;
    const Log *log = results->log;
    profile->tests = ARENA_NEW(&profile->head.arena, int, log->assessment_count);
    for (int test = 0; profile->tests && test < log->assessment_count; test++) {
        bool on_roll = tests_score(results, profile->at.student, test);
        for (int i = 0; !on_roll && i < results->tests[test].all.absent; i++)
            on_roll = results->tests[test].absences[i].student == profile->at.student;
        if (on_roll)
            profile->tests[profile->test_count++] = test;
    }
}

/* The place of the student's latest mistake in a test on the concept, or -1. */
static int latest_mistake(const Profile *profile) {
    const Log *log = profile->head.log;
    for (const size_t *i = profile->mistakes; i < profile->mistakes + profile->mistake_count; i++)
        if (log->assessment[log->question[*i]] >= 0 &&
            question_tests(log, log->question[*i], profile->at.concept))
            return (int)(*i - log->first[profile->at.student]);
    return -1;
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

static void settle_cursor(const Insight *insight, Profile *profile) {
    const Log *log = insight->log;
    StudentCursor *at = &profile->at;
    if (at->concept < 0 && at->question < 0 && profile->mastery.count)
        at->concept = profile->mastery.concepts[0].now.concept;
    const int *asked = log_history(log, at->student).question;
    if (at->after >= 0)
        profile->answer = asked[at->after] == at->question ? at->after : -1;
    else
        profile->answer = at->question < 0 ? latest_mistake(profile) : -1;
    if (at->question < 0)
        at->question =
            profile->answer < 0 ? question_for(insight, profile) : asked[profile->answer];
    if (at->concept < 0 && log->concept_first[at->question] < log->concept_first[at->question + 1])
        at->concept = log->concept[log->concept_first[at->question]];
}

static bool read_student(void *result, Progress *progress UNUSED, Error *error) {
    Profile *profile = result;
    Insight *insight = &profile->head.basis->insight;
    Arena *arena = &profile->head.arena;
    const StudentCursor *at = &profile->at;
    profile->at = *(const StudentCursor *)profile->head.request;
    list_tests(profile);
    /* A test's mastery is that just after it, whichever of its answers is in view. */
    int known = at->after + (at->after >= 0 && student_test_in_view(profile) >= 0);
    profile->mistake_count =
        options_list_mistakes(insight->log, at->student, arena, &profile->mistakes);
    if (!arena_ok(arena, error) ||
        !mastery_of_student(insight, at->student, known, arena, &profile->mastery, error) ||
        !advice_practise(insight, at->student, known, &profile->mastery, &profile->advice, error))
        return false;
    settle_cursor(insight, profile);
    if (!explain_prediction(insight, at->student,
                            profile->answer < 0
                                ? known
                                : insight_moment_before(insight, at->student, profile->answer),
                            at->question, arena, &profile->explanation, error))
        return false;
    return at->concept < 0 ||
           (mastery_timeline(insight, at->student, at->concept, arena, &profile->timeline, error) &&
            advice_what_if(insight, at->student, known, &at->concept, 1, at->question,
                           &profile->what_if, error));
}

static bool read_classmates(void *result, Progress *progress UNUSED, Error *error) {
    Classmates *class = result;
    const TestResults *results = &measured_under(result)->tests;
    const char *name =
        results->class_count > 1 ? results->classes[*(const int *)class->head.request] : NULL;
    class->ease = ease_count(results->log, name, &class->head.arena);
    class->answers = options_gather(results->log, name, &class->head.arena);
    return arena_ok(&class->head.arena, error);
}

const DerivedType PROFILE_TYPE = {N_("Reading the student"), DERIVED_FROM_BASIS, sizeof(Profile),
                                  sizeof(StudentCursor),     read_student,       .brief = true};
const DerivedType CLASSMATES_TYPE = {
    N_("Reading the class"), DERIVED_FROM_BASIS, sizeof(Classmates),         sizeof(int),
    read_classmates,         .brief = true,      .subject_size = sizeof(int)};

int student_class(const Profile *profile) {
    return tests_class_named(&measured_under(profile)->tests,
                             profile->head.log->student_group[profile->at.student]);
}
