/* Brings what a view shows up to date, with all that it rests on. The results and the alerts rest
 * on marks alone, so they do not wait for the model. */
#include "ui/panes/class/class.h"

static bool mark_tests(void *result, Progress *progress UNUSED, Error *error) {
    MarkedTests *marked = result;
    return tests_mark(marked->head.log, &marked->head.arena, &marked->tests, error);
}

static bool measure_mastery(void *result, Progress *progress, Error *error) {
    MeasuredMastery *measured = result;
    return mastery_of_class(&measured->head.basis->insight, NULL, &measured->head.arena,
                            &measured->mastery, progress, error);
}

static bool summarise(void *result, Progress *progress UNUSED, Error *error) {
    Overview *overview = result;
    ClassSummary *summary = &overview->summary;
    Arena *arena = &overview->head.arena;
    overview->mastery = &((const MeasuredMastery *)overview->head.basis)->mastery;
    return class_summarise(overview->mastery, choice_of(result)->class_name, arena, summary,
                           error) &&
           groups_form(overview->mastery, summary->students, summary->student_count, arena,
                       &overview->groups, error) &&
           heat_map_arrange(overview, error);
}

static const DerivedType TESTS_TYPE = {N_("Adding up the tests"), DERIVED_FROM_LOG,
                                       sizeof(MarkedTests), .work = mark_tests};
static const DerivedType MASTERY_TYPE = {N_("Reading the class"), DERIVED_FROM_BASIS,
                                         sizeof(MeasuredMastery), .work = measure_mastery};
static const DerivedType OVERVIEW_TYPE = {N_("Summing up the class"),
                                          DERIVED_FROM_BASIS,
                                          sizeof(Overview),
                                          CHOICE_OF_CLASS,
                                          summarise,
                                          .brief = true};

static const struct {
    const DerivedType *type;
    ClassStep basis;
} STEPS[STEP_COUNT] = {
    [STEP_TESTS] = {&TESTS_TYPE, STEP_NONE},
    [STEP_RESULTS] = {&RESULTS_TYPE, STEP_TESTS},
    [STEP_ALERTS] = {&ALERTS_TYPE, STEP_TESTS},
    [STEP_MEASURED] = {&MEASURED_TYPE, STEP_NONE},
    [STEP_QUESTIONS] = {&QUESTIONS_TYPE, STEP_MEASURED},
    [STEP_LESSON] = {&LESSON_TYPE, STEP_QUESTIONS},
    [STEP_MASTERY] = {&MASTERY_TYPE, STEP_MEASURED},
    [STEP_OVERVIEW] = {&OVERVIEW_TYPE, STEP_MASTERY},
    [STEP_CURVES] = {&MEASURED_CURVES_TYPE, STEP_MEASURED},
};

void steps_update(ClassPane *pane, ClassStep step) {
    ClassStep basis = STEPS[step].basis;
    if (basis)
        steps_update(pane, basis);
    if (!derived_update(pane->app, &pane->steps[step], STEPS[step].type, pane->steps[basis].shown,
                        &pane->choice))
        return;
    for (int view = 0; view < VIEW_COUNT; view++)
        if (CLASS_VIEWS[view]->step == step)
            CLASS_VIEWS[view]->bind(pane);
}

bool steps_draw_until_shown(const ClassPane *pane, ClassStep step, Rect area) {
    return (!STEPS[step].basis || steps_draw_until_shown(pane, STEPS[step].basis, area)) &&
           derived_draw_until_shown(&pane->steps[step], area);
}

int steps_chosen_test(const TestResults *tests, const ClassChoice *choice) {
    int class = tests_class_named(tests, choice->class_name), test;
    Error gone;
    if (choice->test_name && tests_find(tests->log, choice->test_name, &test, &gone) &&
        tests_summary(tests, test, class))
        return test;
    return tests_latest(tests, class);
}
