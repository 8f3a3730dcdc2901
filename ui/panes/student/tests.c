/* The student's tests beside their class's, and their wrong answers. */
#include "base/text.h"
#include "ui/panes/student/student.h"

enum { CELL_WIDTH = 6, WIDEST_LABEL = 20 };

static const TestResults *results_of(const Profile *profile) {
    return &measured_under(profile)->tests;
}

int student_test_in_view(const Profile *profile) {
    const Log *log = profile->head.log;
    if (profile->at.after < 0)
        return profile->test_count ? profile->tests[profile->test_count - 1] : -1;
    return log->assessment[log_history(log, profile->at.student).question[profile->at.after]];
}

static void add_title(const StudentPane *pane, int test, Buffer *out) {
    const Profile *profile = profile_of(pane);
    const Log *log = profile->head.log;
    student_add_name(pane, out);
    if (test < 0)
        return;
    const TestScore *score = tests_score(results_of(profile), profile->at.student, test);
    if (!score) {
        buffer_printf(out, _(": missed %s"), log->assessments[test].name);
        return;
    }
    const TestSummary *class = tests_summary(results_of(profile), test, score->class);
    buffer_printf(out, _(": %g/%g in %s, rank %d of %d"), score->points, score->maximum,
                  log->assessments[test].name, score->class_rank, class->students);
}

static void draw_test(const Profile *profile, int test, bool in_view, Rect column) {
    const TestResults *results = results_of(profile);
    const Log *log = results->log;
    int student = profile->at.student;
    double time = log->assessments[test].time;
    const TestScore *score = tests_score(results, student, test);
    const TestSummary *class =
        tests_summary(results, test, tests_class_named(results, log_class_at(log, student, time)));
    draw_right(column, in_view ? STYLE_ACCENT | STYLE_BOLD | STYLE_UNDERLINE : STYLE_DIM,
               tick_of_occasion(test, time).label);
    Buffer figure = {0};
    add_share(&figure, score ? score_share(score) : NAN);
    draw_right(rect_row(column, 1),
               score ? style_level(score_share(score)) | STYLE_BOLD : STYLE_DIM,
               score ? buffer_text(&figure) : _("away"));
    buffer_truncate(&figure, 0);
    add_share(&figure, class ? class->share : NAN);
    draw_right(rect_row(column, 2), STYLE_DIM, buffer_text(&figure));
    buffer_free(&figure);
}

void student_draw_tests(const StudentPane *pane, Rect box) {
    const Profile *profile = profile_of(pane);
    int test = student_test_in_view(profile);
    Buffer title = {0};
    add_title(pane, test, &title);
    Rect area = draw_box(box, buffer_text(&title), false);
    buffer_free(&title);
    const char *labels[] = {_("date"), _("marks"), _("class")};
    Rect side = rect_cut_left(&area, width_of_texts(labels, COUNT_OF(labels), 1, area.width) + 1);
    rect_cut_left(&side, 1);
    for (int row = 0; row < COUNT_OF(labels); row++)
        draw_text(rect_row(side, row), STYLE_DIM | STYLE_BOLD, labels[row]);
    int first = MAX(0, profile->test_count - area.width / CELL_WIDTH);
    while (first && test >= 0 && profile->tests[first] > test)
        first--;
    for (int i = first; i < profile->test_count && area.width >= CELL_WIDTH; i++)
        draw_test(profile, profile->tests[i], profile->tests[i] == test,
                  rect_cut_left(&area, CELL_WIDTH));
}

enum { QUESTION, MARKS, REMARK, COLUMN_COUNT };

/* How many in the class made that choice; 0 until that is known. */
static int choosers(const StudentPane *pane, int question, int choice) {
    const Classmates *class = pane->classmates.shown;
    for (int g = 0; class && g < class->answers[question].group_count; g++)
        if (class->answers[question].groups[g].answers->choice == choice)
            return class->answers[question].groups[g].count;
    return 0;
}

static void add_remark(const StudentPane *pane, size_t response, Buffer *out) {
    const Log *log = profile_of(pane)->head.log;
    int question = log->question[response], choice = log->choice ? log->choice[response] : -1;
    int others = choice < 0 ? 0 : choosers(pane, question, choice) - 1;
    if (choice >= 0 && choice == measured_under(profile_of(pane))->keys[question])
        buffer_add_text(out, _("wrong key"));
    else if (others > 0)
        buffer_printf(out, _("%s, as %d did"), log->choices.text[choice], others);
    else if (choice >= 0)
        buffer_printf(out, _("chose %s"), log->choices.text[choice]);
    else if (log->blank && log->blank[response])
        buffer_add_text(out, _("left blank"));
    else
        add_question_concepts(log, question, out);
}

static void text(void *context, int row, int column, Buffer *out) {
    const Log *log = profile_of(context)->head.log;
    size_t response = profile_of(context)->mistakes[row];
    if (column == QUESTION)
        add_question_label(log, log->question[response], out);
    else if (column == MARKS)
        add_marks(out, log_points(log, response), log_maximum(log, response));
    else
        add_remark(context, response, out);
}

void student_bind_mistakes(StudentPane *pane) {
    const Profile *profile = profile_of(pane) ? profile_of(pane) : &(Profile){0};
    ListColumn *columns = pane->mistake_columns;
    List *list = &pane->lists[PART_MISTAKES];
    columns[QUESTION] = columns[MARKS] = (ListColumn){.width = 1};
    columns[MARKS].numeric = true;
    Buffer cell = {0};
    for (int row = 0; row < MIN(profile->mistake_count, 64); row++)
        for (int column = QUESTION; column < REMARK; column++) {
            buffer_truncate(&cell, 0);
            text(pane, row, column, &cell);
            int width = text_width(buffer_text(&cell));
            columns[column].width = CLAMP(width, columns[column].width, WIDEST_LABEL);
        }
    buffer_free(&cell);
    list->empty = _("No wrong answers.");
    list_set(list, (ListSource){columns, COLUMN_COUNT, profile->mistake_count, pane, .text = text});
    if (!profile->mistake_count ||
        memcmp(profile->head.request, &pane->wanted, sizeof pane->wanted) != 0)
        return; /* a key that is held down has moved the cursor on */
    int selected = 0;
    for (int row = 0; profile->answer >= 0 && row < profile->mistake_count; row++)
        if (profile->mistakes[row] ==
            profile->head.log->first[profile->at.student] + profile->answer)
            selected = row;
    list_select(list, selected);
}
