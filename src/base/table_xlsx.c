#include "base/table_xlsx.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "base/outfile.h"
#include "base/text.h"

#include <errno.h>
#include <expat.h>
#include <unistd.h>
#include <xlsxwriter.h>
#include <zip.h>

enum { MEASURED_ROWS = 1000, WIDEST_COLUMN = 60, MOST_DECIMALS = 15 };

/* XML cannot hold U+FFFE and U+FFFF. A workbook spells them _xFFFF_, and so must also spell the
 * underscore of any text that looks like that. */
const char *xlsx_escaped(const char *text, Buffer *room) {
    buffer_truncate(room, 0);
    while (*text) {
        int32_t character = text_next(&text);
        bool lookalike = character == '_' && *text == 'x' &&
                         strspn(text + 1, "0123456789ABCDEFabcdef") == 4 && text[5] == '_';
        if (lookalike || character == 0xFFFE || character == 0xFFFF)
            buffer_printf(room, "_x%04X_", (unsigned)character);
        else
            text_add_character(room, character);
    }
    return buffer_text(room);
}

static bool is_well_formed(zip_t *zip, zip_uint64_t index) {
    zip_file_t *file = zip_fopen_index(zip, index, 0);
    XML_Parser parser = XML_ParserCreate(NULL);
    char chunk[1 << 16];
    bool ok = file && parser;
    for (zip_int64_t size = 1; ok && size;)
        ok = (size = zip_fread(file, chunk, sizeof chunk)) >= 0 &&
             XML_Parse(parser, chunk, (int)size, !size);
    XML_ParserFree(parser);
    if (file)
        zip_fclose(file);
    return ok;
}

bool xlsx_check(const char *path, Error *error) {
    zip_t *zip = zip_open(path, ZIP_RDONLY, NULL);
    bool ok = zip;
    for (zip_int64_t i = 0; ok && i < zip_get_num_entries(zip, 0); i++)
        ok = is_well_formed(zip, i);
    zip_discard(zip);
    return ok || error_set(error, _("the workbook came out incomplete; check the free space, also "
                                    "in the folder for temporary files"));
}

static const char *cell_text(Table *table, size_t row, int column) {
    buffer_truncate(&table->line, 0);
    table_format_cell(table, row, column, &table->line);
    return buffer_text(&table->line);
}

static int column_width(Table *table, int column) {
    int widest = text_width(table->columns[column].key);
    for (size_t row = 0; row < MIN(table_rows(table), MEASURED_ROWS); row++) {
        int width = text_width(cell_text(table, row, column));
        widest = MAX(widest, width);
    }
    return MIN(widest, WIDEST_COLUMN) + 2;
}

/* A real number is stored as the other formats print it, so that all give the same sums. */
static lxw_error write_cell(Table *table, lxw_worksheet *sheet, size_t row, int column,
                            lxw_format *const *fixed) {
    const Cell *cell = table_cell(table, row, column);
    double number;
    if (cell->kind == CELL_TEXT)
        return worksheet_write_string(sheet, row + 1, column,
                                      xlsx_escaped(cell->text, &table->line), NULL);
    if (!text_to_number(cell_text(table, row, column), &number))
        return LXW_NO_ERROR;
    int decimals = MIN(table->columns[column].decimals, MOST_DECIMALS);
    return worksheet_write_number(sheet, row + 1, column, number,
                                  cell->kind == CELL_REAL && decimals > 0 ? fixed[decimals] : NULL);
}

static lxw_error write_sheet(Table *table, lxw_workbook *book) {
    lxw_worksheet *sheet = workbook_add_worksheet(book, NULL);
    lxw_format *bold = workbook_add_format(book), *fixed[MOST_DECIMALS + 1] = {0};
    if (!sheet || !bold)
        return LXW_ERROR_MEMORY_MALLOC_FAILED;
    if (!sheet->optimize_tmpfile)
        return LXW_ERROR_CREATING_TMPFILE;
    for (int decimals = 1; decimals <= MOST_DECIMALS; decimals++) {
        char code[2 * MOST_DECIMALS];
        snprintf(code, sizeof code, "0.%0*d", decimals, 0);
        if (!(fixed[decimals] = workbook_add_format(book)))
            return LXW_ERROR_MEMORY_MALLOC_FAILED;
        format_set_num_format(fixed[decimals], code);
    }
    format_set_bold(bold);
    worksheet_freeze_panes(sheet, 1, 0);
    lxw_error status = LXW_NO_ERROR;
    for (int column = 0; !status && column < table->column_count; column++) {
        worksheet_set_column(sheet, column, column, column_width(table, column), NULL);
        status = worksheet_write_string(
            sheet, 0, column, xlsx_escaped(table->columns[column].key, &table->line), bold);
    }
    for (size_t row = 0; !status && row < table_rows(table); row++)
        for (int column = 0; !status && column < table->column_count; column++)
            status = write_cell(table, sheet, row, column, fixed);
    return status;
}

static bool copy_out(int from, FILE *out, Error *error) {
    char chunk[1 << 16];
    ssize_t size;
    while ((size = read(from, chunk, sizeof chunk)) > 0 && fwrite(chunk, size, 1, out))
        continue;
    return !size || error_set(error, _("cannot write the result: %s"), strerror(errno));
}

/* libxlsxwriter writes only to a path, so the workbook is made in a scratch file. */
bool table_write_xlsx(Table *table, Error *error) {
    if (table_rows(table) >= XLSX_MOST_ROWS || table->column_count > XLSX_MOST_COLUMNS)
        return error_set(error, _("a workbook holds at most %d rows and %d columns; use CSV"),
                         XLSX_MOST_ROWS, XLSX_MOST_COLUMNS);
    int scratch = scratch_open();
    if (scratch < 0)
        return error_set(error, _("cannot write the workbook: %s"), strerror(errno));
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", scratch);
    lxw_workbook *book = workbook_new_opt(
        path, &(lxw_workbook_options){.constant_memory = 1, .tmpdir = (char *)scratch_folder()});
    lxw_error status = book ? write_sheet(table, book) : LXW_ERROR_MEMORY_MALLOC_FAILED;
    if (status)
        lxw_workbook_free(book);
    else
        status = workbook_close(book);
    bool ok = status ? error_set(error, _("cannot write the workbook: %s"), lxw_strerror(status))
                     : xlsx_check(path, error) && copy_out(scratch, table->out, error);
    close(scratch);
    return ok;
}
