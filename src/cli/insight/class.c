/* The Class pane's lists. */
#include "app/views.h"
#include "cli/insight/view.h"
#include "insight/class/tables.h"

static bool show_summary(View *view, Error *error) {
    ClassMastery mastery;
    ClassSummary summary;
    if (!mastery_of_class(&view->insight, view->class_name, &view->arena, &mastery, cli_progress(),
                          error) ||
        !class_summarise(&mastery, view->class_name, &view->arena, &summary, error) ||
        !view_output(view, TABLE_TEXT, error))
        return false;
    tables_class_concepts(view->table, &view->log, &summary);
    return true;
}

static bool show_table(View *view, ClassTable *fill, int usual_test, Error *error) {
    const Call *call = view->call;
    const char *test = call_text(call, "test", NULL), *concept = call_text(call, "concept", NULL);
    ClassQuery query = {&view->log,
                        &view->insight,
                        view->class_name,
                        usual_test,
                        -1,
                        -1,
                        call_flag(call, "together"),
                        call_flag(call, "all"),
                        &view->arena,
                        cli_progress()};
    return (!test || tests_find(&view->log, test, &query.test, error)) &&
           (!concept || view_find_concept(view, concept, &query.concept, error)) &&
           (call->operand_count < 2 ||
            views_find_student(&view->log, call->operands[1], &query.student, error)) &&
           view_output(view, TABLE_TEXT, error) && fill(&query, view->table, error);
}

static bool show_by_test(View *view, ClassTable *fill, int usual_test, Error *error) {
    if (!view->log.assessment_count)
        cli_note(_("The dataset '%s' has no tests; import grade sheets, or a table with an "
                   "assessment column."),
                 view->log.name);
    return show_table(view, fill, usual_test, error);
}

/* The last that the class sat; ALL_TESTS under --all, or when there is none. */
static int usual_test(View *view) {
    TestResults results;
    Error ignored; /* the arena remembers */
    return call_flag(view->call, "all") || !tests_mark(&view->log, &view->arena, &results, &ignored)
               ? ALL_TESTS
               : tests_latest(&results, tests_class_named(&results, view->class_name));
}

static bool show_tests(View *view, Error *error) {
    return show_by_test(view, class_table_tests, ALL_TESTS, error);
}

static bool show_scores(View *view, Error *error) {
    return show_by_test(view, class_table_scores, usual_test(view), error);
}

static bool show_own_scores(View *view, Error *error) {
    return show_by_test(view, class_table_scores, ALL_TESTS, error);
}

static bool show_lesson(View *view, Error *error) {
    return show_table(view, class_table_lesson, usual_test(view), error);
}

static bool show_options(View *view, Error *error) {
    if (!view->log.choice)
        cli_note(_("The dataset '%s' does not say what students chose; import letters with a row "
                   "of keys, or a choice column."),
                 view->log.name);
    return show_table(view, class_table_options, ALL_TESTS, error);
}

static bool show_mistakes(View *view, Error *error) {
    return show_table(view, class_table_mistakes, ALL_TESTS, error);
}

static bool show_progress(View *view, Error *error) {
    return show_table(view, class_table_curves, ALL_TESTS, error);
}

static bool show_alerts(View *view, Error *error) {
    return show_table(view, class_table_alerts, ALL_TESTS, error);
}

static bool show_groups(View *view, Error *error) {
    return show_table(view, class_table_groups, ALL_TESTS, error);
}

static bool analyse(View *view, ItemAnalysis *analysis, Error *error) {
    return items_analyse(&view->log, view->class_name, &view->arena, analysis, cli_progress(),
                         error) &&
           view_output(view, TABLE_TEXT, error);
}

static bool show_questions(View *view, Error *error) {
    ItemAnalysis analysis;
    if (!analyse(view, &analysis, error))
        return false;
    tables_questions(view->table, &view->insight, &analysis);
    return true;
}

static bool show_reliability(View *view, Error *error) {
    ItemAnalysis analysis;
    if (!analyse(view, &analysis, error))
        return false;
    tables_reliability(view->table, &view->log, &analysis);
    return true;
}

static bool tests(Call *call, Error *error) {
    return view_run_on_log(call, show_tests, error);
}

static bool scores(Call *call, Error *error) {
    return view_run_on_log(call, show_scores, error);
}

static bool own_scores(Call *call, Error *error) {
    return view_run_on_log(call, show_own_scores, error);
}

static bool lesson(Call *call, Error *error) {
    return view_run_on_log(call, show_lesson, error);
}

static bool options(Call *call, Error *error) {
    return view_run_on_log(call, show_options, error);
}

static bool mistakes(Call *call, Error *error) {
    return view_run_on_log(call, show_mistakes, error);
}

static bool progress(Call *call, Error *error) {
    return view_run(call, NULL, show_progress, error);
}

static bool summary(Call *call, Error *error) {
    return view_run(call, NULL, show_summary, error);
}

static bool alerts(Call *call, Error *error) {
    return view_run(call, NULL, show_alerts, error);
}

static bool groups(Call *call, Error *error) {
    return view_run(call, NULL, show_groups, error);
}

static bool questions(Call *call, Error *error) {
    return view_run(call, NULL, show_questions, error);
}

static bool reliability(Call *call, Error *error) {
    return view_run_on_log(call, show_reliability, error);
}

static const Option WITH_NAMES[] = {OPTION_CLASS, OPTION_PSEUDONYMS, OPTIONS_VIEW, {0}};
static const Option WITHOUT_MODEL[] = {OPTION_CLASS, OPTIONS_TABLE, {0}};

const Verb CLASS_SUMMARY_VERB = {
    "class summary",
    "DATASET",
    N_("list a class's concepts, the weakest first"),
    "class summary grade5",
    (const Option[]){OPTION_CLASS, OPTIONS_VIEW, {0}},
    summary,
};

// clang-format off
#define OPTION_TEST {"test", "NAME", N_("only this test")}
#define OPTIONS_LATEST_TEST {"test", "NAME", N_("this test, and not the latest")}, \
    {"all", NULL, N_("every test")}
#define OPTION_TOGETHER {"together", NULL, N_("take the classes as one")}
// clang-format on

const Verb CLASS_TESTS_VERB = {
    "class tests",
    "DATASET",
    N_("show each test's mean, spread, rates and bands, class by class"),
    "class tests grade5",
    (const Option[]){OPTION_TEST, OPTION_CLASS, OPTION_TOGETHER, OPTIONS_TABLE, {0}},
    tests,
};

const Verb CLASS_SCORES_VERB = {
    "class scores",
    "DATASET",
    N_("list each student's total, rank and change in a test"),
    "class scores grade5",
    (const Option[]){OPTIONS_LATEST_TEST, OPTION_CLASS, OPTION_PSEUDONYMS, OPTIONS_TABLE, {0}},
    scores,
};

const Verb CLASS_LESSON_VERB = {
    "class lesson",
    "DATASET",
    N_("list a test's questions by the marks lost, wrong keys first"),
    "class lesson grade5",
    (const Option[]){OPTIONS_LATEST_TEST, OPTION_CLASS, OPTIONS_TABLE, {0}},
    lesson,
};

const Verb CLASS_OPTIONS_VERB = {
    "class options",
    "DATASET",
    N_("show who chose each option of each question"),
    "class options grade5",
    (const Option[]){OPTION_TEST, OPTION_CLASS, OPTION_PSEUDONYMS, OPTIONS_TABLE, {0}},
    options,
};

const Verb CLASS_PROGRESS_VERB = {
    "class progress",
    "DATASET",
    N_("show each class's marks and mastery on each concept over time"),
    "class progress grade5",
    (const Option[]){{"concept", "NAME", N_("only this concept")},
                     OPTION_CLASS,
                     OPTION_TOGETHER,
                     OPTIONS_TABLE,
                     {0}},
    progress,
};

const Verb STUDENT_TESTS_VERB = {
    "student tests",
    "DATASET STUDENT",
    N_("list a student's totals and ranks, test by test"),
    "student tests grade5 001",
    (const Option[]){OPTIONS_TABLE, {0}},
    own_scores,
};

const Verb STUDENT_MISTAKES_VERB = {
    "student mistakes",
    "DATASET STUDENT",
    N_("list a student's wrong answers, the latest first"),
    "student mistakes grade5 001",
    (const Option[]){OPTIONS_TABLE, {0}},
    mistakes,
};

const Verb CLASS_ALERTS_VERB = {
    "class alerts",
    "DATASET",
    N_("list what most needs acting on, and why"),
    "class alerts grade5",
    (const Option[]){{"all", NULL, N_("list every alert, and not only the most urgent")},
                     OPTION_CLASS,
                     OPTION_PSEUDONYMS,
                     OPTIONS_VIEW,
                     {0}},
    alerts,
};

const Verb CLASS_GROUPS_VERB = {
    "class groups",        "DATASET",  N_("group the students who need the same concept"),
    "class groups grade5", WITH_NAMES, groups,
};

const Verb CLASS_QUESTIONS_VERB = {
    "class questions",
    "DATASET",
    N_("show each question's facility, difficulty, discrimination, fit and flags"),
    "class questions grade5",
    WITHOUT_MODEL,
    questions,
};

const Verb CLASS_RELIABILITY_VERB = {
    "class reliability",
    "DATASET",
    N_("show each test's reliability (Cronbach's alpha)"),
    "class reliability grade5",
    WITHOUT_MODEL,
    reliability,
};
