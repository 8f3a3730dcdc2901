/* DataShop's student-step and transaction exports, and the KDD Cup 2010 files. A question is a
 * problem's step, and the answer is the first attempt at it. */
#include "base/i18n.h"
#include "formats/layouts/layout.h"

#include <string.h>

typedef struct {
    int step, attempt, fallback_time;
    int last_of_model; /* a transaction export has a column for each of a step's concepts */
    Buffer question, concepts;
} Steps;

static int mark_column(const Row *header) {
    return columns_named(header, "correctfirstattempt|firstattempt|outcome");
}

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    return columns_named(header, "anonstudentid") >= 0 && mark_column(header) >= 0 &&
           columns_named(header, "problemname") >= 0 && columns_named(header, "stepname") >= 0;
}

/* The first KC model that somebody made; DataShop adds two of its own to every dataset. */
static int model_column(const Row *header) {
    int automatic = -1;
    for (int i = 0; i < header->count; i++) {
        char word[WORD_SIZE];
        word_folded(header->cell[i], word);
        if (strncmp(word, "kc(", 3) != 0 && strncmp(word, "kc (", 4) != 0)
            continue;
        if (!word_has(word, "(single-kc)|(unique-step)"))
            return i;
        automatic = automatic < 0 ? i : automatic;
    }
    return automatic;
}

static void join_model(const Row *header, Row *row, int first, Steps *steps) {
    buffer_truncate(&steps->concepts, 0);
    for (int i = first; i <= steps->last_of_model; i++)
        if (!strcmp(header->cell[i], header->cell[first]))
            buffer_printf(&steps->concepts, "%s" CONCEPTS_TILDES, row_cell(row, i));
    row->cell[first] = buffer_text(&steps->concepts);
}

/* Older tutors have outcomes of their own. */
static const char *plain_outcome(const char *outcome) {
    if (word_place(outcome, "OK|OK_AMBIGUOUS") >= 0)
        return "1";
    return word_place(outcome, "BUG|ERROR|INITIAL_HINT|HINT_LEVEL_CHANGE") >= 0 ? "0" : outcome;
}

static bool adapt(Intake *intake, LongTable *table, Row *row, bool *wanted) {
    Steps *steps = table->context;
    const int *at = table->columns.at;
    const char *mark = row_cell(row, at[ROLE_CORRECT]);
    *wanted = (steps->attempt < 0 || !strcmp(row_cell(row, steps->attempt), "1")) &&
              strcasecmp(mark, "study") != 0 && strcasecmp(mark, "unknown") != 0;
    if (*mark > '9')
        row->cell[at[ROLE_CORRECT]] = plain_outcome(mark);
    buffer_truncate(&steps->question, 0);
    buffer_printf(&steps->question, "%s: %s", row_cell(row, at[ROLE_QUESTION]),
                  row_cell(row, steps->step));
    if (*row_cell(row, at[ROLE_QUESTION]) && *row_cell(row, steps->step))
        row->cell[at[ROLE_QUESTION]] = buffer_text(&steps->question);
    if (at[ROLE_TIME] >= 0 && at[ROLE_TIME] < row->count && !*row->cell[at[ROLE_TIME]])
        row->cell[at[ROLE_TIME]] = row_cell(row, steps->fallback_time);
    if (steps->last_of_model > at[ROLE_CONCEPTS] && at[ROLE_CONCEPTS] < row->count)
        join_model(&intake->head[intake->header], row, at[ROLE_CONCEPTS], steps);
    return buffer_ok(&steps->question, intake->error) && buffer_ok(&steps->concepts, intake->error);
}

static bool read_datashop(Intake *intake) {
    const Row *header = &intake->head[intake->header];
    Steps steps = {.step = columns_named(header, "stepname"),
                   .attempt = columns_named(header, "attemptatstep"),
                   .fallback_time = columns_named(header, "stependtime|stepstarttime"),
                   .last_of_model = -1};
    LongTable table = long_table(intake);
    Columns *columns = &table.columns;
    layout_prefer(intake, columns, ROLE_CORRECT, mark_column(header));
    layout_prefer(intake, columns, ROLE_CONCEPTS, model_column(header));
    layout_prefer(intake, columns, ROLE_TIME, columns_named(header, "firsttransactiontime|time"));
    for (int i = 0; columns_have(columns, ROLE_CONCEPTS) && i < header->count; i++)
        if (!strcmp(header->cell[i], columns_cell(columns, header, ROLE_CONCEPTS)))
            steps.last_of_model = i;
    table.separators = CONCEPTS_TILDES;
    table.repeat = REPEAT_NO;
    table.adapt = adapt;
    table.context = &steps;
    if (steps.attempt >= 0)
        intake_note(intake, _("Only the first attempt at each step is a response."));
    bool ok = long_table_read(intake, &table);
    buffer_free(&steps.question);
    buffer_free(&steps.concepts);
    return ok;
}

const Layout DATASHOP_LAYOUT = {"datashop", starts_at, read_datashop, false};
