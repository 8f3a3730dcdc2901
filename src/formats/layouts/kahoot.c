/* The raw sheet of a Kahoot report: a row for each player and question. Its points reward speed,
 * so only the column of right answers is read. The report's first sheet has its title and date. */
#include "formats/layouts/layout.h"

#include <string.h>

/* The columns after the options, of which there are four or six, counted from the last. */
enum { FROM_END_KEY = 12, FROM_END_PLAYER = 10, FROM_END_ANSWER = 9, FROM_END_CORRECT = 7 };

static bool is_named(const Row *header) {
    return columns_named(header, "correctincorrect") >= 0 && columns_named(header, "player") >= 0 &&
           columns_named(header, "questionnumber") >= 0;
}

/* In any language, "Correct / Incorrect" is followed by its two halves. */
static bool is_shaped(const Row *header) {
    int width = row_width(header), at = width - FROM_END_CORRECT;
    const char *both = row_cell(header, at - 1), *right = row_cell(header, at);
    return (width == 18 || width == 20) && *right && !strncmp(both, right, strlen(right)) &&
           !strncmp(both + strlen(right), " / ", 3) &&
           !strcmp(both + strlen(right) + 3, header->cell[at + 1]);
}

static bool starts_at(Intake *intake, int row) {
    return is_named(&intake->head[row]) || is_shaped(&intake->head[row]);
}

/* A poll has no right answer. The number is "3 Quiz" in older reports, and "3" in newer ones. */
static bool adapt(Intake *intake, LongTable *table, Row *row, bool *wanted) {
    const int *at = table->columns.at;
    char *number = table->context;
    const char *cell = row_cell(row, at[ROLE_QUESTION]);
    *wanted = at[ROLE_KEY] < 0 || !value_is_missing(row_cell(row, at[ROLE_KEY]));
    snprintf(number, WORD_SIZE, "%.*s", (int)strspn(cell, "0123456789"), cell);
    if (*number)
        row->cell[at[ROLE_QUESTION]] = number;
    if (at[ROLE_CHOICE] >= 0 && at[ROLE_CORRECT] >= 0 &&
        value_is_missing(row_cell(row, at[ROLE_CHOICE])) &&
        word_place(row_cell(row, at[ROLE_CORRECT]), "0|Incorrect") >= 0)
        row->cell[at[ROLE_CORRECT]] = "blank";
    return arena_ok(&intake->file_storage, intake->error);
}

static bool read_kahoot(Intake *intake) {
    static const struct {
        Role role;
        const char *names;
        int place; /* from the first, or if negative from the last */
    } COLUMNS[] = {{ROLE_QUESTION, "questionnumber", 0},
                   {ROLE_TEXT, "question", 1},
                   {ROLE_KEY, "correctanswers", -FROM_END_KEY},
                   {ROLE_NAME, "player", -FROM_END_PLAYER},
                   {ROLE_CHOICE, "answer", -FROM_END_ANSWER},
                   {ROLE_CORRECT, "correct|correctincorrect", -FROM_END_CORRECT},
                   {ROLE_DURATION, "answertimeseconds", -1}};
    const Row *header = &intake->head[intake->header];
    char number[WORD_SIZE];
    LongTable table = long_table_mapped(intake);
    for (int i = 0; i < COUNT_OF(COLUMNS); i++) {
        int place = COLUMNS[i].place + (COLUMNS[i].place < 0 ? row_width(header) : 0);
        layout_prefer(intake, &table.columns, COLUMNS[i].role,
                      is_named(header) ? columns_named(header, COLUMNS[i].names) : place);
    }
    table.adapt = adapt;
    table.context = number;
    table.title = intake->cover && rows_sheet(intake->rows) != *rows_sheets(intake->rows)->text
                      ? intake->cover
                      : "";
    return long_table_read(intake, &table);
}

const Layout KAHOOT_LAYOUT = {"kahoot", starts_at, read_kahoot, false};
