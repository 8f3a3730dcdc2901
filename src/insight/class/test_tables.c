/* The tables that need only marks. */
#include "data/ease.h"
#include "insight/class/options.h"
#include "insight/class/tables.h"
#include "insight/tables.h"

static bool check_class(const ClassQuery *query, Error *error) {
    int *students, count;
    return class_members(query->log, query->class_name, query->arena, &students, &count, error);
}

static bool is_wanted(const ClassQuery *query, int test) {
    return query->test == ALL_TESTS || query->test == test;
}

static void add_summary(Table *table, const TestResults *results, const TestSummary *summary) {
    cell_assessment(table, results->log, summary->test);
    table_text(table, summary->class == ALL_CLASSES ? NULL : results->classes[summary->class]);
    table_integer(table, summary->students);
    const double figures[] = {summary->mean,
                              summary->maximum,
                              summary->share,
                              summary->deviation,
                              summary->lowest,
                              summary->median,
                              summary->highest,
                              tests_rate(summary, BAND_PASS),
                              tests_rate(summary, BAND_EXCELLENT)};
    for (int i = 0; i < COUNT_OF(figures); i++)
        table_real(table, figures[i]);
    for (int band = 0; band < BAND_COUNT; band++)
        table_integer(table, summary->bands[band]);
    table_integer(table, summary->absent);
    cell_date(table, results->log->assessments[summary->test].time);
}

bool class_table_tests(const ClassQuery *query, Table *table, Error *error) {
    static const Column COLUMNS[] = {
        {"assessment", 0}, {"class", 0},     {"students", 0}, {"mean", 4},    {"maximum", 1},
        {"share", 4},      {"deviation", 2}, {"lowest", 1},   {"median", 2},  {"highest", 1},
        {"passed", 4},     {"excellent", 4}, {"from_0", 0},   {"from_40", 0}, {"from_60", 0},
        {"from_70", 0},    {"from_85", 0},   {"absent", 0},   {"date", 0}};
    TestResults results;
    if (!check_class(query, error) || !tests_mark(query->log, query->arena, &results, error))
        return false;
    int class = tests_class_named(&results, query->class_name);
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int test = 0; test < query->log->assessment_count; test++) {
        const TestResult *result = &results.tests[test];
        const TestSummary *chosen = tests_summary(&results, test, class);
        if (!chosen || !is_wanted(query, test))
            continue;
        if (query->together || class != ALL_CLASSES)
            add_summary(table, &results, chosen);
        else
            for (int i = 0; i < result->class_count; i++)
                add_summary(table, &results, &result->classes[i]);
    }
    return true;
}

static const Column SCORE_COLUMNS[] = {
    {"assessment", 0}, {"student", 0}, {"name", 0},      {"class", 0},          {"absent", 0},
    {"points", 2},     {"maximum", 1}, {"share", 4},     {"class_mean", 2},     {"rank", 0},
    {"class_rank", 0}, {"change", 4},  {"rank_gain", 0}, {"class_rank_gain", 0}};
enum { CELLS_OF_AN_ABSENCE = 5 };

static void add_score(Table *table, const TestResults *results, const TestScore *score) {
    const TestScore *before = tests_score_before(results, score);
    cell_assessment(table, results->log, score->test);
    cell_student(table, results->log, score->student);
    table_text(table, results->classes[score->class]);
    table_integer(table, 0);
    table_real(table, score->points);
    table_real(table, score->maximum);
    table_real(table, score_share(score));
    table_real(table, tests_summary(results, score->test, score->class)->mean);
    table_integer(table, score->rank);
    table_integer(table, score->class_rank);
    table_real(table, score_change(results, score));
    if (before) {
        table_integer(table, before->rank - score->rank);
        table_integer(table, before->class_rank - score->class_rank);
    } else {
        table_text(table, NULL);
        table_text(table, NULL);
    }
}

static void add_absence(Table *table, const Log *log, const Absence *absence) {
    cell_assessment(table, log, absence->assessment);
    table_text(table, absence->id);
    table_text(table, absence->name);
    table_text(table, absence->group);
    table_integer(table, 1);
    for (int i = CELLS_OF_AN_ABSENCE; i < COUNT_OF(SCORE_COLUMNS); i++)
        table_text(table, NULL);
}

bool class_table_scores(const ClassQuery *query, Table *table, Error *error) {
    const Log *log = query->log;
    TestResults results;
    if (!check_class(query, error) || !tests_mark(log, query->arena, &results, error))
        return false;
    int class = tests_class_named(&results, query->class_name);
    table_columns(table, SCORE_COLUMNS, COUNT_OF(SCORE_COLUMNS));
    for (int test = 0; test < log->assessment_count; test++) {
        if (!is_wanted(query, test))
            continue;
        const TestSummary *summary = tests_summary(&results, test, class);
        for (int i = 0; summary && i < summary->students; i++)
            if (query->student < 0 || summary->scores[i]->student == query->student)
                add_score(table, &results, summary->scores[i]);
        for (int i = 0; i < results.tests[test].all.absent; i++) {
            const Absence *absence = &results.tests[test].absences[i];
            if ((query->student < 0 || absence->student == query->student) &&
                (!query->class_name || !strcmp(absence->group, query->class_name)))
                add_absence(table, log, absence);
        }
    }
    return true;
}

static void cell_given(Table *table, const char *text) {
    table_text(table, *text ? text : NULL);
}

static void add_question(Table *table, const Log *log, int question, const Item *item,
                         const QuestionAnswers *answers) {
    cell_name(table, &log->questions, question);
    cell_question_concepts(table, log, question);
    table_integer(table, item->students);
    table_real(table, item->full_marks);
    table_real(table, item->lost);
    table_real(table, item->facility);
    table_real(table, item->discrimination);
    cell_given(table, log->question_answer[question]);
    cell_name(table, &log->choices, item->likely_key);
    Buffer text = {0};
    for (const AnswerGroup *g = answers->groups; g < answers->groups + answers->group_count; g++) {
        buffer_add_text(&text, text.size ? "; " : "");
        options_add_label(log, g, &text);
        buffer_printf(&text, ": %d", g->count);
    }
    cell_buffer(table, &text);
    cell_given(table, log->question_text[question]);
}

bool class_table_lesson(const ClassQuery *query, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"question", 0},       {"concepts", 0}, {"students", 0},
                                     {"full_marks", 1},     {"lost", 2},     {"facility", 4},
                                     {"discrimination", 4}, {"key", 0},      {"likely_key", 0},
                                     {"answers", 0},        {"text", 0}};
    const Log *log = query->log;
    ItemAnalysis analysis;
    const QuestionAnswers *answers = options_gather(log, query->class_name, query->arena);
    int *order = ARENA_NEW(query->arena, int, log->questions.count);
    if (!items_analyse(log, query->class_name, query->arena, &analysis, query->progress, error))
        return false;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int count = items_plan_lesson(log, &analysis, query->test, order); count--; order++)
        add_question(table, log, *order, &analysis.items[*order], &answers[*order]);
    return true;
}

static void add_option(Table *table, const Log *log, int question, const AnswerGroup *group,
                       int likely_key) {
    Buffer who = {0};
    for (int i = 0; i < group->count; i++)
        buffer_printf(&who, "%s%s", i ? ";" : "", log->students.text[group->answers[i].student]);
    cell_name(table, &log->questions, question);
    cell_name(table, &log->choices, group->answers->choice);
    table_integer(table, group->count);
    table_real(table, group->answers->points);
    table_integer(table, group->answers->choice == likely_key);
    cell_buffer(table, &who);
}

bool class_table_options(const ClassQuery *query, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"question", 0}, {"option", 0},     {"students", 0},
                                     {"points", 1},   {"likely_key", 0}, {"chosen_by", 0}};
    const Log *log = query->log;
    const QuestionAnswers *answers = options_gather(log, query->class_name, query->arena);
    const int *keys = keys_check(log, query->arena);
    if (!check_class(query, error))
        return false;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int q = 0; q < log->questions.count; q++)
        for (int g = 0; is_wanted(query, log->assessment[q]) && g < answers[q].group_count; g++)
            if (options_is_choice(&answers[q].groups[g]))
                add_option(table, log, q, &answers[q].groups[g], keys[q]);
    return true;
}

bool class_table_mistakes(const ClassQuery *query, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"question", 0},       {"concepts", 0}, {"points", 2},
                                     {"maximum", 1},        {"choice", 0},   {"key", 0},
                                     {"class_facility", 4}, {"date", 0},     {"text", 0}};
    const Log *log = query->log;
    const Ease *ease = ease_count(log, log->student_group[query->student], query->arena);
    size_t *mistakes;
    int count = options_list_mistakes(log, query->student, query->arena, &mistakes);
    if (!arena_ok(query->arena, error))
        return false;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (const size_t *i = mistakes; i < mistakes + count; i++) {
        int question = log->question[*i];
        cell_name(table, &log->questions, question);
        cell_question_concepts(table, log, question);
        table_real(table, log_points(log, *i));
        table_real(table, log_maximum(log, *i));
        cell_name(table, &log->choices, log->choice ? log->choice[*i] : -1);
        cell_given(table, log->question_answer[question]);
        table_real(table, ease_share(ease[question]));
        cell_date(table, log->time ? log->time[*i] : NAN);
        cell_given(table, log->question_text[question]);
    }
    return true;
}
