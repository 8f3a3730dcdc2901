#include "bank/files/read.h"

#include "bank/files/cells.h"
#include "bank/files/columns.h"
#include "base/i18n.h"
#include "formats/cells/values.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FASTTEXT_MARK "__label__"

enum {
    MOST_NAMED = 20,     /* of the rows passed over */
    OWN_LABEL_SHARE = 5, /* with under a fifth of them known, the labels are the file's own */
};

typedef enum { SHAPE_TABLE, SHAPE_FASTTEXT, SHAPE_LIST } Shape;

typedef struct {
    const BankFile *file;
    Rows *rows;
    Shape shape;
    BankColumns columns;
    BankCells cells;
    Buffer text, word;
    Examples *examples; /* NULL while names are being collected */
    int skipped;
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
        if (!bank_columns_find(reader->rows, reader->file->map, &reader->columns, error))
            return false;
        if (found && reader->columns.text >= 0)
            return error_set(error,
                             _("%s has questions on the sheets '%s' and '%s'; choose one with "
                               "--sheet"),
                             rows_name(reader->rows), found, sheet);
        found = reader->columns.text >= 0 ? sheet : found;
    }
    if (found)
        rows_choose_sheet(reader->rows, found);
    return true;
}

static bool open_reader(BankReader *reader, const BankFile *file, Error *error) {
    *reader = (BankReader){.file = file};
    RowSource source = file->source;
    source.empty_list = "-";
    progress_begin(source.progress, _("reading questions"), 0);
    if (!(reader->rows = rows_open(&source, error)))
        return false;
    bool is_workbook = rows_sheet(reader->rows);
    reader->shape = is_workbook ? SHAPE_TABLE : recognise(reader);
    return rows_ok(reader->rows, error) && (source.sheet || choose_sheet(reader, error));
}

static void close_reader(BankReader *reader) {
    rows_close(reader->rows);
    bank_columns_free(&reader->columns);
    bank_cells_free(&reader->cells);
    buffer_free(&reader->text);
    buffer_free(&reader->word);
    arena_free(&reader->storage);
}

static bool add(BankReader *reader, const char *id, const char *text, const char *weight,
                Error *error) {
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
    if (!examples_add_named(examples, *id ? id : NULL, text, cells, error))
        return false;
    examples->rows.items[examples->rows.count - 1].weight = (float)number;
    return true;
}

/* Labels may stand anywhere among the words. */
static bool read_fasttext_line(BankReader *reader, const char *line, Error *error) {
    size_t mark = strlen(FASTTEXT_MARK);
    buffer_truncate(&reader->text, 0);
    while (*(line += strspn(line, " \t"))) {
        size_t size = strcspn(line, " \t");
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
    return add(reader, "", buffer_text(&reader->text), "", error);
}

static bool read_table_row(BankReader *reader, const Row *row, Error *error) {
    const BankColumns *columns = &reader->columns;
    const char *text = row_cell(row, columns->text);
    if (!strcmp(text, columns->header[columns->text]))
        return true; /* the header again, as where files were joined */
    bool ragged = rows_are_ragged(reader->rows);
    for (int column = columns->width; !ragged && column < row->count; column++)
        if (*row->cell[column])
            return error_set(error, _("the row has more cells than the header; put a question "
                                      "that holds the separator in quotation marks"));
    if (!ragged && row->unterminated && row->count < columns->width)
        return error_set(error, _("the last row lacks cells; the file may have been cut short"));
    for (size_t i = 0; i < columns->terms.count; i++)
        bank_cells_add(&reader->cells, columns->terms.items[i].kind,
                       row_cell(row, columns->terms.items[i].column));
    return add(reader, row_cell(row, columns->id), text, row_cell(row, columns->weight), error);
}

static bool read_row(BankReader *reader, const Row *row, Error *error) {
    bank_cells_clear(&reader->cells);
    bool ok = reader->shape == SHAPE_TABLE  ? read_table_row(reader, row, error)
              : reader->shape == SHAPE_LIST ? add(reader, "", row->cell[0], "", error)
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

static bool read_rows(BankReader *reader, Error *error) {
    Rows *rows = reader->rows;
    rows_choose_lines(rows, reader->shape != SHAPE_TABLE);
    if (reader->shape == SHAPE_TABLE &&
        !(bank_columns_find(rows, reader->file->map, &reader->columns, error) &&
          bank_columns_have_text(&reader->columns, rows, error)))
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
    bank_columns_unread(&reader->columns, &reader->text);
    if (reader->text.size)
        buffer_printf(notes, _("Columns not read: %s.\n"), reader->text.bytes);
    return buffer_ok(&reader->text, error) && buffer_ok(notes, error);
}

static bool read_examples(BankReader *reader, Examples *examples, Error *error) {
    size_t before = examples->rows.count;
    reader->examples = examples;
    reader->cells.taxonomy = examples->taxonomy;
    return read_rows(reader, error) &&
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

/* A file that gives verdicts follows the standard, and a lone unknown name is a slip. */
static bool labels_are_own(const BankReader *reader, const Names *names, const Taxonomy *shipped) {
    for (size_t i = 0; i < reader->columns.terms.count; i++)
        if (reader->columns.terms.items[i].kind == TERM_VERDICT)
            return false;
    int known = 0;
    for (int i = 0; i < names->count; i++)
        known += taxonomy_resolve(shipped, names->text[i]).count > 0;
    return names->count > 1 && known * OWN_LABEL_SHARE < names->count;
}

static bool choose_taxonomy(BankReader *reader, bool own_labels, Taxonomy **taxonomy,
                            Error *error) {
    Names names = {0};
    reader->cells.names = &names;
    bool ok = read_rows(reader, error) && (*taxonomy = taxonomy_load(NULL, error));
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
