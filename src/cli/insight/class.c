/* The Class pane's lists. */
#include "cli/insight/view.h"

static bool summarise(View *view, ClassMastery *mastery, ClassSummary *summary, Error *error) {
    return mastery_of_class(&view->insight, view->class_name, &view->arena, mastery, cli_progress(),
                            error) &&
           class_summarise(mastery, view->class_name, &view->arena, summary, error) &&
           view_output(view, TABLE_TEXT, error);
}

static bool show_summary(View *view, Error *error) {
    ClassMastery mastery;
    ClassSummary summary;
    if (!summarise(view, &mastery, &summary, error))
        return false;
    tables_class_concepts(view->table, &view->log, &summary);
    return true;
}

static bool show_alerts(View *view, Error *error) {
    ClassMastery mastery;
    ClassSummary summary;
    if (!summarise(view, &mastery, &summary, error))
        return false;
    tables_class_alerts(view->table, &view->log, &summary);
    return true;
}

static bool show_groups(View *view, Error *error) {
    ClassMastery mastery;
    ClassSummary summary;
    if (!summarise(view, &mastery, &summary, error))
        return false;
    tables_class_groups(view->table, &mastery, &summary);
    return true;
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

const Verb CLASS_ALERTS_VERB = {
    "class alerts",        "DATASET",  N_("list the students who are stuck or slipping, and why"),
    "class alerts grade5", WITH_NAMES, alerts,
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
