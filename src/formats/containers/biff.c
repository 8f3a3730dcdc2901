/* A record is a type and a size of two bytes each, and then its data. Numbers are little-endian. */
#include "formats/containers/biff.h"

#include "base/numeric.h"
#include "base/text.h"
#include "formats/cells/number_format.h"
#include "formats/containers/compound.h"

#include <stdlib.h>

enum {
    RECORD_FORMULA = 0x0006,
    RECORD_END = 0x000A,
    RECORD_1904 = 0x0022,
    RECORD_CONTINUE = 0x003C,
    RECORD_SHEET = 0x0085,
    RECORD_PACKED_ROW = 0x00BD,
    RECORD_STYLE = 0x00E0,
    RECORD_MERGES = 0x00E5,
    RECORD_SHARED_STRINGS = 0x00FC,
    RECORD_DIMENSIONS = 0x0200,
    RECORD_NUMBER = 0x0203,
    RECORD_LABEL = 0x0204,
    RECORD_TRUTH = 0x0205,
    RECORD_STRING = 0x0207,
    RECORD_PACKED = 0x027E,
    RECORD_FORMAT = 0x041E,
    RECORD_START = 0x0809,
};
enum { BIFF8 = 0x0600, FORMAT_IDS = 1024, LAST_COLUMN = 255, MOST_ROWS = 65536 };
enum { WIDE = 1, PHONETIC = 4, RICH = 8 }; /* a string's flags */

typedef struct {
    unsigned type;
    const unsigned char *data;
    size_t size;
} BiffRecord;

/* 0 past the record's end. */
static uint64_t field(const BiffRecord *record, size_t at, int bytes) {
    return little_endian(record->data, record->size, at, bytes);
}

static bool next_record(const Biff *biff, size_t *at, BiffRecord *record) {
    const unsigned char *bytes = (const unsigned char *)biff->stream.bytes;
    size_t size = biff->stream.size;
    if (*at + 4 > size)
        return false;
    *record = (BiffRecord){(unsigned)little_endian(bytes, size, *at, 2), bytes + *at + 4,
                           little_endian(bytes, size, *at + 2, 2)};
    *at += 4 + record->size;
    return *at <= size;
}

/* A count, a flag for two bytes a character, and the characters. Before BIFF8 there is no flag,
 * and only ASCII is sure. */
static const char *read_string(Biff *biff, const BiffRecord *record, size_t at, int count_bytes) {
    size_t count = field(record, at, count_bytes);
    at += count_bytes;
    int width = biff->unicode && field(record, at++, 1) & 1 ? 2 : 1;
    buffer_truncate(&biff->shown, 0);
    for (; count-- && at < record->size; at += width) {
        int32_t character = (int32_t)field(record, at, width);
        bool sure = character && (character < 0x80 ||
                                  (biff->unicode && (character < 0xD800 || character > 0xDFFF)));
        text_add_character(&biff->shown, sure ? character : 0xFFFD);
    }
    return arena_text(&biff->storage, buffer_text(&biff->shown));
}

static bool string_fits(const BiffRecord *record, size_t at, int count_bytes, bool unicode) {
    size_t count = field(record, at, count_bytes);
    at += count_bytes;
    uint64_t flags = unicode ? field(record, at++, 1) : 0;
    at += (flags & RICH ? 2 : 0) + (flags & PHONETIC ? 4 : 0);
    return at + count * (flags & WIDE ? 2 : 1) <= record->size;
}

/* Goes on to the record at `next`, and counts the place `at` from its start. */
static bool continue_record(const Biff *biff, size_t *next, BiffRecord *record, size_t *at) {
    *at -= record->size;
    return next_record(biff, next, record) && record->type == RECORD_CONTINUE && record->size;
}

/* A shared string's characters may go on in the next record, after new flags. So may the formatting
 * behind them, without flags. `next` is where that record starts. */
static bool shared_strings_fit(const Biff *biff, BiffRecord record, size_t next) {
    size_t at = 8;
    for (uint64_t left = field(&record, 4, 4); left; left--) {
        if (at == record.size && !continue_record(biff, &next, &record, &at))
            return false;
        size_t count = field(&record, at, 2), flags = field(&record, at + 2, 1);
        size_t tail = flags & RICH ? 4 * field(&record, at + 3, 2) : 0;
        at += flags & RICH ? 5 : 3;
        tail += flags & PHONETIC ? field(&record, at, 4) : 0;
        at += flags & PHONETIC ? 4 : 0;
        while (at + (count << (flags & WIDE)) > record.size) {
            if (at > record.size)
                return false;
            count -= (record.size - at) >> (flags & WIDE);
            at = record.size;
            if (!continue_record(biff, &next, &record, &at))
                return false;
            flags = field(&record, at++, 1);
        }
        for (at += (count << (flags & WIDE)) + tail; at > record.size;)
            if (!continue_record(biff, &next, &record, &at))
                return false;
    }
    return true;
}

/* FreeXL believes a string's length and a sheet's size, and would crash on false ones. */
static bool sizes_are_true(const Biff *biff) {
    bool ok = true, unicode = biff->unicode;
    BiffRecord record;
    for (size_t at = 0; ok && next_record(biff, &at, &record);)
        if (record.type == RECORD_FORMAT)
            ok = string_fits(&record, 2, unicode ? 2 : 1, unicode);
        else if (record.type == RECORD_DIMENSIONS)
            ok = (!unicode || field(&record, 4, 4) <= MOST_ROWS) &&
                 field(&record, unicode ? 10 : 6, 2) <= LAST_COLUMN + 2;
        else if (record.type == RECORD_SHARED_STRINGS)
            ok = shared_strings_fit(biff, record, at);
        else if (record.type == RECORD_SHEET || record.type == RECORD_LABEL)
            ok = string_fits(&record, 6, record.type == RECORD_LABEL ? 2 : 1, unicode);
    return ok;
}

bool biff_open(Biff *biff, int fd, int64_t size, Error *error) {
    if (!compound_read_workbook(fd, size, &biff->stream, error))
        return false;
    const char *formats[FORMAT_IDS] = {0};
    bool ok = true;
    BiffRecord record;
    for (size_t at = 0; ok && next_record(biff, &at, &record) && record.type != RECORD_END;) {
        uint64_t id = field(&record, record.type == RECORD_STYLE ? 2 : 0, 2);
        if (record.type == RECORD_START)
            biff->unicode = id == BIFF8;
        else if (record.type == RECORD_1904)
            biff->from_1904 = id;
        else if (record.type == RECORD_FORMAT && id < FORMAT_IDS)
            formats[id] = read_string(biff, &record, 2, biff->unicode ? 2 : 1);
        else if (record.type == RECORD_STYLE)
            ok = ARRAY_PUSH(biff->styles, id < FORMAT_IDS && formats[id]
                                              ? formats[id]
                                              : number_format_built_in((long)id));
        else if (record.type == RECORD_SHEET)
            ok = ARRAY_PUSH(biff->sheets, (BiffSheet){field(&record, 0, 4), !field(&record, 4, 2)});
    }
    return ((ok && !biff->shown.failed && !biff->storage.failed) || error_memory(error)) &&
           sizes_are_true(biff);
}

static double as_double(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* Thirty bits of an integer, or of the top of a double, and perhaps a hundred times too large. */
static double unpacked(uint64_t bits) {
    double number = bits & 2 ? (double)(int32_t)(bits & ~3U) / 4 : as_double((bits & ~3U) << 32);
    return bits & 1 ? number / 100 : number;
}

static const char *show_number(Biff *biff, uint64_t style, double number) {
    buffer_truncate(&biff->shown, 0);
    if (isfinite(number))
        number_format_show(style < biff->styles.count ? biff->styles.items[style] : "", number,
                           biff->from_1904, &biff->shown);
    return arena_text(&biff->storage, buffer_text(&biff->shown));
}

static const char *show_truth(uint64_t value, bool is_error) {
    enum { ERROR_NA = 0x2A, ERROR_REF = 0x17, ERROR_DIVISION = 0x07 };
    if (!is_error)
        return value ? "TRUE" : "FALSE";
    return value == ERROR_NA         ? "#N/A"
           : value == ERROR_REF      ? "#REF!"
           : value == ERROR_DIVISION ? "#DIV/0!"
                                     : "#VALUE!";
}

/* A result that is no number ends in FFFF and starts with its kind. Text is in a later record. */
static const char *show_result(Biff *biff, const BiffRecord *record) {
    enum { RESULT = 6, TRUTH = 1, FAILURE = 2 };
    uint64_t kind = field(record, RESULT, 1);
    if (field(record, RESULT + 6, 2) != 0xFFFF)
        return show_number(biff, field(record, 4, 2), as_double(field(record, RESULT, 8)));
    return kind == TRUTH || kind == FAILURE
               ? show_truth(field(record, RESULT + 2, 1), kind == FAILURE)
               : "";
}

/* A cell's record starts with its row, its column and its style. */
static bool add_cell(Biff *biff, const BiffRecord *record, size_t step, const char *text) {
    uint64_t column = field(record, 2, 2) + step;
    return text && (column > LAST_COLUMN ||
                    ARRAY_PUSH(biff->cells,
                               (BiffCell){(unsigned)field(record, 0, 2), (unsigned)column, text}));
}

static bool read_record(Biff *biff, const BiffRecord *record, Merges *merges) {
    bool ok = true;
    switch (record->type) {
    case RECORD_NUMBER:
        return add_cell(biff, record, 0,
                        show_number(biff, field(record, 4, 2), as_double(field(record, 6, 8))));
    case RECORD_PACKED:
    case RECORD_PACKED_ROW:
        for (size_t i = 0, at = 4; ok && at + 6 <= record->size; i++, at += 6)
            ok = add_cell(
                biff, record, i,
                show_number(biff, field(record, at, 2), unpacked(field(record, at + 2, 4))));
        return ok;
    case RECORD_TRUTH:
        return add_cell(biff, record, 0, show_truth(field(record, 6, 1), field(record, 7, 1)));
    case RECORD_FORMULA:
        return add_cell(biff, record, 0, show_result(biff, record));
    case RECORD_STRING:
        return !biff->cells.count ||
               (biff->cells.items[biff->cells.count - 1].text = read_string(biff, record, 0, 2));
    case RECORD_MERGES:
        for (size_t at = 2; ok && at + 8 <= record->size; at += 8)
            ok = merges_add(merges, (MergedCells){(long)field(record, at, 2) + 1,
                                                  (long)field(record, at + 2, 2) + 1,
                                                  (int)field(record, at + 4, 2),
                                                  (int)field(record, at + 6, 2)});
        return ok;
    default:
        return true;
    }
}

static int compare_rows(const void *left, const void *right) {
    return (int)((const BiffCell *)left)->row - (int)((const BiffCell *)right)->row;
}

bool biff_read_sheet(Biff *biff, int sheet, Merges *merges, Error *error) {
    if ((size_t)sheet >= biff->sheets.count)
        return false;
    BiffRecord record;
    int depth = 0; /* a chart has its own start and end, within its sheet's */
    biff->cells.count = merges->ranges.count = 0;
    for (size_t at = biff->sheets.items[sheet].start; next_record(biff, &at, &record);) {
        depth += (record.type == RECORD_START) - (record.type == RECORD_END);
        if (depth <= 0)
            break;
        if (depth == 1 && !(read_record(biff, &record, merges) && !biff->shown.failed))
            return error_memory(error);
    }
    if (biff->cells.count)
        qsort(biff->cells.items, biff->cells.count, sizeof(BiffCell), compare_rows);
    return !depth;
}

void biff_free(Biff *biff) {
    buffer_free(&biff->stream);
    buffer_free(&biff->shown);
    free(biff->sheets.items);
    free(biff->styles.items);
    free(biff->cells.items);
    arena_free(&biff->storage);
}
