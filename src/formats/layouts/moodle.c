/* Moodle's quiz grades report: a row for each attempt, and columns such as "Q. 1 /1.00". */
#include "base/i18n.h"
#include "formats/layouts/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char TIMES[] =
    "completed|完成于|已完成|完成|完成时间|startedon|started|开始于|开始时间";

/* A numbered header with full marks after a slash. The total, "Grade/9.00", has no number. */
static const char *question_label(Intake *intake, const char *header, double *maximum) {
    const char *slash = strrchr(header, '/');
    if (!slash || strcspn(header, "0123456789") > (size_t)(slash - header))
        return NULL;
    const char *label = grid_label(intake, header, false, maximum);
    return isnan(*maximum) ? NULL : label;
}

/* The total stands before the first question, or before the feedback and regrade columns that do.
 * -1 for none. */
static int total_column(Intake *intake, const Row *header) {
    double maximum;
    int first = 0;
    while (first < header->count && !question_label(intake, header->cell[first], &maximum))
        first++;
    for (int i = first - 1; first < header->count && i >= first - 3; i--)
        if (strchr(row_cell(header, i), '/'))
            return i;
    return -1;
}

static bool is_responses_report(const Row *header) {
    return columns_named(header, "response1") >= 0 && columns_named(header, TIMES) >= 0;
}

/* In any language, the names, the state and three times come before the total. */
static bool starts_at(Intake *intake, int row) {
    int total = total_column(intake, &intake->head[row]);
    return total >= 6 || is_responses_report(&intake->head[row]) ||
           (total >= 2 && columns_named(&intake->head[row], TIMES) >= 0);
}

static void find_columns(Intake *intake, Columns *columns) {
    const Row *header = &intake->head[intake->header];
    int total = total_column(intake, header), time = columns_named(header, TIMES);
    int id = columns_named(header, "emailaddress|电子邮件地址|email|username|用户名|idnumber|学号");
    const Row *first = &intake->head[intake->header + (intake->header + 1 < intake->head_count)];
    for (int i = 0; id < 0 && i < total; i++)
        id = strchr(row_cell(first, i), '@') ? i : -1;
    layout_columns(intake, intake->header, columns);
    layout_prefer(intake, columns, ROLE_STUDENT, id);
    layout_prefer(intake, columns, ROLE_TIME, time);
    if (!columns_have(columns, ROLE_SURNAME) && !columns_have(columns, ROLE_NAME)) {
        layout_prefer(intake, columns, ROLE_SURNAME, 0);
        layout_prefer(intake, columns, ROLE_GIVEN_NAME, 1);
    }
    intake_note_columns(intake, header, columns);
}

static bool has_marks(const Grid *grid, const Row *row) {
    for (size_t i = 0; i < grid->columns.count; i++)
        if (strpbrk(row_cell(row, grid->columns.items[i].column), "0123456789"))
            return true;
    return false;
}

/* The averages at the end have a label where the surname is, and nothing else before the total. */
static bool is_average(const Row *row, int total) {
    for (int i = 1; i < total; i++)
        if (!value_is_missing(row_cell(row, i)))
            return false;
    return true;
}

static bool read_attempt(Intake *intake, const Grid *grid, const Columns *columns, const Row *row) {
    const Row *header = &intake->head[intake->header];
    double time;
    if (!intake_row_time(intake, columns, row, &time))
        return false;
    if (isnan(time) && columns_have(columns, ROLE_TIME) && /* it was never finished */
        !intake_time(intake,
                     row_cell(row, columns_named(header, "startedon|started|开始于|开始时间")),
                     &time))
        return false;
    return grid_read_row(intake, grid, row, intake_row_student(intake, columns, row, false), time);
}

static bool read_moodle(Intake *intake) {
    const Row *header = &intake->head[intake->header];
    int total = total_column(intake, header);
    if (total < 0)
        return error_set(intake->error, _("Moodle's responses report has no mark for each "
                                          "question; download the quiz's grades report instead"));
    Columns columns;
    Grid grid = {0};
    find_columns(intake, &columns);
    bool ok = intake_assessment(intake, grid_title(intake, intake->header));
    for (int i = total + 1; ok && i < header->count; i++) {
        double maximum;
        const char *label = question_label(intake, header->cell[i], &maximum);
        ok = !label || grid_add(intake, &grid, i, label, maximum);
    }
    intake_pass_header(intake);
    for (Row row; ok && intake_next(intake, &row);) {
        if (!intake_check_width(intake, &row, header->count)) {
            ok = false;
        } else if (is_average(&row, total) || !has_marks(&grid, &row)) {
            intake->report->rows++;
            intake_skip(intake, &row);
        } else {
            ok = read_attempt(intake, &grid, &columns, &row);
        }
    }
    free(grid.columns.items);
    return ok;
}

const Layout MOODLE_LAYOUT = {"moodle", starts_at, read_moodle, false};
