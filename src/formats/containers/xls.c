/* One sheet of an old .xls workbook. FreeXL gives its text, and biff.c the rest. Both read the
 * whole file when it opens. */
#include "base/i18n.h"
#include "base/text.h"
#include "formats/containers/biff.h"

#include <freexl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const void *book;
    ARRAY(int) places; /* by visible sheet: among all the workbook's */
    unsigned rows;
    unsigned short columns;
    Biff biff;
    size_t next_cell;
    Merges merges;
} OldSheet;

/* Keeps the message that memory ran out. */
static bool damaged(Rows *rows) {
    if (*rows->error.message)
        return false;
    return error_set(&rows->error, _("this .xls workbook is damaged, or has a password; save it "
                                     "as .xlsx or CSV, without a password"));
}

static bool select_sheet(Rows *rows, OldSheet *sheet, int index) {
    int place = sheet->places.items[index];
    rows->sheet = rows->sheets.text[index];
    return (!freexl_select_active_worksheet(sheet->book, place) &&
            !freexl_worksheet_dimensions(sheet->book, &sheet->rows, &sheet->columns) &&
            biff_read_sheet(&sheet->biff, place, &sheet->merges, &rows->error)) ||
           damaged(rows);
}

static bool list_sheets(Rows *rows, OldSheet *sheet) {
    for (size_t i = 0; i < sheet->biff.sheets.count; i++) {
        const char *name = NULL;
        if (!sheet->biff.sheets.items[i].shown)
            continue;
        if (freexl_get_worksheet_name(sheet->book, i, &name) || !name ||
            !text_is_utf8(name, strlen(name)) || names_find(&rows->sheets, name) >= 0)
            return damaged(rows);
        if (names_add(&rows->sheets, name) < 0 || !ARRAY_PUSH(sheet->places, (int)i))
            return error_memory(&rows->error);
    }
    return rows->sheets.count || damaged(rows);
}

static bool open_xls(Rows *rows) {
    OldSheet *sheet = rows->state;
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", rows->fd);
    unsigned password = 0;
    if (!biff_open(&sheet->biff, rows->fd, rows->size, &rows->error) ||
        freexl_open(path, &sheet->book) ||
        freexl_get_info(sheet->book, FREEXL_BIFF_PASSWORD, &password) ||
        password == FREEXL_BIFF_OBFUSCATED)
        return damaged(rows);
    int index = 0;
    bool ok = list_sheets(rows, sheet) && rows_find_sheet(rows, &index) &&
              select_sheet(rows, sheet, index);
    while (ok && !rows->source.sheet && !sheet->rows && ++index < rows->sheets.count)
        ok = select_sheet(rows, sheet, index);
    return ok;
}

static bool put_texts(Rows *rows, const OldSheet *sheet, unsigned row) {
    for (int column = 0; row < sheet->rows && column < sheet->columns; column++) {
        FreeXL_CellValue cell;
        if (freexl_get_cell_value(sheet->book, row, column, &cell))
            return damaged(rows);
        bool worded = cell.type == FREEXL_CELL_TEXT || cell.type == FREEXL_CELL_SST_TEXT;
        const char *text = worded && cell.value.text_value ? cell.value.text_value : "";
        if (!text_is_utf8(text, strlen(text)))
            return damaged(rows);
        if (*text && !rows_put(rows, column, text, strlen(text)))
            return false;
    }
    return true;
}

static bool next_xls(Rows *rows) {
    OldSheet *sheet = rows->state;
    const Biff *biff = &sheet->biff;
    if ((rows->ended = rows->line >= sheet->rows && sheet->next_cell == biff->cells.count))
        return true;
    unsigned row = rows->line++;
    bool ok = put_texts(rows, sheet, row);
    for (; ok && sheet->next_cell < biff->cells.count; sheet->next_cell++) {
        const BiffCell *cell = &biff->cells.items[sheet->next_cell];
        if (cell->row > row)
            break;
        ok = rows_put(rows, (int)cell->column, cell->text, strlen(cell->text));
    }
    return ok && merges_fill(&sheet->merges, rows) &&
           progress_update(rows->source.progress,
                           rows->size * row / (row < sheet->rows ? sheet->rows : row + 1),
                           &rows->error);
}

static void close_xls(Rows *rows) {
    OldSheet *sheet = rows->state;
    freexl_close(sheet->book);
    free(sheet->places.items);
    biff_free(&sheet->biff);
    merges_free(&sheet->merges);
}

const Container XLS_CONTAINER = {sizeof(OldSheet), open_xls, next_xls, close_xls};
