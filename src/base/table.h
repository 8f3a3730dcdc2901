/* A result in rows and columns. The engine fills one; a verb prints it, a pane shows it. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

#include <stdint.h>
#include <stdio.h>

typedef enum {
    TABLE_TEXT,
    TABLE_CSV,
    TABLE_JSON,
    TABLE_MARKDOWN,
    TABLE_LATEX,
    TABLE_XLSX
} TableFormat;

enum { ALL_DECIMALS = -1 }; /* as many as the number has */

typedef struct {
    const char *key; /* the CSV header and JSON key; must outlive the table */
    int decimals;    /* of its real numbers */
} Column;

typedef struct {
    enum { CELL_EMPTY, CELL_TEXT, CELL_INTEGER, CELL_REAL } kind;
    union {
        const char *text;
        int64_t integer;
        double real;
    };
} Cell;

/* Zeroed, a table keeps its rows in memory and has no output. */
typedef struct {
    Column *columns;
    int column_count;
    ARRAY(Cell) cells;
    Arena storage, keys;
    FILE *out;
    TableFormat format;
    bool to_terminal, header_written;
    Buffer line;
    bool failed; /* memory ran out */
} Table;

/* Adds columns; all come before the first cell. */
void table_columns(Table *table, const Column *columns, int count);

/* Adds one whose key is copied. */
void table_column_copied(Table *table, const char *key, int decimals);

/* Cells are added left to right, and a row ends after the last column.
 * Text is copied. NULL and numbers that are not finite are empty cells. */
void table_text(Table *table, const char *text);
void table_integer(Table *table, int64_t integer);
void table_real(Table *table, double real);

size_t table_rows(const Table *table);
const Cell *table_cell(const Table *table, size_t row, int column);

/* Appends the cell's plain text. */
void table_format_cell(const Table *table, size_t row, int column, Buffer *out);

/* Sends the table to a stream. Called before the table is filled, CSV and JSON Lines rows are
 * written as they come and not kept. */
void table_output(Table *table, FILE *out, TableFormat format);

/* Writes and forgets the complete rows. */
void table_write_rows(Table *table);

/* Writes what is left, if there is an output, and reports any failure since the start. */
bool table_finish(Table *table, Error *error);
void table_free(Table *table);

bool table_format_named(const char *name, TableFormat *format, Error *error);

/* By the path's ending, or `usual` for .txt and for none. Fails for any other ending. */
bool table_format_of_file(const char *path, TableFormat usual, TableFormat *format, Error *error);
