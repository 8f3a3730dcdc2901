/* A table's columns as arrays to draw. */
#include "research/figures/svg.h"

#include <math.h>
#include <string.h>

static int column_of(const Table *table, const char *key) {
    int column = table->column_count - 1;
    while (column >= 0 && strcmp(table->columns[column].key, key) != 0)
        column--;
    return column;
}

double *figure_numbers(Svg *svg, const Table *table, const char *key) {
    int column = column_of(table, key);
    double *numbers = ARENA_NEW(&svg->arena, double, table_rows(table));
    for (size_t row = 0; numbers && row < table_rows(table); row++) {
        Cell cell = column < 0 ? (Cell){0} : *table_cell(table, row, column);
        numbers[row] = cell.kind == CELL_REAL      ? cell.real
                       : cell.kind == CELL_INTEGER ? (double)cell.integer
                                                   : NAN;
    }
    return numbers;
}

const char **figure_texts(Svg *svg, const Table *table, const char *key) {
    int column = column_of(table, key);
    const char **texts = ARENA_NEW(&svg->arena, const char *, table_rows(table));
    for (size_t row = 0; texts && row < table_rows(table); row++) {
        const Cell *cell = column < 0 ? NULL : table_cell(table, row, column);
        texts[row] = cell && cell->kind == CELL_TEXT ? cell->text : "";
    }
    return texts;
}

int *figure_groups(Svg *svg, const char **texts, int count, Names *names) {
    int *group = ARENA_NEW(&svg->arena, int, count);
    for (int row = 0; !svg->arena.failed && row < count; row++)
        svg->arena.failed = (group[row] = names_add(names, texts[row])) < 0;
    return group;
}

void figure_lines(Svg *svg, const Axes *axes, const double *x, const double *y, const int *group,
                  int count, int groups) {
    int *next = ARENA_NEW(&svg->arena, int, groups + 1);
    double *own_x = ARENA_NEW(&svg->arena, double, count);
    double *own_y = ARENA_NEW(&svg->arena, double, count);
    if (svg->arena.failed)
        return;
    for (int row = 0; row < count; row++)
        next[group[row] + 1]++;
    for (int i = 0; i < groups; i++)
        next[i + 1] += next[i];
    for (int row = 0; row < count; row++) {
        own_x[next[group[row]]] = x[row];
        own_y[next[group[row]]++] = y[row];
    }
    for (int i = 0, first = 0; i < groups; first = next[i++])
        svg_line(svg, axes, own_x + first, own_y + first, next[i] - first, i);
}
