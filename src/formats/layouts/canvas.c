/* Canvas's student analysis report. In classic quizzes a question is two columns: "ID: text" over
 * the answers, and its full marks over the points. In New Quizzes it is five: ItemID, ItemType,
 * its text over the answers, EarnedPoints and Status; and no full marks are given. */
#include "base/i18n.h"
#include "formats/layouts/layout.h"

#include <math.h>
#include <string.h>

typedef struct {
    int answer, question;
    double maximum; /* NaN in New Quizzes */
} CanvasQuestion;

/* A table that went through pandas has "1.0.1" for its second header "1.0". */
static bool read_full_marks(const char *header, double *maximum) {
    char word[WORD_SIZE];
    word_folded(header, word);
    if (strchr(word, '.') != strrchr(word, '.'))
        *strrchr(word, '.') = '\0';
    return number_read(word, maximum);
}

/* The size of the id that starts a classic question's header, or 0. */
static size_t classic_id(const Row *header, int column, double *maximum) {
    const char *text = header->cell[column];
    size_t digits = strspn(text, "0123456789");
    return text[digits] == ':' && read_full_marks(row_cell(header, column + 1), maximum) ? digits
                                                                                         : 0;
}

static bool is_new_item(const Row *header, int column) {
    return !strncmp(row_cell(header, column - 1), "ItemType", strlen("ItemType")) &&
           !strncmp(row_cell(header, column + 1), "EarnedPoints", strlen("EarnedPoints"));
}

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    double maximum;
    for (int i = 0; i < header->count; i++)
        if (classic_id(header, i, &maximum) || is_new_item(header, i))
            return columns_named(header, "submitted|section|sisid|ncorrect") >= 0;
    return false;
}

/* New Quizzes name an item in the rows of the students who were given it. */
static bool find_question(Intake *intake, const Row *row, CanvasQuestion *item) {
    const Row *header = &intake->head[intake->header];
    const char *text = header->cell[item->answer], *label = row_cell(row, item->answer - 2);
    size_t digits = classic_id(header, item->answer, &item->maximum);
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

static bool read_item(Intake *intake, const Row *row, CanvasQuestion *item, Answer answer) {
    const char *points = row_cell(row, item->answer + 1);
    if (!mark_read(points, &answer.mark, intake->error))
        return false;
    bool unanswered = !*row_cell(row, item->answer) && !(answer.mark.points > 0);
    bool unmarked = !strcasecmp(row_cell(row, item->answer + 2), "Waiting") &&
                    is_new_item(&intake->head[intake->header], item->answer);
    if (unanswered || unmarked ||
        answer.mark.kind == MARK_NONE) { /* Canvas gives a blank 0 points */
        intake->report->blank++;
        return true;
    }
    if (item->question < 0 && !find_question(intake, row, item))
        return false;
    answer.question = item->question;
    answer.maximum = item->maximum < answer.mark.points ? answer.mark.points : item->maximum;
    if (isnan(item->maximum)) {
        Mark status;
        const char *text = row_cell(row, item->answer + 2);
        if (mark_parse(text, &status) && status.kind != MARK_POINTS)
            answer.verdict = status;
    }
    return intake_answer(intake, &answer);
}

static bool read_canvas(Intake *intake) {
    const Row *header = &intake->head[intake->header];
    CanvasQuestion *items = ARENA_NEW(&intake->file_storage, CanvasQuestion, header->count);
    if (!items)
        return error_memory(intake->error);
    int count = 0;
    double maximum;
    for (int i = 0; i < header->count; i++)
        if (classic_id(header, i, &maximum) || is_new_item(header, i))
            items[count++] = (CanvasQuestion){i, -1, NAN};
    Row lead = {header->cell, .count = items->answer};
    Columns columns;
    if (!columns_find(&lead, intake->options->map, &columns, intake->error))
        return false;
    layout_prefer(intake, &columns, ROLE_STUDENT, columns_named(&lead, "id|sisid"));
    columns.at[ROLE_QUESTION] = -1;
    intake_note_columns(intake, header, &columns);
    bool ok = intake_assessment(intake, ""), anonymous = !columns_identify_students(&columns);
    intake_pass_header(intake);
    for (Row row; ok && intake_next(intake, &row); intake->report->rows++) {
        Answer answer = answer_blank();
        ok =
            intake_check_width(intake, &row, header->count) &&
            (answer.student = anonymous ? intake_numbered_student(intake)
                                        : intake_row_student(intake, &columns, &row, false)) >= 0 &&
            intake_row_time(intake, &columns, &row, &answer.time);
        for (int i = 0; ok && i < count; i++)
            ok = read_item(intake, &row, &items[i], answer);
    }
    return ok;
}

const Layout CANVAS_LAYOUT = {"canvas", starts_at, read_canvas, false};
