/* A teacher's grade sheet: a row for each student and a column for each question. Rows of full
 * marks, concepts and totals may stand anywhere, so it is read twice. */
#include "formats/layouts/sheet.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/import/column_map.h"

#include <math.h>
#include <stdlib.h>

static const Role STUDENT_ROLES[] = {ROLE_STUDENT, ROLE_NAME, ROLE_GIVEN_NAME, ROLE_SURNAME,
                                     ROLE_CLASS,   ROLE_TIME, ROLE_DATE,       ROLE_FOLD};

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
    /* The corner may be blank, be split as in "姓名\题号", or be what R and pandas call a blank
     * one. */
    bool corner =
        word_place(header->cell[0], "rownames|row.names|rowname|X|...1|Unnamed: 0") >= 0 ||
        word_has(header->cell[0], "姓名|学生") ||
        (!*header->cell[0] && row_filled(header) > 1 &&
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

static void tally_row(Sheet *sheet, const Row *row) {
    for (int i = 0; i < MIN(row->count, sheet->width); i++)
        cell_counts_add(&sheet->tallies[i], row->cell[i]);
}

/* Under the students, "Max" and "Maximum" are the best marks given, not the full marks. */
static bool is_best_marks(const Row *row) {
    return columns_named(row, "max|maximum|maxscore") >= 0;
}

/* Several texts over the questions, and none over the students. */
static bool names_sections(const Sheet *sheet, const Row *row) {
    bool alone;
    return !*sheet_identity(sheet, row, &alone) && row_texts(row) > 1;
}

/* A printed sheet may set lists of students side by side, each under the same header. */
static void find_lists(Sheet *sheet) {
    const Row *header = sheet->header;
    int width = row_width(header), first = 0, period = 1;
    while (first < width && columns_role(&sheet->columns, first) == ROLE_COUNT)
        first++;
    while (first + period < width && strcmp(header->cell[first + period], header->cell[first]) != 0)
        period++;
    bool repeats = first + period < width && period > first + 1;
    for (int i = period; repeats && i < width; i++)
        repeats = !strcmp(header->cell[i], header->cell[i - period]);
    sheet->lists = repeats ? (width + period - 1) / period : 1;
    sheet->width = repeats ? period : sheet->width;
}

/* The row's cells in one list. False past the last. */
static bool row_in_list(const Sheet *sheet, const Row *row, int list, Row *part) {
    int start = list * sheet->width;
    if (list == sheet->lists || start >= row->count)
        return false;
    *part = *row;
    part->cell += start;
    part->count =
        list + 1 < sheet->lists ? MIN(row->count - start, sheet->width) : row->count - start;
    return true;
}

static bool note_counts(Intake *intake, Sheet *sheet, const Row *row, SheetRow kind) {
    static const char COUNTS[] =
        "numbercorrect|numberright|numcorrect|nocorrect|答对人数|正确人数|做对人数";
    char key[WORD_SIZE];
    bool alone;
    sheet->count_rows += kind == SHEET_STUDENT && sheet->count_rows; /* it was of one class */
    return kind != SHEET_ASIDE ||
           word_place(word_key(sheet_identity(sheet, row, &alone), key), COUNTS) < 0 ||
           sheet->count_rows++ || intake_keep_row(intake, row, &sheet->counts);
}

/* Under a row of the questions' numbers, the header's own cells may be empty, or their full marks.
 */
static void find_labels_above(Sheet *sheet) {
    const Row *header = sheet->header;
    Row *labels = &sheet->describing[SHEET_LABELS], *texts = &sheet->describing[SHEET_TEXTS];
    int cells = 0, maxima = 0;
    for (int i = 0; i < header->count; i++) {
        if (*header->cell[i] && columns_role(&sheet->columns, i) == ROLE_COUNT &&
            !sheet_is_other_column(header->cell[i])) {
            cells++;
            maxima += sheet_says_maximum(header->cell[i]);
        }
    }
    if (maxima < cells)
        return;
    if (!labels->count && texts->count && texts->line < header->line) { /* labelled "Question" */
        *labels = *texts;
        *texts = (Row){0};
    }
    if (maxima && labels->count && !sheet->describing[SHEET_MAXIMA].count)
        sheet->describing[SHEET_MAXIMA] = *header;
}

static bool survey(Intake *intake, Sheet *sheet) {
    int title_rows = intake->header;
    for (Row row; intake_next(intake, &row);) {
        SheetRow kind = SHEET_ASIDE;
        Row part;
        for (int list = 0; row_in_list(sheet, &row, list, &part); list++) {
            SheetRow its_kind = sheet_next_kind(intake, sheet, &part, list);
            if (its_kind == SHEET_STUDENT)
                tally_row(sheet, &part);
            kind = list ? kind : its_kind;
        }
        if (!note_counts(intake, sheet, &row, kind))
            return false;
        if (kind >= SHEET_DESCRIBING_ROWS || intake->position == intake->header + 1 ||
            sheet->describing[kind].count || (sheet->students_seen && is_best_marks(&row)))
            continue;
        title_rows = MIN(title_rows, (int)intake->position - 1);
        if (!intake_keep_row(intake, &row, &sheet->describing[kind]))
            return false;
    }
    intake_rewind(intake);
    sheet->surveyed = true;
    find_labels_above(sheet);
    if (!sheet->describing[SHEET_CONCEPTS].count) { /* strands alone are the concepts */
        sheet->describing[SHEET_CONCEPTS] = sheet->describing[SHEET_STRANDS];
        sheet->describing[SHEET_STRANDS] = (Row){0};
    }
    const Row *above = intake->header ? sheet->header - 1 : NULL;
    if (above && title_rows == intake->header && names_sections(sheet, above)) {
        sheet->sections = *above;
        title_rows--;
    }
    intake->line = 0;
    return intake_assessment(intake, grid_title(intake, title_rows));
}

/* The header may come again on each page, but another header starts another test. */
static bool check_aside(Intake *intake, const Sheet *sheet, const QuestionGrid *grid,
                        const Row *row) {
    bool again = sheet->students_seen && sheet_repeats_header(sheet, row);
    for (size_t i = 0; again && i < grid->columns.count; i++) {
        int column = grid->columns.items[i].column;
        const char *cell = row_cell(row, column);
        if (strcmp(cell, row_cell(sheet->header, column)) != 0 &&
            strcmp(cell, row_cell(&sheet->describing[SHEET_LABELS], column)) != 0 &&
            strcmp(cell, row_cell(&sheet->describing[SHEET_MAXIMA], column)) != 0)
            return error_set(intake->error, _("a second header names other questions; put each "
                                              "test in a file or sheet of its own"));
    }
    intake_skip(intake, row);
    return true;
}

typedef enum { STUDENT_MARKED, STUDENT_UNFINISHED, STUDENT_ABSENT } Attendance;

/* Marking systems give an absent student zeros, and say so only in the total or a remark. Among
 * points lost, an empty row is full marks, unless its total is empty or 0. */
static Attendance attendance_of(const Sheet *sheet, const QuestionGrid *grid, const Row *row) {
    bool absent = false, unfinished = false, empty = true, zeros = true;
    size_t next = 0;
    for (int i = 0; i < row->count; i++) {
        Mark mark;
        if (next < grid->columns.count && grid->columns.items[next].column == i) {
            next++;
            zeros = zeros && mark_parse(row->cell[i], &mark) &&
                    (mark.kind == MARK_NONE || mark.points == 0);
            empty &= !*row->cell[i];
            absent |= grid->lost && value_says_absent(row->cell[i]);
            unfinished |= (unsigned char)*row->cell[i] > '9' && value_says_absent(row->cell[i]);
        } else if ((unsigned char)*row->cell[i] > '9' &&
                   columns_role(&sheet->columns, i) == ROLE_COUNT) {
            absent |= value_says_absent(row->cell[i]);
            unfinished |= value_says_unmarked(row->cell[i]);
        }
    }
    const char *total = row_cell(row, grid->total);
    absent |= grid->lost && empty && grid->total >= 0 && sheet->tallies[grid->total].gains &&
              (!*total || !strcmp(total, "0"));
    return absent && zeros        ? STUDENT_ABSENT
           : unfinished || absent ? STUDENT_UNFINISHED
                                  : STUDENT_MARKED;
}

static bool read_student(Intake *intake, const Sheet *sheet, const QuestionGrid *grid,
                         const Row *row) {
    const Columns *columns = &sheet->columns;
    bool once = !columns_have(columns, ROLE_TIME); /* with times, a second row is another attempt */
    int needed = grid->columns.items[grid->columns.count - 1].column + 1;
    double time;
    Attendance attendance = attendance_of(sheet, grid, row);
    return intake_check_width(intake, row, row->count < needed ? needed : sheet->width) &&
           intake_row_time(intake, columns, row, &time) &&
           grid_read_row(intake, grid, attendance == STUDENT_ABSENT ? &(Row){0} : row,
                         intake_row_student(intake, columns, row, once), time,
                         attendance == STUDENT_UNFINISHED);
}

static bool read_students(Intake *intake, Sheet *sheet, QuestionGrid *grid) {
    bool ok = true, alone;
    if (sheet->count_rows == 1 && sheet->lists == 1 &&
        !column_map_has(intake->map, role_name(ROLE_TOTAL)))
        grid->sums = ARENA_NEW(&intake->file_storage, RowSum, grid->columns.count);
    sheet->after_student = sheet->students_seen = false;
    for (Row row; ok && intake_next(intake, &row);) {
        Row part;
        for (int list = 0; ok && row_in_list(sheet, &row, list, &part); list++) {
            SheetRow kind = sheet_next_kind(intake, sheet, &part, list);
            if (kind == SHEET_STUDENT)
                ok = read_student(intake, sheet, grid, &part);
            else if (kind == SHEET_ASIDE && !list && intake->position > intake->header + 1)
                ok = check_aside(intake, sheet, grid, &part);
            else
                intake->headings += !list;
        }
    }
    return ok && (!grid->sums || intake->cut ||
                  grid_check_counts(intake, grid, &sheet->counts,
                                    sheet_identity(sheet, &sheet->counts, &alone)));
}

bool sheet_lists_questions(const Intake *intake) {
    Sheet sheet = {.header = &intake->head[intake->header]};
    find_columns(intake, intake->header, &sheet.columns);
    for (int i = MAX(intake->header - 1, 0); i <= intake->header + 1; i++) {
        const Row *row = &intake->head[i];
        bool alone;
        if (row != sheet.header && (row_texts(row) < 2 || (*sheet_identity(&sheet, row, &alone) &&
                                                           !sheet_repeats_header(&sheet, row))))
            continue;
        for (int column = 0; column < row->count; column++)
            if (sheet_is_numbered_question(row->cell[column]))
                return true;
    }
    return false;
}

bool sheet_has_marks(const Intake *intake) {
    Sheet sheet = {.header = &intake->head[intake->header]};
    find_columns(intake, intake->header, &sheet.columns);
    bool keyed = intake->bank_key >= 0;
    for (const Row *row = intake->head; row < intake->head + intake->head_count; row++) {
        bool alone;
        const char *identity = sheet_identity(&sheet, row, &alone);
        SheetRow kind = *identity ? sheet_kind_of_label(&sheet, identity, alone) : SHEET_ASIDE;
        keyed |= kind == SHEET_KEYS;
        for (int i = 1; row > sheet.header && kind == SHEET_STUDENT && i < row->count; i++) {
            Mark mark;
            if (columns_role(&sheet.columns, i) == ROLE_COUNT &&
                !sheet_is_other_column(row_cell(sheet.header, i)) &&
                (mark_parse(row->cell[i], &mark) ? mark.kind != MARK_NONE
                                                 : keyed || value_is_error(row->cell[i])))
                return true;
        }
    }
    return false;
}

/* The sheet that Google Forms keeps up to date starts with a time, and has scores such as "2 / 3".
 */
static bool is_linked_to_form(const Intake *intake) {
    const Row *first = &intake->head[intake->head_count - 1];
    bool scored = false;
    for (int i = 1; i <= 3; i++) {
        Mark mark;
        scored |= strstr(row_cell(first, i), " / ") && mark_parse(first->cell[i], &mark) &&
                  role_rank(ROLE_TOTAL, row_cell(&intake->head[intake->header], i)) >= 0;
    }
    return scored && strchr(first->cell[0], ':');
}

static bool read_sheet(Intake *intake) {
    Sheet sheet = {.header = &intake->head[intake->header]};
    find_columns(intake, intake->header, &sheet.columns);
    intake_note_columns(intake, sheet.header, &sheet.columns);
    for (int i = 0; i < intake->head_count && i <= intake->header + 1; i++)
        if (i >= intake->header || rows_are_ragged(intake->rows) || row_filled(sheet.header) == 1)
            sheet.width = MAX(sheet.width, intake->head[i].count);
    sheet.holds_answers = is_linked_to_form(intake);
    find_lists(&sheet);
    sheet.tallies = ARENA_NEW(&intake->file_storage, CellCounts, sheet.width);
    QuestionGrid grid = {.total = -1};
    bool ok = arena_ok(&intake->file_storage, intake->error) && survey(intake, &sheet) &&
              sheet_find_questions(intake, &sheet, &grid) && read_students(intake, &sheet, &grid);
    intake->used = NULL; /* sheet_find_questions has listed the others by their labels */
    free(grid.columns.items);
    return ok;
}

const Layout SHEET_LAYOUT = {"sheet", starts_at, read_sheet, false};
