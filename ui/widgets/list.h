/* A table that scrolls, sorts and filters. It stores no rows: it asks its source for the cells
 * on screen. A "row" is always the source's own number. Zeroed, a List is empty and ready. */
#pragma once

#include "base/table.h"
#include "ui/widgets/input.h"

typedef struct {
    const char *title; /* N_(); without any titles, the list has no header */
    int width;         /* in cells, widened to fit the title; 0 takes a share of what is left */
    bool numeric;      /* aligned right, sorted by `number`, and not searched by the filter */
} ListColumn;

typedef struct {
    const ListColumn *columns; /* must outlive the source */
    int column_count, rows;
    void *context;
    void (*text)(void *context, int row, int column, Buffer *out);

    /* The rest are optional. */
    double (*number)(void *context, int row, int column); /* NaN sorts last; default: the text's */
    Style (*style)(void *context, int row, int column);
    /* Draws a cell itself, such as a bar, and returns true; or leaves it to `text`. */
    bool (*draw)(void *context, int row, int column, Rect cell);
    bool (*keep)(void *context, int row); /* a filter of the pane's own */
} ListSource;

typedef struct {
    ListSource source;
    const char *empty; /* translated; shown when there are no rows */
    int sorted_by;     /* 1 + a column, or 0 for the source's order */
    bool descending;
    int frozen; /* with more columns than fit, how many stay while left and right scroll the rest */
    Input filter;
    bool filtering; /* the filter is being typed */

    int count;        /* rows that pass the filters */
    int cursor, top;  /* positions among those */
    int first_column; /* how many are scrolled off, after the frozen ones */
    bool failed;      /* memory ran out, and the list says so in place of its rows */
    Rect area, body;
    struct ListIndex *index;
    struct ListTable *table;
} List;

typedef enum { LIST_IGNORED, LIST_USED, LIST_MOVED, LIST_OPENED } ListResult;

/* Call it whenever the rows change. Keeps the sort, the filter and the selected row's number. */
void list_set(List *list, ListSource source);

/* Shows a Table, which must stay unchanged until the next list_set or list_set_table.
 * `titles` has an N_() for each column, or NULL to hide it; without `titles`, the keys show. */
void list_set_table(List *list, const Table *table, const char *const *titles);

/* Takes arrows, j k, PgUp, PgDn, Home, End and the mouse; `/` to filter and Esc to stop; `s` or
 * `>` to sort by the next column and `S` or `<` to reverse, as a click on a title does.
 * LIST_MOVED: another row is selected. LIST_OPENED: Enter, or a click on the selected row. */
ListResult list_key(List *list, const Key *key);

/* Give it the inside of a box: the scroll bar goes over the border. */
void list_draw(List *list, Rect area, bool focused);

/* The same in a box of its own, with the position on its border. */
void list_draw_boxed(List *list, Rect area, const char *title, bool focused);

/* The same with some rows of text under the list, usually about the selected row. */
void list_draw_noted(List *list, Rect area, const char *title, bool focused, const char *note,
                     int note_rows);

/* The least that it takes, with its title and the mark of the sort. */
int list_column_width(const List *list, int column);

int list_row(const List *list); /* the selected one, or -1 */
int list_row_at(const List *list, int position);
void list_select(List *list, int row);
void list_sort(List *list, int column, bool descending); /* -1: the source's order */
void list_apply_filter(List *list); /* after changing `filter`, or what `keep` answers */
void list_clear_filter(List *list);
void list_free(List *list);
