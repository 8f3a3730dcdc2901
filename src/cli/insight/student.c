/* The Student pane's views. */
#include "cli/insight/view.h"
#include "insight/student/advice.h"
#include "insight/student/explain.h"

#include <math.h>

/* --after, or all of the student's answers. */
static bool read_moment(const View *view, int *after, Error *error) {
    *after = log_history(&view->log, view->student).count;
    return call_integer(view->call, "after", 0, *after, after, error);
}

static bool measure(View *view, int *after, StudentMastery *mastery, Error *error) {
    return read_moment(view, after, error) &&
           mastery_of_student(&view->insight, view->student, *after, &view->arena, mastery, error);
}

/* The concept of the third operand or, without one, each that the student has answered. */
static bool choose_concepts(View *view, int *after, int **concepts, int *count, Error *error) {
    StudentMastery mastery;
    *concepts = ARENA_NEW(&view->arena, int, view->log.concepts.count + 1);
    *count = 1;
    if (!arena_ok(&view->arena, error) || !measure(view, after, &mastery, error))
        return false;
    if (view->call->operand_count > 2)
        return view_find_concept(view, view->call->operands[2], *concepts, error);
    *count = mastery.seen;
    for (int i = 0; i < mastery.seen; i++)
        (*concepts)[i] = mastery.concepts[i].now.concept;
    return true;
}

static bool show_mastery(View *view, Error *error) {
    StudentMastery mastery;
    int after;
    if (!measure(view, &after, &mastery, error) || !view_output(view, TABLE_TEXT, error))
        return false;
    tables_student(view->table, &view->log, &mastery);
    return true;
}

static bool show_timeline(View *view, Error *error) {
    int after, *concepts, count;
    Timeline *timelines;
    if (!choose_concepts(view, &after, &concepts, &count, error) ||
        !mastery_timelines(&view->insight, view->student, &view->arena, &timelines, error) ||
        !view_output(view, TABLE_TEXT, error))
        return false;
    tables_timelines(view->table, &view->log, timelines, concepts, count);
    return true;
}

/* The question of the third operand or, without one, the student's own answer at --after + 1. */
static bool choose_question(View *view, int *after, int *question, Error *error) {
    Responses history = log_history(&view->log, view->student);
    if (view->call->operand_count > 2)
        return read_moment(view, after, error) &&
               view_find_question(view, view->call->operands[2], question, error);
    *after = (int)history.count - 1;
    if (!call_integer(view->call, "after", 0, *after, after, error))
        return false;
    *question = history.question[*after];
    *after = insight_moment_before(&view->insight, view->student, *after);
    return true;
}

static bool add_concept_bars(View *view, Error *error) {
    int after;
    ConceptBars bars;
    if (view->insight.tracer || view->call->operand_count > 2)
        return error_usage(error, _("--concepts takes a dataset and a student, and no question"));
    if (!read_moment(view, &after, error) ||
        !explain_concepts(&view->insight, view->student, after, &view->arena, &bars, error))
        return false;
    tables_start_terms(view->table);
    for (int i = 0; i < bars.count; i++)
        tables_term(view->table, &view->log, -1, bars.p[i], &bars.terms[i]);
    return true;
}

static bool show_explanation(View *view, Error *error) {
    int after, question;
    Explanation explanation;
    if (call_flag(view->call, "concepts"))
        return view_output(view, TABLE_TEXT, error) && add_concept_bars(view, error);
    if (!choose_question(view, &after, &question, error) ||
        !explain_prediction(&view->insight, view->student, after, question, &view->arena,
                            &explanation, error) ||
        !view_output(view, TABLE_TEXT, error))
        return false;
    cli_note("%s", explanation.reading);
    tables_explanation(view->table, &view->log, question, &explanation);
    return true;
}

static bool show_advice(View *view, Error *error) {
    static const Column COLUMNS[] = {{"concept", 0}, {"mastery", 4}, {"question", 0}, {"p", 4},
                                     {"text", 0},    {"low", 4},     {"high", 4}};
    StudentMastery mastery;
    Advice advice;
    int after;
    if (!measure(view, &after, &mastery, error) ||
        !advice_practise(&view->insight, view->student, after, &mastery, &advice, error) ||
        !VIEW_TABLE(view, COLUMNS, error))
        return false;
    if (mastery.seen && !advice.count)
        cli_note(_("Every concept seen so far is secure."));
    for (int i = 0; i < advice.count; i++) {
        const Practice *practice = &advice.items[i];
        cell_name(view->table, &view->log.concepts, practice->concept);
        table_real(view->table, practice->mastery);
        cell_name(view->table, &view->log.questions, practice->question);
        table_real(view->table, practice->p);
        table_text(view->table, view->log.question_text[practice->question]);
        table_real(view->table, mastery.concepts[i].now.low);
        table_real(view->table, mastery.concepts[i].now.high);
    }
    return true;
}

static bool show_what_if(View *view, Error *error) {
    static const Column COLUMNS[] = {{"concept", 0},  {"mastery", 4}, {"if_right", 4},
                                     {"if_wrong", 4}, {"low", 4},     {"high", 4}};
    const char *id = call_text(view->call, "question", NULL);
    int after, *concepts, count, question = -1;
    if ((id && !view_find_question(view, id, &question, error)) ||
        !choose_concepts(view, &after, &concepts, &count, error) ||
        !VIEW_TABLE(view, COLUMNS, error))
        return false;
    WhatIf *what_ifs = ARENA_NEW(&view->arena, WhatIf, count);
    if (!arena_ok(&view->arena, error) ||
        !advice_what_if(&view->insight, view->student, after, concepts, count, question, what_ifs,
                        error))
        return false;
    for (int i = 0; i < count; i++) {
        WhatIf what_if = what_ifs[i];
        cell_name(view->table, &view->log.concepts, concepts[i]);
        table_real(view->table, what_if.now);
        table_real(view->table, what_if.if_right);
        table_real(view->table, what_if.if_wrong);
        table_real(view->table, what_if.low);
        table_real(view->table, what_if.high);
    }
    return true;
}

static bool mastery(Call *call, Error *error) {
    return view_run(call, call->operands[1], show_mastery, error);
}

static bool timeline(Call *call, Error *error) {
    return view_run(call, call->operands[1], show_timeline, error);
}

static bool explain(Call *call, Error *error) {
    return view_run(call, call->operands[1], show_explanation, error);
}

static bool advice(Call *call, Error *error) {
    return view_run(call, call->operands[1], show_advice, error);
}

static bool what_if(Call *call, Error *error) {
    return view_run(call, call->operands[1], show_what_if, error);
}

// clang-format off
#define OPTION_AFTER {"after", "N", N_("as things stood after the student's first N answers")}
// clang-format on

static const Option AT_A_MOMENT[] = {OPTION_AFTER, OPTION_PSEUDONYMS, OPTIONS_VIEW, {0}};

const Verb STUDENT_MASTERY_VERB = {
    "student mastery",
    "DATASET STUDENT",
    N_("show a student's mastery and trends, the weakest first"),
    "student mastery grade5 007",
    AT_A_MOMENT,
    mastery,
};

const Verb STUDENT_TIMELINE_VERB = {
    "student timeline",
    "DATASET STUDENT [CONCEPT]",
    N_("show a student's mastery after each answer or assessment"),
    "student timeline grade5 007 Fractions",
    (const Option[]){OPTION_PSEUDONYMS, OPTIONS_VIEW, {0}},
    timeline,
};

const Verb STUDENT_EXPLAIN_VERB = {
    "student explain",
    "DATASET STUDENT [QUESTION]",
    N_("explain a prediction by ability, difficulty and discrimination"),
    "student explain grade5 007 q12",
    (const Option[]){{"concepts", NULL, N_("a row for each of the student's concepts instead")},
                     OPTION_AFTER,
                     OPTION_PSEUDONYMS,
                     OPTIONS_VIEW,
                     {0}},
    explain,
};

const Verb STUDENT_ADVICE_VERB = {
    "student advice",
    "DATASET STUDENT",
    N_("suggest what a student should practise next"),
    "student advice grade5 007",
    AT_A_MOMENT,
    advice,
};

const Verb STUDENT_WHAT_IF_VERB = {
    "student what-if",
    "DATASET STUDENT [CONCEPT]",
    N_("show mastery if the next answer is right, and if it is wrong"),
    "student what-if grade5 007 Fractions",
    (const Option[]){{"question", "ID", N_("the next question (default: a typical one)")},
                     OPTION_AFTER,
                     OPTION_PSEUDONYMS,
                     OPTIONS_VIEW,
                     {0}},
    what_if,
};
