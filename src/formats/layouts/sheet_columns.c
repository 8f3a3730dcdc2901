/* Which of a grade sheet's columns are questions, and what each is called and worth. */
#include "base/i18n.h"
#include "formats/companions.h"
#include "formats/layouts/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SECTION = 200 }; /* questions that a subtotal may add up */

typedef struct {
    const char *label, *section;
    double maximum;
    bool numbered, wanted;
} Candidate;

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
    static const Role TOTALS[] = {ROLE_POINTS, ROLE_MAXIMUM, ROLE_STUDENT, ROLE_CLASS};
    char key[WORD_SIZE];
    bool named = word_place(word_key(header, key), OTHERS) >= 0 || !strcmp(header, "%") ||
                 !strcmp(header, "#");
    for (int i = 0; i < COUNT_OF(TOTALS); i++)
        named |= role_rank(TOTALS[i], header) >= 0;
    return named || label_is_summary(header, false);
}

static bool is_numbered(const char *label) {
    char word[WORD_SIZE];
    word_folded(label, word);
    return strpbrk(*word ? word : label, "0123456789") || word_has(word, "第|①|②|③|④|⑤");
}

/* A header of two rows: the upper names a section, once or in a merged cell. */
static void name_candidates(const Sheet *sheet, Candidate *candidates) {
    const Row *lower = &sheet->describing[SHEET_LABELS];
    const Row *upper = lower->count ? sheet->header : &sheet->sections;
    lower = lower->count ? lower : sheet->header;
    const char *section = "";
    for (int i = 0; i < sheet->width; i++) {
        const char *over = row_cell(upper, i), *under = row_cell(lower, i);
        bool identity = columns_role(&sheet->columns, i) != ROLE_COUNT;
        bool points = role_rank(ROLE_POINTS, under) >= 0;
        bool single = *over && (!*under || !strcmp(over, under) || points);
        const char *label = single ? over : points && *section ? section : under;
        section = identity || single ? "" : *over ? over : section;
        candidates[i] = (Candidate){label, label == section ? "" : section, NAN, false, !identity};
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

/* What students wrote is no mark, even where it reads "true" or "1". */
static bool holds_choices(const char *label) {
    char word[WORD_SIZE];
    word_folded(label, word);
    return word_has(word, "作答|答案|选项|response |right answer") && !word_has(word, "得分|score");
}

static bool has_concepts(const Sheet *sheet, int column) {
    const char *cell = row_cell(&sheet->describing[SHEET_CONCEPTS], column);
    return !value_is_missing(cell) && strcmp(cell, "/") != 0 && !sheet_is_other_column(cell);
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
            (has_concepts(sheet, i) && sheet->tallies[i].marks > sheet->tallies[i].others);
        at->wanted &= !holds_choices(at->label) || *row_cell(&sheet->describing[SHEET_KEYS], i) ||
                      intake->bank_key >= 0;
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

/* Among numbered questions, a column without a number must show that it is one. */
static bool is_question(const Sheet *sheet, const Candidate *candidates, int column,
                        bool numbered) {
    const Candidate *at = &candidates[column];
    const Tally *tally = &sheet->tallies[column];
    if (!at->wanted || !*at->label)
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
                         bool sectioned, Grid *grid) {
    const char *label = sectioned && *at->section
                            ? arena_printf(&intake->file_storage, "%s %s", at->section, at->label)
                            : at->label;
    GridColumn *added = arena_ok(&intake->file_storage, intake->error)
                            ? grid_add(intake, grid, column, label, at->maximum)
                            : NULL;
    if (!added)
        return false;
    const char *key = row_cell(&sheet->describing[SHEET_KEYS], column);
    key = *key ? key : question_bank_value(intake, added->question, intake->bank_key);
    const Tally *tally = &sheet->tallies[column];
    double number;
    if (*key && (tally->others || (isnan(at->maximum) && !number_read(key, &number) &&
                                   word_place(key, "T|F|√|×|对|错|True|False|TRUE|FALSE") >= 0)))
        added->key = key;
    intake_text(intake, added->question, row_cell(&sheet->describing[SHEET_TEXTS], column));
    return intake_concepts(intake, added->question,
                           row_cell(&sheet->describing[SHEET_CONCEPTS], column), CONCEPTS_TYPED);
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

bool sheet_find_questions(Intake *intake, const Sheet *sheet, Grid *grid) {
    Candidate *candidates = ARENA_NEW(&intake->file_storage, Candidate, sheet->width);
    if (!candidates)
        return error_memory(intake->error);
    name_candidates(sheet, candidates);
    bool numbered = false, sectioned;
    bool ok = read_maxima(intake, sheet, candidates) &&
              (labels_repeat(candidates, sheet->width, &sectioned) || error_memory(intake->error));
    for (int i = 0; i < sheet->width; i++)
        numbered |= candidates[i].wanted && candidates[i].numbered;
    Buffer others = {0};
    for (int i = 0; ok && i < sheet->width; i++) {
        const char *label = candidates[i].label;
        if (is_question(sheet, candidates, i, numbered))
            ok = add_question(intake, sheet, &candidates[i], i, sectioned, grid);
        else if (columns_role(&sheet->columns, i) == ROLE_COUNT &&
                 (*label || sheet->tallies[i].marks))
            buffer_printf(&others, *label ? "%s%s" : "%s%s#%d", others.size ? ", " : "", label,
                          i + 1);
    }
    if (others.size)
        intake_note(intake, _("Columns skipped, as they are not questions: %s"), others.bytes);
    ok = ok && buffer_ok(&others, intake->error);
    buffer_free(&others);
    if (ok && !grid->columns.count)
        intake->line = sheet->header->line;
    return ok && (grid->columns.count ||
                  error_set(intake->error,
                            _("no column is a question or names one; add a column for each "
                              "question, or name the column with --map question=COLUMN")));
}
