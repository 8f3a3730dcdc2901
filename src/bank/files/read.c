#include "bank/files/read.h"

#include "bank/files/table.h"
#include "base/i18n.h"
#include "formats/cells/values.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FASTTEXT_MARK "__label__"
#define DOCCANO_COMMENT "__comment__" /* from there on, the line is no part of the question */

enum {
    MOST_NAMED = 20,     /* of the rows passed over */
    OWN_LABEL_SHARE = 5, /* with under a fifth of them known, the labels are the file's own */
};

typedef enum { SHAPE_TABLE, SHAPE_TASKS, SHAPE_FASTTEXT, SHAPE_LIST } Shape;

typedef struct {
    const BankFile *file;
    Rows *rows;
    Shape shape;
    QuestionTable table;
    TaskTable tasks;
    BankCells cells;
    Buffer text, word;
    Examples *examples;     /* NULL while names are being collected */
    const char *classifier; /* of the row in hand */
    int skipped, unconfirmed, disputed;
    Arena storage;
} BankReader;

static bool has_text_heading(const char *line, Buffer *piece) {
    while (concepts_next(&line, ",|;|\t||", piece))
        if (bank_heading_is_text(buffer_text(piece)))
            return true;
    return false;
}

static Shape recognise(BankReader *reader) {
    const char *path = reader->file->source.path, *extension = strrchr(path, '.');
    bool may_be_list = !strcmp(path, "-") || (extension && !strcasecmp(extension, ".txt"));
    Row row;
    rows_choose_lines(reader->rows, true);
    for (int i = 0; !reader->file->map && i < HEADER_ROWS && rows_next(reader->rows, &row); i++) {
        if (strstr(row.cell[0], FASTTEXT_MARK))
            return SHAPE_FASTTEXT;
        for (int column = 0; column < row.count; column++)
            if (has_text_heading(row.cell[column], &reader->word))
                return SHAPE_TABLE;
    }
    return may_be_list && !reader->file->map ? SHAPE_LIST : SHAPE_TABLE;
}

/* Goes to the one sheet that has questions. */
static bool choose_sheet(BankReader *reader, Error *error) {
    const char *found = NULL;
    for (int i = 0, count = rows_sheets(reader->rows)->count; count > 1 && i < count; i++) {
        const char *sheet = arena_text(&reader->storage, rows_sheets(reader->rows)->text[i]);
        if (!sheet)
            return error_memory(error);
        rows_choose_sheet(reader->rows, sheet);
        if (!bank_columns_find(reader->rows, reader->file->map, &reader->table.columns, error))
            return false;
        if (found && reader->table.columns.text >= 0)
            return error_set(error,
                             _("%s has questions on the sheets '%s' and '%s'; choose one with "
                               "--sheet"),
                             rows_name(reader->rows), found, sheet);
        found = reader->table.columns.text >= 0 ? sheet : found;
    }
    if (found)
        rows_choose_sheet(reader->rows, found);
    return true;
}

static bool open_reader(BankReader *reader, const BankFile *file, Error *error) {
    *reader = (BankReader){.file = file, .table.bank = file->bank};
    RowSource source = file->source;
    source.empty_list = "[]";
    source.nested_as_text = true;
    progress_begin(source.progress, _("reading questions"), 0);
    if (!(reader->rows = rows_open(&source, error)))
        return false;
    bool is_workbook = rows_sheet(reader->rows);
    reader->shape = is_workbook ? SHAPE_TABLE : recognise(reader);
    if (!rows_ok(reader->rows, error) || (!is_workbook && reader->shape == SHAPE_TABLE &&
                                          !tasks_survey(reader->rows, &reader->tasks, error)))
        return false;
    reader->shape = reader->tasks.keys.count ? SHAPE_TASKS : reader->shape;
    return (source.sheet || choose_sheet(reader, error));
}

static void close_reader(BankReader *reader) {
    rows_close(reader->rows);
    question_table_free(&reader->table);
    tasks_free(&reader->tasks);
    bank_cells_free(&reader->cells);
    buffer_free(&reader->text);
    buffer_free(&reader->word);
    arena_free(&reader->storage);
}

static bool keep_extra(BankReader *reader, const Row *row, bool labelled, Error *error) {
    QuestionExtras *extras = reader->file->extras;
    QuestionExtra extra = {0};
    if (labelled && reader->classifier)
        extra.classifier = arena_text(&extras->storage, reader->classifier);
    reader->examples->storage.failed |=
        (row && !question_table_keep(&reader->table, row, extras, &extra, error)) ||
        !(arena_ok(&extras->storage, error) &&
          (ARRAY_PUSH(extras->rows, extra) || error_memory(error)));
    return !reader->examples->storage.failed;
}

/* `row` is NULL unless the file is a table. */
static bool add(BankReader *reader, const Row *row, const char *text, Error *error) {
    const BankColumns *columns = &reader->table.columns;
    const char *id = row ? row_cell(row, columns->id) : "",
               *weight = row ? row_cell(row, columns->weight) : "";
    const char *cells[TERM_KINDS];
    bool labelled = false;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        labelled |= *(cells[kind] = buffer_text(&reader->cells.cell[kind]));
    if (!reader->examples)
        return true;
    if (!*text)
        return !labelled || error_set(error, _("the row has labels and no question; remove it"));
    double number = 1;
    if (*weight && !(number_read(weight, &number) && number >= 1e-3 && number <= 1e3))
        return error_set(error, _("the weight '%s' is not a number from 0.001 to 1000"), weight);
    Examples *examples = reader->examples;
    if (labelled && reader->classifier)
        ++*(strcmp(reader->classifier, SOURCE_DISPUTED) ? &reader->unconfirmed : &reader->disputed);
    if (reader->classifier && !reader->file->extras)
        memset(cells, 0, sizeof cells);
    else if (!bank_cells_unambiguous(&reader->cells, error))
        return false;
    if (!examples_add_named(examples, *id ? id : NULL, text, cells, error))
        return false;
    examples->rows.items[examples->rows.count - 1].weight = (float)number;
    return !reader->file->extras || keep_extra(reader, row, labelled, error);
}

/* Labels may stand anywhere among the words. */
static bool read_fasttext_line(BankReader *reader, const char *line, Error *error) {
    size_t mark = strlen(FASTTEXT_MARK);
    buffer_truncate(&reader->text, 0);
    while (*(line += strspn(line, " \t"))) {
        size_t size = strcspn(line, " \t");
        if (!strncmp(line, DOCCANO_COMMENT, strlen(DOCCANO_COMMENT)))
            break;
        if (strncmp(line, FASTTEXT_MARK, mark) == 0) {
            buffer_truncate(&reader->word, 0);
            buffer_add(&reader->word, line + mark, size - mark);
            bank_cells_add(&reader->cells, TERM_CATEGORY, buffer_text(&reader->word));
        } else {
            buffer_add(&reader->text, " ", reader->text.size > 0);
            buffer_add(&reader->text, line, size);
        }
        line += size;
    }
    return add(reader, NULL, buffer_text(&reader->text), error);
}

static bool read_table_row(BankReader *reader, const Row *row, Error *error) {
    const BankColumns *columns = &reader->table.columns;
    const char *text = row_cell(row, columns->text);
    if (*text && !strcmp(text, columns->header[columns->text]))
        return true; /* the header again, as where files were joined */
    bool ragged = rows_are_ragged(reader->rows);
    for (int column = columns->width; !ragged && column < row->count; column++)
        if (*row->cell[column])
            return error_set(error, _("the row has more cells than the header; put a question "
                                      "that holds the separator in quotation marks"));
    if (!ragged && row->unterminated && row->count < columns->width)
        return error_set(error, _("the last row lacks cells; the file may have been cut short"));
    const char *classifier = question_table_labels(&reader->table, row, &reader->cells);
    reader->classifier = classifier ? classifier : reader->classifier;
    return add(reader, row, text, error);
}

static bool read_row(BankReader *reader, Row *row, Error *error) {
    bank_cells_clear(&reader->cells);
    reader->classifier = NULL;
    if (reader->shape == SHAPE_TASKS &&
        !tasks_read(&reader->tasks, row, &reader->cells, &reader->classifier, error))
        return false;
    bool ok = reader->shape <= SHAPE_TASKS  ? read_table_row(reader, row, error)
              : reader->shape == SHAPE_LIST ? add(reader, NULL, row->cell[0], error)
                                            : read_fasttext_line(reader, row->cell[0], error);
    if (!bank_cells_ok(&reader->cells, error) || !buffer_ok(&reader->text, error) ||
        !buffer_ok(&reader->word, error))
        return false;
    if (ok || !reader->examples)
        return true;
    error_locate(error, _("%s, line %lld"), rows_name(reader->rows), (long long)row->line);
    if (!reader->file->skip_bad || reader->examples->storage.failed)
        return false;
    if (reader->file->notes && reader->skipped++ < MOST_NAMED)
        buffer_printf(reader->file->notes, "%s\n", error->message);
    return true;
}

static bool read_header(BankReader *reader, const Taxonomy *taxonomy, Error *error) {
    Rows *rows = reader->rows;
    BankColumns *columns = &reader->table.columns;
    const TaskTable *tasks = &reader->tasks;
    const char *map = reader->file->map;
    bool flat = reader->shape == SHAPE_TABLE;
    if (!(flat ? bank_columns_find(rows, map, columns, error)
               : bank_columns_read(&(Row){tasks->keys.text, tasks->keys.count, 1, false}, map,
                                   tasks->longest, columns, error)) ||
        !bank_columns_have_text(columns, rows, error) ||
        !question_table_settle(&reader->table, flat ? rows : NULL, taxonomy, error) ||
        !rows_ok(rows, error))
        return false;
    rows_rewind(rows);
    Row row;
    for (int i = 0; i < columns->rows_before; i++)
        rows_next(rows, &row);
    return true;
}

static bool read_rows(BankReader *reader, const Taxonomy *taxonomy, Error *error) {
    Rows *rows = reader->rows;
    rows_choose_lines(rows, reader->shape > SHAPE_TASKS);
    if (reader->shape <= SHAPE_TASKS && !read_header(reader, taxonomy, error))
        return false;
    for (Row row; rows_next(rows, &row);)
        if (!read_row(reader, &row, error))
            return false;
    return rows_ok(rows, error);
}

static bool write_notes(BankReader *reader, Buffer *notes, Error *error) {
    if (reader->skipped)
        buffer_printf(notes, _("Rows passed over: %d.\n"), reader->skipped);
    buffer_truncate(&reader->text, 0);
    const QuestionExtras *extras = reader->file->extras;
    for (size_t i = 0; extras && i < extras->columns.count; i++)
        buffer_printf(&reader->text, "%s%s", i ? ", " : "", extras->columns.items[i].heading);
    if (!extras)
        question_table_unread(&reader->table, &reader->text);
    if (reader->text.size)
        buffer_printf(notes,
                      extras ? _("Other columns, kept as they are: %s.\n")
                             : _("Columns not read: %s.\n"),
                      reader->text.bytes);
    if (reader->unconfirmed)
        buffer_printf(
            notes,
            extras
                ? _("Questions whose labels were only predicted, and wait to be confirmed: %d.\n")
                : _("Questions whose labels were only predicted, and are not used: %d.\n"),
            reader->unconfirmed);
    if (reader->disputed)
        buffer_printf(
            notes, _("Questions whose labels are disputed, and train nothing until settled: %d.\n"),
            reader->disputed);
    return buffer_ok(&reader->text, error) && buffer_ok(notes, error);
}

static bool read_examples(BankReader *reader, Examples *examples, Error *error) {
    size_t before = examples->rows.count;
    reader->examples = examples;
    reader->cells.taxonomy = examples->taxonomy;
    return read_rows(reader, examples->taxonomy, error) &&
           (!reader->file->notes || write_notes(reader, reader->file->notes, error)) &&
           (examples->rows.count > before ||
            error_set(error, _("%s holds no question"), rows_name(reader->rows)));
}

bool bank_read(const BankFile *file, Examples *examples, Error *error) {
    BankReader reader;
    bool ok = open_reader(&reader, file, error) && read_examples(&reader, examples, error);
    close_reader(&reader);
    return ok;
}

/* A file that gives verdicts follows the standard, and a lone unknown name is a slip. Names such as
 * "Fractions" are in everyone's tree, so topics count only in a column of topics. An export of a
 * bank with the shipped terms has nothing but their ids. */
static bool labels_are_own(const BankReader *reader, const Names *names, const Taxonomy *shipped) {
    const bool *named = reader->cells.named;
    int known = 0, ids = 0;
    for (int i = 0; i < names->count; i++) {
        TermList terms = bank_cells_resolve(shipped, TERM_CATEGORY, names->text[i]);
        known += terms.count && (shipped->terms[*terms.terms].kind < TERM_TOPIC ||
                                 named[TERM_TOPIC] || named[TERM_FORM]);
        ids += taxonomy_find(shipped, names->text[i]) >= 0;
    }
    if (named[TERM_VERDICT] || reader->table.exported)
        return !named[TERM_VERDICT] && ids < names->count;
    return (names->count > 1 || strstr(names->text[0], PATH_JOINT)) &&
           known * OWN_LABEL_SHARE < names->count;
}

static bool choose_taxonomy(BankReader *reader, bool own_labels, Taxonomy **taxonomy,
                            Error *error) {
    Names names = {0};
    reader->cells.names = &names;
    bool ok = (*taxonomy = taxonomy_load(NULL, error)) && read_rows(reader, *taxonomy, error);
    reader->cells.names = NULL;
    if (ok && names.count && (own_labels || labels_are_own(reader, &names, *taxonomy))) {
        taxonomy_free(*taxonomy);
        ok = (*taxonomy = taxonomy_of_paths(&names, error));
        if (ok && reader->file->notes)
            buffer_printf(reader->file->notes,
                          _("The file's own %d labels are used in place of the standard ones.\n"),
                          (*taxonomy)->count);
    }
    names_free(&names);
    return ok;
}

bool bank_read_with_taxonomy(const BankFile *file, bool own_labels, Taxonomy **taxonomy,
                             Examples *examples, Error *error) {
    BankReader reader;
    *taxonomy = NULL;
    bool ok =
        open_reader(&reader, file, error) && choose_taxonomy(&reader, own_labels, taxonomy, error);
    examples->taxonomy = *taxonomy;
    ok = ok && read_examples(&reader, examples, error);
    close_reader(&reader);
    return ok;
}
