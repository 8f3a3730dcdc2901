#include "formats/containers/workbook.h"

#include "base/i18n.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SHARED_BYTES = 256 << 20, MOST_PADDING = 32 };

typedef struct {
    Workbook *book;
    const char *folder; /* of the part whose relations are being read */
    const char *main_part, *strings_part, *styles_part;
    Names relations, formats;
    ARRAY(const char *) targets; /* by relation; NULL unless it is a worksheet */
    ARRAY(int) format_styles;
    Buffer string;
    size_t kept;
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

static bool start_main(Part *part, const char *element, const char **attributes) {
    WorkbookReader *reading = part->context;
    Workbook *book = reading->book;
    if (!strcmp(element, "workbookPr")) {
        const char *value = part_attribute(attributes, "date1904");
        book->from_1904 |= *value == '1' || *value == 't';
    }
    int relation = names_find(&reading->relations, part_attribute(attributes, "id"));
    if (strcmp(element, "sheet") != 0 || relation < 0 ||
        strcasestr(part_attribute(attributes, "state"), "hidden"))
        return true;
    int index = names_add(&part->rows->sheets, part_attribute(attributes, "name"));
    return (index >= 0 && (index < (int)book->sheet_parts.count ||
                           ARRAY_PUSH(book->sheet_parts, reading->targets.items[relation]))) ||
           error_memory(&part->rows->error);
}

static bool end_string(Part *part, const char *element) {
    WorkbookReader *reading = part->context;
    Workbook *book = reading->book;
    part_add_run(part, element, &reading->string, &reading->kept);
    if (strcmp(element, "si") != 0)
        return reading->string.size <= ROWS_MOST_BYTES || rows_too_long(part->rows);
    const char *copy = arena_text(&book->storage, buffer_text(&reading->string));
    buffer_truncate(&reading->string, 0);
    return (copy && !reading->string.failed && ARRAY_PUSH(book->strings, copy)) ||
           error_memory(&part->rows->error);
}

static int style_of_code(const char *code) {
    size_t zeros = strspn(code, "0");
    if (zeros > 1 && zeros <= MOST_PADDING && !code[zeros])
        return (int)zeros;
    for (const char *at = code; *at; at++) {
        const char *closing = strchr(at + 1, *at == '[' ? ']' : '"');
        if (strchr("[\"", *at) && closing)
            at = closing;
        else if (strchr("\\_*", *at) && at[1])
            at++;
        else if (*at == '%')
            return STYLE_PERCENT;
        else if (strchr("ymdhsYMDH", *at))
            return STYLE_DATE;
    }
    return STYLE_PLAIN;
}

/* The formats that need no definition, with the East Asian dates. */
static int built_in_style(long id) {
    if (id == 9 || id == 10)
        return STYLE_PERCENT;
    bool date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
                (id >= 50 && id <= 58);
    return date ? STYLE_DATE : STYLE_PLAIN;
}

static bool start_style(Part *part, const char *element, const char **attributes) {
    WorkbookReader *reading = part->context;
    const char *id = part_attribute(attributes, "numFmtId");
    bool ok = true;
    if (part->depth == 2) {
        reading->in_cell_styles = !strcmp(element, "cellXfs");
    } else if (part->depth == 3 && !strcmp(element, "numFmt")) {
        int index = names_add(&reading->formats, id);
        int style = style_of_code(part_attribute(attributes, "formatCode"));
        ok = index >= 0 && (index < (int)reading->format_styles.count ||
                            ARRAY_PUSH(reading->format_styles, style));
    } else if (reading->in_cell_styles && !strcmp(element, "xf")) {
        int index = names_find(&reading->formats, id);
        ok = ARRAY_PUSH(reading->book->styles, index < 0 ? built_in_style(strtol(id, NULL, 10))
                                                         : reading->format_styles.items[index]);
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
           read_part(reading, reading->strings_part, (Part){.rows = rows, .end = end_string}) &&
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
    free(reading.format_styles.items);
    buffer_free(&reading.string);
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
