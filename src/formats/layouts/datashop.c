/* DataShop's student-step and transaction exports, and the KDD Cup 2010 files. A question is a
 * problem's step, and the answer is the first attempt at it. */
#include "base/i18n.h"
#include "formats/layouts/layout.h"

#include <string.h>

typedef struct {
    int step, attempt, fallback_time;
    int last_of_model; /* a transaction export has a column for each of a step's concepts */
    int sample, incorrects, corrects;
    Buffer question, concepts, unit, key;
    char attempts[32];
    const char *first_sample;
    Aliases units;   /* by a problem's name: the unit that had it first */
    Aliases samples; /* by what tells a row apart: the sample that had it first */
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

/* Whether this is what the key first came with, which it is if the key is new. */
static bool is_first(Intake *intake, Aliases *firsts, const char *key, const char *value) {
    int index = names_add(&firsts->keys, key);
    if (index == (int)firsts->meanings.count) {
        const char *last = index ? firsts->meanings.items[index - 1] : "";
        last = strcmp(last, value) ? arena_text(&intake->file_storage, value) : last;
        index = last && ARRAY_PUSH(firsts->meanings, last) ? index : -1;
    }
    intake->file_storage.failed |= index < 0;
    return index < 0 || !strcmp(firsts->meanings.items[index], value);
}

/* Problems with one name in different units are different problems. The first keeps the name. */
static void name_question(Intake *intake, Steps *steps, const Row *row, const char *problem) {
    const Row *header = &intake->head[intake->header];
    buffer_truncate(&steps->unit, 0);
    for (int i = 0; i < header->count; i++) {
        const char *name = header->cell[i];
        if ((*name == 'P' && !strcmp(name, "Problem Hierarchy")) ||
            (*name == 'L' && !strncmp(name, "Level", 5) && strchr(name, '('))) {
            buffer_add_text(&steps->unit, steps->unit.size ? ", " : "");
            buffer_add_text(&steps->unit, row_cell(row, intake_use(intake, i)));
        }
    }
    buffer_truncate(&steps->question, 0);
    if (!is_first(intake, &steps->units, problem, buffer_text(&steps->unit)))
        buffer_printf(&steps->question, "%s, ", buffer_text(&steps->unit));
    buffer_add_text(&steps->question, problem);
    buffer_add_text(&steps->question, ": ");
    buffer_add_text(&steps->question, row_cell(row, steps->step));
}

/* An export repeats a row under each sample that has it. Remembering every row costs memory, so
 * that starts, from the top, only once a second sample has shown itself. */
static bool find_copy(Intake *intake, LongTable *table, const Row *row, bool *copy) {
    Steps *steps = table->context;
    const char *sample = row_cell(row, steps->sample);
    if (!steps->first_sample && !(steps->first_sample = arena_text(&intake->file_storage, sample)))
        return error_memory(intake->error);
    if (!intake->first_pass->samples && strcmp(sample, steps->first_sample) != 0) {
        intake->first_pass->samples = intake->again = true;
        return false;
    }
    if (intake->first_pass->samples) {
        buffer_truncate(&steps->key, 0);
        buffer_printf(&steps->key, "%s\t%s\t%s", columns_cell(&table->columns, row, ROLE_STUDENT),
                      buffer_text(&steps->question), columns_cell(&table->columns, row, ROLE_TIME));
        *copy = !is_first(intake, &steps->samples, buffer_text(&steps->key), sample);
    }
    return buffer_ok(&steps->key, intake->error);
}

static void count_attempts(Steps *steps, const int *at, Row *row) {
    double wrong, right;
    if (at[ROLE_ATTEMPTS] == steps->incorrects &&
        number_read(row_cell(row, steps->incorrects), &wrong) &&
        number_read(row_cell(row, steps->corrects), &right)) {
        snprintf(steps->attempts, sizeof steps->attempts, "%g", wrong + right);
        row->cell[steps->incorrects] = steps->attempts;
    }
}

static bool adapt(Intake *intake, LongTable *table, Row *row, bool *wanted) {
    Steps *steps = table->context;
    const int *at = table->columns.at;
    const char *mark = row_cell(row, at[ROLE_CORRECT]);
    *wanted = (steps->attempt < 0 || !strcmp(row_cell(row, steps->attempt), "1")) &&
              strcasecmp(mark, "study") != 0 && strcasecmp(mark, "unknown") != 0;
    if (*mark > '9')
        row->cell[at[ROLE_CORRECT]] = plain_outcome(mark);
    name_question(intake, steps, row, row_cell(row, at[ROLE_QUESTION]));
    count_attempts(steps, at, row);
    if (*row_cell(row, at[ROLE_QUESTION]) && *row_cell(row, steps->step))
        row->cell[at[ROLE_QUESTION]] = buffer_text(&steps->question);
    if (at[ROLE_TIME] >= 0 && at[ROLE_TIME] < row->count && !*row->cell[at[ROLE_TIME]])
        row->cell[at[ROLE_TIME]] = row_cell(row, steps->fallback_time);
    if (steps->last_of_model > at[ROLE_CONCEPTS] && at[ROLE_CONCEPTS] < row->count)
        join_model(&intake->head[intake->header], row, at[ROLE_CONCEPTS], steps);
    bool copy = false;
    if (*wanted && !find_copy(intake, table, row, &copy))
        return false;
    *wanted &= !copy;
    return buffer_ok(&steps->unit, intake->error) && buffer_ok(&steps->question, intake->error) &&
           buffer_ok(&steps->concepts, intake->error);
}

static bool read_datashop(Intake *intake) {
    const Row *header = &intake->head[intake->header];
    Steps steps = {.step = intake_use(intake, columns_named(header, "stepname")),
                   .attempt = intake_use(intake, columns_named(header, "attemptatstep")),
                   .fallback_time =
                       intake_use(intake, columns_named(header, "stependtime|stepstarttime")),
                   .last_of_model = -1,
                   .sample = intake_use(intake, columns_named(header, "sample|samplename")),
                   .incorrects = columns_named(header, "incorrects"),
                   .corrects = intake_use(intake, columns_named(header, "corrects"))};
    LongTable table = long_table(intake);
    Columns *columns = &table.columns;
    layout_prefer(intake, columns, ROLE_CORRECT, mark_column(header));
    layout_prefer(intake, columns, ROLE_CONCEPTS, model_column(header));
    layout_prefer(intake, columns, ROLE_TIME, columns_named(header, "firsttransactiontime|time"));
    for (int i = 0; columns_have(columns, ROLE_CONCEPTS) && i < header->count; i++)
        if (!strcmp(header->cell[i], columns_cell(columns, header, ROLE_CONCEPTS)))
            steps.last_of_model = intake_use(intake, i);
    if (steps.corrects >= 0)
        layout_prefer(intake, columns, ROLE_ATTEMPTS, steps.incorrects);
    table.separators = CONCEPTS_TILDES;
    table.repeat = REPEAT_NO;
    table.adapt = adapt;
    table.context = &steps;
    if (steps.attempt >= 0)
        intake_note(intake, _("Only the first attempt at each step is a response."));
    bool ok = long_table_read(intake, &table);
    buffer_free(&steps.question);
    buffer_free(&steps.concepts);
    buffer_free(&steps.unit);
    buffer_free(&steps.key);
    aliases_free(&steps.units);
    aliases_free(&steps.samples);
    return ok;
}

const Layout DATASHOP_LAYOUT = {"datashop", starts_at, read_datashop, false};
