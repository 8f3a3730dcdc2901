/* The list of students, one student's answers, and moving among them. */
#include "ui/panes/student/student.h"

enum { STUDENT_NAME, STUDENT_ANSWERS, STUDENT_CLASS, WIDEST_CLASS = 8 };

static double student_number(void *context, int row, int column UNUSED) {
    return log_history(((const StudentPane *)context)->log, row).count;
}

static void student_text(void *context, int row, int column, Buffer *out) {
    const StudentPane *pane = context;
    if (column == STUDENT_NAME)
        shared_add_student_name(pane->app, pane->log, row, out);
    else if (column == STUDENT_CLASS)
        buffer_add_text(out, pane->log->student_group[row]);
    else
        buffer_printf(out, "%zu", log_history(pane->log, row).count);
}

/* While names are hidden, the order of the class list is too. */
void history_bind_students(StudentPane *pane) {
    const Log *log = pane->log;
    List *list = &pane->lists[PART_STUDENTS];
    if (!log) {
        list_set(list, (ListSource){0});
        return;
    }
    ListColumn *columns = pane->student_columns;
    columns[STUDENT_NAME] = (ListColumn){N_("student"), 0, false};
    columns[STUDENT_ANSWERS] = (ListColumn){N_("answers"), 5, true};
    columns[STUDENT_CLASS] = (ListColumn){
        N_("class"), width_of_texts(log->student_group, log->students.count, 1, WIDEST_CLASS),
        false};
    list->sorted_by = shared_names_hidden(pane->app) ? 1 + STUDENT_NAME : 0;
    list_set(list, (ListSource){columns, STUDENT_CLASS + log_has_classes(log), log->students.count,
                                pane, student_text, .number = student_number});
}

enum { ANSWER_POSITION, ANSWER_RESULT, ANSWER_QUESTION, ANSWER_CONCEPTS, ANSWER_DATE };
static const ListColumn ANSWER_COLUMNS[] = {{N_("no."), 5, true},
                                            {N_("result"), 5, false},
                                            {N_("question"), 0, false},
                                            {N_("concepts"), 0, false},
                                            {N_("date"), 10, true}};

static Responses history_shown(const StudentPane *pane) {
    return log_history(pane->log, pane->wanted.student);
}

static double answer_number(void *context UNUSED, int row, int column UNUSED) {
    return row;
}

static void answer_text(void *context, int row, int column, Buffer *out) {
    const StudentPane *pane = context;
    Responses history = history_shown(pane);
    size_t response = pane->log->first[pane->wanted.student] + row;
    if (column == ANSWER_POSITION)
        buffer_printf(out, "%d", row + 1);
    else if (column == ANSWER_RESULT && history.points)
        add_marks(out, log_points(pane->log, response), log_maximum(pane->log, response));
    else if (column == ANSWER_RESULT)
        buffer_add_text(out, history.correct[row] ? _("right") : _("wrong"));
    else if (column == ANSWER_QUESTION)
        add_question_label(pane->log, history.question[row], out);
    else if (column == ANSWER_CONCEPTS)
        add_question_concepts(pane->log, history.question[row], out);
    else
        add_day(out, history.time[row]);
}

static Style answer_style(void *context, int row, int column) {
    if (column == ANSWER_RESULT)
        return history_shown(context).correct[row] ? STYLE_GOOD : STYLE_BAD;
    return column == ANSWER_POSITION || column == ANSWER_DATE ? STYLE_DIM : STYLE_PLAIN;
}

static bool is_dated(Responses history) {
    return history.time && history.count && time_is_date(history.time[history.count - 1]);
}

static void bind_answers(StudentPane *pane) {
    Responses history =
        pane->log && pane->wanted.student >= 0 ? history_shown(pane) : (Responses){0};
    List *list = &pane->lists[PART_ANSWERS];
    list_set(list, (ListSource){ANSWER_COLUMNS, ANSWER_DATE + is_dated(history), (int)history.count,
                                pane, answer_text, answer_number, .style = answer_style});
    list_select(list, (int)history.count - 1);
}

void history_show_student(StudentPane *pane, int student) {
    pane->wanted = (StudentCursor){student, ALL_ANSWERS, -1, -1};
    shared_choose_student(pane->app, student);
    if (list_row(&pane->lists[PART_STUDENTS]) != student)
        list_select(&pane->lists[PART_STUDENTS], student);
    bind_answers(pane);
}

static int concept_shown(const StudentPane *pane) {
    const Profile *profile = pane->profile.shown;
    return pane->wanted.concept < 0 && profile ? profile->at.concept : pane->wanted.concept;
}

void history_show_answer(StudentPane *pane, int position) {
    Responses history = history_shown(pane);
    int student = pane->wanted.student, concept = concept_shown(pane);
    list_select(&pane->lists[PART_ANSWERS], MIN(position, (int)history.count - 1));
    if (position >= (int)history.count) {
        pane->wanted = (StudentCursor){student, ALL_ANSWERS, concept, -1};
        return;
    }
    int question = history.question[position];
    pane->wanted = (StudentCursor){
        student, position, question_tests(pane->log, question, concept) ? concept : -1, question};
}

void history_step(StudentPane *pane, int direction, bool within_concept) {
    Responses history = history_shown(pane);
    int position = (pane->wanted.after < 0 ? (int)history.count : pane->wanted.after) + direction;
    while (within_concept && position >= 0 && position < (int)history.count &&
           !question_tests(pane->log, history.question[position], concept_shown(pane)))
        position += direction;
    if (position >= 0)
        history_show_answer(pane, position);
    else
        app_status(pane->app, _("There is no earlier answer."));
}

/* To the first mistake of the test before or after, or to its first answer if it has none. */
void history_step_test(StudentPane *pane, int direction) {
    Responses history = history_shown(pane);
    const Insight *insight = &((const Measured *)pane->model.shown)->head.insight;
    int count = (int)history.count, now = pane->wanted.after < 0 ? count : pane->wanted.after;
    int before = -1, start = 0, end = 0;
    for (; start < count && (end = insight_step_end(insight, &history, start)) <= now; start = end)
        before = start;
    start = direction < 0 ? before : start < count ? end : count;
    if (start < 0) {
        app_status(pane->app, _("There is no earlier answer."));
        return;
    }
    int mistake = start;
    end = start < count ? insight_step_end(insight, &history, start) : count;
    while (mistake < end && history.correct[mistake])
        mistake++;
    history_show_answer(pane, mistake < end ? mistake : start);
}
