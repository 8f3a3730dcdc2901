/* What the containers share with rows.c. */
#pragma once

#include "base/buffer.h"
#include "formats/containers/rows.h"

/* Each function is given the Rows, with the container's own `state`. A failure is false with
 * rows->error filled; the end of the file is a row of no cells with `ended` set. */
typedef struct {
    size_t state_size; /* zeroed for `open` */
    bool (*open)(Rows *rows);
    bool (*next)(Rows *rows);
    void (*close)(Rows *rows); /* also after a failed open */
} Container;

extern const Container CSV_CONTAINER, JSON_CONTAINER, XLSX_CONTAINER, XLS_CONTAINER;

/* A text file, unpacked and converted to UTF-8. */
typedef struct {
    struct gzFile_s *file;
    void *converter;
    Buffer raw, text;
    size_t at; /* the next line's place in `text` */
    int64_t number, unpacked;
    bool ended, undecodable;
} Lines;

struct Rows {
    RowSource source;
    int fd; /* seekable */
    int64_t size;
    bool piped;
    Lines lines;
    const Container *container;
    void *state;
    Names sheets;
    const char *sheet;
    char sheet_number[16]; /* of rows_choose_sheet_at: no sheet's name */
    bool whole_lines;

    ARRAY(const char *) cells;
    Arena storage; /* of the current row */
    int64_t line;  /* named in a failure's message, unless 0 */
    bool unterminated, ended, failed;
    Error error;
};

/* Sets a cell of the current row. rows_keep trims the text in place, and rows_put a copy. */
bool rows_keep(Rows *rows, int column, char *text, size_t size);
bool rows_put(Rows *rows, int column, const char *text, size_t size);

/* Sets the place in rows->sheets of the sheet that the source names, if it names one. */
bool rows_find_sheet(Rows *rows, int *index);

/* Refuses data that has unpacked to far more than real tables do. */
bool rows_check_unpacked(Rows *rows, int64_t unpacked, int64_t packed);
bool rows_too_long(Rows *rows);

/* Opens rows->lines at the file's start, and reads its first part into `text`. */
bool lines_open(Rows *rows);

/* The next line without its break, or NULL at the end. The caller may change it. */
bool lines_next(Rows *rows, char **line, size_t *size);
void lines_close(Lines *lines);
