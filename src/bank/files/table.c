#include "bank/files/table.h"

#include "bank/files/export.h"
#include "bank/review/decide.h"
#include "base/i18n.h"
#include "formats/cells/values.h"

#include <string.h>

enum { ROWS_TO_SETTLE = 200, MOST_OWN_COLUMNS = 1000 };
enum { KEPT_NEVER = -1, KEPT_ALWAYS = -2, KEPT_IF_USED = -3 };

typedef struct {
    int filled, known;
} ColumnEvidence;

static bool is_doubtful(const BankColumns *columns, int column) {
    int role = columns->roles[column];
    return (role == TERM_TOPIC || role == TERM_FORM || role == BANK_STATUS) &&
           !columns->mapped[role];
}

static bool holds_known_word(const BankColumns *columns, int column, const char *cell,
                             const Taxonomy *taxonomy, Buffer *name) {
    int role = columns->roles[column];
    if (role == BANK_STATUS)
        return status_named(cell) >= 0;
    if (!is_doubtful(columns, column) || is_result_cell(cell))
        return is_result_cell(cell);
    return example_next_name(&cell, name) && !name->failed &&
           (!strcmp(name->bytes, "-") || !strcmp(name->bytes, "[]") ||
            bank_cells_resolve(taxonomy, role, name->bytes + (*name->bytes == '!')).count);
}

static bool has_column(const BankColumns *columns, const char *heading) {
    return bank_column_headed(columns, heading) >= 0;
}

/* Label Studio names a column after its control, and these are its templates' names. */
static bool is_usual_control(const BankColumns *columns, int column) {
    return has_column(columns, "annotation_id") &&
           word_place(columns->header[column], "choice|choices|sentiment|topic|taxonomy") >= 0;
}

/* The tagger's columns stay in a bank's exports and in Label Studio's, where they say nothing of
 * who gave the labels. */
static bool is_taggers_output(const QuestionTable *table) {
    const BankColumns *columns = &table->columns;
    return !table->exported && !columns->mapped[BANK_STATUS] &&
           !has_column(columns, "annotation_id") &&
           (has_column(columns, "probability") || has_column(columns, "probabilities")) &&
           (has_column(columns, "line") || has_column(columns, "section"));
}

static void settle_roles(QuestionTable *table, const ColumnEvidence *evidence,
                         bool labels_elsewhere) {
    BankColumns *columns = &table->columns;
    for (int column = 0; column < columns->width; column++) {
        int *role = &columns->roles[column];
        bool guessed = *role >= BANK_ROLES || !columns->mapped[*role];
        bool labels = *role < TERM_KINDS || *role == BANK_LEVEL || *role == BANK_STATUS;
        if ((labels_elsewhere && labels && guessed) ||
            (is_doubtful(columns, column) &&
             2 * evidence[column].known < evidence[column].filled + (*role == BANK_STATUS)))
            *role = BANK_NO_ROLE;
        else if (*role > BANK_WEIGHT && *role != BANK_LEVEL && guessed && !labels_elsewhere &&
                 (evidence[column].known || is_usual_control(columns, column)))
            *role = TERM_CATEGORY;
    }
    table->exported = columns->status >= 0 && columns->roles[columns->status] == BANK_STATUS;
    table->tagged = !labels_elsewhere && is_taggers_output(table);
}

static void plan_keeping(QuestionTable *table) {
    const BankColumns *columns = &table->columns;
    table->source = table->exported ? bank_column_headed(columns, "source") : -1;
    for (int column = 0; column < columns->width; column++) {
        const char *heading = columns->header[column];
        int role = columns->roles[column];
        bool ours = table->exported ? export_has_heading(heading) : !strcmp(heading, "annotations");
        table->kept[column] = role < BANK_WEIGHT || column == table->source ? KEPT_NEVER
                              : ours || !*heading                           ? KEPT_IF_USED
                                                                            : KEPT_ALWAYS;
    }
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        char heading[WORD_SIZE];
        snprintf(heading, sizeof heading, "original_%s", term_kind_key(kind));
        table->originals[kind] = table->exported ? bank_column_headed(columns, heading) : -1;
    }
}

bool question_table_settle(QuestionTable *table, Rows *rows, const Taxonomy *taxonomy,
                           Error *error) {
    BankColumns *columns = &table->columns;
    ColumnEvidence *evidence = ARENA_NEW(&columns->storage, ColumnEvidence, columns->width);
    table->kept = ARENA_NEW(&columns->storage, int, columns->width);
    if (!arena_ok(&columns->storage, error))
        return false;
    Row row;
    for (int i = 0; rows && i < ROWS_TO_SETTLE && rows_next(rows, &row); i++) {
        for (int column = 0; column < columns->width; column++) {
            const char *cell = row_cell(&row, column);
            evidence[column].filled += *cell != '\0';
            evidence[column].known +=
                *cell && holds_known_word(columns, column, cell, taxonomy, &table->path);
        }
    }
    settle_roles(table, evidence, !rows);
    plan_keeping(table);
    return buffer_ok(&table->path, error);
}

static bool has_name(const char *cell, const char *name, Buffer *scratch) {
    while (example_next_name(&cell, scratch))
        if (!strcmp(buffer_text(scratch), name))
            return true;
    return false;
}

/* Whether the first cell gives a term that the second lacks. */
static bool gives_more(const Buffer *cell, const Buffer *other, QuestionTable *table) {
    Buffer *name = &table->path;
    for (const char *rest = buffer_text(cell); example_next_name(&rest, name) && !name->failed;)
        if (*name->bytes != '!' && word_place(name->bytes, "-|?") < 0 &&
            !has_name(buffer_text(other), name->bytes, &table->original.name))
            return true;
    return false;
}

/* Predicted labels that are no longer the original ones were changed by a person, in the file. */
static bool was_changed(QuestionTable *table, const Row *row, const BankCells *cells) {
    BankCells *original = &table->original;
    original->taxonomy = cells->taxonomy;
    original->ids_first = true;
    bank_cells_clear(original);
    bool known = false, changed = false;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        known |= *row_cell(row, table->originals[kind]) != '\0';
        bank_cells_add(original, kind, row_cell(row, table->originals[kind]));
    }
    for (int kind = 0; known && kind < TERM_KINDS; kind++)
        changed |= gives_more(&cells->cell[kind], &original->cell[kind], table) ||
                   (cells->cell[kind].size &&
                    gives_more(&original->cell[kind], &cells->cell[kind], table));
    return changed;
}

const char *question_table_labels(QuestionTable *table, const Row *row, BankCells *cells) {
    const BankColumns *columns = &table->columns;
    cells->ids_first = table->exported;
    buffer_truncate(&table->path, 0);
    for (int column = 0; column < columns->width; column++) {
        int role = columns->roles[column];
        const char *cell = row_cell(row, column);
        if (role == BANK_LEVEL && !value_is_missing(cell))
            path_add_name(&table->path, cell);
        /* doccano writes "label": [] for a question that nobody has reached. */
        bool unreached = !strcmp(cell, "[]") && !strcmp(columns->header[column], "label");
        if (role < TERM_KINDS && !unreached && !result_cell_read(cell, role, cells))
            bank_cells_add(cells, role, cell);
    }
    if (table->path.size)
        bank_cells_add_name(cells, TERM_CATEGORY, table->path.bytes);
    const char *classifier = table->tagged ? SOURCE_TAGGER : NULL;
    int status = table->exported ? status_named(row_cell(row, columns->status)) : -1;
    if (status == STATUS_DISPUTED)
        classifier = SOURCE_DISPUTED;
    else if (status == STATUS_PREDICTED && cells->taxonomy && !was_changed(table, row, cells))
        classifier = *row_cell(row, table->source) ? row_cell(row, table->source) : SOURCE_TAGGER;
    cells->name.failed |= table->path.failed || !bank_cells_ok(&table->original, &(Error){0});
    return classifier;
}

static int find_own(const QuestionExtras *extras, const char *heading) {
    for (size_t i = 0; heading && i < extras->columns.count; i++)
        if (!strcmp(extras->columns.items[i].heading, heading))
            return (int)i;
    return -1;
}

/* A heading that an export has a use for gets a prefix, and one that repeats gets a number. An
 * export's own columns join those that an earlier round trip left. */
static int add_own(QuestionTable *table, int column, QuestionExtras *extras) {
    const char *given = table->columns.header[column];
    Arena *storage = &extras->storage;
    const char *base =
        !*given
            ? arena_printf(storage, "column %d", column + 1)
            : arena_printf(storage, "%s%s", export_has_heading(given) ? RENAMED_PREFIX : "", given);
    const char *heading = base;
    if (table->exported && find_own(extras, heading) >= 0)
        return find_own(extras, heading);
    for (int repeat = 2; find_own(extras, heading) >= 0; repeat++)
        heading = arena_printf(storage, "%s (%d)", base, repeat);
    int role = table->columns.roles[column];
    OwnColumn own = {heading, role > BANK_WEIGHT && role < BANK_ROLES ? bank_role_name(role) : ""};
    storage->failed |= !heading || !ARRAY_PUSH(extras->columns, own);
    return storage->failed ? KEPT_NEVER : (int)extras->columns.count - 1;
}

static bool has_note(const BankQuestion *question, const char *note) {
    for (const Decision *decision = question->history; decision; decision = decision->next)
        if (!strcmp(decision->note, note))
            return true;
    return false;
}

/* An export's original labels are news only where they were corrected. For a question that the bank
 * has, which is `known`, none of an export's own cells is, but for a new note. */
static const char *own_cell(const QuestionTable *table, const Row *row, int column,
                            const BankQuestion *known) {
    const char *heading = table->columns.header[column];
    if (known && export_has_heading(heading) &&
        (strcmp(heading, "note") != 0 || has_note(known, row_cell(row, column))))
        return "";
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (column == table->originals[kind] &&
            status_named(row_cell(row, table->columns.status)) < STATUS_CORRECTED)
            return "";
    return row_cell(row, column);
}

bool question_table_keep(QuestionTable *table, const Row *row, QuestionExtras *extras,
                         QuestionExtra *extra, Error *error) {
    const char *cells[MOST_OWN_COLUMNS];
    int used = 0, number = -1;
    if (table->exported && table->bank)
        number = names_find(&table->bank->ids, row_cell(row, table->columns.id));
    const BankQuestion *known = number < 0 ? NULL : &table->bank->questions.items[number];
    for (int column = 0; column < table->columns.width; column++) {
        int *kept = &table->kept[column];
        const char *cell = own_cell(table, row, column, known);
        if (*kept == KEPT_ALWAYS || (*kept == KEPT_IF_USED && *cell))
            *kept = add_own(table, column, extras);
        if (*kept >= MOST_OWN_COLUMNS)
            return error_set(error, _("a bank keeps at most %d columns; remove some"),
                             MOST_OWN_COLUMNS);
        for (; *cell && used <= *kept; used++)
            cells[used] = "";
        if (*cell && *kept >= 0 && !*cells[*kept])
            cells[*kept] = cell;
    }
    buffer_truncate(&table->cells, 0);
    for (int i = 0; i < used; i++)
        buffer_add(&table->cells, cells[i], strlen(cells[i]) + 1);
    extra->cells_size = table->cells.size;
    extra->cells =
        used ? arena_copy(&extras->storage, buffer_text(&table->cells), table->cells.size) : NULL;
    return buffer_ok(&table->cells, error) && arena_ok(&extras->storage, error);
}

void question_table_unread(const QuestionTable *table, Buffer *out) {
    const BankColumns *columns = &table->columns;
    for (int column = 0; column < columns->width; column++)
        if (columns->roles[column] > BANK_WEIGHT && columns->roles[column] != BANK_LEVEL &&
            table->kept[column] == KEPT_ALWAYS)
            buffer_printf(out, "%s%s", out->size ? ", " : "", columns->header[column]);
}

void question_table_free(QuestionTable *table) {
    bank_columns_free(&table->columns);
    bank_cells_free(&table->original);
    buffer_free(&table->path);
    buffer_free(&table->cells);
}
