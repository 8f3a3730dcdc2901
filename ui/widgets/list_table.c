/* A Table as a List's source. */
#include "base/numeric.h"
#include "base/text.h"
#include "ui/widgets/list.h"

#include <stdlib.h>

enum { SAMPLED_ROWS = 500, WIDEST_FIXED_TEXT = 24 };

/* One block: this, then the ListColumns, then the table's column for each of them. */
struct ListTable {
    const Table *table;
    int *column;
    ListColumn columns[];
};

static void cell_text(void *context, int row, int column, Buffer *out) {
    const struct ListTable *view = context;
    table_format_cell(view->table, row, view->column[column], out);
}

static double number_of(const Cell *cell) {
    return cell->kind == CELL_REAL      ? cell->real
           : cell->kind == CELL_INTEGER ? (double)cell->integer
                                        : NAN;
}

static double cell_number(void *context, int row, int column) {
    const struct ListTable *view = context;
    return number_of(table_cell(view->table, row, view->column[column]));
}

/* Measures the first rows, and every number that goes beyond those before it. */
static ListColumn measure(const Table *table, int column, const char *title) {
    ListColumn spec = {.title = title, .width = 1};
    bool has_text = false;
    double low = 0, high = 0;
    Buffer text = {0};
    for (size_t row = 0; row < table_rows(table); row++) {
        const Cell *cell = table_cell(table, row, column);
        double number = number_of(cell);
        has_text |= cell->kind == CELL_TEXT;
        spec.numeric |= !isnan(number);
        if (row >= SAMPLED_ROWS && !(number < low || number > high))
            continue;
        double bound = fabs(number) < 1 ? 1 : pow(10, floor(log10(fabs(number))) + 1) - 1;
        low = number < 0 ? fmin(low, -bound) : low;
        high = number > 0 ? fmax(high, bound) : high;
        buffer_truncate(&text, 0);
        table_format_cell(table, row, column, &text);
        int width = text_width(buffer_text(&text));
        spec.width = MAX(spec.width, width);
    }
    buffer_free(&text);
    spec.numeric &= !has_text;
    if (has_text)
        spec.width = spec.width > WIDEST_FIXED_TEXT ? 0 : spec.width + 1;
    return spec;
}

void list_set_table(List *list, const Table *table, const char *const *titles) {
    free(list->table);
    struct ListTable *view = list->table =
        malloc(sizeof *view + table->column_count * (sizeof(ListColumn) + sizeof(int)));
    if (!view || table->failed) {
        list_set(list, (ListSource){0});
        list->failed = true;
        return;
    }
    view->table = table;
    view->column = (int *)(view->columns + table->column_count);
    int count = 0;
    for (int column = 0; column < table->column_count; column++) {
        const char *title = titles ? titles[column] : table->columns[column].key;
        if (title) {
            view->column[count] = column;
            view->columns[count++] = measure(table, column, title);
        }
    }
    list_set(list, (ListSource){.columns = view->columns,
                                .column_count = count,
                                .rows = (int)table_rows(table),
                                .context = view,
                                .text = cell_text,
                                .number = cell_number});
}
