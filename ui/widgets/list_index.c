#include "ui/widgets/list_index.h"

#include "base/numeric.h"
#include "base/progress.h"
#include "base/system.h"

#include <stdlib.h>

enum { FEW_ITEMS = 48, DIGITS = 256, LONGEST_NUMBER = 200 };

typedef struct {
    uint64_t key;
    int row;
    unsigned text; /* the offset of the part of its collation key that is still to compare */
} SortKey;

static void insertion_sort(SortKey *items, int count) {
    for (int i = 1; i < count; i++) {
        SortKey item = items[i];
        int at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* A stable radix sort, which skips the bytes that all keys share. */
static void sort_items(SortKey *items, SortKey *spare, int count) {
    if (count <= FEW_ITEMS) {
        insertion_sort(items, count);
        return;
    }
    uint64_t varying = 0;
    for (int i = 0; i < count; i++)
        varying |= items[i].key ^ items[0].key;
    SortKey *from = items, *to = spare;
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(uint8_t)(varying >> shift))
            continue;
        int starts[DIGITS + 1] = {0};
        for (int i = 0; i < count; i++)
            starts[(uint8_t)(from[i].key >> shift) + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (int i = 0; i < count; i++)
            to[starts[(uint8_t)(from[i].key >> shift)]++] = from[i];
        to = from;
        from = from == items ? spare : items;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
}

/* By eight bytes at a time: items that tie are sorted again on their next eight. */
static void sort_texts(SortKey *items, SortKey *spare, int count, const char *keys, uint64_t flip) {
    for (int i = 0; i < count; i++) {
        uint64_t key = 0;
        for (int byte = 0; byte < 8; byte++)
            key = key << 8 | (keys[items[i].text] ? (uint8_t)keys[items[i].text++] : 0);
        items[i].key = key ^ flip;
    }
    sort_items(items, spare, count);
    for (int start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && items[end].key == items[start].key;)
            end++;
        if (end - start > 1 && (uint8_t)(items[start].key ^ flip))
            sort_texts(items + start, spare, end - start, keys, flip);
    }
}

static char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter + 'a' - 'A') : letter;
}

/* Bytes that sort as people expect: without case, and with s2 before s10. */
static void add_collation_key(Buffer *keys, const char *text, size_t size) {
    enum { LONGEST_KEY = 256 };
    size = MIN(size, LONGEST_KEY);
    char *out = buffer_extend(keys, 3 * size + 1);
    if (!out)
        return;
    for (size_t at = 0; at < size;) {
        size_t digits = 0;
        while (at + digits < size && text[at + digits] >= '0' && text[at + digits] <= '9')
            digits++;
        if (digits) {
            *out++ = '0';
            *out++ = (char)MIN(digits, LONGEST_NUMBER);
            out = copy_to_end(out, text + at, digits);
            at += digits;
        } else {
            *out++ = lower(text[at++]);
        }
    }
    *out++ = '\0';
    buffer_truncate(keys, out - keys->bytes);
}

static uint64_t number_key(double number, uint64_t flip) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (bits >> 63 ? ~bits : bits | 1ull << 63) ^ flip;
}

static double number_in(const char *text) {
    char *end;
    double number = strtod(text, &end);
    return end == text ? NAN : number;
}

static double number_at(const ListSource *source, int row, int column, Buffer *cell) {
    if (source->number)
        return source->number(source->context, row, column);
    buffer_truncate(cell, 0);
    source->text(source->context, row, column, cell);
    return number_in(buffer_text(cell));
}

/* Rows without a number come last, in their own order, and need no sorting. */
static bool sort_rows(int *order, const ListSource *source, int column, bool descending) {
    bool numeric = source->columns[column].numeric;
    uint64_t flip = descending ? UINT64_MAX : 0;
    SortKey *items = memory_large((2 * (size_t)source->rows + 1) * sizeof *items);
    Buffer cell = {0}, keys = {0};
    int count = 0, missing = 0;
    for (int row = 0; items && row < source->rows; row++) {
        double number = numeric ? number_at(source, row, column, &cell) : 0;
        if (isnan(number))
            order[missing++] = row;
        else
            items[count++] = (SortKey){number_key(number, flip), row, keys.size};
        if (numeric)
            continue;
        buffer_truncate(&cell, 0);
        source->text(source->context, row, column, &cell);
        add_collation_key(&keys, buffer_text(&cell), cell.size);
    }
    bool ok = items && !cell.failed && !keys.failed;
    if (ok && numeric)
        sort_items(items, items + count, count);
    else if (ok)
        sort_texts(items, items + count, count, buffer_text(&keys), flip);
    memmove(order + count, order, missing * sizeof *order);
    for (int i = 0; ok && i < count; i++)
        order[i] = items[i].row;
    free(items);
    buffer_free(&cell);
    buffer_free(&keys);
    return ok;
}

bool list_index_sort(ListIndex *index, const ListSource *source, int column, bool descending) {
    for (int i = 0; column < 0 && i < source->rows; i++)
        index->order[i] = descending ? source->rows - 1 - i : i;
    return column < 0 || sort_rows(index->order, source, column, descending);
}

ListIndex *list_index_create(const ListSource *source) {
    ListIndex *index = calloc(1, sizeof *index);
    if (index && (index->order = reallocarray(NULL, 2 * (size_t)source->rows + 1, sizeof(int)))) {
        index->shown = index->order + source->rows;
        return index;
    }
    free(index);
    return NULL;
}

static void fold_case(Buffer *text, size_t start) {
    char *bytes = text->bytes;
    size_t size = text->size;
    SIMD for (size_t i = start; i < size; i++) bytes[i] = lower(bytes[i]);
}

bool list_index_prepare_search(ListIndex *index, const ListSource *source, double seconds) {
    enum { ROWS_A_LOOK = 256 };
    if (!index->starts && !(index->starts = calloc(source->rows + 1, sizeof *index->starts)))
        return true;
    double deadline = clock_seconds() + seconds;
    while (index->prepared < source->rows) {
        int row = index->prepared++;
        for (int column = 0; column < source->column_count; column++) {
            if (!source->columns[column].numeric) {
                source->text(source->context, row, column, &index->haystack);
                buffer_add(&index->haystack, "\n", 1);
            }
        }
        fold_case(&index->haystack, index->starts[row]);
        index->starts[row + 1] = index->haystack.size;
        if (index->prepared % ROWS_A_LOOK == 0 && clock_seconds() > deadline)
            break;
    }
    return index->prepared == source->rows;
}

/* By row, whether it holds the filter's text. NULL when memory ran out. */
static bool *find_matches(ListIndex *index, const ListSource *source, const char *filter) {
    Buffer needle = {0};
    buffer_add_text(&needle, filter);
    fold_case(&needle, 0);
    list_index_prepare_search(index, source, INFINITY);
    bool ready = !needle.failed && index->starts && !index->haystack.failed;
    bool *matches = ready ? calloc(source->rows + 1, sizeof *matches) : NULL;
    const char *text = buffer_text(&index->haystack), *found;
    for (int row = 0; matches && (found = strstr(text + index->starts[row], needle.bytes)); row++) {
        while (text + index->starts[row + 1] <= found)
            row++;
        matches[row] = true;
    }
    buffer_free(&needle);
    return matches;
}

int list_index_filter(ListIndex *index, const ListSource *source, const char *filter) {
    bool *matches = *filter ? find_matches(index, source, filter) : NULL;
    if (*filter && !matches)
        return -1;
    int count = 0;
    for (int i = 0; i < source->rows; i++) {
        int row = index->order[i];
        if ((!matches || matches[row]) && (!source->keep || source->keep(source->context, row)))
            index->shown[count++] = row;
    }
    free(matches);
    return count;
}

void list_index_free(ListIndex *index) {
    if (!index)
        return;
    free(index->order);
    free(index->starts);
    buffer_free(&index->haystack);
    free(index);
}
