#include "base/table.h"

#include "base/table_xlsx.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void table_columns(Table *table, const Column *columns, int count) {
    Column *all = reallocarray(table->columns, table->column_count + count, sizeof *all);
    if (!all) {
        table->failed = true;
        return;
    }
    memcpy(all + table->column_count, columns, count * sizeof *all);
    table->columns = all;
    table->column_count += count;
}

void table_column_copied(Table *table, const char *key, int decimals) {
    const char *copy = arena_text(&table->keys, key);
    table->failed |= !copy;
    table_columns(table, &(Column){copy ? copy : "", decimals}, 1);
}

/* A table that has outgrown its workbook will be refused, and need not be kept. */
static bool is_overfull(const Table *table) {
    return table->format == TABLE_XLSX && table_rows(table) >= XLSX_MOST_ROWS;
}

static void add(Table *table, Cell cell) {
    if (is_overfull(table))
        return;
    if (table->failed || table->storage.failed || !ARRAY_PUSH(table->cells, cell)) {
        table->failed = true;
        return;
    }
    bool streams = table->out && (table->format == TABLE_CSV || table->format == TABLE_JSON);
    if (streams && table->cells.count >= (size_t)table->column_count &&
        table->cells.count % table->column_count == 0)
        table_write_rows(table);
}

void table_text(Table *table, const char *text) {
    bool kept = text && !is_overfull(table);
    add(table, kept ? (Cell){CELL_TEXT, .text = arena_text(&table->storage, text)} : (Cell){0});
}

void table_integer(Table *table, int64_t integer) {
    add(table, (Cell){CELL_INTEGER, .integer = integer});
}

void table_real(Table *table, double real) {
    add(table, isfinite(real) ? (Cell){CELL_REAL, .real = real} : (Cell){0});
}

size_t table_rows(const Table *table) {
    return table->column_count ? table->cells.count / table->column_count : 0;
}

const Cell *table_cell(const Table *table, size_t row, int column) {
    return &table->cells.items[row * table->column_count + column];
}

static void add_all_decimals(Buffer *out, double number) {
    if (fabs(number) < 1e15 && number == floor(number))
        text_add_integer(out, (int64_t)number, 1);
    else
        buffer_printf(out, "%.15g", number);
}

void table_format_cell(const Table *table, size_t row, int column, Buffer *out) {
    const Cell *cell = table_cell(table, row, column);
    if (cell->kind == CELL_TEXT)
        buffer_add_text(out, cell->text);
    else if (cell->kind == CELL_INTEGER)
        text_add_integer(out, cell->integer, 1);
    else if (cell->kind == CELL_REAL && table->columns[column].decimals == ALL_DECIMALS)
        add_all_decimals(out, cell->real);
    else if (cell->kind == CELL_REAL)
        text_add_fixed(out, cell->real, table->columns[column].decimals);
}

void table_free(Table *table) {
    free(table->columns);
    free(table->cells.items);
    arena_free(&table->storage);
    arena_free(&table->keys);
    buffer_free(&table->line);
    *table = (Table){0};
}
