#include "formats/layouts/grid.h"

#include "base/i18n.h"
#include "formats/import/companions.h"

#include <math.h>
#include <string.h>

enum { MOST_TITLE_CELLS = 4, LONGEST_TITLE = 200 };

/* The label under which an earlier sheet of this test has the question: "Q3" for "第3题". */
static const char *stored_label(Intake *intake, const char *label) {
    static const char *const FORMS[][2] = {{"", ""},     {"Q", ""},   {"q", ""},
                                           {"Q ", ""},   {"Q. ", ""}, {"Question ", ""},
                                           {"第", "题"}, {"", "题"}};
    const Catalog *catalog = &intake->catalog;
    char key[WORD_SIZE];
    const char *number = question_number_key(label, key);
    for (int i = -1; intake->assessment && *number && i < COUNT_OF(FORMS); i++) {
        buffer_truncate(&intake->id, 0);
        buffer_printf(&intake->id, "%s" SCOPE_SEPARATOR "%s%s%s", intake->assessment,
                      i < 0 ? "" : FORMS[i][0], i < 0 ? label : number, i < 0 ? "" : FORMS[i][1]);
        int found = names_find(&catalog->question_ids, buffer_text(&intake->id));
        if (found >= 0 && (i < 0 || found >= (int)intake->questions.count ||
                           intake->questions.items[found].file != intake->file))
            return catalog_label(catalog, found);
    }
    return label;
}

GridColumn *grid_add(Intake *intake, QuestionGrid *grid, int column, const char *label,
                     double maximum) {
    int question = intake_question(intake, NULL, stored_label(intake, label));
    if (question < 0)
        return NULL;
    IntakeQuestion *state = &intake->questions.items[question];
    if (state->file == intake->file) {
        intake->line = intake->head[intake->header].line;
        error_set(intake->error, _("two questions are called '%s'; give each its own name"), label);
        return NULL;
    }
    state->file = intake->file;
    if (ARRAY_PUSH(grid->columns, (GridColumn){intake_use(intake, column), question, label, NULL,
                                               maximum, false, -1, -1, -1, false}))
        return &grid->columns.items[grid->columns.count - 1];
    error_memory(intake->error);
    return NULL;
}

/* "-2" and "2" are both two points lost. */
static bool turn_round(Intake *intake, const GridColumn *column, Mark *mark) {
    if (mark->kind != MARK_POINTS && mark->gap != GAP_EMPTY)
        return true;
    if (isnan(column->maximum))
        return error_set(intake->error, _("the cells hold points lost, so the questions need their "
                                          "full marks; add a row of them"));
    double lost = mark->kind == MARK_POINTS ? fabs(mark->points) : 0;
    if (!isnan(mark->maximum))
        lost *= column->maximum / mark->maximum;
    *mark = (Mark){MARK_POINTS, column->maximum - lost, .maximum = NAN};
    return lost <= column->maximum ||
           error_set(intake->error, _("%g points are lost out of %g; correct one of them"), lost,
                     column->maximum);
}

static bool read_cell(Intake *intake, const QuestionGrid *grid, const GridColumn *column,
                      const Row *row, Answer *answer) {
    const char *cell = row_cell(row, column->column), *full = row_cell(row, column->maxima);
    answer->choice = column->key ? cell : row_cell(row, column->choices);
    if (*full && !number_read(full, &answer->maximum))
        return error_set(intake->error, _("'%.80s' is not a number; write the full marks"), full);
    if (*row_cell(row, column->times) &&
        !intake_time(intake, row_cell(row, column->times), &answer->time))
        return false;
    if (column->key) {
        answer->mark = mark_of_choice(cell, column->key);
        if (answer->mark.kind == MARK_WRONG && choice_is_partly_right(cell, column->key))
            intake->checksum.row.slack += isnan(column->maximum) ? 1 : column->maximum;
        return value_is_missing(cell) || value_check(cell, intake->error);
    }
    if (!mark_read(cell, &answer->mark, intake->error))
        return false;
    if (column->binary && answer->mark.kind == MARK_POINTS)
        answer->mark.points *= column->maximum;
    if (grid->certain && column->choices >= 0 && !*answer->choice && answer->mark.points == 0) {
        answer->maximum = isnan(answer->mark.maximum) ? answer->maximum : answer->mark.maximum;
        answer->mark = (Mark){MARK_NONE, NAN, NAN, GAP_LEFT_BLANK};
    }
    if (column->ticked && answer->mark.gap == GAP_EMPTY)
        answer->mark.gap = GAP_LEFT_BLANK;
    if (grid->crosses && answer->mark.gap == GAP_EMPTY)
        answer->mark = (Mark){MARK_RIGHT, NAN, .maximum = NAN};
    return !grid->lost || turn_round(intake, column, &answer->mark);
}

/* A row without a mark is an absent student's, unless its marks are points lost. */
static bool has_marks(const QuestionGrid *grid, const Row *row) {
    for (size_t i = 0; i < grid->columns.count; i++) {
        Mark mark;
        const GridColumn *column = &grid->columns.items[i];
        const char *cell = row_cell(row, column->column);
        if (!mark_parse(cell, &mark) || mark.kind != MARK_NONE ||
            (column->key && !strcmp(cell, column->key)))
            return true;
    }
    return grid->lost && row->count;
}

/* Who counts part marks as right is anybody's guess. */
static void count_right(RowSum *sum, const Answer *answer) {
    const Mark *mark = &answer->mark;
    double full = isnan(mark->maximum) ? answer->maximum : mark->maximum;
    sum->marks += mark->kind != MARK_NONE;
    sum->points = sum->right += mark->kind == MARK_RIGHT || mark->points > 0;
    sum->uncertain |= mark->points > 0 && mark->points != (isnan(full) ? 1 : full);
}

bool grid_check_counts(Intake *intake, const QuestionGrid *grid, const Row *row,
                       const char *label) {
    Checksum checksum = {label, .maximum = NAN};
    for (size_t i = 0; i < grid->columns.count; i++) {
        checksum.row = grid->sums[i];
        checksum.row.maximum = checksum.row.marks;
        checksum.row.weighted = true;
        checksum_row(&checksum, row_cell(row, grid->columns.items[i].column), row);
    }
    intake->column = NULL;
    return checksum_judge(&checksum, &intake->notes, &intake->line, intake->error);
}

bool grid_read_row(Intake *intake, const QuestionGrid *grid, const Row *row, int student,
                   double time, bool unfinished) {
    bool present = has_marks(grid, row);
    intake->report->rows++;
    for (size_t i = 0; student >= 0 && i < grid->columns.count; i++) {
        const GridColumn *column = &grid->columns.items[i];
        Answer answer = answer_blank();
        answer.student = student;
        answer.question = column->question;
        answer.time = time;
        answer.maximum = column->maximum;
        answer.points = grid->certain ? POINTS_CERTAIN : POINTS_DOUBTFUL;
        answer.absent = !present;
        intake->column = column->label;
        if (present && !read_cell(intake, grid, column, row, &answer))
            return false;
        if (answer.mark.gap == GAP_EMPTY &&
            (unfinished || grid->separate || (!column->key && *answer.choice)))
            answer.mark.gap = GAP_NO_ANSWER;
        if (!intake_answer(intake, &answer))
            return false;
        if (grid->sums)
            count_right(&grid->sums[i], &answer);
    }
    checksum_row(&intake->checksum, intake->checksum.header ? row_cell(row, grid->total) : "", row);
    return student >= 0;
}

bool grid_read_submissions(Intake *intake, const QuestionGrid *grid, const Columns *columns) {
    bool ok = true, anonymous = !columns_identify_students(columns);
    intake_pass_header(intake);
    for (Row row; ok && intake_next(intake, &row);) {
        double time;
        if (!anonymous && !layout_names_student(columns, &row)) {
            intake_skip(intake, &row);
            continue;
        }
        ok = intake_check_width(intake, &row, intake->head[intake->header].count) &&
             intake_row_time(intake, columns, &row, &time) &&
             grid_read_row(intake, grid, &row,
                           anonymous ? intake_numbered_student(intake)
                                     : intake_row_student(intake, columns, &row, false),
                           time, false);
    }
    return ok;
}

const char *grid_title(Intake *intake, int row) {
    Buffer title = {0};
    bool dated = false;
    for (const Row *line = intake->head; line < intake->head + row; line++) {
        Buffer text = {0};
        int cells = 0;
        for (int i = 0; i < line->count && cells <= MOST_TITLE_CELLS; i++)
            if (row_starts_text(line, i) && *line->cell[i] != '`')
                buffer_printf(&text, "%s%s", cells++ ? " " : "", line->cell[i]);
        bool titled = cells <= MOST_TITLE_CELLS && text.size < LONGEST_TITLE;
        size_t start = 0, end = 0;
        bool has_date =
            titled && !isnan(date_within(&(DateReader){0}, buffer_text(&text), &start, &end));
        if (titled && !title.size)
            buffer_add_text(&title, buffer_text(&text));
        else if (has_date && !dated) /* of later lines, only the date counts */
            buffer_printf(&title, " %.*s", (int)(end - start), text.bytes + start);
        dated |= has_date;
        title.failed |= text.failed;
        buffer_free(&text);
    }
    const char *kept = arena_text(&intake->file_storage, buffer_text(&title));
    intake->file_storage.failed |= title.failed;
    buffer_free(&title);
    return kept ? kept : "";
}

/* Where the last of the openers is, past the header's first character; NULL for none. */
static const char *last_opener(const char *header, size_t *size) {
    static const char *const OPENERS[] = {"(", "（", "[", "【", "/", "\n"};
    for (const char *at = header + strlen(header); at > header; at--)
        for (int i = 0; i < COUNT_OF(OPENERS); i++)
            if (!strncmp(at, OPENERS[i], *size = strlen(OPENERS[i])))
                return at;
    return NULL;
}

const char *grid_label(Intake *intake, const char *header, bool bare, double *maximum) {
    static const char *const LEADS[] = {"满分", "共", "out of", "max", ":", "/", " "};
    size_t size;
    const char *opener = last_opener(header, &size);
    *maximum = NAN;
    if (!opener)
        return header;
    char word[WORD_SIZE], *number = word;
    word_folded(opener + size, word);
    word[strcspn(word, ")]")] = '\0';
    char *closer = strstr(word, "】");
    if (closer)
        *closer = '\0';
    char *comma = strrchr(word, ',');
    if (comma && !number_read(word, maximum) && strstr(comma, "分")) /* （每题2分，共30分） */
        number = comma + 1;
    for (int i = 0; i < COUNT_OF(LEADS); i++)
        number += strncmp(number, LEADS[i], strlen(LEADS[i])) ? 0 : strlen(LEADS[i]);
    bool plain = number == word && !number[strspn(number, "0123456789.")];
    if ((plain && !bare && *opener != '/') || !number_read(number, maximum)) {
        *maximum = NAN;
        return header;
    }
    while (opener > header + 1 && strchr(" \n(", opener[-1]))
        opener--;
    const char *label = arena_copy(&intake->file_storage, header, opener - header);
    return label ? label : header;
}
