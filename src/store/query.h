/* SQL statements, for store/ alone. A Query remembers its first failure, so only
 * query_finish needs checking.
 *
 * `types` has a letter for each `?`: i int, l int64_t, d double (NaN is NULL),
 * t text (NULL is NULL), b a pointer and a size_t. Text and blobs are not copied.
 * Values beyond the statement's last `?` are passed over. */
#pragma once

#include "base/arena.h"
#include "store/workspace.h"

#include <sqlite3.h>
#include <stddef.h>

typedef struct Query {
    Workspace *workspace;
    sqlite3_stmt *statement;
    int code;
} Query;

Query query_start(Workspace *workspace, const char *sql, const char *types, ...);

/* Runs a statement that returns no rows once more, with new values. */
bool query_repeat(Query *query, const char *types, ...);

/* Starts a statement that returns rows again, with new values. */
void query_again(Query *query, const char *types, ...);

/* Steps to the next row; false at the end or after a failure. */
bool query_row(Query *query);
bool query_finish(Query *query, Error *error);

int64_t query_int(const Query *query, int column);
double query_real(const Query *query, int column);              /* NaN for NULL */
const char *query_text(Query *query, int column);               /* "" for NULL */
const void *query_blob(Query *query, int column, size_t *size); /* valid until the next row */
const char *query_copy(Query *query, int column, Arena *arena); /* NULL for NULL */
bool query_is_null(const Query *query, int column);

/* Runs one statement to its end. */
bool query_run(Workspace *workspace, Error *error, const char *sql, const char *types, ...);

/* Reads the first column of the first row; without a row, `value` is left alone. */
bool query_integer(Workspace *workspace, int64_t *value, Error *error, const char *sql,
                   const char *types, ...);

/* Runs several statements that take no values. */
bool query_script(Workspace *workspace, const char *sql, Error *error);

/* Explains an SQLite result code to the user. Always false. */
bool query_failure(Workspace *workspace, int code, Error *error);

/* The writers' lock alone, for statements that cannot run inside a transaction. */
bool query_take_turn(Workspace *workspace, Error *error);
void query_end_turn(Workspace *workspace);
