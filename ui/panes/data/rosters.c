/* The current dataset's tests, and its students. */
#include "formats/cells/dates.h"
#include "ui/panes/data/data.h"

enum { TEST_NAME, TEST_DATE, TEST_QUESTIONS, TEST_RESPONSES };
enum { STUDENT_NAME, STUDENT_ID, STUDENT_CLASS, STUDENT_RESPONSES };

static double test_number(void *context, int row, int column) {
    const TestCount *count = &((DataPane *)context)->statistics.tests[row];
    return column == TEST_QUESTIONS ? count->questions : (double)count->answers;
}

static void test_text(void *context, int row, int column, Buffer *out) {
    const Assessment *test = &((DataPane *)context)->log->assessments[row];
    if (column == TEST_NAME)
        buffer_add_text(out, test->name);
    else if (column == TEST_DATE)
        date_add_text(out, floor(test->time / 86400) * 86400);
    else
        buffer_printf(out, "%.0f", test_number(context, row, column));
}

static double student_number(void *context, int row, int column UNUSED) {
    return (double)log_history(((DataPane *)context)->log, row).count;
}

static void student_text(void *context, int row, int column, Buffer *out) {
    const DataPane *pane = context;
    if (column == STUDENT_NAME)
        shared_add_student_name(pane->app, pane->log, row, out);
    else if (column == STUDENT_ID)
        buffer_add_text(out, shared_names_hidden(pane->app) ? "" : pane->log->students.text[row]);
    else if (column == STUDENT_CLASS)
        buffer_add_text(out, pane->log->student_group[row]);
    else
        buffer_printf(out, "%.0f", student_number(context, row, column));
}

void rosters_show(DataPane *pane) {
    static const ListColumn TESTS[] = {{N_("Test"), 0, false},
                                       {N_("date"), 10, false},
                                       {N_("questions"), 9, true},
                                       {N_("responses"), 9, true}};
    static const ListColumn STUDENTS[] = {{N_("student"), 0, false},
                                          {N_("id"), 0, false},
                                          {N_("class"), 0, false},
                                          {N_("responses"), 9, true}};
    const Log *log = pane->log;
    list_set(&pane->test_list, (ListSource){TESTS, COUNT_OF(TESTS), log ? log->assessment_count : 0,
                                            pane, test_text, .number = test_number});
    list_set(&pane->student_list,
             (ListSource){STUDENTS, COUNT_OF(STUDENTS), log ? log->students.count : 0, pane,
                          student_text, .number = student_number});
    if (shared_names_hidden(pane->app)) /* the register's order would give them away */
        list_sort(&pane->student_list, STUDENT_NAME, false);
    pane->test_list.empty = log ? _("None yet; n makes one.") : "";
}
