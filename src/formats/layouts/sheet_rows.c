/* What each of a grade sheet's rows is: a student, a total, or something about the questions. */
#include "base/numeric.h"
#include "formats/layouts/sheet.h"

#include <ctype.h>

enum { LABEL_COLUMNS = 8 }; /* a row's label is within the first few */

static const Role IDENTITY_ROLES[] = {ROLE_STUDENT, ROLE_NAME, ROLE_GIVEN_NAME, ROLE_SURNAME};

/* Labels of rows that may be topics elsewhere, and so are not among label_is_summary's words. */
static const char STATISTICS[] =
    "national|difference|target|range|cohort|boys|girls|minimum|lowerquartile|upperquartile|"
    "successrate|wholeclass|noofpupils|noofstudents|example|examplestudent|差值|极差|实考|应考|"
    "丢分|"
    "班均|级均|校均|区均|均值|全班|全年级";

SheetRow sheet_kind_of_label(const Sheet *sheet, const char *label, bool alone) {
    char key[WORD_SIZE];
    if (!label[strspn(label, "0123456789")]) /* an id */
        return SHEET_STUDENT;
    word_key(label, key);
    if (word_place(key, "max|min") >= 0) { /* also names */
        if (!alone || (sheet->after_student && !columns_have(&sheet->columns, ROLE_STUDENT)))
            return SHEET_STUDENT;
        return key[1] == 'a' ? SHEET_MAXIMA : SHEET_ASIDE;
    }
    if (role_rank(ROLE_MAXIMUM, label) >= 0 ||
        word_place(key, "points|marks|weight|worth|pointvalue|availablemarks|possiblemarks|"
                        "markspossible|totalpossible|"
                        "totalavailable|分数|标准分|应得分") >= 0 ||
        (word_has(key, "分值|满分") && !label_is_summary(label, false)) ||
        (!sheet->students_seen && word_place(key, "总分|totalmarks|totalpoints") >= 0))
        return SHEET_MAXIMA;
    if (role_rank(ROLE_STRAND, label) >= 0)
        return SHEET_STRANDS;
    if (sheet_labels_concepts(label))
        return SHEET_CONCEPTS;
    if (role_rank(ROLE_KEY, label) >= 0 || word_place(key, "answer|answers") >= 0)
        return SHEET_KEYS;
    if (role_rank(ROLE_QUESTION, label) >= 0 && role_rank(ROLE_TEXT, label) < 0)
        return SHEET_LABELS;
    if (role_rank(ROLE_TEXT, label) >= 0)
        return SHEET_TEXTS;
    bool about = word_place(key, "备注|得分|失分|type|questiontype|difficulty|notes") >= 0 ||
                 (alone && word_place(key, STATISTICS) >= 0) ||
                 word_has(key, "示例|范例|样例|题型|难度|能力层|能力要求|核心素养");
    return about || (alone && label_is_summary(label, true)) ? SHEET_ASIDE : SHEET_STUDENT;
}

const char *sheet_identity(const Sheet *sheet, const Row *row, bool *alone) {
    const char *first = "";
    *alone = true;
    for (int i = 0; i < COUNT_OF(IDENTITY_ROLES); i++) {
        const char *cell = columns_cell(&sheet->columns, row, IDENTITY_ROLES[i]);
        *alone &= !*first || !*cell || !strcmp(first, cell);
        first = *first ? first : cell;
    }
    return first;
}

bool sheet_repeats_header(const Sheet *sheet, const Row *row) {
    for (int i = 0; i < COUNT_OF(IDENTITY_ROLES); i++) {
        const char *cell = columns_cell(&sheet->columns, row, IDENTITY_ROLES[i]);
        if (*cell && !strcmp(cell, columns_cell(&sheet->columns, sheet->header, IDENTITY_ROLES[i])))
            return true;
    }
    return false;
}

/* Who made the sheet and who checked it, as in "制表人：…  审核：…". */
static bool is_signature(const Row *row) {
    const char *const *first = row->cell;
    while (!**first)
        first++;
    size_t size = strlen(*first);
    if ((*first)[size - 1] != ':' && !word_has(*first, ": |：|制表|阅卷|审核|签名|签字"))
        return false;
    for (int i = 0; i < row->count; i++) {
        Mark mark;
        if (mark_parse(row->cell[i], &mark) && mark.kind != MARK_NONE)
            return false;
    }
    return true;
}

/* A heading over some of the students, such as "Group B" or "2班". */
static bool names_group(const char *text) {
    char word[WORD_SIZE];
    size_t size = strlen(word_folded(text, word)), sign = strlen("班");
    if (size > sign && word_place(word + size - sign, "班|组") >= 0)
        return word_has(word, "1|2|3|4|5|6|7|8|9|一|二|三|四|五|六|七|八|九|十");
    char *space = strchr(word, ' ');
    if (space)
        *space = '\0';
    return space && word_place(word, "class|group|period|section|set|table|year") >= 0;
}

/* One piece of text across the row, as a remark under the table is. */
static bool is_remark(const Sheet *sheet, const Row *row) {
    const char *text = row->cell[row_width(row) - 1];
    Mark mark;
    if (is_signature(row) || (row_texts(row) == 1 && names_group(text)))
        return true;
    if (row_texts(row) > 1 || (row_filled(row) > 1 && mark_parse(text, &mark)))
        return false;
    return word_has(text, ":|：|。|#|```") || strlen(text) > 30 ||
           (columns_have(&sheet->columns, ROLE_STUDENT) &&
            columns_have(&sheet->columns, ROLE_NAME));
}

/* Whatever its label, a row is a statistic if most of its numbers are finer than any mark that a
 * student has in their columns. The thresholds are judgements: enough students to show how the
 * teacher marks, more cells than one student's odd part marks would fill, and fewer such rows than
 * a class that was marked more finely would have. */
static bool is_statistic(Sheet *sheet, const Row *row) {
    enum { FEWEST_STUDENTS = 8, FEWEST_FINE = 3, MOST_ROWS = 6 };
    int marks = 0, fine = 0;
    for (int i = 0; i < MIN(row->count, sheet->width); i++) {
        Mark mark;
        const CellCounts *tally = &sheet->tallies[i];
        if (tally->fine || tally->marks < FEWEST_STUDENTS)
            continue;
        marks++;
        fine += strpbrk(row->cell[i], ".,%") && mark_parse(row->cell[i], &mark) &&
                mark_is_fine(&mark) &&
                (mark.maximum == 100 || fabs(mark.points) <= fmax(tally->top, 1));
    }
    bool finer = fine >= FEWEST_FINE && 2 * fine > marks;
    sheet->statistics += finer && !sheet->surveyed;
    return finer && sheet->statistics <= MOST_ROWS;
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

bool sheet_says_maximum(const char *cell) {
    double number;
    return *cell == '/' ? number_read(cell + 1, &number)
                        : number_read(cell, &number) && word_has(cell, "分|pt|point|mark");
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
        worded += sheet_says_maximum(cell);
        numbers += numeric && (under || sheet_is_other_column(over));
        concepts += under && may_be_concept(cell);
    }
    if (cells && (worded == cells || (second && numbers == cells)))
        return SHEET_MAXIMA;
    return cells && concepts == cells ? SHEET_CONCEPTS : SHEET_LABELS;
}

static SheetRow kind_of_row(const Intake *intake, Sheet *sheet, const Row *row) {
    bool alone, second = intake->position == intake->header + 2;
    const char *identity = sheet_identity(sheet, row, &alone);
    SheetRow kind = *identity ? sheet_kind_of_label(sheet, identity, alone) : SHEET_STUDENT;
    if (!alone && word_has(columns_cell(&sheet->columns, row, ROLE_NAME), "平均|合计|总分"))
        kind = SHEET_ASIDE; /* the numbering ran on into the totals */
    for (int i = 0; !*identity && kind == SHEET_STUDENT && i < MIN(row->count, LABEL_COLUMNS); i++)
        if (may_hold_labels(sheet, i))
            kind = sheet_kind_of_label(sheet, row->cell[i], true);
    if (kind != SHEET_STUDENT)
        return kind;
    bool third = intake->position == intake->header + 3 && !sheet->students_seen;
    if ((second || third) && (!*identity || sheet_repeats_header(sheet, row))) {
        kind = kind_of_header_row(sheet, row, second);
        if (second || kind == SHEET_MAXIMA)
            return kind;
    }
    bool above = intake->position <= intake->header + 1;
    bool worded = alone && *identity && !isdigit((unsigned char)identity[strlen(identity) - 1]);
    return above || sheet_repeats_header(sheet, row) || is_remark(sheet, row) ||
                   (worded && !sheet->describing[SHEET_KEYS].count && is_statistic(sheet, row))
               ? SHEET_ASIDE
               : SHEET_STUDENT;
}

SheetRow sheet_next_kind(const Intake *intake, Sheet *sheet, const Row *row, int list) {
    bool alone;
    if (!row_filled(row) || (list && !*sheet_identity(sheet, row, &alone) && row_filled(row) == 1))
        return SHEET_ASIDE; /* one list is shorter than another */
    SheetRow kind = kind_of_row(intake, sheet, row);
    sheet->after_student = kind == SHEET_STUDENT;
    sheet->students_seen |= sheet->after_student;
    return kind;
}
