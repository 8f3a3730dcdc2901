#include "store/query.h"

#include "base/i18n.h"

#include <math.h>
#include <stdarg.h>

static bool healthy(const Query *query) {
    return query->code == SQLITE_OK || query->code == SQLITE_ROW;
}

static int bind_value(sqlite3_stmt *statement, int place, char type, va_list *values) {
    switch (type) {
    case 'i':
        return sqlite3_bind_int(statement, place, va_arg(*values, int));
    case 'l':
        return sqlite3_bind_int64(statement, place, va_arg(*values, int64_t));
    case 'd':
        return sqlite3_bind_double(statement, place, va_arg(*values, double));
    case 't':
        return sqlite3_bind_text(statement, place, va_arg(*values, const char *), -1,
                                 SQLITE_STATIC);
    case 'b': {
        const void *bytes = va_arg(*values, const void *);
        return sqlite3_bind_blob64(statement, place, bytes, va_arg(*values, size_t), SQLITE_STATIC);
    }
    default:
        return SQLITE_MISUSE;
    }
}

static void bind_values(Query *query, const char *types, va_list *values) {
    int places = sqlite3_bind_parameter_count(query->statement);
    for (int i = 0; types[i] && i < places && healthy(query); i++)
        query->code = bind_value(query->statement, i + 1, types[i], values);
}

static Query prepare(Workspace *workspace, const char *sql, const char *types, va_list *values) {
    Query query = {.workspace = workspace};
    query.code = sqlite3_prepare_v2(workspace->db, sql, -1, &query.statement, NULL);
    bind_values(&query, types, values);
    return query;
}

Query query_start(Workspace *workspace, const char *sql, const char *types, ...) {
    va_list values;
    va_start(values, types);
    Query query = prepare(workspace, sql, types, &values);
    va_end(values);
    return query;
}

bool query_repeat(Query *query, const char *types, ...) {
    va_list values;
    va_start(values, types);
    bind_values(query, types, &values);
    va_end(values);
    query_row(query);
    if (query->code == SQLITE_DONE)
        query->code = sqlite3_reset(query->statement);
    return healthy(query);
}

void query_again(Query *query, const char *types, ...) {
    if (query->code == SQLITE_ROW || query->code == SQLITE_DONE)
        query->code = sqlite3_reset(query->statement);
    va_list values;
    va_start(values, types);
    bind_values(query, types, &values);
    va_end(values);
}

bool query_row(Query *query) {
    if (healthy(query))
        query->code = sqlite3_step(query->statement);
    return query->code == SQLITE_ROW;
}

bool query_finish(Query *query, Error *error) {
    bool ok = healthy(query) || query->code == SQLITE_DONE ||
              query_failure(query->workspace, query->code, error);
    sqlite3_finalize(query->statement);
    query->statement = NULL;
    return ok;
}

int64_t query_int(const Query *query, int column) {
    return sqlite3_column_int64(query->statement, column);
}

bool query_is_null(const Query *query, int column) {
    return sqlite3_column_type(query->statement, column) == SQLITE_NULL;
}

double query_real(const Query *query, int column) {
    return query_is_null(query, column) ? NAN : sqlite3_column_double(query->statement, column);
}

/* SQLite gives NULL both for an empty value and when it runs out of memory. */
static const void *checked(Query *query, const void *value) {
    if (!value && sqlite3_errcode(query->workspace->db) == SQLITE_NOMEM)
        query->code = SQLITE_NOMEM;
    return value ? value : "";
}

const char *query_text(Query *query, int column) {
    return checked(query, sqlite3_column_text(query->statement, column));
}

const char *query_copy(Query *query, int column, Arena *arena) {
    return query_is_null(query, column) ? NULL : arena_text(arena, query_text(query, column));
}

const void *query_blob(Query *query, int column, size_t *size) {
    const void *bytes = sqlite3_column_blob(query->statement, column);
    *size = bytes ? sqlite3_column_bytes(query->statement, column) : 0;
    return checked(query, bytes);
}

bool query_run(Workspace *workspace, Error *error, const char *sql, const char *types, ...) {
    va_list values;
    va_start(values, types);
    Query query = prepare(workspace, sql, types, &values);
    va_end(values);
    while (query_row(&query)) {
    }
    return query_finish(&query, error);
}

bool query_integer(Workspace *workspace, int64_t *value, Error *error, const char *sql,
                   const char *types, ...) {
    va_list values;
    va_start(values, types);
    Query query = prepare(workspace, sql, types, &values);
    va_end(values);
    if (query_row(&query))
        *value = query_int(&query, 0);
    return query_finish(&query, error);
}

bool query_script(Workspace *workspace, const char *sql, Error *error) {
    int code = sqlite3_exec(workspace->db, sql, NULL, NULL, NULL);
    return code == SQLITE_OK || query_failure(workspace, code, error);
}

bool query_failure(Workspace *workspace, int code, Error *error) {
    const char *reason = sqlite3_errmsg(workspace->db);
    switch (code & 0xff) {
    case SQLITE_NOMEM:
        return error_memory(error);
    case SQLITE_NOTADB:
        reason = _("this is not a ktlab workspace; choose another with --db FILE");
        break;
    case SQLITE_CORRUPT:
        reason = _("the workspace is damaged; restore it from a backup");
        break;
    case SQLITE_FULL:
        reason = _("the disk is full; free some space and try again");
        break;
    case SQLITE_IOERR:
        reason = _("the disk refused to read or write; check its free space and try again");
        break;
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
        reason = _("the workspace or its folder is not writable; open it with --read-only, or copy "
                   "it to a folder that is");
        break;
    case SQLITE_BUSY:
        reason = _("another program has locked the workspace; close it and try again");
        break;
    default:
        break;
    }
    return error_set(error, "%s: %s", workspace->path, reason);
}
