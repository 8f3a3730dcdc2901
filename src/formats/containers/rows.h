/* The rows of a table in any container: CSV with any usual separator, .xlsx, .xls or JSON Lines,
 * plain or gzipped, from a file or standard input. The container is recognised from the content. */
#pragma once

#include "base/names.h"
#include "base/progress.h"

enum {
    ROWS_MOST_BYTES = 16 << 20, /* in one row, and so in one field */
    ROWS_MOST_COLUMNS = 1 << 20,
};

typedef struct {
    const char *path;     /* "-" is standard input */
    const char *encoding; /* an iconv name; NULL is UTF-8 */
    const char *sheet;    /* of a workbook, by name or number from 1; NULL is the first with data */
    bool glance;          /* only the first rows will be read */
    Progress *progress;   /* may be NULL; counts the file's bytes */
    const char *empty_list; /* the cell for JSON's []; NULL is a blank one */
    bool nested_as_text;    /* an object, or a list that holds one or a list, is a cell of JSON */

    /* Given, JSON's nested keys become columns such as "result.score". A list of objects becomes a
     * row for each, if this accepts the name of one of their columns. */
    bool (*starts_rows)(const void *context, const char *column);
    const void *context;
} RowSource;

/* Cells are valid UTF-8 without space around them, and last until the next row is read.
 * JSON Lines gives a first row of all its keys; a list is one cell, joined as by concepts_join. */
typedef struct {
    const char **cell;
    int count;
    int64_t line;      /* where it starts, from 1 */
    bool unterminated; /* the file ends with it, and without a line break */
} Row;

typedef struct Rows Rows;

/* The source's strings must outlive the reader. */
Rows *rows_open(const RowSource *source, Error *error);

/* Steps to the next row that is not blank. False at the end or after a failure:
 *     while (rows_next(rows, &row)) ...
 *     ok = rows_ok(rows, error); */
bool rows_next(Rows *rows, Row *row);

/* False when reading failed; the message names the file and line. */
bool rows_ok(const Rows *rows, Error *error);

/* Goes back to the first row, on standard input too. */
void rows_rewind(Rows *rows);
void rows_close(Rows *rows);

/* The file's name, for messages. */
const char *rows_name(const Rows *rows);

/* A workbook's visible sheets, and the one being read; none, and NULL, for other containers. */
const Names *rows_sheets(const Rows *rows);
const char *rows_sheet(const Rows *rows);

/* Goes to the first row of another sheet, named as in a RowSource or by its place in rows_sheets.
 */
void rows_choose_sheet(Rows *rows, const char *sheet);
void rows_choose_sheet_at(Rows *rows, int index);

/* Goes to the first row. While `whole`, each line of separated text is one cell. */
void rows_choose_lines(Rows *rows, bool whole);

/* Whether the container leaves out the empty cells that end a row, so that a short row is sound. */
bool rows_are_ragged(const Rows *rows);

/* Whether the rows came through a pipe, which cannot be opened again. */
bool rows_are_piped(const Rows *rows);

/* "" for a column that is negative, or past the row's end. */
static inline const char *row_cell(const Row *row, int column) {
    return column >= 0 && column < row->count ? row->cell[column] : "";
}
