#include "store/responses.h"

#include "base/i18n.h"
#include "store/datasets.h"
#include "store/query.h"
#include "store/response_blocks.h"
#include "store/student_index.h"

#include <math.h>
#include <stdlib.h>

typedef struct Scan {
    Workspace *workspace;
    ResponseVisitor *visit;
    void *context;
    Progress *progress;
    int64_t done;
    Error *error;
    bool failed;
    Response *block;
    Query rows, blocks;
} Scan;

bool responses_locate(const Catalog *catalog, const Response *response, int *student, int *question,
                      Error *error) {
    *student = catalog_student_numbered(catalog, response->student);
    *question = catalog_question_numbered(catalog, response->question);
    return (*student >= 0 && *question >= 0) ||
           error_set(error, _("the dataset has a response without a student or question; "
                              "restore the workspace from a backup"));
}

static Response from_values(sqlite3_value **values) {
#define FROM_VALUE(name, type, item, none, format)                                                 \
    .name = sqlite3_value_type(values[RESPONSE_SQL_FIXED + RESPONSE_FIELD_##name]) == SQLITE_NULL  \
                ? (type)(none)                                                                     \
                : (type)sqlite3_value_double(values[RESPONSE_SQL_FIXED + RESPONSE_FIELD_##name]),
    return (Response){sqlite3_value_int64(values[0]), sqlite3_value_int(values[1]),
                      sqlite3_value_int(values[2]), sqlite3_value_int(values[3]),
                      RESPONSE_FIELDS(FROM_VALUE)};
}

Response responses_read_row(const Query *row, int first) {
    sqlite3_value *values[RESPONSE_SQL_COUNT];
    for (int i = 0; i < RESPONSE_SQL_COUNT; i++)
        values[i] = sqlite3_column_value(row->statement, first + i);
    return from_values(values);
}

/* Binding a number cannot fail, and NaN becomes NULL. */
bool responses_write_row(Query *statement, const Response *response) {
    for (int field = 0; statement->statement && field < RESPONSE_FIELD_COUNT; field++)
        sqlite3_bind_double(statement->statement, RESPONSE_SQL_FIXED + field + 1,
                            response_get(response, field));
    return query_repeat(statement, "liii", response->id, response->student, response->question,
                        response->correct);
}

static bool pass_on(Scan *scan, const Response *response) {
    return scan->visit(scan->context, response, scan->error) &&
           (++scan->done & 0xFFFF || progress_update(scan->progress, scan->done, scan->error));
}

/* Rows reach an SQL function in half the time that stepping a statement takes. */
static void visit_row(sqlite3_context *call, int count, sqlite3_value **values) {
    Scan *scan = ((Workspace *)sqlite3_user_data(call))->scan;
    Response response = from_values(values);
    (void)count;
    scan->failed = !pass_on(scan, &response);
    if (scan->failed)
        sqlite3_result_error_code(call, SQLITE_ABORT);
}

static void visit_end(sqlite3_context *call) {
    sqlite3_result_null(call);
}

bool responses_prepare(Workspace *workspace, Error *error) {
    int code = sqlite3_create_function(workspace->db, "visit", RESPONSE_SQL_COUNT,
                                       SQLITE_UTF8 | SQLITE_DIRECTONLY, workspace, NULL, visit_row,
                                       visit_end);
    return code == SQLITE_OK || query_failure(workspace, code, error);
}

/* The ids from `first` up to `end`. */
static bool scan_rows(Scan *scan, int64_t first, int64_t end) {
    scan->workspace->scan = scan;
    if (first == end)
        return true;
    query_again(&scan->rows, "ll", first, end);
    return query_row(&scan->rows);
}

static bool scan_import(Scan *scan, int64_t import) {
    Query *blocks = &scan->blocks;
    query_again(blocks, "l", import);
    int64_t next = import << 32;
    bool ok = true;
    while (ok && query_row(blocks)) {
        int64_t first = query_int(blocks, 0);
        size_t size;
        const void *bytes = query_blob(blocks, 1, &size);
        if (first < next || !response_block_unpack(first, bytes, size, scan->block))
            continue; /* its rows serve instead */
        ok = scan_rows(scan, next, first);
        for (int i = 0; ok && i < BLOCK_RESPONSES; i++)
            ok = pass_on(scan, &scan->block[i]);
        next = first + BLOCK_RESPONSES;
    }
    return ok && blocks->code == SQLITE_DONE && scan_rows(scan, next, (import + 1) << 32);
}

bool responses_scan_imports(Query *imports, ResponseVisitor *visit, void *context,
                            Progress *progress, Error *error) {
    Workspace *workspace = imports->workspace;
    Scan scan = {workspace, visit, context, progress, .error = error};
    scan.block = malloc(BLOCK_RESPONSES * sizeof *scan.block);
    scan.rows = query_start(
        workspace, "SELECT visit(" RESPONSE_SQL ") FROM responses WHERE id >= ? AND id < ?", "");
    scan.blocks = query_start(workspace,
                              "SELECT first, packed FROM response_blocks"
                              " WHERE first BETWEEN " IMPORT_RANGE("?1") " ORDER BY first",
                              "");
    bool ok = scan.block || error_memory(error);
    while (ok && query_row(imports))
        ok = scan_import(&scan, query_int(imports, 0));
    free(scan.block);
    Error aborted; /* the visitor has said why */
    ok = query_finish(&scan.rows, scan.failed ? &aborted : error) && ok;
    ok = query_finish(&scan.blocks, error) && ok;
    return query_finish(imports, error) && ok;
}

bool responses_scan(Workspace *workspace, int64_t dataset, ResponseVisitor *visit, void *context,
                    Progress *progress, Error *error) {
    Query imports = query_start(
        workspace, "SELECT id FROM imports WHERE dataset = ? AND published ORDER BY place, id", "l",
        dataset);
    return responses_scan_imports(&imports, visit, context, progress, error);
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
                             "SELECT " RESPONSE_SQL " FROM dataset_responses WHERE dataset = ?"
                             " ORDER BY turn(student), place, id",
                             "l", dataset);
    bool ok = true;
    for (int64_t done = 0; ok && query_row(&rows); done++) {
        Response response = responses_read_row(&rows, 0);
        ok = visit(context, &response, error) &&
             (done & 0xFFFF || progress_update(progress, done, error));
    }
    return query_finish(&rows, error) && ok;
}

enum { REMOVE, INSERT, COUNT, STORE_STATEMENTS };

static bool store_one(Query *statements, int64_t dataset, const Response *response, Error *error) {
    Query *remove = &statements[REMOVE];
    query_again(remove, "l", response->id);
    int64_t student = query_row(remove) ? query_int(remove, 0) : -1;
    query_row(remove);
    bool kept = response->question >= 0;
    int gain = kept - (student >= 0);
    return remove->code == SQLITE_DONE &&
           (!kept || responses_write_row(&statements[INSERT], response)) &&
           (!gain || query_repeat(&statements[COUNT], "il", gain, response->id >> 32)) &&
           (!kept || student == response->student ||
            student_index_add(remove->workspace, dataset, response->student, response->id, error));
}

bool responses_store(Workspace *workspace, int64_t dataset, const Response *responses, size_t count,
                     Error *error) {
    static const char *const SQL[STORE_STATEMENTS] = {
        [REMOVE] = "DELETE FROM responses WHERE id = ? RETURNING student",
        [INSERT] = "INSERT INTO responses VALUES (" RESPONSE_SQL_PLACES ")",
        [COUNT] = "UPDATE imports SET responses = responses + ? WHERE id = ?",
    };
    Query statements[STORE_STATEMENTS];
    for (int i = 0; i < STORE_STATEMENTS; i++)
        statements[i] = query_start(workspace, SQL[i], "");
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = store_one(statements, dataset, &responses[i], error);
    for (int i = 0; i < STORE_STATEMENTS; i++)
        ok = query_finish(&statements[i], error) && ok;
    return ok;
}
