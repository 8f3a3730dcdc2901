#include "formats/containers/workbook.h"

#include "base/i18n.h"
#include "base/system.h"
#include "formats/cells/number_format.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SHARED_BYTES = 256 << 20 };

typedef struct {
    Workbook *book;
    const char *folder; /* of the part whose relations are being read */
    const char *main_part, *strings_part, *styles_part;
    Names relations, formats;
    ARRAY(const char *) targets; /* by relation; NULL unless it is a worksheet */
    ARRAY(const char *) codes;   /* by format */
    RichText string;
    bool in_cell_styles;
} WorkbookReader;

bool workbook_damaged(Rows *rows) {
    return error_set(&rows->error, _("this is not an .xlsx workbook, or it is damaged or cut "
                                     "short; save it again as .xlsx or CSV"));
}

static bool ends_with(const char *text, const char *ending) {
    size_t size = strlen(text), tail = strlen(ending);
    return size >= tail && !strcmp(text + size - tail, ending);
}

static bool start_relation(Part *part, const char *element, const char **attributes) {
    WorkbookReader *reading = part->context;
    if (strcmp(element, "Relationship") != 0)
        return true;
    const char *type = part_attribute(attributes, "Type");
    const char *target = part_attribute(attributes, "Target");
    const char *path =
        arena_printf(&reading->book->storage, "%s%s", *target == '/' ? "" : reading->folder,
                     target + (*target == '/'));
    if (ends_with(type, "/officeDocument"))
        reading->main_part = path;
    else if (ends_with(type, "/sharedStrings"))
        reading->strings_part = path;
    else if (ends_with(type, "/styles"))
        reading->styles_part = path;
    if (!path || !ends_with(type, "/worksheet"))
        return arena_ok(&reading->book->storage, &part->rows->error);
    int index = names_add(&reading->relations, part_attribute(attributes, "Id"));
    return (index >= 0 &&
            (index < (int)reading->targets.count || ARRAY_PUSH(reading->targets, path))) ||
           error_memory(&part->rows->error);
}

static bool is_set(const char **attributes, const char *name) {
    const char *value = part_attribute(attributes, name);
    return *value == '1' || *value == 't';
}

static bool start_main(Part *part, const char *element, const char **attributes) {
    WorkbookReader *reading = part->context;
    Workbook *book = reading->book;
    book->from_1904 |= is_set(attributes, "date1904");
    book->stale |= is_set(attributes, "fullCalcOnLoad");
    int relation = names_find(&reading->relations, part_attribute(attributes, "id"));
    if (strcmp(element, "sheet") != 0 || relation < 0 ||
        contains_in_any_case(part_attribute(attributes, "state"), "hidden"))
        return true;
    int index = names_add(&part->rows->sheets, part_attribute(attributes, "name"));
    return (index >= 0 && (index < (int)book->sheet_parts.count ||
                           ARRAY_PUSH(book->sheet_parts, reading->targets.items[relation]))) ||
           error_memory(&part->rows->error);
}

static bool start_string(Part *part, const char *element, const char **attributes) {
    rich_text_start(&((WorkbookReader *)part->context)->string, element, attributes);
    return true;
}

static bool end_string(Part *part, const char *element) {
    WorkbookReader *reading = part->context;
    Workbook *book = reading->book;
    Buffer *text = &reading->string.text;
    rich_text_end(&reading->string, part, element);
    if (strcmp(element, "si") != 0)
        return text->size <= ROWS_MOST_BYTES || rows_too_long(part->rows);
    const char *copy = arena_text(&book->storage, buffer_text(text));
    buffer_truncate(text, 0);
    return (copy && !text->failed && ARRAY_PUSH(book->strings, copy)) ||
           error_memory(&part->rows->error);
}

static bool start_style(Part *part, const char *element, const char **attributes) {
    WorkbookReader *reading = part->context;
    const char *id = part_attribute(attributes, "numFmtId");
    bool ok = true;
    if (part->depth == 2) {
        reading->in_cell_styles = !strcmp(element, "cellXfs");
    } else if (part->depth == 3 && !strcmp(element, "numFmt")) {
        int index = names_add(&reading->formats, id);
        const char *code = arena_printf(&reading->book->storage, "%.255s",
                                        part_attribute(attributes, "formatCode"));
        ok = index >= 0 && code &&
             (index < (int)reading->codes.count || ARRAY_PUSH(reading->codes, code));
    } else if (reading->in_cell_styles && !strcmp(element, "xf")) {
        int index = names_find(&reading->formats, id);
        ok = ARRAY_PUSH(reading->book->styles, index < 0
                                                   ? number_format_built_in(strtol(id, NULL, 10))
                                                   : reading->codes.items[index]);
    }
    return ok || error_memory(&part->rows->error);
}

static bool read_part(WorkbookReader *reading, const char *name, Part part) {
    Error *error = &part.rows->error;
    part.context = reading;
    bool ok = !name || (part_open(&part, reading->book->zip, name) &&
                        (part.size <= MOST_SHARED_BYTES ||
                         error_set(error,
                                   _("the workbook has more than %d MB of shared text; "
                                     "save the sheet as CSV"),
                                   MOST_SHARED_BYTES >> 20)) &&
                        part_continue(&part));
    part_close(&part);
    return ok;
}

static bool read_parts(WorkbookReader *reading, Rows *rows) {
    Arena *storage = &reading->book->storage;
    if (!read_part(reading, "_rels/.rels", (Part){.rows = rows, .start = start_relation}))
        return false;
    const char *main = reading->main_part;
    if (!main)
        return workbook_damaged(rows);
    const char *file = strrchr(main, '/') ? strrchr(main, '/') + 1 : main;
    reading->folder = arena_copy(storage, main, file - main);
    const char *relations =
        arena_printf(storage, "%.*s_rels/%s.rels", (int)(file - main), main, file);
    return arena_ok(storage, &rows->error) &&
           read_part(reading, relations, (Part){.rows = rows, .start = start_relation}) &&
           read_part(reading, main, (Part){.rows = rows, .start = start_main}) &&
           read_part(reading, reading->strings_part,
                     (Part){.rows = rows, .start = start_string, .end = end_string}) &&
           read_part(reading, reading->styles_part, (Part){.rows = rows, .start = start_style}) &&
           (rows->sheets.count || workbook_damaged(rows));
}

bool workbook_open(Workbook *book, Rows *rows) {
    int fd = dup(rows->fd), code = 0;
    if (fd < 0 || !(book->zip = zip_fdopen(fd, 0, &code))) {
        if (fd >= 0)
            close(fd);
        return code == ZIP_ER_MEMORY ? error_memory(&rows->error) : workbook_damaged(rows);
    }
    WorkbookReader reading = {.book = book, .folder = ""};
    bool ok = read_parts(&reading, rows);
    names_free(&reading.relations);
    names_free(&reading.formats);
    free(reading.targets.items);
    free(reading.codes.items);
    buffer_free(&reading.string.text);
    return ok;
}

void workbook_free(Workbook *book) {
    if (book->zip)
        zip_discard(book->zip);
    free(book->sheet_parts.items);
    free(book->strings.items);
    free(book->styles.items);
    arena_free(&book->storage);
}
