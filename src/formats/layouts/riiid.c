/* Riiid's train.csv. Rows of content type 1 are lectures. A time is milliseconds since the
 * student's first row. How long a bundle of questions took is said in the student's next bundle,
 * as milliseconds for each question, so answers wait for that. */
#include "formats/layouts/layout.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Columns columns;
    int type, bundle, elapsed;
    ARRAY(Answer) waiting;
    double waiting_bundle;
} Bundles;

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    return columns_named(header, "contenttypeid") >= 0 && columns_named(header, "contentid") >= 0 &&
           columns_named(header, "answeredcorrectly") >= 0 && columns_named(header, "userid") >= 0;
}

static bool release(Intake *intake, Bundles *bundles, double duration) {
    bool ok = true;
    for (size_t i = 0; ok && i < bundles->waiting.count; i++) {
        bundles->waiting.items[i].duration = duration;
        ok = intake_answer(intake, &bundles->waiting.items[i]);
    }
    bundles->waiting.count = 0;
    return ok;
}

static double number_at(const Row *row, int column) {
    double number;
    return number_read(row_cell(row, column), &number) ? number : NAN;
}

static bool read_row(Intake *intake, Bundles *bundles, const Row *row) {
    const Columns *columns = &bundles->columns;
    const char *choice = columns_cell(columns, row, ROLE_CHOICE),
               *time = columns_cell(columns, row, ROLE_TIME);
    Answer answer = answer_blank();
    int chosen = *choice ? catalog_choice(&intake->catalog, choice) : -1;
    answer.choice = chosen < 0 ? "" : intake->catalog.choices.text[chosen];
    answer.time = number_at(row, columns->at[ROLE_TIME]) / 1000;
    if ((isnan(answer.time) && !intake_time(intake, time, &answer.time)) ||
        !mark_read(columns_cell(columns, row, ROLE_CORRECT), &answer.mark, intake->error) ||
        (answer.student = intake_row_student(intake, columns, row, false)) < 0 ||
        (answer.question =
             intake_question(intake, NULL, columns_cell(columns, row, ROLE_QUESTION))) < 0)
        return false;
    double bundle = number_at(row, bundles->bundle);
    bool same_student = bundles->waiting.count && bundles->waiting.items->student == answer.student;
    if ((!same_student || bundle != bundles->waiting_bundle) &&
        !release(intake, bundles, same_student ? number_at(row, bundles->elapsed) / 1000 : NAN))
        return false;
    bundles->waiting_bundle = bundle;
    return ARRAY_PUSH(bundles->waiting, answer) || error_memory(intake->error);
}

static bool read_riiid(Intake *intake) {
    const Row *header = &intake->head[intake->header];
    Bundles bundles = {.type = intake_use(intake, columns_named(header, "contenttypeid")),
                       .bundle = intake_use(intake, columns_named(header, "taskcontainerid")),
                       .elapsed =
                           intake_use(intake, columns_named(header, "priorquestionelapsedtime"))};
    layout_columns(intake, intake->header, &bundles.columns);
    intake_note_columns(intake, header, &bundles.columns);
    intake_pass_header(intake);
    bool ok = true;
    for (Row row; ok && intake_next(intake, &row); intake->report->rows++) {
        if (word_place(row_cell(&row, bundles.type), "1|True|true") >= 0 ||
            (row_filled(&row) == 1 && !row.unterminated))
            intake_skip(intake, &row);
        else
            ok =
                intake_check_width(intake, &row, header->count) && read_row(intake, &bundles, &row);
    }
    ok = ok && release(intake, &bundles, NAN);
    free(bundles.waiting.items);
    return ok;
}

const Layout RIIID_LAYOUT = {"riiid", starts_at, read_riiid, false};
