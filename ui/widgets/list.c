/* A list's state and keys. */
#include "ui/widgets/list.h"

#include "base/numeric.h"
#include "ui/widgets/list_index.h"
#include "ui/widgets/list_layout.h"
#include "ui/widgets/text_view.h"

#include <stdlib.h>

int list_row_at(const List *list, int position) {
    return position >= 0 && position < list->count ? list->index->shown[position] : -1;
}

int list_row(const List *list) {
    return list_row_at(list, list->cursor);
}

void list_select(List *list, int row) {
    for (int position = 0; row >= 0 && position < list->count; position++)
        if (list->index->shown[position] == row)
            list->cursor = position;
}

static void refilter(List *list, int selected) {
    int count =
        list->index ? list_index_filter(list->index, &list->source, input_text(&list->filter)) : -1;
    list->failed = count < 0;
    list->count = MAX(0, count);
    list->cursor = CLAMP(list->cursor, 0, list->count - 1);
    list_select(list, selected);
}

static void drop_index(List *list) {
    list_index_free(list->index);
    list->index = NULL;
}

static void reorder(List *list, int selected) {
    if (!list->index)
        list->index = list_index_create(&list->source);
    if (list->index &&
        !list_index_sort(list->index, &list->source, list->sorted_by - 1, list->descending))
        drop_index(list);
    refilter(list, selected);
}

void list_set(List *list, ListSource source) {
    int selected = list_row(list);
    list->source = source;
    if (list->sorted_by > source.column_count && source.rows)
        list->sorted_by = 0;
    if (list->first_column + list->frozen >= source.column_count)
        list->first_column = 0;
    drop_index(list);
    if (source.rows) {
        reorder(list, selected);
    } else {
        list->count = list->cursor = 0;
        list->failed = false;
    }
}

void list_sort(List *list, int column, bool descending) {
    list->sorted_by = column + 1;
    list->descending = descending;
    list->cursor = 0;
    if (list->source.rows)
        reorder(list, -1);
}

void list_apply_filter(List *list) {
    int selected = list->filter.text.size ? -1 : list_row(list);
    list->cursor = 0;
    if (list->source.rows)
        refilter(list, selected);
}

void list_clear_filter(List *list) {
    list->filtering = false;
    if (list->filter.text.size) {
        input_free(&list->filter);
        list_apply_filter(list);
    }
}

void list_free(List *list) {
    list_index_free(list->index);
    free(list->table);
    input_free(&list->filter);
    *list = (List){0};
}

static bool has_titles(const List *list) {
    return list->body.y > list->area.y;
}

static void sort_by_next_column(List *list) {
    int column = list->sorted_by;
    while (column < list->source.column_count &&
           !(list->source.columns[column].title && *list->source.columns[column].title))
        column++;
    list_sort(list, column < list->source.column_count ? column : -1, false);
}

static ListResult click(List *list, const Key *key) {
    if (rect_contains(list->body, key->x, key->y)) {
        int position = list->top + key->y - list->body.y;
        if (position == list->cursor && position < list->count)
            return LIST_OPENED;
        list->cursor = position < list->count ? position : list->cursor;
    } else if (has_titles(list) && key->y == list->area.y) {
        ListLayout layout;
        list_layout(list, &layout);
        for (int i = 0; i < layout.count; i++) {
            int column = layout.shown[i].column, offset = key->x - layout.shown[i].x;
            if (offset >= 0 && offset < layout.shown[i].width)
                list_sort(list, column, list->sorted_by == column + 1 && !list->descending);
        }
    }
    return LIST_USED;
}

static ListResult scroll_columns(List *list, int step) {
    ListLayout layout;
    list_layout(list, &layout);
    if (!layout.more && !list->first_column)
        return LIST_IGNORED;
    if (step < 0 ? list->first_column > 0 : layout.more)
        list->first_column += step;
    return LIST_USED;
}

static bool filter_key(List *list, const Key *key) {
    if (key->code == K_BACKSPACE && !list->filter.text.size) {
        list->filtering = false;
        return true;
    }
    InputResult result = input_key(&list->filter, key);
    if (result == INPUT_CHANGED)
        list_apply_filter(list);
    /* Enter keeps the filter. With one row left there is nothing to choose, so it opens that. */
    if (key->code == K_ENTER || key->code == K_TAB || key->code == K_BACK_TAB)
        list->filtering = false;
    return result != INPUT_IGNORED || (key->code == K_ENTER && list->count != 1);
}

static ListResult start_filter(List *list, const Key *key) {
    list->filtering = true;
    if (key_command(key) != '/')
        filter_key(list, key);
    return LIST_USED;
}

static ListResult handle(List *list, const Key *key) {
    if (key_is_mouse(key) && !rect_contains(list->area, key->x, key->y))
        return LIST_IGNORED;
    if (list->filtering && filter_key(list, key))
        return LIST_USED;
    if (key_starts_search(key))
        return start_filter(list, key);
    int distance = scroll_distance(key, list->body.height);
    list->cursor = CLAMP(list->cursor + distance, 0, list->count - 1);
    switch (key_motion(key)) {
    case K_ENTER:
        return list->count ? LIST_OPENED : LIST_IGNORED;
    case K_CLICK:
        return click(list, key);
    case K_LEFT:
    case K_RIGHT:
        return scroll_columns(list, key_motion(key) == K_LEFT ? -1 : 1);
    case K_ESCAPE:
        if (!list->filtering && !list->filter.text.size)
            return LIST_IGNORED;
        list_clear_filter(list);
        return LIST_USED;
    case 's':
    case '>':
        sort_by_next_column(list);
        return LIST_USED;
    case 'S':
    case '<':
        list_sort(list, list->sorted_by - 1, !list->descending);
        return LIST_USED;
    default:
        return distance ? LIST_USED : LIST_IGNORED;
    }
}

ListResult list_key(List *list, const Key *key) {
    int before = list_row(list);
    ListResult result = handle(list, key);
    return result == LIST_USED && list_row(list) != before ? LIST_MOVED : result;
}
