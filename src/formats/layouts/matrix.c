/* A plain matrix of 0 and 1, or of shares of the marks: a row for each student and a column for
 * each question, which a first row may name. */
#include "base/i18n.h"
#include "formats/layouts/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A first row with -1 in it is a row of marks, which is then refused. */
static bool has_header(const Intake *intake) {
    const Row *first = intake->head;
    for (int i = 0; i < first->count; i++)
        if (!strcmp(first->cell[i], "-1"))
            return false;
    return !row_holds_shares(first, 0);
}

/* R writes the students' ids in a first column, and leaves it out of the header. */
static bool has_ids(const Intake *intake) {
    return has_header(intake) && intake->head[1].count == intake->head->count + 1 &&
           *intake->head[1].cell[intake->head->count];
}

static bool starts_at(Intake *intake, int row) {
    if (row || row_width(intake->head) < 2 || intake->head_count <= has_header(intake))
        return false;
    for (int i = 0; has_header(intake) && i < intake->head->count; i++)
        if (role_rank(ROLE_CORRECT, intake->head->cell[i]) >= 0)
            return false;
    for (int i = has_header(intake); i < intake->head_count && i < 3; i++)
        if (!row_holds_shares(&intake->head[i], has_ids(intake)))
            return false;
    return true;
}

static bool read_matrix(Intake *intake) {
    bool named = has_header(intake), ids = has_ids(intake), ok = intake_assessment(intake, "");
    int width = row_width(intake->head);
    for (int i = 1; !named && i < intake->head_count; i++)
        width = row_width(&intake->head[i]) > width ? row_width(&intake->head[i]) : width;
    QuestionGrid grid = {0};
    for (int i = 0; ok && i < width; i++) {
        const char *label =
            named ? intake->head->cell[i] : arena_printf(&intake->file_storage, "%d", i + 1);
        ok = arena_ok(&intake->file_storage, intake->error) &&
             grid_add(intake, &grid, i + ids, label, NAN);
    }
    width += ids;
    intake_use(intake, 0); /* under R's shorter header, the questions are one to the right */
    if (named)
        intake_pass_header(intake);
    for (Row row; ok && intake_next(intake, &row);)
        ok = intake_check_width(intake, &row, width) &&
             (row.count >= width || rows_are_ragged(intake->rows) ||
              error_set(intake->error,
                        _("the row has %d cells and the others have %d; write NA for no answer"),
                        row.count, width)) &&
             grid_read_row(
                 intake, &grid, &row,
                 ids ? intake_student(intake, (StudentCells){.id = row.cell[0], .once = true})
                     : intake_numbered_student(intake),
                 NAN, false);
    free(grid.columns.items);
    return ok;
}

const Layout MATRIX_LAYOUT = {"matrix", starts_at, read_matrix, false};
