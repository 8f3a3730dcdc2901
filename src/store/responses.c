#include "store/responses.h"

#include "base/i18n.h"
#include "store/datasets.h"
#include "store/query.h"
#include "store/response_blocks.h"

#include <math.h>
#include <stdlib.h>

#define COLUMNS "id, student, question, correct, time, points, maximum" /* as in a Response */

typedef struct {
    Workspace *workspace;
    ResponseVisitor *visit;
    void *context;
    Progress *progress;
    int64_t done;
    Error *error;
    bool failed;
    Response *block;
} Scan;

bool responses_locate(const Catalog *catalog, const Response *response, int *student, int *question,
                      Error *error) {
    *student = catalog_student_numbered(catalog, response->student);
    *question = catalog_question_numbered(catalog, response->question);
    return (*student >= 0 && *question >= 0) ||
           error_set(error, _("the dataset has a response without a student or question; "
                              "restore the workspace from a backup"));
}

static double real_or_nan(sqlite3_value *value) {
    return sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
}

static bool pass_on(Scan *scan, const Response *response) {
    return scan->visit(scan->context, response, scan->error) &&
           (++scan->done & 0xFFFF || progress_update(scan->progress, scan->done, scan->error));
}

/* Rows reach an SQL function in half the time that stepping a statement takes. */
static void visit_row(sqlite3_context *call, int count, sqlite3_value **values) {
    Scan *scan = sqlite3_user_data(call);
    Response response = {sqlite3_value_int64(values[0]),
                         sqlite3_value_int(values[1]),
                         sqlite3_value_int(values[2]),
                         sqlite3_value_int(values[3]),
                         real_or_nan(values[4]),
                         real_or_nan(values[5]),
                         real_or_nan(values[6]),
                         -1,
                         false,
                         NAN,
                         NAN,
                         NAN};
    (void)count;
    scan->failed = !pass_on(scan, &response);
    if (scan->failed)
        sqlite3_result_error_code(call, SQLITE_ABORT);
}

static void visit_end(sqlite3_context *call) {
    sqlite3_result_null(call);
}

/* The ids from `first` up to `end`. */
static bool scan_rows(Scan *scan, int64_t first, int64_t end) {
    Error failure;
    bool ok = first == end ||
              query_run(scan->workspace, &failure,
                        "SELECT visit(" COLUMNS ") FROM responses WHERE id >= ? AND id < ?", "ll",
                        first, end);
    if (!ok && !scan->failed)
        *scan->error = failure;
    return ok;
}

static bool scan_import(Scan *scan, int64_t import) {
    Query blocks =
        query_start(scan->workspace,
                    "SELECT first, packed FROM response_blocks WHERE first BETWEEN " IMPORT_RANGE(
                        "?1") " ORDER BY first",
                    "l", import);
    int64_t next = import << 32;
    bool ok = true;
    while (ok && query_row(&blocks)) {
        int64_t first = query_int(&blocks, 0);
        size_t size;
        const void *bytes = query_blob(&blocks, 1, &size);
        if (first < next || !response_block_unpack(first, bytes, size, scan->block))
            continue; /* its rows serve instead */
        ok = scan_rows(scan, next, first);
        for (int i = 0; ok && i < BLOCK_RESPONSES; i++)
            ok = pass_on(scan, &scan->block[i]);
        next = first + BLOCK_RESPONSES;
    }
    return query_finish(&blocks, scan->error) && ok && scan_rows(scan, next, (import + 1) << 32);
}

bool responses_scan(Workspace *workspace, int64_t dataset, ResponseVisitor *visit, void *context,
                    Progress *progress, Error *error) {
    Scan scan = {workspace, visit, context, progress, .error = error};
    int code = sqlite3_create_function(workspace->db, "visit", 7, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                       &scan, NULL, visit_row, visit_end);
    if (code != SQLITE_OK)
        return query_failure(workspace, code, error);
    if (!(scan.block = malloc(BLOCK_RESPONSES * sizeof *scan.block)))
        return error_memory(error);
    Query imports = query_start(
        workspace, "SELECT id FROM imports WHERE dataset = ? AND published ORDER BY place, id", "l",
        dataset);
    bool ok = true;
    while (ok && query_row(&imports))
        ok = scan_import(&scan, query_int(&imports, 0));
    free(scan.block);
    return query_finish(&imports, error) && ok;
}

typedef struct {
    const Catalog *catalog;
    const int *rank;
} Ranking;

static void give_rank(sqlite3_context *call, int count, sqlite3_value **values) {
    const Ranking *ranking = sqlite3_user_data(call);
    int student = catalog_student_numbered(ranking->catalog, sqlite3_value_int(values[count - 1]));
    sqlite3_result_int(call, student < 0 ? -1 : ranking->rank[student]);
}

bool responses_scan_ranked(Workspace *workspace, int64_t dataset, const Catalog *catalog,
                           const int *rank, ResponseVisitor *visit, void *context,
                           Progress *progress, Error *error) {
    Ranking ranking = {catalog, rank};
    int code = sqlite3_create_function(workspace->db, "turn", 1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                       &ranking, give_rank, NULL, NULL);
    if (code != SQLITE_OK)
        return query_failure(workspace, code, error);
    Query rows = query_start(workspace,
                             "SELECT " COLUMNS " FROM dataset_responses WHERE dataset = ?"
                             " ORDER BY turn(student), place, id",
                             "l", dataset);
    bool ok = true;
    for (int64_t done = 0; ok && query_row(&rows); done++) {
        Response response = {query_int(&rows, 0),
                             (int)query_int(&rows, 1),
                             (int)query_int(&rows, 2),
                             query_int(&rows, 3),
                             query_real(&rows, 4),
                             query_real(&rows, 5),
                             query_real(&rows, 6),
                             -1,
                             false,
                             NAN,
                             NAN,
                             NAN};
        ok = visit(context, &response, error) &&
             (done & 0xFFFF || progress_update(progress, done, error));
    }
    return query_finish(&rows, error) && ok;
}

static bool put(Workspace *workspace, int64_t dataset, const Response *response, bool removed,
                Error *error) {
    int64_t id = response->id, held = -1;
    if (!query_integer(
            workspace, &held, error,
            "SELECT EXISTS (SELECT 1 FROM responses WHERE id = ?2)"
            " FROM imports JOIN students USING (dataset)"
            " WHERE dataset = ?1 AND imports.id = ?2 >> 32 AND published AND number = ?3",
            "lli", dataset, id, response->student))
        return false;
    if (held < 0)
        return error_set(error, _("the response is no longer in the dataset"));
    int64_t added = !removed - held;
    /* Not REPLACE, which would pass over the trigger that drops the response's block. */
    return query_run(workspace, error, "DELETE FROM responses WHERE id = ?", "l", id) &&
           (removed ||
            query_run(workspace, error, "INSERT INTO responses VALUES (?, ?, ?, ?, ?, ?, ?)",
                      "liiiddd", id, response->student, response->question, response->correct,
                      response->time, response->points, response->maximum)) &&
           query_run(workspace, error,
                     "UPDATE imports SET responses = responses + ? WHERE id = ? >> 32", "ll", added,
                     id) &&
           datasets_changed(workspace, dataset, added, error);
}

bool responses_put(Workspace *workspace, int64_t dataset, const Response *response, bool removed,
                   Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, put(workspace, dataset, response, removed, error), error);
}
