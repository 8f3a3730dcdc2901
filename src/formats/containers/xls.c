/* One sheet of an old .xls workbook, through FreeXL, which reads the whole file when it opens. */
#include "base/i18n.h"
#include "base/text.h"
#include "formats/containers/container.h"

#include <freexl.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const void *book;
    unsigned rows;
    unsigned short columns;
} OldSheet;

static bool damaged(Rows *rows) {
    return error_set(&rows->error, _("this .xls workbook is damaged, or has a password; save it "
                                     "as .xlsx or CSV, without a password"));
}

static bool select_sheet(Rows *rows, OldSheet *sheet, int index) {
    rows->sheet = rows->sheets.text[index];
    return (!freexl_select_active_worksheet(sheet->book, index) &&
            !freexl_worksheet_dimensions(sheet->book, &sheet->rows, &sheet->columns)) ||
           damaged(rows);
}

static bool open_xls(Rows *rows) {
    OldSheet *sheet = rows->state;
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", rows->fd);
    unsigned count = 0, password = 0;
    if (freexl_open(path, &sheet->book) ||
        freexl_get_info(sheet->book, FREEXL_BIFF_PASSWORD, &password) ||
        password == FREEXL_BIFF_OBFUSCATED ||
        freexl_get_info(sheet->book, FREEXL_BIFF_SHEET_COUNT, &count) || !count)
        return damaged(rows);
    for (unsigned i = 0; i < count; i++) {
        const char *name = NULL;
        if (freexl_get_worksheet_name(sheet->book, i, &name) || !name ||
            !text_is_utf8(name, strlen(name)) || names_find(&rows->sheets, name) >= 0)
            return damaged(rows);
        if (names_add(&rows->sheets, name) < 0)
            return error_memory(&rows->error);
    }
    int index = 0;
    bool ok = rows_find_sheet(rows, &index) && select_sheet(rows, sheet, index);
    while (ok && !rows->source.sheet && !sheet->rows && ++index < rows->sheets.count)
        ok = select_sheet(rows, sheet, index);
    return ok;
}

static bool next_xls(Rows *rows) {
    OldSheet *sheet = rows->state;
    if ((rows->ended = rows->line >= sheet->rows))
        return true;
    for (int column = 0; column < sheet->columns; column++) {
        FreeXL_CellValue cell;
        char number[32];
        if (freexl_get_cell_value(sheet->book, rows->line, column, &cell))
            return damaged(rows);
        if (cell.type == FREEXL_CELL_NULL)
            continue;
        bool numeric = cell.type == FREEXL_CELL_INT || cell.type == FREEXL_CELL_DOUBLE;
        if (numeric)
            snprintf(number, sizeof number, "%.15g",
                     cell.type == FREEXL_CELL_INT ? cell.value.int_value : cell.value.double_value);
        const char *text = numeric ? number : cell.value.text_value ? cell.value.text_value : "";
        if (!text_is_utf8(text, strlen(text)))
            return damaged(rows);
        if (*text && !rows_put(rows, column, text, strlen(text)))
            return false;
    }
    return progress_update(rows->source.progress, rows->size * rows->line++ / sheet->rows,
                           &rows->error);
}

static void close_xls(Rows *rows) {
    freexl_close(((OldSheet *)rows->state)->book);
}

const Container XLS_CONTAINER = {sizeof(OldSheet), open_xls, next_xls, close_xls};
