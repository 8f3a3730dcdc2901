/* Stored responses: scanning a dataset's, and changing one. */
#pragma once

#include "store/catalog.h"

/* For SQL: the bounds of an import's response ids, to follow BETWEEN. */
#define IMPORT_RANGE(import) import " << 32 AND (" import " << 32) + 4294967295"

/* Here a Response's student and question are their stored numbers. */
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

/* Stores a response's mark, or with `removed` takes the response out; putting one back is storing
 * it again. Fails when its student or its import has gone. */
bool responses_put(Workspace *workspace, int64_t dataset, const Response *response, bool removed,
                   Error *error);
