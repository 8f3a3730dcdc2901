/* Moodle's quiz grades report: a row for each attempt, and columns such as "Q. 1 /1.00". In every
 * language, the names, the state and three times come first, then "Grade/9.00", any further grade
 * items, and the questions, whose slash follows a space. */
#include "base/i18n.h"
#include "formats/layouts/grid.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_LEAD = 6 }; /* the fewest columns before the total in a report left as it came */

static const char STARTED[] = "startedon|started|开始于|开始时间|開始於";
static const char TIMES[] =
    "completed|完成于|已完成|完成|完成时间|完成於|startedon|started|开始于|开始时间|開始於";

typedef struct {
    Columns columns;
    QuestionGrid grid;
    int total, started;
    bool certainty; /* the marks are certainty-based */
} Quiz;

/* Moodle parts no thousands, so "1,000" is one. */
static bool read_number(const char *text, double *number) {
    char word[WORD_SIZE], *comma = strchr(word_folded(text, word), ',');
    if (comma)
        *comma = '.';
    return number_read(word, number);
}

/* The slash before the full marks that end a header, or NULL. */
static const char *find_maximum(const char *header, double *maximum) {
    const char *slash = strrchr(header, '/');
    return slash && slash > header && read_number(slash + 1, maximum) ? slash : NULL;
}

static int total_column(const Row *header) {
    double maximum;
    for (int i = 0; i < header->count; i++) {
        const char *slash = find_maximum(header->cell[i], &maximum);
        if (slash)
            return strcspn(header->cell[i], "0123456789") > (size_t)(slash - header->cell[i]) ? i
                                                                                              : -1;
    }
    return -1;
}

static bool has_clock(const char *text) {
    const char *colon = strchr(text, ':');
    return colon && colon > text && isdigit((unsigned char)colon[-1]);
}

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    int total = total_column(header);
    if (columns_named(header, TIMES) >= 0)
        return (total >= 2 && total + 1 < row_width(header)) ||
               columns_named(header, "response1") >= 0;
    return total >= USUAL_LEAD && total + 1 < row_width(header) && row + 1 < intake->head_count &&
           has_clock(row_cell(header + 1, total - 3));
}

/* In a language whose months are not known, the attempts have no times. */
static int time_column(const Row *header, const Row *first, const char *names, int place) {
    double time;
    int named = columns_named(header, names);
    bool readable = has_clock(row_cell(first, place)) &&
                    date_read(&(DateReader){0}, row_cell(first, place), &time, &(Error){0});
    return named >= 0 ? named : readable ? place : -1;
}

static void find_columns(Intake *intake, Quiz *quiz) {
    const Row *header = &intake->head[intake->header];
    Columns *columns = &quiz->columns;
    int id = columns_named(header, "emailaddress|电子邮件地址|email|username|用户名|idnumber|学号");
    const Row *first = &intake->head[intake->header + (intake->header + 1 < intake->head_count)];
    for (int i = 0; id < 0 && i < quiz->total; i++)
        id = strchr(row_cell(first, i), '@') ? i : -1;
    layout_student_columns(intake, &(Row){header->cell, .count = quiz->total}, columns);
    layout_prefer(intake, columns, ROLE_STUDENT, id);
    layout_prefer(intake, columns, ROLE_TIME, time_column(header, first, TIMES, quiz->total - 2));
    quiz->started = intake_use(intake, time_column(header, first, STARTED, quiz->total - 3));
    if (!columns_have(columns, ROLE_SURNAME) && !columns_have(columns, ROLE_NAME)) {
        layout_prefer(intake, columns, ROLE_SURNAME, 0);
        layout_prefer(intake, columns, ROLE_GIVEN_NAME, 1);
    }
    intake_note_columns(intake, header, columns);
}

static bool find_questions(Intake *intake, Quiz *quiz) {
    const Row *header = &intake->head[intake->header];
    bool spaced = false;
    for (int i = quiz->total + 1; i < header->count; i++)
        spaced |= word_has(header->cell[i], " /|\n/");
    for (int i = quiz->total + 1; quiz->total >= 0 && i < header->count; i++) {
        double maximum;
        const char *cell = header->cell[i], *slash = find_maximum(cell, &maximum);
        if (!slash ||
            (spaced ? !isspace((unsigned char)slash[-1]) : strpbrk(cell, "0123456789") > slash))
            continue;
        const char *label = arena_copy(&intake->file_storage, cell, slash - cell - spaced);
        if (!arena_ok(&intake->file_storage, intake->error) ||
            !grid_add(intake, &quiz->grid, i, label, maximum))
            return false;
    }
    return quiz->grid.columns.count ||
           error_set(intake->error,
                     _("this Moodle report has no mark for each question; download "
                       "the quiz's grades report, with its marks for each question"));
}

/* The averages at the end have a label where the surname is, and nothing else before the total. */
static bool is_attempt(const Quiz *quiz, const Row *row) {
    bool described = false, marked = false;
    double number;
    for (int i = 1; i < quiz->total; i++)
        described |= !value_is_missing(row_cell(row, i));
    for (size_t i = 0; !marked && i < quiz->grid.columns.count; i++)
        marked = read_number(row_cell(row, quiz->grid.columns.items[i].column), &number);
    return described && marked;
}

/* With certainty, a right answer earns 1, 2 or 3 times the maximum, and a wrong one 0, -2 or -6
 * times. A larger mark that is none of these is left to be refused. */
static void find_certainty(Intake *intake, Quiz *quiz) {
    intake_pass_header(intake);
    for (Row row; intake_next(intake, &row);) {
        for (size_t i = 0; i < quiz->grid.columns.count; i++) {
            const GridColumn *column = &quiz->grid.columns.items[i];
            double points;
            if (column->maximum > 0 && read_number(row_cell(&row, column->column), &points)) {
                double times = round(20 * points / column->maximum) / 20;
                quiz->certainty |= times == 2 || times == 3 || times == -2 || times == -6;
            }
        }
    }
    intake_rewind(intake);
    if (quiz->certainty)
        intake_note(intake, _("The marks are certainty-based, so any mark above 0 is right."));
}

/* A dash in a finished attempt is a question left blank. Any other word says, in the report's
 * language, that the answer has yet to be marked. */
static Mark mark_of_cell(const Quiz *quiz, const Row *row, const GridColumn *column) {
    Mark mark = NO_MARK;
    const char *cell = row_cell(row, column->column);
    if (read_number(cell, &mark.points))
        mark.kind = !quiz->certainty ? MARK_POINTS : mark.points > 0 ? MARK_RIGHT : MARK_WRONG;
    else if (!strcmp(cell, "-") && !value_is_missing(row_cell(row, quiz->total)))
        mark.gap = GAP_LEFT_BLANK;
    return mark;
}

static bool read_attempt(Intake *intake, const Quiz *quiz, const Row *row) {
    Answer answer = answer_blank();
    if (!intake_row_time(intake, &quiz->columns, row, &answer.time) ||
        (isnan(answer.time) && columns_have(&quiz->columns, ROLE_TIME) && /* never finished */
         !intake_time(intake, row_cell(row, quiz->started), &answer.time)) ||
        (answer.student = intake_row_student(intake, &quiz->columns, row, false)) < 0)
        return false;
    for (size_t i = 0; i < quiz->grid.columns.count; i++) {
        const GridColumn *column = &quiz->grid.columns.items[i];
        intake->column = column->label;
        answer.question = column->question;
        answer.maximum = column->maximum;
        answer.mark = mark_of_cell(quiz, row, column);
        const char *cell = row_cell(row, column->column);
        bool mistyped = answer.mark.kind == MARK_NONE && strpbrk(cell, "0123456789");
        if ((mistyped && !mark_read(cell, &answer.mark, intake->error)) ||
            !intake_answer(intake, &answer))
            return false;
    }
    char total[WORD_SIZE],
        *comma = strchr(word_folded(row_cell(row, quiz->grid.total), total), ',');
    if (comma)
        *comma = '.';
    checksum_row(&intake->checksum, total, row);
    return true;
}

static bool read_moodle(Intake *intake) {
    const Row *header = &intake->head[intake->header];
    Quiz quiz = {.total = total_column(header), .grid.total = -1};
    intake->line = header->line;
    bool ok = intake_assessment(intake, grid_title(intake, intake->header)) &&
              find_questions(intake, &quiz);
    if (ok) {
        find_columns(intake, &quiz);
        find_certainty(intake, &quiz);
        quiz.grid.total = layout_total(intake, quiz.certainty ? -1 : quiz.total);
        find_maximum(row_cell(header, quiz.grid.total), &intake->checksum.maximum);
        intake_pass_header(intake);
    }
    for (Row row; ok && intake_next(intake, &row); intake->report->rows++) {
        ok = intake_check_width(intake, &row, header->count);
        if (ok && is_attempt(&quiz, &row))
            ok = read_attempt(intake, &quiz, &row);
        else
            intake_skip(intake, &row);
    }
    free(quiz.grid.columns.items);
    return ok;
}

const Layout MOODLE_LAYOUT = {"moodle", starts_at, read_moodle, false};
