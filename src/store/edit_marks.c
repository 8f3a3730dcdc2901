#include "store/edits.h"
#include "store/query.h"

#include <stdlib.h>

#define PUT_FILE_MARK(conflict)                                                                    \
    "INSERT INTO file_marks (" RESPONSE_SQL ", dataset) VALUES (" RESPONSE_SQL_PLACES              \
    ", ?)" conflict

typedef struct {
    ResponseRewriter *rewrite;
    void *context;
    ResponseRows changed;
} Rewriting;

static bool offer(void *context, const Response *response, Error *error) {
    Rewriting *rewriting = context;
    Response next = *response;
    return rewriting->rewrite(rewriting->context, &next, error) &&
           ((next.student == response->student && next.question == response->question &&
             response_equal(&next, response)) ||
            ARRAY_PUSH(rewriting->changed, next) || error_memory(error));
}

bool edits_read_file_marks(Workspace *workspace, int64_t dataset, int student, ResponseRows *marks,
                           Error *error) {
    Query rows = query_start(workspace,
                             "SELECT " RESPONSE_SQL " FROM file_marks WHERE dataset = ?1"
                             " AND student BETWEEN ?2 AND iif(?2 < 0, 1 << 31, ?2) ORDER BY id",
                             "li", dataset, student);
    bool ok = true;
    while (ok && query_row(&rows))
        ok = ARRAY_PUSH(*marks, responses_read_row(&rows, 0)) || error_memory(error);
    return query_finish(&rows, error) && ok;
}

static bool put_file_mark(const DatasetChange *change, const char *sql, const Response *mark,
                          Error *error) {
    Query put = query_start(change->workspace, sql, "");
    if (put.statement)
        sqlite3_bind_int64(put.statement, RESPONSE_SQL_COUNT + 1, change->dataset);
    responses_write_row(&put, mark);
    return query_finish(&put, error);
}

static bool drop_file_mark(const DatasetChange *change, int64_t id, Error *error) {
    return query_run(change->workspace, error, "DELETE FROM file_marks WHERE id = ?", "l", id);
}

static bool rewrite_file_marks(DatasetChange *change, Rewriting *rewriting, Error *error) {
    ResponseRows marks = {0};
    bool ok = edits_read_file_marks(change->workspace, change->dataset, -1, &marks, error);
    for (size_t i = 0; ok && i < marks.count; i++) {
        Error unfit; /* a file's mark above new full marks has been corrected already */
        ok = offer(rewriting, &marks.items[i], &unfit) || !isnan(marks.items[i].points) ||
             error_memory(error);
    }
    for (size_t i = 0; ok && i < rewriting->changed.count; i++) {
        const Response *mark = &rewriting->changed.items[i];
        ok = drop_file_mark(change, mark->id, error) &&
             (mark->question < 0 || put_file_mark(change, PUT_FILE_MARK(""), mark, error));
    }
    free(marks.items);
    return ok;
}

bool edits_rewrite(DatasetChange *change, ResponseRewriter *rewrite, void *context,
                   int64_t *changed, Error *error) {
    Rewriting rewriting = {rewrite, .context = context};
    bool ok = responses_scan(change->workspace, change->dataset, offer, &rewriting, NULL, error) &&
              responses_store(change->workspace, change->dataset, rewriting.changed.items,
                              rewriting.changed.count, error);
    *changed += (int64_t)rewriting.changed.count;
    rewriting.changed.count = 0;
    ok = ok && rewrite_file_marks(change, &rewriting, error);
    free(rewriting.changed.items);
    return ok;
}

/* Marks added by hand are an import for each test, which has the test's place among the imports. */
static bool next_typed_id(const DatasetChange *change, int assessment, int64_t *id, Error *error) {
    static const char NEXT[] =
        "UPDATE imports SET ids_used = ids_used + 1 WHERE dataset = ? AND kind = 'typed'"
        " AND test = ? RETURNING (id << 32) + ids_used";
    *id = 0;
    return query_integer(change->workspace, id, error, NEXT, "li", change->dataset, assessment) &&
           (*id ||
            query_integer(change->workspace, id, error,
                          "INSERT INTO imports (dataset, published, kind, test, ids_used, place)"
                          " SELECT ?1, 1, 'typed', nullif(?2, -1), 1, coalesce((SELECT min(place)"
                          "  FROM imports WHERE dataset = ?1 AND test = ?2), max(id) + 1, 1)"
                          " FROM imports RETURNING (id << 32) + 1",
                          "li", change->dataset, assessment));
}

/* What the file had said of the cell that `after` fills. Without a stored response, that is its
 * last mark that was removed by hand; else its id stays 0. */
static bool find_file_mark(const DatasetChange *change, const Response *before,
                           const Response *after, Response *mark, Error *error) {
    const Response *cell = before ? before : after;
    Query row = query_start(change->workspace,
                            "SELECT " RESPONSE_SQL " FROM file_marks m WHERE dataset = ?1"
                            " AND student = ?2 AND question = ?3 AND iif(?4, id = ?4, NOT EXISTS"
                            " (SELECT 1 FROM responses r WHERE r.id = m.id)) ORDER BY id DESC",
                            "liil", change->dataset, cell->student, cell->question,
                            before ? before->id : 0);
    *mark = query_row(&row) ? responses_read_row(&row, 0) : RESPONSE_NONE;
    return query_finish(&row, error);
}

bool edits_set_mark(DatasetChange *change, const Response *before, const Response *after,
                    int assessment, Error *error) {
    Response filed;
    if (before ? after && response_equal(before, after) : !after)
        return true;
    if (!find_file_mark(change, before, after, &filed, error))
        return false;
    Response stored = after ? *after : *before;
    if (filed.id) {
        stored.time = filed.time;
    } else if (before) {
        filed = *before;
    } else {
        filed = (Response){0, stored.student, stored.question, RESPONSE_FIELDS(RESPONSE_UNSET)};
        filed.time = stored.time;
        filed.blank = true;
        if (!next_typed_id(change, assessment, &filed.id, error))
            return false;
    }
    stored.id = filed.id;
    stored.question = after ? stored.question : -1;
    return responses_store(change->workspace, change->dataset, &stored, 1, error) &&
           (after && response_equal(&stored, &filed)
                ? drop_file_mark(change, filed.id, error)
                : put_file_mark(change, PUT_FILE_MARK(" ON CONFLICT DO NOTHING"), &filed, error)) &&
           (after || assessment < 0 || edits_enrol(change, assessment, filed.student, error));
}

bool edits_enrol(const DatasetChange *change, int assessment, int student, Error *error) {
    return query_run(change->workspace, error,
                     "INSERT INTO rolls VALUES (?, ?, ?) ON CONFLICT DO NOTHING", "lii",
                     change->dataset, assessment, student);
}

bool edits_choice(Workspace *workspace, int64_t dataset, const char *text, int *number,
                  Error *error) {
    int64_t found = -1;
    bool ok = query_integer(workspace, &found, error,
                            "SELECT number FROM choices WHERE dataset = ? AND text = ?", "lt",
                            dataset, text) &&
              (found >= 0 ||
               query_integer(workspace, &found, error,
                             "INSERT INTO choices SELECT ?1, coalesce(max(number) + 1, 0), ?2"
                             " FROM choices WHERE dataset = ?1 RETURNING number",
                             "lt", dataset, text));
    *number = (int)found;
    return ok;
}
