/* Any table with a row for each answer, the native one among them. */
#include "base/i18n.h"
#include "formats/import/companions.h"
#include "formats/layouts/layout.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>

static bool has_marks(const Columns *columns) {
    return columns_have(columns, ROLE_CORRECT) || columns_have(columns, ROLE_POINTS) ||
           columns_have(columns, ROLE_CHOICE);
}

static bool starts_at(Intake *intake, int row) {
    Columns columns;
    return layout_columns(intake, row, &columns) && columns_identify_students(&columns) &&
           (columns_have(&columns, ROLE_QUESTION) || columns_have(&columns, ROLE_CONCEPTS)) &&
           has_marks(&columns);
}

LongTable long_table(const Intake *intake) {
    LongTable table = {.repeat = REPEAT_MAYBE};
    const Row *header = &intake->head[intake->header];
    layout_columns(intake, intake->header, &table.columns);
    table.separators = columns_separators(columns_cell(&table.columns, header, ROLE_CONCEPTS));
    if (role_rank(ROLE_ORDER, columns_cell(&table.columns, header, ROLE_ORDER)) == 0)
        table.repeat = REPEAT_BY_ORDER_ID;
    return table;
}

LongTable long_table_mapped(const Intake *intake) {
    LongTable table = long_table(intake);
    for (int role = 0; role < ROLE_COUNT; role++)
        layout_prefer(intake, &table.columns, role, -1);
    table.repeat = REPEAT_NO;
    return table;
}

/* The row's cell, which a failure is now about. */
static const char *cell_in_hand(Intake *intake, const Columns *columns, const Row *row, Role role) {
    intake->column = columns_cell(columns, &intake->head[intake->header], role);
    return columns_cell(columns, row, role);
}

static bool has_own_marks(const Columns *columns) {
    return columns_have(columns, ROLE_CORRECT) || columns_have(columns, ROLE_POINTS);
}

/* A choice is marked against the key in its row or in the question bank, unless the row has a mark.
 * In a table with neither marks nor keys, the choice is itself a mark. */
static bool read_choice(Intake *intake, const Columns *columns, const Row *row, Answer *answer) {
    const char *key = columns_cell(columns, row, ROLE_KEY);
    const char *choice = cell_in_hand(intake, columns, row, ROLE_CHOICE);
    key = *key ? key : question_bank_value(intake, answer->question, intake->bank_key);
    intake_key(intake, answer->question, key);
    answer->choice = value_is_missing(choice) ? "" : choice;
    if (has_own_marks(columns)) {
        if (answer->mark.gap == GAP_EMPTY && answer->verdict.kind == MARK_NONE && *answer->choice)
            answer->mark = *key ? mark_of_choice(choice, key) : NO_MARK; /* not yet marked */
        return true;
    }
    if (*key)
        answer->mark = mark_of_choice(choice, key);
    if (*key || answer->mark.kind == MARK_NONE)
        return value_is_missing(choice) || value_check(choice, intake->error);
    answer->choice = "";
    answer->points = POINTS_DOUBTFUL;
    return (intake->bank_key < 0 && !columns_have(columns, ROLE_KEY) &&
            mark_parse(choice, &answer->mark)) ||
           error_set(intake->error,
                     _("the right answer to '%s' is not known; name a question bank that has it "
                       "in a column correct_answer, with --questions FILE"),
                     intake->catalog.question_ids.text[answer->question]);
}

/* A duration or a count. One that cannot be read costs the row nothing but itself. */
static double read_amount(Intake *intake, const Columns *columns, const Row *row, Role role,
                          double unit) {
    const char *text = columns_cell(columns, row, role);
    double amount;
    if (!*text || value_is_missing(text) || !strcmp(text, "."))
        return NAN;
    if (duration_read(text, unit, &amount) && amount >= 0 && amount < FLT_MAX)
        return amount;
    intake->odd_numbers++;
    return NAN;
}

static bool read_number(Intake *intake, const Columns *columns, const Row *row, Role role,
                        double *number) {
    if (!columns_have(columns, role))
        return true;
    const char *text = cell_in_hand(intake, columns, row, role);
    return (role == ROLE_MAXIMUM && value_is_missing(text)) || number_read(text, number) ||
           error_set(intake->error,
                     _("'%.80s' is not a number; correct it, or leave the column out with "
                       "--map %s="),
                     text, role_name(role));
}

static bool read_marks(Intake *intake, const Columns *columns, const Row *row, Answer *answer) {
    bool scored = columns_have(columns, ROLE_POINTS), judged = columns_have(columns, ROLE_CORRECT);
    if (!scored && !judged) { /* only whether there is a choice, until the question is known */
        answer->mark = mark_of_choice(columns_cell(columns, row, ROLE_CHOICE), "");
        return true;
    }
    Mark *verdict = scored ? &answer->verdict : &answer->mark;
    if ((judged &&
         !mark_read(cell_in_hand(intake, columns, row, ROLE_CORRECT), verdict, intake->error)) ||
        (scored &&
         !mark_read(cell_in_hand(intake, columns, row, ROLE_POINTS), &answer->mark, intake->error)))
        return false;
    if (verdict->kind == MARK_POINTS && isnan(verdict->maximum) && scored)
        verdict->kind = verdict->points == 1   ? MARK_RIGHT
                        : verdict->points == 0 ? MARK_WRONG
                                               : MARK_NONE;
    else if (verdict->kind == MARK_POINTS && scored)
        verdict->kind = MARK_NONE;
    if (scored && judged && answer->mark.kind == MARK_NONE && verdict->gap != GAP_EMPTY)
        answer->mark.gap = verdict->gap;
    answer->points = scored ? POINTS_CERTAIN : POINTS_DOUBTFUL;
    return true;
}

static bool read_question(Intake *intake, const LongTable *table, const Row *row, int *question) {
    const Columns *columns = &table->columns;
    const char *id = columns_cell(columns, row, ROLE_QUESTION);
    const char *concepts = columns_cell(columns, row, ROLE_CONCEPTS);
    *question = *id ? intake_question(intake, columns_cell(columns, row, ROLE_ASSESSMENT), id)
                    : intake_question_of_concepts(intake, concepts, table->separators);
    if (*question >= 0 && columns_have(columns, ROLE_TEXT))
        intake_text(intake, *question, columns_cell(columns, row, ROLE_TEXT));
    if (*question < 0)
        return false;
    bool predicted = *columns_cell(columns, row, ROLE_PREDICTED) == '1';
    if (predicted && intake->questions.items[*question].described) /* a person has said */
        return true;
    if (!intake_concepts(intake, *question, concepts, table->separators))
        return false;
    if (predicted && *concepts)
        intake->catalog.questions.items[*question].predicted = true;
    if (columns_have(columns, ROLE_STRAND))
        intake_strand(intake, *question, columns_cell(columns, row, ROLE_STRAND));
    return true;
}

/* Concepts may stand for the questions of a whole file, but not for those of a few rows. */
static bool check_question(Intake *intake, LongTable *table, const Row *row) {
    bool named = *columns_cell(&table->columns, row, ROLE_QUESTION);
    table->named |= named;
    if (!named && !table->unnamed_line)
        table->unnamed_line = row->line;
    if (!table->unnamed_line || (!table->named && columns_have(&table->columns, ROLE_CONCEPTS)))
        return true;
    intake->line = table->unnamed_line;
    return error_set(intake->error, _("the row names no question; fill that cell in"));
}

static bool read_details(Intake *intake, const LongTable *table, const Row *row, Answer *answer) {
    const Columns *columns = &table->columns;
    answer->duration = read_amount(intake, columns, row, ROLE_DURATION, table->duration_unit);
    answer->hints = read_amount(intake, columns, row, ROLE_HINTS, 1);
    answer->attempts = read_amount(intake, columns, row, ROLE_ATTEMPTS, 1);
    cell_in_hand(intake, columns, row, ROLE_TIME);
    return intake_row_time(intake, columns, row, &answer->time) &&
           read_number(intake, columns, row, ROLE_ORDER, &answer->order) &&
           read_number(intake, columns, row, ROLE_MAXIMUM, &answer->maximum);
}

static bool read_move(Intake *intake, const Columns *columns, const Row *row, int student) {
    const char *before = columns_cell(columns, row, ROLE_FORMER_CLASS);
    ClassMove move = {student, NAN, NULL};
    if (!*before || student < 0)
        return true;
    if (!intake_time(intake, cell_in_hand(intake, columns, row, ROLE_MOVED_ON), &move.time))
        return false;
    move.before = arena_text(&intake->catalog.storage, before);
    return isnan(move.time) || (move.before && ARRAY_PUSH(intake->catalog.moves, move)) ||
           error_memory(intake->error);
}

/* A row without a mark still introduces its student or its question. */
static bool read_row(Intake *intake, LongTable *table, const Row *row) {
    const Columns *columns = &table->columns;
    Answer answer = answer_blank();
    answer.repeat = table->repeat;
    if (!read_marks(intake, columns, row, &answer))
        return false;
    intake->column = NULL;
    if (*columns_cell(columns, row, ROLE_BLANK) == '1' && !(answer.mark.points > 0)) {
        answer.verdict = answer.mark = NO_MARK;
        answer.mark.gap = GAP_LEFT_BLANK;
    }
    bool marked = answer.mark.kind != MARK_NONE || answer.verdict.kind != MARK_NONE;
    bool asked =
        *columns_cell(columns, row, ROLE_QUESTION) || *columns_cell(columns, row, ROLE_CONCEPTS);
    if (marked && !check_question(intake, table, row))
        return false;
    if (marked || table->student || *columns_cell(columns, row, ROLE_STUDENT) ||
        *columns_cell(columns, row, ROLE_NAME)) {
        answer.student = table->student
                             ? intake_student(intake, (StudentCells){.id = table->student})
                             : intake_row_student(intake, columns, row, false);
        if (answer.student < 0)
            return false;
    }
    if (!marked && !read_move(intake, columns, row, answer.student))
        return false;
    if ((marked || asked) && !read_question(intake, table, row, &answer.question))
        return false;
    if (answer.question >= 0 &&
        (columns_have(columns, ROLE_CHOICE) || columns_have(columns, ROLE_KEY)) &&
        !read_choice(intake, columns, row, &answer))
        return false;
    if (answer.mark.gap == GAP_EMPTY && !table->plain)
        answer.mark.gap = GAP_NO_ANSWER;
    if ((marked || answer.mark.kind != MARK_NONE || (asked && answer.mark.gap)) &&
        !read_details(intake, table, row, &answer))
        return false;
    answer.absent = !marked && (value_says_absent(columns_cell(columns, row, ROLE_POINTS)) ||
                                value_says_absent(columns_cell(columns, row, ROLE_CORRECT)));
    const char *assessment = columns_cell(columns, row, ROLE_ASSESSMENT);
    if (!asked && answer.student >= 0 && *assessment) /* as an export lists who was absent */
        catalog_enrol(&intake->catalog, catalog_assessment(&intake->catalog, assessment, NAN),
                      answer.student);
    intake->column = NULL;
    return intake_answer(intake, &answer);
}

/* The header again, a remark or a total. A mark may be its own header's word, as "Correct" is. */
static bool is_aside(const Intake *intake, const Columns *columns, const Row *row, int marks) {
    const Row *header = &intake->head[intake->header];
    const char *mark = row_cell(row, marks), *question = columns_cell(columns, row, ROLE_QUESTION);
    int who = columns->at[columns_have(columns, ROLE_STUDENT) ? ROLE_STUDENT : ROLE_NAME];
    int what = columns->at[columns_have(columns, ROLE_QUESTION) ? ROLE_QUESTION : ROLE_CONCEPTS];
    const char *student = row_cell(row, who);
    if (intake->headings && *mark && *mark == *row_cell(header, marks) &&
        !strcmp(mark, row_cell(header, marks)) &&
        !strcmp(row_cell(row, what), row_cell(header, what)) &&
        !strcmp(student, row_cell(header, who)))
        return true;
    if (*student && !isdigit((unsigned char)student[strlen(student) - 1]) &&
        names_find(&intake->catalog.student_ids, student) < 0 &&
        !layout_names_student(columns, row))
        return true;
    if (*mark && *student && *question)
        return (*question == 'T' || (unsigned char)*question > '~') &&
               word_place(question, "Total|TOTAL|总分|合计|总计") >= 0;
    if (!*mark && row_filled(row) == 1)
        return !row->unterminated || row->count == header->count || strchr(row->cell[0], ' ');
    return !*question && !*columns_cell(columns, row, ROLE_CONCEPTS) &&
           (label_is_summary(row->cell[0], true) || label_is_summary(student, true));
}

/* Where columns are mapped by number, a first row with a mark in it is no header. */
static bool has_header(const Intake *intake, const Columns *columns, int marks) {
    Mark mark;
    return !columns->numbered || !mark_parse(row_cell(&intake->head[intake->header], marks), &mark);
}

bool long_table_read(Intake *intake, LongTable *table) {
    Columns *columns = &table->columns;
    const Row *header = &intake->head[intake->header];
    int marks = columns->at[columns_have(columns, ROLE_CORRECT)  ? ROLE_CORRECT
                            : columns_have(columns, ROLE_POINTS) ? ROLE_POINTS
                                                                 : ROLE_CHOICE];
    if (columns_have(columns, ROLE_CORRECT) &&
        columns_named(header, "grade") == columns->at[ROLE_POINTS])
        layout_prefer(intake, columns, ROLE_POINTS, -1); /* beside right and wrong, a school year */
    if (!table->duration_unit)
        table->duration_unit = columns_duration_unit(columns_cell(columns, header, ROLE_DURATION));
    intake_note_columns(intake, header, columns);
    intake->dates.local = columns_have(columns, ROLE_ASSESSMENT);
    if ((table->title || intake->options->assessment || intake->options->date) &&
        !intake_assessment(intake, table->title ? table->title : ""))
        return false;
    if (has_header(intake, columns, marks))
        intake_pass_header(intake);
    int width = row_width(header);
    for (Row row; intake_next(intake, &row);) {
        bool wanted = !is_aside(intake, columns, &row, marks);
        intake->report->rows++;
        if (wanted && row.count != width &&
            !intake_check_width(intake, &row, row.count < width ? width : header->count))
            return false;
        if (wanted && row.count <= marks && !rows_are_ragged(intake->rows))
            return error_set(intake->error,
                             _("the row has %d cells and the header has %d; fill in the rest"),
                             row.count, width);
        if (wanted && table->adapt && !table->adapt(intake, table, &row, &wanted))
            return false;
        if (!wanted)
            intake_skip(intake, &row);
        else if (!read_row(intake, table, &row))
            return false;
    }
    return true;
}

static bool read_table(Intake *intake) {
    LongTable table = long_table(intake);
    table.plain = true;
    return long_table_read(intake, &table);
}

const Layout TABLE_LAYOUT = {"table", starts_at, read_table, false};
