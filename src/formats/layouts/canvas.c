/* Canvas's student analysis report. In classic quizzes a question is two columns: "ID: text" over
 * the answers, and its full marks over the points; the counts of right and wrong answers and the
 * score come last. In New Quizzes it is five: ItemID, ItemType, its text over the answers,
 * EarnedPoints and Status; and no full marks are given. */
#include "base/i18n.h"
#include "formats/layouts/layout.h"

#include <stdlib.h>
#include <string.h>

enum { CLOSING_COLUMNS = 3 };

typedef struct {
    int answer, question;
    double maximum; /* NaN in New Quizzes */
    bool worded;    /* somebody's answer is written out; choices that are pictures never are */
    bool scored;    /* somebody has points */
    bool counted;   /* some row counts its zero as wrong */
    bool waiting;   /* some row counts none of its zeros as wrong */
    bool unmarked;  /* in the row in hand */
} CanvasQuestion;

typedef struct {
    ARRAY(CanvasQuestion) questions;
    Columns columns;
    int wrong, total;
} CanvasReport;

/* A table that went through pandas has "1.0.1" for its second header "1.0". */
static bool read_full_marks(const char *header, double *maximum) {
    char word[WORD_SIZE];
    word_folded(header, word);
    if (strchr(word, '.') != strrchr(word, '.'))
        *strrchr(word, '.') = '\0';
    return number_read(word, maximum);
}

/* The size of the id that starts a classic question's header, or 0. */
static size_t classic_id(const char *header) {
    size_t digits = strspn(header, "0123456789");
    return header[digits] == ':' ? digits : 0;
}

static bool is_new_item(const Row *header, int column) {
    return !strncmp(row_cell(header, column - 1), "ItemType", strlen("ItemType")) &&
           !strncmp(row_cell(header, column + 1), "EarnedPoints", strlen("EarnedPoints"));
}

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    double maximum;
    int last = -1;
    for (int i = 0; i < header->count; i++)
        if ((classic_id(header->cell[i]) && read_full_marks(row_cell(header, i + 1), &maximum)) ||
            is_new_item(header, i))
            last = i;
    return last >= 0 && (columns_named(header, "submitted|section|sisid|ncorrect") >= 0 ||
                         last + 2 + CLOSING_COLUMNS == row_width(header));
}

static bool find_columns(Intake *intake, CanvasReport *report) {
    const Row *header = &intake->head[intake->header];
    for (int i = 0; i < header->count; i++) {
        CanvasQuestion item = {i, -1, .maximum = NAN};
        bool is_new = is_new_item(header, i);
        if (!is_new && !classic_id(header->cell[i]))
            continue;
        if (!is_new && !read_full_marks(row_cell(header, i + 1), &item.maximum)) {
            intake->line = header->line;
            intake->column = header->cell[i];
            return error_set(intake->error, _("the next column's header should be this question's "
                                              "full marks; write them there"));
        }
        if (!ARRAY_PUSH(report->questions, item))
            return error_memory(intake->error);
        for (int j = is_new ? -2 : 0; j <= 1 + is_new; j++)
            intake_use(intake, i + j);
    }
    if (!report->questions.items)
        return error_set(intake->error,
                         _("the file holds no answers; check that it has its marks"));
    Row lead = {header->cell, .count = report->questions.items->answer};
    Columns *columns = &report->columns;
    layout_student_columns(intake, &lead, columns);
    layout_prefer(intake, columns, ROLE_STUDENT, columns_named(&lead, "id|sisid"));
    if (columns->at[ROLE_STUDENT] == 1 && !columns_have(columns, ROLE_NAME))
        layout_prefer(intake, columns, ROLE_NAME, 0);
    if (!columns_have(columns, ROLE_TIME) && intake->header + 1 < intake->head_count &&
        strstr(row_cell(header + 1, lead.count - 2), " UTC")) /* before the attempt's number */
        layout_prefer(intake, columns, ROLE_TIME, lead.count - 2);
    intake_note_columns(intake, header, columns);
    int end = report->questions.items[report->questions.count - 1].answer + 2;
    bool closed = end + CLOSING_COLUMNS == row_width(header) && !is_new_item(header, end - 2);
    report->wrong = intake_use(intake, closed ? end + 1 : columns_named(header, "nincorrect"));
    intake_use(intake, report->wrong - 1);
    report->total =
        layout_total(intake, closed ? end + 2 : columns_named(header, "score|overallscore"));
    return true;
}

static double points_of(const Row *row, const CanvasQuestion *item) {
    double points;
    return item->maximum != 0 && number_read(row_cell(row, item->answer + 1), &points) ? points
                                                                                       : NAN;
}

/* Where columns have been deleted, the counts and the score are of more than is left. */
static bool is_whole(const CanvasReport *report, const Row *row) {
    double right, wrong;
    return !number_read(row_cell(row, report->wrong - 1), &right) ||
           !number_read(row_cell(row, report->wrong), &wrong) ||
           right + wrong <= (double)report->questions.count;
}

/* An essay that waits for its mark has 0 points, but is not counted as wrong. Returns how many of
 * the row's zeros are such, and sets how many it has. */
static int count_unmarked(const CanvasReport *report, const Row *row, int *zeros) {
    double wrong;
    *zeros = 0;
    for (size_t i = 0; i < report->questions.count; i++)
        *zeros += points_of(row, &report->questions.items[i]) == 0;
    bool known = is_whole(report, row) && number_read(row_cell(row, report->wrong), &wrong) &&
                 wrong >= 0 && wrong < *zeros;
    return known ? *zeros - (int)wrong : 0;
}

static void survey(Intake *intake, CanvasReport *report) {
    intake_pass_header(intake);
    for (Row row; intake_next(intake, &row);) {
        int zeros, unmarked = count_unmarked(report, &row, &zeros);
        for (size_t i = 0; i < report->questions.count; i++) {
            CanvasQuestion *item = &report->questions.items[i];
            bool written = *row_cell(&row, item->answer), zero = points_of(&row, item) == 0;
            item->worded |= written;
            item->scored |= points_of(&row, item) > 0;
            item->counted |= written && zero && !unmarked;
            item->waiting |= written && zero && unmarked == zeros;
        }
    }
    intake_rewind(intake);
}

/* Where a row does not say which zeros they are, the likeliest questions are taken first. */
static void find_unmarked(CanvasReport *report, const Row *row) {
    int zeros, left = count_unmarked(report, row, &zeros);
    for (size_t i = 0; i < report->questions.count; i++)
        report->questions.items[i].unmarked = false;
    for (int doubt = 0; left && doubt < 3; doubt++) {
        for (size_t i = report->questions.count; left && i--;) {
            CanvasQuestion *item = &report->questions.items[i];
            if (!item->unmarked && points_of(row, item) == 0 && *row_cell(row, item->answer) &&
                (item->waiting || (doubt && !item->counted && (doubt > 1 || !item->scored)))) {
                item->unmarked = true;
                left--;
            }
        }
    }
}

/* New Quizzes name an item in the rows of the students who were given it. */
static bool find_question(Intake *intake, const Row *row, CanvasQuestion *item) {
    const Row *header = &intake->head[intake->header];
    const char *text = header->cell[item->answer], *label = row_cell(row, item->answer - 2);
    size_t digits = is_new_item(header, item->answer) ? 0 : classic_id(text);
    if (digits) {
        label = arena_copy(&intake->file_storage, text, digits);
        text += digits + 1 + strspn(text + digits + 1, " ");
    }
    if (!arena_ok(&intake->file_storage, intake->error) ||
        (item->question = intake_question(intake, NULL, *label ? label : text)) < 0)
        return false;
    intake_text(intake, item->question, text);
    return true;
}

/* A question that a student was not given has no points, and one left blank has 0. */
static bool read_item(Intake *intake, const Row *row, CanvasQuestion *item, Answer answer) {
    const Row *header = &intake->head[intake->header];
    const char *status = is_new_item(header, item->answer) ? row_cell(row, item->answer + 2) : "";
    intake->column = header->cell[item->answer];
    if (!mark_read(row_cell(row, item->answer + 1), &answer.mark, intake->error))
        return false;
    if (item->unmarked || !strcasecmp(status, "Waiting") || answer.mark.kind == MARK_NONE) {
        intake->report->blank++;
        return true;
    }
    if (item->question < 0 && !find_question(intake, row, item))
        return false;
    answer.question = item->question;
    answer.maximum = item->maximum < answer.mark.points ? answer.mark.points : item->maximum;
    answer.choice = row_cell(row, item->answer);
    Mark verdict;
    if (!*answer.choice && item->worded && answer.mark.points == 0)
        answer.mark = (Mark){MARK_NONE, NAN, NAN, GAP_LEFT_BLANK};
    else if (mark_parse(status, &verdict) && verdict.kind != MARK_POINTS)
        answer.verdict = verdict;
    return intake_answer(intake, &answer);
}

static bool read_attempt(Intake *intake, CanvasReport *report, const Row *row) {
    const Columns *columns = &report->columns;
    bool anonymous = !columns_identify_students(columns);
    if (!anonymous && !layout_names_student(columns, row)) {
        intake_skip(intake, row);
        return true;
    }
    Answer answer = answer_blank();
    answer.student = anonymous ? intake_numbered_student(intake)
                               : intake_row_student(intake, columns, row, false);
    bool ok = answer.student >= 0 && intake_row_time(intake, columns, row, &answer.time);
    find_unmarked(report, row);
    for (size_t i = 0; ok && i < report->questions.count; i++)
        ok = read_item(intake, row, &report->questions.items[i], answer);
    intake->checksum.row.uncertain |= !is_whole(report, row);
    checksum_row(&intake->checksum, row_cell(row, report->total), row);
    return ok;
}

static bool read_canvas(Intake *intake) {
    CanvasReport report = {0};
    bool ok = find_columns(intake, &report) && intake_assessment(intake, "");
    if (ok) {
        survey(intake, &report);
        intake_pass_header(intake);
    }
    for (Row row; ok && intake_next(intake, &row); intake->report->rows++)
        ok = intake_check_width(intake, &row, intake->head[intake->header].count) &&
             read_attempt(intake, &report, &row);
    free(report.questions.items);
    return ok;
}

const Layout CANVAS_LAYOUT = {"canvas", starts_at, read_canvas, false};
