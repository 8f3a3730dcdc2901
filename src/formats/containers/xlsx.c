/* One sheet of an .xlsx workbook, with each cell as it shows, and a merged cell repeated over its
 * range. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"
#include "formats/cells/number_format.h"
#include "formats/cells/values.h"
#include "formats/containers/merges.h"
#include "formats/containers/workbook.h"

#include <ctype.h>
#include <stdlib.h>

enum { LARGE_SHEET = 1 << 20 }; /* bytes of XML from which a survey is worth avoiding */

typedef struct {
    Workbook book;
    Part part;
    Merges merges;
    bool has_data, calculated; /* some formula has a result other than 0 */

    int column;
    const char *format;
    char type[16];
    RichText value;
    size_t row_bytes;
    bool has_formula, has_value;
} Worksheet;

/* Reads a reference such as AB12, and returns what follows it. */
static const char *read_reference(const char *text, int *column, long *row) {
    for (*column = 0; isupper((unsigned char)*text) && *column <= SHEET_COLUMNS; text++)
        *column = *column * 26 + *text - 'A' + 1;
    --*column;
    char *end;
    *row = strtol(text, &end, 10);
    return end;
}

static bool start_survey(Part *part, const char *element, const char **attributes) {
    Worksheet *sheet = part->context;
    sheet->has_data |= !strcmp(element, "v") || !strcmp(element, "t");
    sheet->has_formula = !strcmp(element, "f") || (sheet->has_formula && !strcmp(element, "v"));
    if (strcmp(element, "mergeCell") != 0)
        return true;
    MergedCells merge;
    const char *rest = read_reference(part_attribute(attributes, "ref"), &merge.left, &merge.top);
    read_reference(rest + (*rest == ':'), &merge.right, &merge.bottom);
    return merges_add(&sheet->merges, merge) || error_memory(&part->rows->error);
}

static bool end_survey(Part *part, const char *element) {
    Worksheet *sheet = part->context;
    sheet->calculated |= sheet->has_formula && !strcmp(element, "v") && part->text.size &&
                         strcmp(part->text.bytes, "0") != 0;
    return true;
}

/* Merges follow the cells, and so cost a pass of their own, unless the sheet has none. */
static bool needs_survey(Rows *rows, const Worksheet *sheet, int index, bool *needed) {
    static const char *const SIGNS[] = {"mergeCell", "f>"};
    bool ok = true;
    *needed = false;
    for (int i = 0; ok && !*needed && i < 1 + sheet->book.stale; i++) {
        Part part = {.rows = rows};
        ok = part_open(&part, sheet->book.zip, sheet->book.sheet_parts.items[index]);
        *needed = part.size < LARGE_SHEET;
        ok = ok && (*needed || part_mentions(&part, SIGNS[i], needed));
        part_close(&part);
    }
    return ok;
}

/* Finds the sheet's merges, and whether it has any data. */
static bool survey(Rows *rows, Worksheet *sheet, int index) {
    Part part = {.rows = rows, .context = sheet, .start = start_survey, .end = end_survey};
    bool needed, ok = needs_survey(rows, sheet, index, &needed);
    sheet->merges.ranges.count = 0;
    sheet->has_data = !needed;
    ok = ok &&
         (!needed || (part_open(&part, sheet->book.zip, sheet->book.sheet_parts.items[index]) &&
                      part_continue(&part)));
    part_close(&part);
    return ok;
}

static bool start_element(Part *part, const char *element, const char **attributes) {
    Worksheet *sheet = part->context;
    Rows *rows = part->rows;
    const char *reference = part_attribute(attributes, "r");
    if (!strcmp(element, "row")) {
        rows->line = *reference ? strtol(reference, NULL, 10) : rows->line + 1;
        sheet->column = -1;
        sheet->row_bytes = 0;
        return (rows->line > 0 && rows->line < INT32_MAX) || workbook_damaged(rows);
    }
    rich_text_start(&sheet->value, element, attributes);
    if (strcmp(element, "c") != 0)
        return true;
    long row, style = strtol(part_attribute(attributes, "s"), NULL, 10);
    sheet->column++;
    if (*reference)
        read_reference(reference, &sheet->column, &row);
    sheet->format = (size_t)style < sheet->book.styles.count ? sheet->book.styles.items[style] : "";
    snprintf(sheet->type, sizeof sheet->type, "%s", part_attribute(attributes, "t"));
    sheet->has_formula = sheet->has_value = false;
    buffer_truncate(&sheet->value.text, 0);
    return (sheet->column >= 0 && sheet->column < SHEET_COLUMNS) || workbook_damaged(rows);
}

/* A program that writes formulas without calculating them stores nothing, or 0 for them all. */
static bool is_uncalculated(const Worksheet *sheet, const char *text) {
    return sheet->has_formula &&
           (*text ? sheet->book.stale && !sheet->calculated && !strcmp(text, "0")
                  : !(sheet->has_value && !strcmp(sheet->type, "str")));
}

static bool end_cell(Rows *rows, Worksheet *sheet) {
    const char *text = buffer_text(&sheet->value.text), *type = sheet->type;
    double number;
    bool numeric = text_to_number(text, &number);
    if (is_uncalculated(sheet, text)) {
        text = UNCALCULATED;
    } else if (!strcmp(type, "s") && *text) {
        if (!numeric || number < 0 || number >= (double)sheet->book.strings.count)
            return workbook_damaged(rows);
        text = sheet->book.strings.items[(size_t)number];
    } else if (!strcmp(type, "b") && numeric) {
        text = number ? "TRUE" : "FALSE";
    } else if (numeric && (!*type || !strcmp(type, "n"))) {
        if (fabs(number) < 1e15 || text[strspn(text, "0123456789")]) { /* a long id stays whole */
            buffer_truncate(&sheet->value.text, 0);
            number_format_show(sheet->format, number, sheet->book.from_1904, &sheet->value.text);
        }
        text = buffer_text(&sheet->value.text);
    }
    size_t size = strlen(text);
    sheet->row_bytes += size;
    return buffer_ok(&sheet->value.text, &rows->error) &&
           (sheet->row_bytes <= ROWS_MOST_BYTES || rows_too_long(rows)) &&
           (!size || rows_put(rows, sheet->column, text, size));
}

static bool end_element(Part *part, const char *element) {
    Worksheet *sheet = part->context;
    rich_text_end(&sheet->value, part, element);
    sheet->has_formula |= !strcmp(element, "f");
    if (!strcmp(element, "v")) {
        sheet->has_value = true;
        buffer_truncate(&sheet->value.text, 0);
        buffer_add_text(&sheet->value.text, buffer_text(&part->text));
    }
    if (!strcmp(element, "c"))
        return end_cell(part->rows, sheet);
    if (strcmp(element, "row") != 0)
        return true;
    part_pause(part);
    return merges_fill(&sheet->merges, part->rows);
}

static bool open_xlsx(Rows *rows) {
    Worksheet *sheet = rows->state;
    const char *wanted = rows->source.sheet;
    int index = 0;
    if (!workbook_open(&sheet->book, rows) || !rows_find_sheet(rows, &index) ||
        !survey(rows, sheet, index))
        return false;
    while (!wanted && !sheet->has_data && index + 1 < rows->sheets.count)
        if (!survey(rows, sheet, ++index))
            return false;
    rows->sheet = rows->sheets.text[index];
    sheet->format = "";
    sheet->part =
        (Part){.rows = rows, .context = sheet, .start = start_element, .end = end_element};
    return part_open(&sheet->part, sheet->book.zip, sheet->book.sheet_parts.items[index]);
}

static bool next_xlsx(Rows *rows) {
    Worksheet *sheet = rows->state;
    bool ok = part_continue(&sheet->part);
    rows->ended = sheet->part.ended;
    return ok;
}

static void close_xlsx(Rows *rows) {
    Worksheet *sheet = rows->state;
    part_close(&sheet->part);
    workbook_free(&sheet->book);
    merges_free(&sheet->merges);
    buffer_free(&sheet->value.text);
}

const Container XLSX_CONTAINER = {sizeof(Worksheet), open_xlsx, next_xlsx, close_xlsx};
