/* Gradescope's gradebook. Each assignment is a column of points followed by "NAME - Max Points",
 * and perhaps "NAME - Submission Time" and others. The scores of one assignment are an ordinary
 * grade sheet. */
#include "formats/layouts/grid.h"

#include <stdlib.h>
#include <string.h>

/* What the header adds to the assignment's name, or NULL. */
static const char *addition(const char *name, const char *header) {
    size_t size = strlen(name);
    return size && !strncmp(header, name, size) && !strncmp(header + size, " - ", 3)
               ? header + size + 3
               : NULL;
}

static bool is_assignment(const Row *header, int column) {
    const char *added = addition(header->cell[column], row_cell(header, column + 1));
    return added && role_rank(ROLE_MAXIMUM, added) >= 0;
}

static int first_assignment(const Row *header) {
    for (int i = 0; i < header->count; i++)
        if (is_assignment(header, i))
            return i;
    return -1;
}

static bool starts_at(Intake *intake, int row) {
    return first_assignment(&intake->head[row]) > 0;
}

static bool read_gradebook(Intake *intake) {
    const Row *header = &intake->head[intake->header];
    Columns columns;
    QuestionGrid grid = {.total = -1, .certain = true, .separate = true};
    layout_student_columns(intake, &(Row){header->cell, .count = first_assignment(header)},
                           &columns);
    intake_note_columns(intake, header, &columns);
    bool ok = intake_assessment(intake, grid_title(intake, intake->header));
    for (int i = 0; ok && i < header->count; i++) {
        if (!is_assignment(header, i))
            continue;
        GridColumn *added = grid_add(intake, &grid, i, header->cell[i], NAN);
        if (!(ok = added))
            break;
        added->maxima = intake_use(intake, i + 1);
        const char *more;
        for (int j = i + 2; (more = addition(header->cell[i], row_cell(header, j))); j++)
            if (role_rank(ROLE_TIME, more) >= 0)
                added->times = intake_use(intake, j);
    }
    ok = ok && grid_read_submissions(intake, &grid, &columns);
    free(grid.columns.items);
    return ok;
}

const Layout GRADESCOPE_LAYOUT = {"gradescope", starts_at, read_gradebook, false};
