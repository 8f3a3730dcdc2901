/* A teacher's grade sheet: a row for each student and a column for each question. Rows of full
 * marks, concepts and totals may stand anywhere, so it is read twice. */
#include "formats/layouts/sheet.h"

#include "base/i18n.h"
#include "base/numeric.h"

#include <math.h>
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
    if (role_rank(ROLE_MAXIMUM, label) >= 0 ||
        word_place(key, "points|marks|weight|worth|pointvalue|分数|标准分|应得分") >= 0 ||
        (word_has(key, "分值|满分") && !label_is_summary(label, false)) ||
        (!sheet->students_seen && word_place(key, "总分|totalmarks|totalpoints") >= 0))
        return SHEET_MAXIMA;
    if (sheet_labels_concepts(label))
        return SHEET_CONCEPTS;
    if (role_rank(ROLE_KEY, label) >= 0 || word_place(key, "answer|answers") >= 0)
        return SHEET_KEYS;
    if (role_rank(ROLE_QUESTION, label) >= 0 && role_rank(ROLE_TEXT, label) < 0)
        return SHEET_LABELS;
    if (role_rank(ROLE_TEXT, label) >= 0)
        return SHEET_TEXTS;
    bool about = word_place(key, "备注|得分|失分|type|questiontype|difficulty|notes") >= 0 ||
                 word_has(key, "题型|难度|能力层|能力要求|核心素养");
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

/* Whether the column's header is a numbered question that spans no other column. */
static bool is_under_question(const Sheet *sheet, const Row *row, int column) {
    const char *over = sheet->header->cell[column], *next = row_cell(sheet->header, column + 1);
    return sheet_is_numbered_question(over) && row_starts_text(sheet->header, column) &&
           strcmp(over, next) != 0 && (*next || !*row_cell(row, column + 1));
}

static bool may_be_concept(const char *cell) {
    return strlen(cell) > 3 && !sheet_is_numbered_question(cell) && !sheet_is_other_column(cell) &&
           !word_has(cell, "选择|单选|多选|填空|判断|解答|答案|作答|hoice|nswer");
}

/* What a row of the header without a label gives: full marks if it says "2分" throughout, or has a
 * number under each numbered question; concepts if it has words there. */
static SheetRow kind_of_header_row(const Sheet *sheet, const Row *row, bool second) {
    if (columns_named(row, "manualposting|muted") >= 0) /* Canvas's gradebook */
        return SHEET_ASIDE;
    int cells = 0, worded = 0, numbers = 0, concepts = 0;
    for (int i = 0; i < MIN(row->count, sheet->header->count); i++) {
        const char *cell = row->cell[i], *over = sheet->header->cell[i];
        if (!*cell || !strcmp(cell, over)) /* merged with the header */
            continue;
        double number;
        bool numeric = number_read(cell, &number), under = is_under_question(sheet, row, i);
        cells++;
        worded += numeric && word_has(cell, "分|pt|point|mark");
        numbers += numeric && (under || sheet_is_other_column(over));
        concepts += under && may_be_concept(cell);
    }
    if (cells && (worded == cells || (second && numbers == cells)))
        return SHEET_MAXIMA;
    return cells && concepts == cells ? SHEET_CONCEPTS : SHEET_LABELS;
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
    bool third = intake->position == intake->header + 3 && !sheet->students_seen;
    if ((second || third) && (!*identity || repeats_header(sheet, row))) {
        kind = kind_of_header_row(sheet, row, second);
        if (second || kind == SHEET_MAXIMA)
            return kind;
    }
    bool above = intake->position <= intake->header + 1;
    return above || repeats_header(sheet, row) || is_remark(sheet, row) ? SHEET_ASIDE
                                                                        : SHEET_STUDENT;
}

static SheetRow next_kind(const Intake *intake, Sheet *sheet, const Row *row, int list) {
    bool alone;
    if (!row_filled(row) || (list && !*identity_of(sheet, row, &alone) && row_filled(row) == 1))
        return SHEET_ASIDE; /* one list is shorter than another */
    SheetRow kind = kind_of_row(intake, sheet, row);
    sheet->after_student = kind == SHEET_STUDENT;
    sheet->students_seen |= sheet->after_student;
    return kind;
}

static void tally_row(Sheet *sheet, const Row *row) {
    for (int i = 0; i < MIN(row->count, sheet->width); i++) {
        Mark mark;
        CellCounts *tally = &sheet->tallies[i];
        if (!mark_parse(row->cell[i], &mark)) {
            tally->others++;
            continue;
        }
        tally->marks += mark.kind != MARK_NONE;
        tally->gains += mark.kind == MARK_RIGHT || mark.points > 0;
        tally->losses += mark.points < 0;
        tally->ones += mark.points == 1;
        tally->scores += mark.kind == MARK_POINTS &&
                         ((mark.points != 0 && mark.points != 1) || !isnan(mark.maximum));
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

static bool survey(Intake *intake, Sheet *sheet) {
    int title_rows = intake->header;
    for (Row row; intake_next(intake, &row);) {
        SheetRow kind = SHEET_ASIDE;
        Row part;
        for (int list = 0; row_in_list(sheet, &row, list, &part); list++) {
            SheetRow its_kind = next_kind(intake, sheet, &part, list);
            if (its_kind == SHEET_STUDENT)
                tally_row(sheet, &part);
            kind = list ? kind : its_kind;
        }
        if (kind >= SHEET_DESCRIBING_ROWS || intake->position == intake->header + 1 ||
            sheet->describing[kind].count || (sheet->students_seen && is_best_marks(&row)))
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

/* The header may come again on each page, but another header starts another test. */
static bool check_aside(Intake *intake, const Sheet *sheet, const Grid *grid, const Row *row) {
    bool again = sheet->students_seen && repeats_header(sheet, row);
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

/* Marking systems give an absent student zeros, and say so only in the total or a remark. */
static bool is_absent(const Grid *grid, const Row *row) {
    bool said = false;
    size_t next = 0;
    for (int i = 0; i < row->count; i++) {
        Mark mark;
        if (next == grid->columns.count || grid->columns.items[next].column != i) {
            said |= value_says_absent(row->cell[i]);
            continue;
        }
        next++;
        if (!mark_parse(row->cell[i], &mark) || (mark.kind != MARK_NONE && mark.points != 0))
            return false;
    }
    return said;
}

static bool read_student(Intake *intake, const Sheet *sheet, const Grid *grid, const Row *row) {
    const Columns *columns = &sheet->columns;
    bool once = !columns_have(columns, ROLE_TIME); /* with times, a second row is another attempt */
    int needed = grid->columns.items[grid->columns.count - 1].column + 1;
    double time;
    return intake_check_width(intake, row, row->count < needed ? needed : sheet->width) &&
           intake_row_time(intake, columns, row, &time) &&
           grid_read_row(intake, grid, is_absent(grid, row) ? &(Row){0} : row,
                         intake_row_student(intake, columns, row, once), time);
}

static bool read_students(Intake *intake, Sheet *sheet, const Grid *grid) {
    bool ok = true;
    sheet->after_student = sheet->students_seen = false;
    for (Row row; ok && intake_next(intake, &row);) {
        Row part;
        for (int list = 0; ok && row_in_list(sheet, &row, list, &part); list++) {
            SheetRow kind = next_kind(intake, sheet, &part, list);
            if (kind == SHEET_STUDENT)
                ok = read_student(intake, sheet, grid, &part);
            else if (kind == SHEET_ASIDE && !list && intake->position > intake->header + 1)
                ok = check_aside(intake, sheet, grid, &part);
        }
    }
    return ok;
}

bool sheet_lists_questions(const Intake *intake) {
    Sheet sheet = {.header = &intake->head[intake->header]};
    find_columns(intake, intake->header, &sheet.columns);
    for (int i = MAX(intake->header - 1, 0); i <= intake->header + 1; i++) {
        const Row *row = &intake->head[i];
        bool alone;
        if (row != sheet.header && (row_texts(row) < 2 || (*identity_of(&sheet, row, &alone) &&
                                                           !repeats_header(&sheet, row))))
            continue;
        for (int column = 0; column < row->count; column++)
            if (sheet_is_numbered_question(row->cell[column]))
                return true;
    }
    return false;
}

static bool read_sheet(Intake *intake) {
    Sheet sheet = {.header = &intake->head[intake->header]};
    find_columns(intake, intake->header, &sheet.columns);
    intake_note_columns(intake, sheet.header, &sheet.columns);
    for (int i = 0; i < intake->head_count && i <= intake->header + 1; i++)
        if (i >= intake->header || rows_are_ragged(intake->rows) || row_filled(sheet.header) == 1)
            sheet.width = MAX(sheet.width, intake->head[i].count);
    find_lists(&sheet);
    sheet.tallies = ARENA_NEW(&intake->file_storage, CellCounts, sheet.width);
    Grid grid = {0};
    bool ok = arena_ok(&intake->file_storage, intake->error) && survey(intake, &sheet) &&
              sheet_find_questions(intake, &sheet, &grid) && read_students(intake, &sheet, &grid);
    free(grid.columns.items);
    return ok;
}

const Layout SHEET_LAYOUT = {"sheet", starts_at, read_sheet, false};
