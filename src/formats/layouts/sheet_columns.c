/* Which of a grade sheet's columns are questions, and what each is called and worth. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/import/companions.h"
#include "formats/layouts/sheet.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_SECTION = 200 }; /* questions that a subtotal may add up */
enum { FEWEST_BINARY_MARKS = 10 };

bool sheet_is_other_column(const char *header) {
    static const char OTHERS[] =
        "no|num|number|index|id|序号|序號|编号|gender|sex|性别|性別|age|年龄|school|学校|年级|year|"
        "teacher|"
        "教师|任课教师|comment|comments|note|notes|remark|remarks|feedback|备注|備註|评语|等级|"
        "等第|"
        "level|lettergrade|finalgrade|finalscore|currentscore|status|状态|phone|电话|考场|班次|"
        "校次|"
        "attendance|absent|sisloginid|sisuserid|unnamed0|客观题|主观题|客观分|主观分|卷面分|"
        "type|题型|difficulty|难度|duration|timetaken|用时";
    static const Role TOTALS[] = {ROLE_POINTS, ROLE_MAXIMUM, ROLE_STUDENT, ROLE_CLASS, ROLE_TOTAL};
    char key[WORD_SIZE];
    bool named = word_place(word_key(header, key), OTHERS) >= 0 || !strcmp(header, "%") ||
                 !strcmp(header, "#");
    named |= word_has(key, "电话|手机|证号|订正|phone|ks1|ks2|ks3|cat4");
    named |= word_has(key, "月考|期中|期末|上次") &&
             !word_has(key, "题") && /* another test's total */
             !strchr("0123456789", key[strlen(key) - 1]);
    for (int i = 0; i < COUNT_OF(TOTALS); i++)
        named |= role_rank(TOTALS[i], header) >= 0;
    return named || label_is_summary(header, false);
}

static bool is_numbered(const char *label) {
    char word[WORD_SIZE];
    word_folded(label, word);
    return strpbrk(*word ? word : label, "0123456789") || word_has(word, "第|①|②|③|④|⑤");
}

bool sheet_is_numbered_question(const char *header) {
    return is_numbered(header) && !sheet_is_other_column(header);
}

bool sheet_labels_concepts(const char *cell) {
    char key[WORD_SIZE];
    word_key(cell, key);
    return role_rank(ROLE_CONCEPTS, cell) >= 0 || word_has(key, "知识|考点|考查|考察") ||
           word_place(key, "strand|domain|contentarea|unit") >= 0;
}

/* "2. Mean" and "3: Total cost (2 pts)" are questions, and "Q1 Total" is none. */
static bool names_a_topic(const char *label, bool has_maximum) {
    char word[WORD_SIZE];
    word_folded(label, word);
    const char *number = word + strspn(word, "question .") + (strncmp(word, "第", 3) ? 0 : 3);
    return *number >= '0' && *number <= '9' && (has_maximum || word_has(number, ".|:|、")) &&
           !word_has(number, "小计|合计|总分|总计|得分率|正确率|平均分|排名|名次") &&
           !(word_has(number, "total|rank") && label_is_summary(number, true));
}

/* A header of two rows: the upper names a section, once or in a merged cell. */
static void name_candidates(const Sheet *sheet, Candidate *candidates) {
    const Row *lower = &sheet->describing[SHEET_LABELS];
    bool labelled = sheet->describing[SHEET_MAXIMA].cell != sheet->header->cell;
    const Row *upper = lower->count && labelled ? sheet->header : &sheet->sections;
    lower = lower->count ? lower : sheet->header;
    const char *section = "";
    for (int i = 0; i < sheet->width; i++) {
        const char *over = row_cell(upper, i), *under = row_cell(lower, i);
        bool identity = columns_role(&sheet->columns, i) != ROLE_COUNT;
        bool points = role_rank(ROLE_POINTS, under) >= 0;
        bool single = *over && (!*under || !strcmp(over, under) || points);
        const char *label = single ? over : points && *section ? section : under;
        section = identity || single ? "" : *over ? over : section;
        candidates[i] =
            (Candidate){label, label == section ? "" : section, NAN, -1, .wanted = !identity};
    }
}

/* "Q1 (5)" gives full marks, and "3(1)" beside "3(2)" numbers parts. */
static bool has_bare_maxima(Intake *intake, const Sheet *sheet, const Candidate *candidates) {
    const char *previous = "";
    for (int i = 0; i < sheet->width; i++) {
        if (!candidates[i].wanted || !is_numbered(candidates[i].label))
            continue;
        double maximum;
        const char *label = grid_label(intake, candidates[i].label, true, &maximum);
        if (isnan(maximum) || !strcmp(label, previous))
            return false;
        previous = label;
    }
    return !sheet->describing[SHEET_MAXIMA].count;
}

/* Full marks without brackets at a label's end: "Q1 out of 3", "Q1 - 3 marks" or "计算5分". Returns
 * the size of what comes before them, or 0. */
static size_t trailing_maximum(const char *label, double *maximum) {
    static const char LEAD[] = " out of";
    const char *start = label + strlen(label);
    while (start > label && !isdigit((unsigned char)start[-1]))
        start--;
    while (start > label && strchr("0123456789.", start[-1]))
        start--;
    size_t size = start - label, lead = strlen(LEAD);
    while (size && strchr(" -:,", label[size - 1]))
        size--;
    bool led = size > lead && !strncasecmp(label + size - lead, LEAD, lead);
    return !number_read(start, maximum) ? 0
           : led                        ? size - lead
           : sheet_says_maximum(start)  ? size
                                        : 0;
}

/* One header may end so by chance, as "1小时30分" does, so all must. */
static void take_trailing_maxima(Intake *intake, const Sheet *sheet, Candidate *candidates) {
    int count = 0;
    for (int i = 0; i < sheet->width; i++) {
        const Candidate *at = &candidates[i];
        if (!at->wanted || !at->numbered)
            continue;
        if (!isnan(at->maximum) || !trailing_maximum(at->label, &(double){0}))
            return;
        count++;
    }
    for (Candidate *at = candidates; count > 1 && at < candidates + sheet->width; at++) {
        if (!at->wanted || !at->numbered)
            continue;
        const char *label =
            arena_copy(&intake->file_storage, at->label, trailing_maximum(at->label, &at->maximum));
        at->label = label ? label : at->label;
    }
}

static bool has_concepts(const Sheet *sheet, int column) {
    const char *cell = row_cell(&sheet->describing[SHEET_CONCEPTS], column);
    return !value_is_missing(cell) && strcmp(cell, "/") != 0 && !sheet_is_other_column(cell) &&
           !(sheet_labels_concepts(cell) && sheet_is_other_column(row_cell(sheet->header, column)));
}

static bool read_maxima(Intake *intake, const Sheet *sheet, Candidate *candidates) {
    const Row *maxima = &sheet->describing[SHEET_MAXIMA];
    bool bare = has_bare_maxima(intake, sheet, candidates);
    for (int i = 0; i < sheet->width; i++) {
        Candidate *at = &candidates[i];
        const char *cell = row_cell(maxima, i);
        at->label = grid_label(intake, at->label, bare, &at->maximum);
        at->numbered = is_numbered(at->label);
        at->wanted &=
            !sheet_is_other_column(at->label) ||
            names_a_topic(at->label, !isnan(at->maximum) || !value_is_missing(cell)) ||
            (has_concepts(sheet, i) && sheet->tallies[i].marks > sheet->tallies[i].others);
        at->wanted &= !sheet_holds_choices(at->label) ||
                      *row_cell(&sheet->describing[SHEET_KEYS], i) || intake->bank_key >= 0;
        if (at->wanted && at->numbered && !value_is_missing(cell) &&
            !number_read(cell + (*cell == '/'), &at->maximum)) {
            intake->line = maxima->line;
            intake->column = at->label;
            return error_set(intake->error, _("'%.80s' is not a number; write the full marks"),
                             cell);
        }
        double number;
        if (!at->numbered && number_read(cell, &number))
            at->maximum = number;
    }
    return true;
}

/* Whether its full marks are those of two or more neighbours together, on the side of `step`. */
static bool adds_up(const Candidate *candidates, int width, int column, int step) {
    double sum = 0;
    int count = 0;
    for (int i = column + step; i >= 0 && i < width && count < LONGEST_SECTION; i += step) {
        if (!candidates[i].numbered || !candidates[i].wanted)
            break;
        sum += candidates[i].maximum;
        count++;
    }
    return count > 1 && fabs(sum - candidates[column].maximum) < 1e-6;
}

/* Whether columns nearby have the marks, as question 1's has beside "选择题(1-10)". */
static bool is_marked_elsewhere(const Candidate *candidates, int width, int column) {
    const char *label = candidates[column].label;
    char word[WORD_SIZE], first[8], last[2], number[8];
    bool spans =
        sscanf(word_folded(label, word), "%*[^0-9(](%7[0-9]%*[-~]%1[0-9]", first, last) == 2;
    for (int i = MAX(column - LONGEST_SECTION, 0); i < MIN(column + LONGEST_SECTION, width); i++) {
        const char *other = candidates[i].label, *digits = strpbrk(other, "0123456789");
        if (spans && i != column && digits && sscanf(digits, "%7[0-9]", number) &&
            !strcmp(number, first))
            return true;
    }
    return false;
}

/* Among numbered questions, a column without a number must show that it is one. */
static bool is_question(const Sheet *sheet, const Candidate *candidates, int column,
                        bool numbered) {
    const Candidate *at = &candidates[column];
    const CellCounts *tally = &sheet->tallies[column];
    if (!at->wanted || !*at->label || is_marked_elsewhere(candidates, sheet->width, column))
        return false;
    if (at->numbered || has_concepts(sheet, column) ||
        *row_cell(&sheet->describing[SHEET_KEYS], column))
        return true;
    if (!isnan(at->maximum))
        return !adds_up(candidates, sheet->width, column, -1) &&
               !adds_up(candidates, sheet->width, column, 1);
    return !numbered && tally->marks && tally->marks >= tally->others;
}

static bool add_question(Intake *intake, const Sheet *sheet, const Candidate *at, int column,
                         bool sectioned, QuestionGrid *grid) {
    sectioned |= *at->label == '(' || !strncmp(at->label, "（", strlen("（")); /* a part */
    const char *label = sectioned && *at->section
                            ? arena_printf(&intake->file_storage, "%s %s", at->section, at->label)
                            : at->label;
    GridColumn *added = arena_ok(&intake->file_storage, intake->error)
                            ? grid_add(intake, grid, column, label, at->maximum)
                            : NULL;
    if (!added)
        return false;
    const Row *describing = sheet->describing;
    const char *own = row_cell(&describing[SHEET_KEYS], column);
    own = *own ? own : row_cell(&describing[SHEET_KEYS], at->choices);
    const char *key = *own ? own : question_bank_value(intake, added->question, intake->bank_key);
    double maximum = at->maximum;
    if (isnan(maximum) &&
        !number_read(question_bank_value(intake, added->question, intake->bank_maximum), &maximum))
        maximum = intake->options->maximum > 0 ? intake->options->maximum : NAN;
    added->maximum = maximum;
    added->choices = intake_use(intake, at->choices);
    if (sheet->holds_answers && !*key) {
        intake->line = sheet->header->line;
        intake->column = label;
        return error_set(
            intake->error,
            _("this sheet of a form holds answers, and not marks; download the responses "
              "from the form itself as CSV, or add a row with the key"));
    }
    if (sheet->holds_answers ||
        (at->choices < 0 && cells_are_answers(&sheet->tallies[column], key, maximum, !*own)))
        added->key = key;
    intake_key(intake, added->question, key);
    intake_text(intake, added->question, row_cell(&describing[SHEET_TEXTS], column));
    const char *concepts = row_cell(&describing[SHEET_CONCEPTS], column);
    if (!intake_concepts(intake, added->question,
                         *concepts ? concepts : row_cell(&describing[SHEET_CONCEPTS], at->choices),
                         CONCEPTS_TYPED))
        return false;
    intake_strand(intake, added->question, row_cell(&describing[SHEET_STRANDS], column));
    return true;
}

/* Sections are part of the names only where the numbers start again in each. */
static bool labels_repeat(const Candidate *candidates, int width, bool *repeat) {
    Names labels = {0};
    bool ok = true;
    *repeat = false;
    for (int i = 0; ok && i < width; i++) {
        int before = labels.count;
        ok = !candidates[i].wanted || names_add(&labels, candidates[i].label) >= 0;
        *repeat |= candidates[i].wanted && *candidates[i].label && labels.count == before;
    }
    names_free(&labels);
    return ok;
}

/* Where many marks are out of 2 or more and none is above 1, they only say right or wrong. */
static void find_binary_marks(Intake *intake, const Sheet *sheet, QuestionGrid *grid) {
    int marks = 0, scores = 0;
    for (size_t i = 0; i < grid->columns.count; i++) {
        const GridColumn *column = &grid->columns.items[i];
        if (column->key)
            continue;
        marks += column->maximum >= 2 ? sheet->tallies[column->column].ones : 0;
        scores += sheet->tallies[column->column].scores;
    }
    if (scores || grid->lost || marks < FEWEST_BINARY_MARKS)
        return;
    for (size_t i = 0; i < grid->columns.count; i++)
        grid->columns.items[i].binary = grid->columns.items[i].maximum > 0;
    intake_note(intake, _("Every mark is 1 or 0, so 1 is read as full marks."));
}

/* A sheet of points for a known test, such as a late student's, need not repeat its full marks. */
static void take_stored_maxima(Intake *intake, const Sheet *sheet, QuestionGrid *grid) {
    bool points = false;
    for (size_t i = 0; i < grid->columns.count; i++) {
        const GridColumn *column = &grid->columns.items[i];
        points |= !column->key && isnan(column->maximum) && sheet->tallies[column->column].top > 1;
    }
    for (size_t i = 0; points && !intake->options->maximum && i < grid->columns.count; i++) {
        GridColumn *column = &grid->columns.items[i];
        double stored = intake->catalog.questions.items[column->question].full_marks;
        if (isnan(column->maximum) && stored > 0)
            column->maximum = stored;
    }
}

bool sheet_find_questions(Intake *intake, const Sheet *sheet, QuestionGrid *grid) {
    Candidate *candidates = ARENA_NEW(&intake->file_storage, Candidate, sheet->width);
    if (!candidates)
        return error_memory(intake->error);
    name_candidates(sheet, candidates);
    if (!read_maxima(intake, sheet, candidates))
        return false;
    take_trailing_maxima(intake, sheet, candidates);
    sheet_pair_choices(sheet, candidates);
    sheet_find_direction(intake, sheet, candidates, grid);
    bool numbered = false, sectioned;
    bool ok = labels_repeat(candidates, sheet->width, &sectioned) || error_memory(intake->error);
    for (int i = 0; i < sheet->width; i++)
        numbered |= candidates[i].wanted && candidates[i].numbered;
    for (int i = 0; ok && i < sheet->width; i++)
        if (is_question(sheet, candidates, i, numbered) ||
            (candidates[i].wanted &&
             names_find(&intake->bank.question_ids, candidates[i].label) >= 0))
            ok = add_question(intake, sheet, &candidates[i], i, sectioned, grid);
    if (ok) {
        sheet_find_total(intake, sheet, candidates, grid);
        find_binary_marks(intake, sheet, grid);
        take_stored_maxima(intake, sheet, grid);
        ok = sheet_find_one_sided(intake, sheet, grid);
        if (grid->crosses)
            intake_note(intake, _("Only wrong answers are marked, so an empty cell is right."));
        else if (grid->lost)
            intake_note(intake,
                        _("The cells are read as points lost, and an empty one as full marks."));
    }
    if (ok && !grid->columns.count)
        intake->line = sheet->header->line;
    return ok && (grid->columns.count ||
                  error_set(intake->error,
                            _("no column is a question or names one; add a column for each "
                              "question, or name the column with --map question=COLUMN")));
}
