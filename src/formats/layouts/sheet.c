/* A teacher's grade sheet: a row for each student and a column for each question. Rows of full
 * marks, concepts and totals may stand anywhere, so it is read twice. */
#include "formats/layouts/sheet.h"

#include "base/i18n.h"
#include "base/numeric.h"

#include <stdlib.h>

enum { LABEL_COLUMNS = 8 }; /* a row's label is within the first few */

static const Role STUDENT_ROLES[] = {ROLE_STUDENT, ROLE_NAME, ROLE_GIVEN_NAME, ROLE_SURNAME,
                                     ROLE_CLASS,   ROLE_TIME, ROLE_DATE,       ROLE_FOLD};
enum { IDENTITY_ROLES = 4 };

static bool find_columns(const Intake *intake, int row, Columns *columns) {
    const Row *header = &intake->head[row];
    Columns all;
    bool ok = layout_columns(intake, row, &all);
    memset(columns->at, -1, sizeof columns->at);
    for (int i = 0; i < COUNT_OF(STUDENT_ROLES); i++)
        columns->at[STUDENT_ROLES[i]] = all.at[STUDENT_ROLES[i]];
    int id = columns_named(header, "id|编号|sisuserid");
    if (id >= 0 && (!columns_have(columns, ROLE_STUDENT) ||
                    role_rank(ROLE_NAME, columns_cell(columns, header, ROLE_STUDENT)) >= 0)) {
        if (!columns_have(columns, ROLE_NAME))
            layout_prefer(intake, columns, ROLE_NAME, columns->at[ROLE_STUDENT]);
        layout_prefer(intake, columns, ROLE_STUDENT, id);
    }
    /* "Student" over names: a namesake in another class is someone else. */
    if (!columns_have(columns, ROLE_NAME) && !columns_have(columns, ROLE_SURNAME) &&
        role_rank(ROLE_NAME, columns_cell(columns, header, ROLE_STUDENT)) >= 0) {
        columns->at[ROLE_NAME] = columns->at[ROLE_STUDENT];
        columns->at[ROLE_STUDENT] = -1;
    }
    /* The corner may be blank, or be split as in "姓名\题号". */
    bool corner =
        word_has(header->cell[0], "姓名|学生") || (!*header->cell[0] && row_filled(header) > 1 &&
                                                   row_filled(header) == row_width(header) - 1);
    if (!columns_identify_students(columns) && corner)
        layout_prefer(intake, columns, ROLE_NAME, 0);
    return ok && columns_identify_students(columns) && !columns_have(&all, ROLE_QUESTION) &&
           !columns_have(&all, ROLE_CONCEPTS);
}

static bool names_students(const Intake *intake, int row) {
    Columns columns;
    return layout_columns(intake, row, &columns) && columns_identify_students(&columns);
}

static bool starts_at(Intake *intake, int row) {
    Columns columns;
    if (!find_columns(intake, row, &columns) || row + 1 >= intake->head_count)
        return false;
    const Row *header = &intake->head[row];
    if (word_has(columns_cell(&columns, header, ROLE_NAME), ":|：")) /* "Name:" in a title */
        return false;
    for (int later = row + 1; !names_students(intake, row) && later < intake->head_count; later++)
        if (names_students(intake, later))
            return false;
    for (int above = 0; above < row; above++) /* the questions' numbers may have a row there */
        if (role_rank(ROLE_QUESTION, intake->head[above].cell[0]) >= 0)
            return true;
    return row_filled(&intake->head[row]) > 1;
}

static SheetRow kind_of_label(const Sheet *sheet, const char *label, bool alone) {
    char key[WORD_SIZE];
    word_key(label, key);
    if (word_place(key, "max|min") >= 0) { /* also names */
        if (!alone || (sheet->after_student && !columns_have(&sheet->columns, ROLE_STUDENT)))
            return SHEET_STUDENT;
        return key[1] == 'a' ? SHEET_MAXIMA : SHEET_ASIDE;
    }
    if (role_rank(ROLE_MAXIMUM, label) >= 0 || word_place(key, "points|marks|分数") >= 0)
        return SHEET_MAXIMA;
    if (role_rank(ROLE_CONCEPTS, label) >= 0 || word_has(key, "知识|考点|考查|考察") ||
        word_place(key, "strand|domain|contentarea|unit") >= 0)
        return SHEET_CONCEPTS;
    if (role_rank(ROLE_KEY, label) >= 0 || word_place(key, "answer|answers") >= 0)
        return SHEET_KEYS;
    if (role_rank(ROLE_QUESTION, label) >= 0 && role_rank(ROLE_TEXT, label) < 0)
        return SHEET_LABELS;
    if (role_rank(ROLE_TEXT, label) >= 0)
        return SHEET_TEXTS;
    bool about = word_place(key, "题型|难度|难度系数|备注|type|questiontype|difficulty|notes") >= 0;
    return about || (alone && label_is_summary(label, true)) ? SHEET_ASIDE : SHEET_STUDENT;
}

/* The first cell that says who the row is about; sets whether no other says something else. */
static const char *identity_of(const Sheet *sheet, const Row *row, bool *alone) {
    const char *first = "";
    *alone = true;
    for (int i = 0; i < IDENTITY_ROLES; i++) {
        const char *cell = columns_cell(&sheet->columns, row, STUDENT_ROLES[i]);
        *alone &= !*first || !*cell || !strcmp(first, cell);
        first = *first ? first : cell;
    }
    return first;
}

static bool repeats_header(const Sheet *sheet, const Row *row) {
    for (int i = 0; i < IDENTITY_ROLES; i++) {
        const char *cell = columns_cell(&sheet->columns, row, STUDENT_ROLES[i]);
        if (*cell && !strcmp(cell, columns_cell(&sheet->columns, sheet->header, STUDENT_ROLES[i])))
            return true;
    }
    return false;
}

/* One piece of text across the row, as a remark under the table is. */
static bool is_remark(const Sheet *sheet, const Row *row) {
    const char *text = row->cell[row_width(row) - 1];
    Mark mark;
    if (row_texts(row) > 1 || (row_filled(row) > 1 && mark_parse(text, &mark)))
        return false;
    return word_has(text, ":|：|。|#|```") || strlen(text) > 30 ||
           (columns_have(&sheet->columns, ROLE_STUDENT) &&
            columns_have(&sheet->columns, ROLE_NAME));
}

/* Under a question, "答案" is the header's second row and labels no row. */
static bool may_hold_labels(const Sheet *sheet, int column) {
    const char *header = row_cell(sheet->header, column);
    return !column || columns_role(&sheet->columns, column) != ROLE_COUNT ||
           sheet_is_other_column(header);
}

static SheetRow kind_of_row(const Intake *intake, const Sheet *sheet, const Row *row) {
    bool alone, second = intake->position == intake->header + 2;
    const char *identity = identity_of(sheet, row, &alone);
    SheetRow kind = *identity ? kind_of_label(sheet, identity, alone) : SHEET_STUDENT;
    if (!alone && word_has(columns_cell(&sheet->columns, row, ROLE_NAME), "平均|合计|总分"))
        kind = SHEET_ASIDE; /* the numbering ran on into the totals */
    for (int i = 0; !*identity && kind == SHEET_STUDENT && i < MIN(row->count, LABEL_COLUMNS); i++)
        if (may_hold_labels(sheet, i))
            kind = kind_of_label(sheet, row->cell[i], true);
    if (kind != SHEET_STUDENT)
        return kind;
    if (second && (!*identity || repeats_header(sheet, row)))
        return SHEET_LABELS;
    bool above = intake->position <= intake->header + 1;
    return above || repeats_header(sheet, row) || is_remark(sheet, row) ? SHEET_ASIDE
                                                                        : SHEET_STUDENT;
}

static SheetRow next_kind(const Intake *intake, Sheet *sheet, const Row *row) {
    SheetRow kind = kind_of_row(intake, sheet, row);
    sheet->after_student = kind == SHEET_STUDENT;
    return kind;
}

static void tally_row(Sheet *sheet, const Row *row) {
    for (int i = 0; i < MIN(row->count, sheet->width); i++) {
        Mark mark;
        if (!mark_parse(row->cell[i], &mark))
            sheet->tallies[i].others++;
        else
            sheet->tallies[i].marks += mark.kind != MARK_NONE;
    }
}

/* Under the students, "Max" and "Maximum" are the best marks given, not the full marks. */
static bool is_best_marks(const Row *row) {
    return columns_named(row, "max|maximum|maxscore") >= 0;
}

/* Several texts over the questions, and none over the students. */
static bool names_sections(const Sheet *sheet, const Row *row) {
    bool alone;
    return !*identity_of(sheet, row, &alone) && row_texts(row) > 1;
}

static bool survey(Intake *intake, Sheet *sheet) {
    int title_rows = intake->header;
    bool students_seen = false;
    for (Row row; intake_next(intake, &row);) {
        SheetRow kind = next_kind(intake, sheet, &row);
        students_seen |= kind == SHEET_STUDENT;
        if (kind == SHEET_STUDENT)
            tally_row(sheet, &row);
        if (kind >= SHEET_DESCRIBING_ROWS || intake->position == intake->header + 1 ||
            sheet->describing[kind].count || (students_seen && is_best_marks(&row)))
            continue;
        title_rows = MIN(title_rows, (int)intake->position - 1);
        if (!intake_keep_row(intake, &row, &sheet->describing[kind]))
            return false;
    }
    intake_rewind(intake);
    const Row *above = intake->header ? sheet->header - 1 : NULL;
    if (above && title_rows == intake->header && names_sections(sheet, above)) {
        sheet->sections = *above;
        title_rows--;
    }
    intake->line = 0;
    return intake_assessment(intake, grid_title(intake, title_rows));
}

static bool read_students(Intake *intake, Sheet *sheet, const Grid *grid) {
    const Columns *columns = &sheet->columns;
    bool once = !columns_have(columns, ROLE_TIME); /* with times, a second row is another attempt */
    int needed = grid->columns.items[grid->columns.count - 1].column + 1;
    sheet->after_student = false;
    for (Row row; intake_next(intake, &row);) {
        SheetRow kind = next_kind(intake, sheet, &row);
        double time;
        if (kind == SHEET_ASIDE && intake->position > intake->header + 1)
            intake_skip(intake, &row);
        if (kind == SHEET_STUDENT &&
            !(intake_check_width(intake, &row, row.count < needed ? needed : sheet->width) &&
              intake_row_time(intake, columns, &row, &time) &&
              grid_read_row(intake, grid, &row, intake_row_student(intake, columns, &row, once),
                            time)))
            return false;
    }
    return true;
}

static bool read_sheet(Intake *intake) {
    Sheet sheet = {.header = &intake->head[intake->header]};
    find_columns(intake, intake->header, &sheet.columns);
    intake_note_columns(intake, sheet.header, &sheet.columns);
    for (int i = 0; i < intake->head_count && i <= intake->header + 1; i++)
        if (i >= intake->header || rows_are_ragged(intake->rows) || row_filled(sheet.header) == 1)
            sheet.width = MAX(sheet.width, intake->head[i].count);
    sheet.tallies = ARENA_NEW(&intake->file_storage, Tally, sheet.width);
    Grid grid = {0};
    bool ok = arena_ok(&intake->file_storage, intake->error) && survey(intake, &sheet) &&
              sheet_find_questions(intake, &sheet, &grid) && read_students(intake, &sheet, &grid);
    free(grid.columns.items);
    return ok;
}

const Layout SHEET_LAYOUT = {"sheet", starts_at, read_sheet, false};
