#include "store/responses.h"

#include "store/query.h"

#include <math.h>

typedef struct {
    ResponseVisitor *visit;
    void *context;
    Progress *progress;
    int64_t done;
    Error *error;
    bool failed;
} Scan;

static double real_or_nan(sqlite3_value *value) {
    return sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
}

/* Rows reach an SQL function in half the time that stepping a statement takes. */
static void visit_row(sqlite3_context *call, int count, sqlite3_value **values) {
    Scan *scan = sqlite3_user_data(call);
    Response response = {.student = sqlite3_value_int(values[0]),
                         .question = sqlite3_value_int(values[1])};
    if (count > 2) {
        response.correct = sqlite3_value_int(values[2]);
        response.time = real_or_nan(values[3]);
        response.points = real_or_nan(values[4]);
        response.maximum = real_or_nan(values[5]);
    }
    scan->failed =
        !scan->visit(scan->context, &response, scan->error) ||
        (!(++scan->done & 0xFFFF) && !progress_update(scan->progress, scan->done, scan->error));
    if (scan->failed)
        sqlite3_result_error_code(call, SQLITE_ABORT);
}

static void visit_end(sqlite3_context *call) {
    sqlite3_result_null(call);
}

bool responses_scan(Workspace *workspace, int64_t dataset, bool marks, ResponseVisitor *visit,
                    void *context, Progress *progress, int64_t done, Error *error) {
    Scan scan = {visit, context, progress, done, error, false};
    int code = sqlite3_create_function(workspace->db, "visit", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                       &scan, NULL, visit_row, visit_end);
    if (code != SQLITE_OK)
        return query_failure(workspace, code, error);
    const char *sql = marks ? "SELECT visit(student, question, correct, time, points, maximum)"
                              " FROM responses WHERE id BETWEEN " IMPORT_RANGE("?1")
                            : "SELECT visit(student, question)"
                              " FROM responses WHERE id BETWEEN " IMPORT_RANGE("?1");
    Query imports = query_start(
        workspace, "SELECT id FROM imports WHERE dataset = ? AND published ORDER BY place, id", "l",
        dataset);
    Error failure;
    bool ok = true;
    while (ok && query_row(&imports))
        ok = query_run(workspace, &failure, sql, "l", query_int(&imports, 0));
    if (!ok && !scan.failed)
        *error = failure;
    return query_finish(&imports, error) && ok;
}
