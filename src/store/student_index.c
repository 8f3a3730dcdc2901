/* A row has its first run in `first` and `count`. Each later run is two numbers in `more`: the gap
 * since the run before, and its length. A number is 7 bits a byte, the lowest first. */
#include "store/student_index.h"

#include "base/numeric.h"
#include "store/query.h"

#include <stdlib.h>

enum { ROWS_A_TRANSACTION = 50000, MOST_BYTES = 32 << 20 };

typedef struct StudentRuns {
    int64_t first;              /* 0 while the student has none */
    uint32_t count;             /* of the first run */
    uint32_t gap, length, next; /* of the last run, which is not in `more` yet; ids' low halves */
    Buffer *more;               /* NULL before the third run */
} StudentRuns;

#define INSERT_RUNS "INSERT OR IGNORE INTO student_index VALUES (?, ?, ?, ?, ?)"

static size_t put_number(uint8_t *bytes, uint32_t number) {
    size_t size = 0;
    for (; number >= 128; number >>= 7)
        bytes[size++] = (uint8_t)(number | 128);
    bytes[size++] = (uint8_t)number;
    return size;
}

static bool get_number(const uint8_t **at, const uint8_t *end, int64_t *number) {
    *number = 0;
    for (int shift = 0; *at < end && shift < 35; shift += 7) {
        *number |= (int64_t)(**at & 127) << shift;
        if (*(*at)++ < 128)
            return true;
    }
    return false;
}

static bool close_run(IndexWriter *writer, StudentRuns *runs) {
    if (!runs->gap)
        return true;
    if (!runs->more && !(runs->more = calloc(1, sizeof *runs->more)))
        return false;
    uint8_t bytes[10];
    size_t size = put_number(bytes, runs->gap);
    size += put_number(bytes + size, runs->length);
    buffer_add(runs->more, bytes, size);
    writer->bytes += size;
    return !runs->more->failed;
}

static void clear_runs(StudentRuns *runs) {
    if (runs->more)
        buffer_free(runs->more);
    free(runs->more);
    *runs = (StudentRuns){0};
}

bool student_index_note(IndexWriter *writer, int student, int64_t id, Error *error) {
    while ((int)writer->students.count <= student)
        if (!ARRAY_PUSH(writer->students, (StudentRuns){0}))
            return error_memory(error);
    StudentRuns *runs = &writer->students.items[student];
    if (runs->first && runs->first >> 32 != id >> 32 && !student_index_flush(writer, error))
        return false;
    if (!runs->first) {
        *runs = (StudentRuns){.first = id, .count = 1, .next = (uint32_t)id + 1};
        return ARRAY_PUSH(writer->touched, student) || error_memory(error);
    }
    if ((uint32_t)id != runs->next) {
        if (!close_run(writer, runs))
            return error_memory(error);
        runs->gap = (uint32_t)id - runs->next;
        runs->length = 0;
    }
    ++*(runs->gap ? &runs->length : &runs->count);
    runs->next = (uint32_t)id + 1;
    return writer->bytes < MOST_BYTES || student_index_flush(writer, error);
}

static bool write_slice(IndexWriter *writer, size_t from, Error *error) {
    Query insert = query_start(writer->workspace, INSERT_RUNS, "");
    bool ok = true;
    for (size_t i = from; ok && i < MIN(writer->touched.count, from + ROWS_A_TRANSACTION); i++) {
        int student = writer->touched.items[i];
        StudentRuns *runs = &writer->students.items[student];
        ok = (close_run(writer, runs) || error_memory(error)) &&
             query_repeat(&insert, "lillb", writer->dataset, student, runs->first,
                          (int64_t)runs->count, runs->more ? runs->more->bytes : NULL,
                          runs->more ? runs->more->size : 0);
        clear_runs(runs);
    }
    return query_finish(&insert, error) && ok;
}

bool student_index_flush(IndexWriter *writer, Error *error) {
    bool ok = true;
    for (size_t from = 0; ok && from < writer->touched.count; from += ROWS_A_TRANSACTION)
        ok = workspace_begin(writer->workspace, error) &&
             workspace_end(writer->workspace, write_slice(writer, from, error), error);
    writer->touched.count = writer->bytes = 0;
    return ok;
}

void student_index_free(IndexWriter *writer) {
    for (size_t s = 0; s < writer->students.count; s++)
        clear_runs(&writer->students.items[s]);
    free(writer->students.items);
    free(writer->touched.items);
}

bool student_index_add(Workspace *workspace, int64_t dataset, int student, int64_t id,
                       Error *error) {
    return query_run(workspace, error, INSERT_RUNS, "lili", dataset, student, id, 1);
}

static bool note_response(void *context, const Response *response, Error *error) {
    return response->student < 0 ||
           student_index_note(context, response->student, response->id, error);
}

bool student_index_build(Workspace *workspace, int64_t dataset, Error *error) {
    IndexWriter writer = {workspace, .dataset = dataset};
    bool ok = responses_scan(workspace, dataset, note_response, &writer, NULL, error) &&
              student_index_flush(&writer, error);
    student_index_free(&writer);
    return ok;
}

static int by_id(const void *left, const void *right) {
    const Response *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

/* The runs of merged students interleave, and can list a response twice. */
static void order_import(ResponseRows *rows, size_t from) {
    if (rows->count - from < 2)
        return;
    qsort(rows->items + from, rows->count - from, sizeof *rows->items, by_id);
    size_t kept = from + 1;
    for (size_t i = kept; i < rows->count; i++)
        if (rows->items[i].id != rows->items[kept - 1].id)
            rows->items[kept++] = rows->items[i];
    rows->count = kept;
}

static bool read_runs(Query *index, Query *run, int student, ResponseRows *rows) {
    int64_t first = query_int(index, 0), count = query_int(index, 1), gap = 0;
    size_t size;
    const uint8_t *at = query_blob(index, 2, &size), *end = at + size;
    do {
        first += gap;
        query_again(run, "lli", first, first + count, student);
        while (query_row(run))
            if (!ARRAY_PUSH(*rows, responses_read_row(run, 0)))
                return false;
        first += count;
    } while (get_number(&at, end, &gap) && get_number(&at, end, &count));
    return true;
}

bool student_index_read(Workspace *workspace, int64_t dataset, int student, ResponseRows *rows,
                        Error *error) {
    Query index = query_start(workspace,
                              "SELECT first, count, more FROM student_index x CROSS JOIN imports i"
                              " ON i.id = first >> 32 WHERE x.dataset = ? AND student = ?"
                              " AND published ORDER BY place, first",
                              "li", dataset, student);
    Query run = query_start(
        workspace,
        "SELECT " RESPONSE_SQL " FROM responses WHERE id >= ? AND id < ? AND student = ?", "");
    bool ok = true;
    size_t from = rows->count;
    for (int64_t import = 0; ok && query_row(&index);) {
        if (query_int(&index, 0) >> 32 != import) {
            order_import(rows, from);
            from = rows->count;
            import = query_int(&index, 0) >> 32;
        }
        ok = read_runs(&index, &run, student, rows) || error_memory(error);
    }
    order_import(rows, from);
    ok = query_finish(&run, error) && ok;
    return query_finish(&index, error) && ok;
}
