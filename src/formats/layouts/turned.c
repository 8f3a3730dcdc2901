/* A grade sheet on its side: a row for each question and a column for each student. */
#include "base/i18n.h"
#include "formats/layouts/sheet.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_STUDENTS = 3 };

static bool is_student(const Row *header, const Columns *columns, int column) {
    const char *name = header->cell[column];
    return *name && columns_role(columns, column) == ROLE_COUNT && !sheet_is_other_column(name);
}

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    Columns columns;
    if (!layout_columns(intake, row, &columns) || columns.at[ROLE_QUESTION] != 0 ||
        columns_have(&columns, ROLE_CORRECT) || columns_have(&columns, ROLE_POINTS) ||
        row + 1 >= intake->head_count)
        return false;
    int students = 0;
    for (int i = 0; i < header->count; i++) {
        Mark mark;
        if (is_student(header, &columns, i) && !mark_parse(row_cell(header + 1, i), &mark))
            return false;
        students += is_student(header, &columns, i);
    }
    return students >= FEWEST_STUDENTS || intake->options->format;
}

static bool read_question(Intake *intake, const Columns *columns, const Row *row,
                          const int *students, Grid *grid) {
    const Row *header = &intake->head[intake->header];
    const char *full = columns_cell(columns, row, ROLE_MAXIMUM);
    Answer answer = answer_blank();
    const char *label = grid_label(intake, row->cell[0], false, &answer.maximum);
    if (!*label)
        return error_set(intake->error, _("the row names no question; fill that cell in"));
    if (*full && !number_read(full, &answer.maximum))
        return error_set(intake->error, _("'%.80s' is not a number; write the full marks"), full);
    const GridColumn *added = grid_add(intake, grid, 0, label, NAN);
    if (!added || !intake_check_width(intake, row, header->count) ||
        !intake_concepts(intake, added->question, columns_cell(columns, row, ROLE_CONCEPTS),
                         CONCEPTS_TYPED))
        return false;
    answer.question = added->question;
    intake_text(intake, answer.question, columns_cell(columns, row, ROLE_TEXT));
    intake->report->rows++;
    for (int i = 0; i < header->count; i++) {
        intake->column = header->cell[i];
        if ((answer.student = students[i]) >= 0 &&
            !(mark_read(row_cell(row, i), &answer.mark, intake->error) &&
              intake_answer(intake, &answer)))
            return false;
    }
    return true;
}

static bool read_turned(Intake *intake) {
    const Row *header = &intake->head[intake->header];
    Columns columns;
    layout_columns(intake, intake->header, &columns);
    intake_note_columns(intake, header, &columns);
    int *students = ARENA_NEW(&intake->file_storage, int, header->count);
    bool ok = arena_ok(&intake->file_storage, intake->error) &&
              intake_assessment(intake, grid_title(intake, intake->header));
    intake_pass_header(intake);
    for (int i = 0; ok && i < header->count; i++) {
        students[i] = -1;
        if (is_student(header, &columns, i))
            ok = (students[i] = intake_student(
                      intake, (StudentCells){.name = header->cell[i], .once = true})) >= 0;
    }
    Grid grid = {0};
    for (Row row; ok && intake_next(intake, &row);) {
        if (label_is_summary(row.cell[0], false))
            intake_skip(intake, &row);
        else
            ok = read_question(intake, &columns, &row, students, &grid);
    }
    free(grid.columns.items);
    return ok;
}

const Layout TURNED_LAYOUT = {"turned-sheet", starts_at, read_turned, false};
