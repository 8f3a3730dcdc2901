/* Stored responses: scanning a dataset's, and writing some. Here a Response's student and question
 * are their stored numbers. */
#pragma once

#include "store/catalog.h"

/* For SQL: the bounds of an import's response ids, to follow BETWEEN; a Response's columns; and a
 * place for each of their values. */
#define IMPORT_RANGE(import) import " << 32 AND (" import " << 32) + 4294967295"
#define RESPONSE_SQL_NAME(name, type, item, none, format) ", " #name
#define RESPONSE_SQL_PLACE(name, type, item, none, format) ", ?"
#define RESPONSE_SQL "id, student, question, correct" RESPONSE_FIELDS(RESPONSE_SQL_NAME)
#define RESPONSE_SQL_PLACES "?, ?, ?, ?" RESPONSE_FIELDS(RESPONSE_SQL_PLACE)
enum { RESPONSE_SQL_FIXED = 4, RESPONSE_SQL_COUNT = RESPONSE_SQL_FIXED + RESPONSE_FIELD_COUNT };

typedef ARRAY(Response) ResponseRows;
typedef bool ResponseVisitor(void *context, const Response *response, Error *error);

/* Finds the response's student and question in the catalog. */
bool responses_locate(const Catalog *catalog, const Response *response, int *student, int *question,
                      Error *error);

/* Visits a dataset's responses in the order of import, counting them on the progress. */
bool responses_scan(Workspace *workspace, int64_t dataset, ResponseVisitor *visit, void *context,
                    Progress *progress, Error *error);

/* Visits them student by student. `rank` gives each of the catalog's students' turn. */
bool responses_scan_ranked(Workspace *workspace, int64_t dataset, const Catalog *catalog,
                           const int *rank, ResponseVisitor *visit, void *context,
                           Progress *progress, Error *error);

/* ---- for store/ alone ---- */

struct Query;

/* Once for each connection, before any scan. */
bool responses_prepare(Workspace *workspace, Error *error);

/* Visits the responses of the imports whose ids the query gives, and finishes the query. */
bool responses_scan_imports(struct Query *imports, ResponseVisitor *visit, void *context,
                            Progress *progress, Error *error);

/* The row's columns from `first` on are RESPONSE_SQL. */
Response responses_read_row(const struct Query *row, int first);

/* Runs a statement whose values are RESPONSE_SQL_PLACES, and then any that are bound already. */
bool responses_write_row(struct Query *statement, const Response *response);

/* In the caller's transaction, adds the rows and their blocks under the ids from `first` on, which
 * must start a block. It keeps no count and no index. */
bool responses_insert(Workspace *workspace, int64_t first, const ResponseRows *rows, Error *error);

/* In the caller's transaction, stores each response under its id, whether or not there is one, or
 * with a `question` of -1 removes it. Keeps the imports' counts and the students' index. */
bool responses_store(Workspace *workspace, int64_t dataset, const Response *responses, size_t count,
                     Error *error);
