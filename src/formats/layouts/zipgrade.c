/* ZipGrade's exports: a row for each scanned paper. In the full format question N has the columns
 * StuN (the bubbles), PriKeyN or KeyN, PointsN and perhaps MarkN (C is right and X wrong); in the
 * standard one, only its points under QN. Each key version is a paper of its own. */
#include "formats/layouts/layout.h"

#include <stdlib.h>
#include <string.h>

enum { DAY = 86400 };
enum { CHOICE, KEY, POINTS, VERDICT, SERIES };

typedef struct {
    int at[SERIES];
} Bubbles;

typedef struct {
    ARRAY(Bubbles) questions;
    Columns columns;
    int version, quiz, total, spare_id;
    const char *first_quiz;
} Scans;

static Bubbles find_bubbles(const Row *header, int number) {
    static const char *const NAMES[SERIES][2] = {
        {"stu", "stu"}, {"prikey", "key"}, {"points", "q"}, {"mark", "mark"}};
    Bubbles bubbles;
    for (int i = 0; i < SERIES; i++) {
        char keys[64];
        snprintf(keys, sizeof keys, "%s%d|%s%d", NAMES[i][0], number, NAMES[i][1], number);
        bubbles.at[i] = columns_named(header, keys);
    }
    return bubbles;
}

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    if (columns_named(header, "stu1|keyversion") < 0)
        return false;
    Bubbles first = find_bubbles(header, 1);
    return first.at[POINTS] >= 0 || first.at[KEY] >= 0;
}

static bool read_bubbles(Intake *intake, const Scans *scans, const Row *row, int number,
                         Answer answer) {
    const int *at = scans->questions.items[number - 1].at;
    const char *version = row_cell(row, scans->version), *quiz = row_cell(row, scans->quiz);
    const char *key = row_cell(row, at[KEY]), *verdict = row_cell(row, at[VERDICT]);
    char label[64];
    bool first_version = !*version || word_place(version, "1|1.0|A|a") >= 0;
    snprintf(label, sizeof label, first_version ? "Q%d" : "Q%d (%.20s)", number, version);
    intake->column = row_cell(&intake->head[intake->header], at[at[POINTS] < 0 ? CHOICE : POINTS]);
    answer.choice = row_cell(row, at[CHOICE]);
    if (at[POINTS] < 0)
        answer.mark = mark_of_choice(answer.choice, key);
    else if (!mark_read(row_cell(row, at[POINTS]), &answer.mark, intake->error))
        return false;
    if (at[KEY] >= 0 && !*key &&
        !(answer.mark.points > 0)) { /* the form has more rows than the quiz */
        intake->report->blank++;
        return true;
    }
    if ((answer.question = intake_question(
             intake,
             !intake->options->assessment && strcmp(quiz, scans->first_quiz) != 0 ? quiz : NULL,
             label)) < 0)
        return false;
    intake_key(intake, answer.question, key);
    if (at[CHOICE] >= 0 && !*answer.choice && !(answer.mark.points > 0))
        answer.mark = (Mark){MARK_NONE, NAN, NAN, GAP_LEFT_BLANK};
    else if (word_place(verdict, "C|X") >= 0)
        answer.verdict.kind = *verdict == 'C' ? MARK_RIGHT : MARK_WRONG;
    return intake_answer(intake, &answer);
}

/* A paper whose id was not read has 0 there. */
static bool read_paper(Intake *intake, const Scans *scans, Row *row) {
    int id = scans->columns.at[ROLE_STUDENT];
    if (id >= 0 && id < row->count && !row->cell[id][strspn(row->cell[id], "0")])
        row->cell[id] = row_cell(row, scans->spare_id);
    if (!layout_names_student(&scans->columns, row)) {
        intake_skip(intake, row);
        return true;
    }
    Answer answer = answer_blank();
    answer.points = POINTS_TOPPED;
    bool ok = (answer.student = intake_row_student(intake, &scans->columns, row, false)) >= 0;
    for (size_t i = 0; ok && i < scans->questions.count; i++)
        ok = read_bubbles(intake, scans, row, (int)i + 1, answer);
    checksum_row(&intake->checksum, row_cell(row, scans->total), row);
    return ok;
}

static bool find_columns(Intake *intake, Scans *scans) {
    const Row *header = &intake->head[intake->header];
    for (;;) {
        Bubbles next = find_bubbles(header, (int)scans->questions.count + 1);
        if (next.at[POINTS] < 0 && next.at[KEY] < 0)
            break;
        if (!ARRAY_PUSH(scans->questions, next))
            return error_memory(intake->error);
        for (int i = 0; i < SERIES; i++)
            intake_use(intake, next.at[i]);
    }
    layout_student_columns(intake, header, &scans->columns);
    intake_note_columns(intake, header, &scans->columns);
    scans->version = intake_use(intake, columns_named(header, "keyversion"));
    scans->quiz = intake_use(intake, columns_named(header, "quizname"));
    scans->spare_id = columns_named(header, "customid|externalid");
    scans->total = layout_total(intake, columns_find_role(header, ROLE_TOTAL));
    const Row *first = header + (intake->header + 1 < intake->head_count);
    scans->first_quiz = row_cell(first, scans->quiz);
    int created = intake_use(intake, columns_named(header, "quizcreated"));
    double time;
    Buffer title = {0};
    buffer_printf(&title, "%s ", scans->first_quiz);
    intake->line = first->line;
    bool ok = intake_time(intake, row_cell(first, created), &time);
    if (ok)
        date_add_text(&title, floor(time / DAY) * DAY);
    ok = ok && buffer_ok(&title, intake->error) && intake_assessment(intake, title.bytes);
    buffer_free(&title);
    return ok;
}

static bool read_zipgrade(Intake *intake) {
    Scans scans = {0};
    bool ok = find_columns(intake, &scans);
    if (ok)
        intake_pass_header(intake);
    for (Row row; ok && intake_next(intake, &row); intake->report->rows++)
        ok = intake_check_width(intake, &row, intake->head[intake->header].count) &&
             read_paper(intake, &scans, &row);
    free(scans.questions.items);
    return ok;
}

const Layout ZIPGRADE_LAYOUT = {"zipgrade", starts_at, read_zipgrade, false};
