#include "formats/containers/rows.h"

#include "base/i18n.h"
#include "base/outfile.h"
#include "base/text.h"
#include "formats/containers/container.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FREE_UNPACKED_BYTES = 64 << 20, MOST_PACKING = 200 };

bool rows_check_unpacked(Rows *rows, int64_t unpacked, int64_t packed) {
    return (unpacked >= 0 && unpacked <= FREE_UNPACKED_BYTES) ||
           (unpacked >= 0 && unpacked / MOST_PACKING <= packed) ||
           error_set(&rows->error,
                     _("the file unpacks to more than %d times its size, which is the limit; "
                       "save the table as plain CSV"),
                     MOST_PACKING);
}

bool rows_too_long(Rows *rows) {
    return error_set(&rows->error,
                     _("the row is longer than %d MB, which is the limit; check its line breaks "
                       "and quotation marks"),
                     ROWS_MOST_BYTES >> 20);
}

/* The size of the space at `text`: ASCII, no-break, ideographic or zero-width. 0 for none. */
static size_t space_size(const char *text, size_t room) {
    static const char *const WIDE[] = {"\u00A0", "\u3000", "\u200B", "\uFEFF", "\u202F",
                                       "\u2009", "\u200E", "\u200F", "\u2060"};
    if ((unsigned char)*text < 0x80)
        return *text == ' ' || (*text >= '\t' && *text <= '\r');
    for (int i = 0; i < COUNT_OF(WIDE); i++)
        if (strlen(WIDE[i]) <= room && !memcmp(text, WIDE[i], strlen(WIDE[i])))
            return strlen(WIDE[i]);
    return 0;
}

static char *trim(char *text, size_t size) {
    char *end = text + size;
    for (size_t step; text < end && (step = space_size(text, end - text));)
        text += step;
    while (text < end) {
        char *last = end - 1;
        while (last > text && (*last & 0xC0) == 0x80)
            last--;
        if (!space_size(last, end - last))
            break;
        end = last;
    }
    /* ="007" is how some exports keep a spreadsheet from dropping zeros. */
    if (end - text > 2 && text[0] == '=' && text[1] == '"' &&
        memchr(text + 2, '"', end - text - 2) == end - 1) {
        text += 2;
        end--;
    }
    *end = '\0';
    return text;
}

bool rows_keep(Rows *rows, int column, char *text, size_t size) {
    if (column >= ROWS_MOST_COLUMNS)
        return error_set(&rows->error, _("the row has more than %d columns, which is the limit"),
                         ROWS_MOST_COLUMNS);
    if ((size_t)column >= rows->cells.capacity &&
        !array_reserve(&rows->cells.items, &rows->cells.capacity, column + 1, sizeof(char *)))
        return error_memory(&rows->error);
    while (rows->cells.count <= (size_t)column)
        rows->cells.items[rows->cells.count++] = "";
    const char *cell = trim(text, size);
    rows->cells.items[column] = *cell == '\'' ? text_unguarded(cell) : cell;
    return true;
}

bool rows_put(Rows *rows, int column, const char *text, size_t size) {
    char *copy = arena_copy(&rows->storage, text, size);
    return copy ? rows_keep(rows, column, copy, size) : error_memory(&rows->error);
}

const char *rows_name(const Rows *rows) {
    return strcmp(rows->source.path, "-") ? rows->source.path : _("standard input");
}

static bool fail(Rows *rows) {
    rows->failed = true;
    if (rows->error.kind != ERROR_STOPPED && rows->line)
        error_locate(&rows->error, _("%s, line %lld"), rows_name(rows), (long long)rows->line);
    else if (rows->error.kind != ERROR_STOPPED)
        error_locate(&rows->error, "%s", rows_name(rows));
    return false;
}

/* A pipe is copied to a file without a name, since layouts are read more than once. */
static bool spool(Rows *rows) {
    int fd = scratch_open();
    char chunk[1 << 16];
    ssize_t size = -1;
    bool going = fd >= 0;
    for (rows->size = 0; going && (size = read(rows->fd, chunk, sizeof chunk)) > 0;) {
        rows->size += size;
        errno = ENOSPC; /* which a short write does not set */
        going = write(fd, chunk, size) == size &&
                progress_update(rows->source.progress, 0, &rows->error);
    }
    if (size && progress_update(rows->source.progress, 0, &rows->error))
        error_set(&rows->error, _("cannot copy the input to a temporary file in %s: %s"),
                  scratch_folder(), strerror(errno));
    close(rows->fd);
    rows->fd = fd;
    return !size;
}

static bool open_file(Rows *rows) {
    bool standard = !strcmp(rows->source.path, "-");
    struct stat status;
    /* A glance must not wait for a pipe's writer. */
    int flags = O_RDONLY | O_CLOEXEC | (rows->source.glance ? O_NONBLOCK : 0);
    rows->fd = standard ? dup(STDIN_FILENO) : open(rows->source.path, flags);
    if (rows->fd < 0 || fstat(rows->fd, &status))
        return error_set(&rows->error, _("cannot read the file: %s"), strerror(errno));
    rows->size = status.st_size;
    rows->piped = standard || !S_ISREG(status.st_mode);
    if (S_ISREG(status.st_mode) && !lseek(rows->fd, 0, SEEK_CUR))
        return true;
    if (standard || (S_ISFIFO(status.st_mode) && !rows->source.glance))
        return spool(rows);
    return error_set(&rows->error, _("this is not a plain file; name the file to read"));
}

static bool choose_container(Rows *rows) {
    char magic[4] = "";
    bool binary = pread(rows->fd, magic, sizeof magic, 0) == sizeof magic;
    bool old = binary && !memcmp(magic, "\xD0\xCF\x11\xE0", sizeof magic);
    if (old || (binary && !memcmp(magic, "PK\3\4", sizeof magic))) {
        rows->container = old ? &XLS_CONTAINER : &XLSX_CONTAINER;
        return true;
    }
    if (!lines_open(rows))
        return false;
    const char *start = rows->lines.text.bytes;
    start += strspn(start, "\xEF\xBB\xBF \t\r\n");
    if (!strncasecmp(start, "<html", 5) || !strncasecmp(start, "<!doctype", 9) ||
        !strncasecmp(start, "<table", 6) || !strncmp(start, "<?xml", 5))
        return error_set(&rows->error, _("this is a web page or XML, whatever its name says; open "
                                         "it in a spreadsheet, and save it as .xlsx"));
    const char *inside = *start == '[' ? start + 1 + strspn(start + 1, " \t\r\n") : start;
    bool json = *inside == '{' || (*start == '[' && *inside == '"');
    rows->container = json ? &JSON_CONTAINER : &CSV_CONTAINER;
    return true;
}

bool rows_find_sheet(Rows *rows, int *index) {
    const char *wanted = rows->source.sheet;
    double number;
    *index = !wanted ? 0 : wanted == rows->sheet_number ? -1 : names_find(&rows->sheets, wanted);
    if (*index < 0 && text_to_number(wanted, &number) && number >= 1 &&
        number <= rows->sheets.count)
        *index = (int)number - 1;
    if (*index >= 0)
        return true;
    Buffer names = {0};
    for (int i = 0; i < rows->sheets.count; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", rows->sheets.text[i]);
    error_usage(&rows->error, _("there is no sheet '%s'; the sheets are %s"), wanted,
                buffer_text(&names));
    buffer_free(&names);
    return false;
}

static void close_container(Rows *rows) {
    if (rows->state)
        rows->container->close(rows);
    free(rows->state);
    rows->state = NULL;
    rows->sheet = NULL;
    names_free(&rows->sheets);
}

static bool open_container(Rows *rows) {
    rows->line = 0;
    rows->ended = rows->unterminated = false;
    if (rows->source.progress)
        rows->source.progress->total = rows->size;
    return choose_container(rows) &&
           ((rows->state = calloc(1, rows->container->state_size)) || error_memory(&rows->error)) &&
           rows->container->open(rows);
}

Rows *rows_open(const RowSource *source, Error *error) {
    Rows *rows = calloc(1, sizeof *rows);
    if (!rows) {
        error_memory(error);
        return NULL;
    }
    rows->source = *source;
    if ((open_file(rows) && open_container(rows)) || fail(rows))
        return rows;
    *error = rows->error;
    rows_close(rows);
    return NULL;
}

bool rows_next(Rows *rows, Row *row) {
    while (!rows->failed && !rows->ended) {
        rows->cells.count = 0;
        if (rows->storage.blocks)
            arena_reset(&rows->storage);
        if (!rows->container->next(rows))
            return fail(rows);
        *row = (Row){rows->cells.items, (int)rows->cells.count, rows->line, rows->unterminated};
        for (int i = 0; i < row->count; i++)
            if (*row->cell[i])
                return true;
    }
    return false;
}

bool rows_ok(const Rows *rows, Error *error) {
    if (rows->failed)
        *error = rows->error;
    return !rows->failed;
}

void rows_rewind(Rows *rows) {
    if (rows->failed)
        return;
    close_container(rows);
    if (!open_container(rows))
        fail(rows);
}

void rows_choose_sheet(Rows *rows, const char *sheet) {
    rows->source.sheet = sheet;
    rows_rewind(rows);
}

void rows_choose_sheet_at(Rows *rows, int index) {
    snprintf(rows->sheet_number, sizeof rows->sheet_number, "%d", index + 1);
    rows_choose_sheet(rows, rows->sheet_number);
}

void rows_choose_lines(Rows *rows, bool whole) {
    rows->whole_lines = whole;
    rows_rewind(rows);
}

bool rows_are_ragged(const Rows *rows) {
    return rows->sheets.count;
}

bool rows_are_piped(const Rows *rows) {
    return rows->piped;
}

const Names *rows_sheets(const Rows *rows) {
    return &rows->sheets;
}

const char *rows_sheet(const Rows *rows) {
    return rows->sheet;
}

void rows_close(Rows *rows) {
    if (!rows)
        return;
    close_container(rows);
    lines_close(&rows->lines);
    if (rows->fd >= 0)
        close(rows->fd);
    free(rows->cells.items);
    arena_free(&rows->storage);
    free(rows);
}
