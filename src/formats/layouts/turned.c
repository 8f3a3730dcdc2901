/* A grade sheet on its side: a row for each question and a column for each student. */
#include "base/i18n.h"
#include "formats/import/column_map.h"
#include "formats/layouts/sheet.h"

#include <stdlib.h>

enum { FEWEST_STUDENTS = 3 };

typedef struct {
    Columns columns;
    int *students; /* by column, or -1 */
    RowSum *sums;  /* likewise */
    Row totals;
    QuestionGrid grid;
} Turned;

static bool is_student(const Row *header, const Columns *columns, int column) {
    const char *name = header->cell[column];
    return *name && columns_role(columns, column) == ROLE_COUNT && !sheet_is_other_column(name);
}

static bool find_columns(const Intake *intake, int row, Columns *columns) {
    bool ok = layout_columns(intake, row, columns);
    if (!columns_have(columns, ROLE_KEY)) /* under "Answer" */
        columns->at[ROLE_KEY] = columns->at[ROLE_CHOICE];
    columns->at[ROLE_CHOICE] = -1;
    const Row *header = &intake->head[row];
    if (!columns_have(columns, ROLE_QUESTION))
        layout_prefer(intake, columns, ROLE_QUESTION, columns_named(header, "q|qn|qu|qno"));
    if (!columns_have(columns, ROLE_MAXIMUM) && !columns_identify_students(columns) &&
        columns_named(header, "marks") == columns->at[ROLE_POINTS]) { /* what each is worth */
        layout_prefer(intake, columns, ROLE_MAXIMUM, columns->at[ROLE_POINTS]);
        layout_prefer(intake, columns, ROLE_POINTS, -1);
    }
    return ok;
}

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    Columns columns;
    if (!find_columns(intake, row, &columns) || !columns_have(&columns, ROLE_QUESTION) ||
        (columns.at[ROLE_QUESTION] && columns_identify_students(&columns)) ||
        columns_have(&columns, ROLE_CORRECT) || columns_have(&columns, ROLE_POINTS) ||
        row + 1 >= intake->head_count)
        return false;
    int students = 0;
    for (int i = 0; i < header->count; i++) {
        Mark mark;
        if (is_student(header, &columns, i) && !mark_parse(row_cell(header + 1, i), &mark) &&
            !*columns_cell(&columns, header + 1, ROLE_KEY))
            return false;
        students += is_student(header, &columns, i);
    }
    return students >= FEWEST_STUDENTS || intake->options->format;
}

static bool read_cells(Intake *intake, Turned *turned, const Row *row, const char *key,
                       Answer answer) {
    const Row *header = &intake->head[intake->header];
    CellCounts tally = {0};
    for (int i = 0; *key && i < header->count; i++)
        if (turned->students[i] >= 0)
            cell_counts_add(&tally, row_cell(row, i));
    bool keyed = cells_are_answers(&tally, key, answer.maximum, false);
    for (int i = 0; i < header->count; i++) {
        if ((answer.student = turned->students[i]) < 0)
            continue;
        intake->column = intake_shown(intake, header->cell[i]);
        intake->checksum.row = turned->sums[i];
        answer.choice = keyed ? row_cell(row, i) : "";
        answer.absent = value_says_absent(row_cell(row, i));
        if (keyed)
            answer.mark = mark_of_choice(answer.choice, key);
        if (!(keyed || mark_read(row_cell(row, i), &answer.mark, intake->error)) ||
            !intake_answer(intake, &answer))
            return false;
        turned->sums[i] = intake->checksum.row;
    }
    return true;
}

static bool read_question(Intake *intake, Turned *turned, const Row *row) {
    const Columns *columns = &turned->columns;
    const char *full = columns_cell(columns, row, ROLE_MAXIMUM),
               *key = columns_cell(columns, row, ROLE_KEY);
    Answer answer = answer_blank();
    const char *label =
        grid_label(intake, columns_cell(columns, row, ROLE_QUESTION), false, &answer.maximum);
    if (!*label)
        return error_set(intake->error, _("the row names no question; fill that cell in"));
    if (*full && !number_read(full, &answer.maximum))
        return error_set(intake->error, _("'%.80s' is not a number; write the full marks"), full);
    const GridColumn *added =
        grid_add(intake, &turned->grid, columns->at[ROLE_QUESTION], label, NAN);
    if (!added || !intake_check_width(intake, row, intake->head[intake->header].count) ||
        !intake_concepts(intake, added->question, columns_cell(columns, row, ROLE_CONCEPTS),
                         CONCEPTS_TYPED))
        return false;
    answer.question = added->question;
    answer.points = POINTS_DOUBTFUL;
    intake_text(intake, answer.question, columns_cell(columns, row, ROLE_TEXT));
    intake_key(intake, answer.question, key);
    intake_strand(intake, answer.question, columns_cell(columns, row, ROLE_STRAND));
    intake->report->rows++;
    return read_cells(intake, turned, row, key, answer);
}

/* The last row of totals is checked, as earlier ones may be of sections. */
static void check_totals(Intake *intake, const Turned *turned) {
    if (!number_read(columns_cell(&turned->columns, &turned->totals, ROLE_MAXIMUM),
                     &intake->checksum.maximum))
        intake->checksum.maximum = NAN;
    intake->checksum.header = columns_cell(&turned->columns, &turned->totals, ROLE_QUESTION);
    for (int i = 0; i < turned->totals.count && i < intake->head[intake->header].count; i++) {
        intake->checksum.row = turned->sums[i];
        checksum_row(&intake->checksum, turned->totals.cell[i], &turned->totals);
    }
}

static bool read_turned(Intake *intake) {
    const Row *header = &intake->head[intake->header];
    Turned turned = {.students = ARENA_NEW(&intake->file_storage, int, header->count),
                     .sums = ARENA_NEW(&intake->file_storage, RowSum, header->count)};
    find_columns(intake, intake->header, &turned.columns);
    intake_note_columns(intake, header, &turned.columns);
    bool ok = arena_ok(&intake->file_storage, intake->error) &&
              intake_assessment(intake, grid_title(intake, intake->header));
    intake_pass_header(intake);
    for (int i = 0; ok && i < header->count; i++) {
        turned.students[i] = -1;
        if (is_student(header, &turned.columns, i))
            ok = (turned.students[intake_use(intake, i)] = intake_student(
                      intake, (StudentCells){.name = header->cell[i], .once = true})) >= 0;
    }
    intake->checksum.header = "";
    for (Row row; ok && intake_next(intake, &row);) {
        const char *label = columns_cell(&turned.columns, &row, ROLE_QUESTION);
        label = *label ? label : row.cell[0];
        bool total = role_rank(ROLE_TOTAL, label) >= 0;
        if (total && !column_map_has(intake->map, role_name(ROLE_TOTAL)))
            ok = intake_keep_row(intake, &row, &turned.totals);
        if (total || label_is_summary(label, false) ||
            (row_filled(&row) == 1 && !row.unterminated && !sheet_is_numbered_question(label)))
            intake_skip(intake, &row);
        else
            ok = read_question(intake, &turned, &row);
    }
    if (ok)
        check_totals(intake, &turned);
    free(turned.grid.columns.items);
    return ok;
}

const Layout TURNED_LAYOUT = {"turned-sheet", starts_at, read_turned, false};
