/* xAPI statements, in an array, on lines, or as a record store returns them. Those whose verb is
 * "answered" are responses, unless a later statement voids them. */
#include "base/i18n.h"
#include "formats/import/column_map.h"
#include "formats/layouts/layout.h"

#include <string.h>

enum { IDENTIFIERS = 5 };

typedef struct {
    int verb, id, object, scaled, stored, identifiers[IDENTIFIERS];
    bool has_answered; /* without that verb, any statement with a result is a response */
    Names voided;
} Statements;

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    return !row && column_called(header, "verb.id") >= 0 && column_called(header, "object.id") >= 0;
}

static bool verb_is(const Statements *statements, const Row *row, const char *names) {
    const char *verb = row_cell(row, statements->verb), *slash = strrchr(verb, '/');
    return word_place(slash ? slash + 1 : verb, names) >= 0;
}

static bool survey(Intake *intake, Statements *statements) {
    for (Row row; intake_next(intake, &row);) {
        statements->has_answered |= verb_is(statements, &row, "answered|responded|respond");
        if (verb_is(statements, &row, "voided") &&
            names_add(&statements->voided, row_cell(&row, statements->object)) < 0)
            return error_memory(intake->error);
    }
    intake_rewind(intake);
    return true;
}

static void fall_back(Row *row, int column, int spare) {
    if (column >= 0 && !*row->cell[column])
        row->cell[column] = row_cell(row, spare);
}

static bool adapt(Intake *intake, LongTable *table, Row *row, bool *wanted) {
    const Statements *statements = table->context;
    const int *at = table->columns.at;
    if (row->count < intake->head->count) /* JSON's rows never are */
        return error_set(intake->error,
                         _("the row has %d cells and the header has %d; fill in the rest"),
                         row->count, intake->head->count);
    for (int i = 0; i < IDENTIFIERS; i++)
        fall_back(row, at[ROLE_STUDENT], statements->identifiers[i]);
    if (at[ROLE_STUDENT] >= 0 &&
        !strncmp(row->cell[at[ROLE_STUDENT]], "mailto:", strlen("mailto:")))
        row->cell[at[ROLE_STUDENT]] += strlen("mailto:");
    fall_back(row, at[ROLE_TIME], statements->stored);
    if (at[ROLE_POINTS] >= 0 && *row_cell(row, statements->scaled) &&
        !(*row->cell[at[ROLE_POINTS]] && *row_cell(row, at[ROLE_MAXIMUM]))) {
        row->cell[at[ROLE_POINTS]] = row->cell[statements->scaled];
        if (at[ROLE_MAXIMUM] >= 0)
            row->cell[at[ROLE_MAXIMUM]] = "1";
    }
    *wanted = (statements->has_answered
                   ? verb_is(statements, row, "answered|responded|respond")
                   : *row_cell(row, at[ROLE_CORRECT]) || *row_cell(row, at[ROLE_POINTS])) &&
              names_find(&statements->voided, row_cell(row, statements->id)) < 0;
    return arena_ok(&intake->file_storage, intake->error);
}

/* The first column under this key, whose own keys are languages. */
static int column_under(const Row *header, const char *key) {
    for (int i = 0; i < header->count; i++)
        if (strstr(header->cell[i], key))
            return i;
    return -1;
}

static void prefer_first(Intake *intake, LongTable *table, Role role, int column) {
    if (!columns_have(&table->columns, role))
        layout_prefer(intake, &table->columns, role, column);
}

static bool read_xapi(Intake *intake) {
    static const char *const ACTORS[IDENTIFIERS] = {
        "actor.mbox", "actor.account.name", "actor.openid", "actor.mbox_sha1sum", "actor.name"};
    static const struct {
        Role role;
        const char *key;
    } KEYS[] = {{ROLE_NAME, "actor.name"},
                {ROLE_QUESTION, "object.id"},
                {ROLE_CORRECT, "result.success"},
                {ROLE_POINTS, "result.score.raw"},
                {ROLE_POINTS, "result.score.scaled"},
                {ROLE_MAXIMUM, "result.score.max"},
                {ROLE_CHOICE, "result.response"},
                {ROLE_KEY, "object.definition.correctResponsesPattern"},
                {ROLE_DURATION, "result.duration"},
                {ROLE_TIME, "timestamp"},
                {ROLE_TIME, "stored"}};
    const Row *header = intake->head;
    LongTable table = long_table_mapped(intake);
    Statements statements = {.verb = intake_use(intake, column_called(header, "verb.id")),
                             .object = column_called(header, "object.id"),
                             .scaled =
                                 intake_use(intake, column_called(header, "result.score.scaled")),
                             .stored = column_called(header, "stored"),
                             .id = intake_use(intake, columns_named(header, "id|statementsid"))};
    for (int i = 0; i < IDENTIFIERS; i++) {
        statements.identifiers[i] = intake_use(intake, column_called(header, ACTORS[i]));
        prefer_first(intake, &table, ROLE_STUDENT, statements.identifiers[i]);
    }
    for (int i = 0; i < COUNT_OF(KEYS); i++)
        prefer_first(intake, &table, KEYS[i].role, column_called(header, KEYS[i].key));
    prefer_first(intake, &table, ROLE_TEXT, column_under(header, "object.definition.description."));
    prefer_first(intake, &table, ROLE_TEXT, column_under(header, "object.definition.name."));
    table.adapt = adapt;
    table.context = &statements;
    bool ok = survey(intake, &statements) && long_table_read(intake, &table);
    names_free(&statements.voided);
    return ok;
}

const Layout XAPI_LAYOUT = {"xapi", starts_at, read_xapi, false};
