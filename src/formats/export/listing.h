/* Responses as people read them: listing some of a dataset's, and correcting one. */
#pragma once

#include "base/table.h"
#include "store/datasets.h"
#include "store/responses.h"

enum {
    LISTING_STUDENT,
    LISTING_NAME,
    LISTING_QUESTION,
    LISTING_CONCEPTS,
    LISTING_CORRECT,
    LISTING_POINTS,
    LISTING_TIME,
    LISTING_COLUMNS,
};

void listing_columns(Table *table);

/* `student` and `question` are indexes in the catalog. */
void listing_add(Table *table, const Catalog *catalog, int student, int question,
                 const Response *response);

/* Appends the question's concepts, as the native table lists them. */
void listing_add_concepts(Buffer *out, const Catalog *catalog, int question);

typedef struct {
    const char *student, *question; /* exact ids; NULL for any */
    /* Each is somewhere in the student's id, name or class, or the question's id, text or
     * concepts; or is "right" or "wrong". NULL for none. */
    const char *words;
    bool anonymous; /* students' ids and names are not searched */
    size_t most;    /* 0 for all */

    /* The result. `responses` is kept only under a limit; free its items. */
    ARRAY(Response) responses;
    bool more;
} Search;

/* Adds the columns, and a row for each match in the order of import. */
bool listing_search(Workspace *workspace, int64_t dataset, Search *search, Table *table,
                    Progress *progress, Error *error);

/* Gives the response a typed mark, and stores it. A blank or "absent" removes the response. */
bool listing_correct(Workspace *workspace, const Dataset *dataset, Response response,
                     const char *mark, Error *error);

/* Replaces a question's concepts with a list as the native table has it. */
bool listing_set_concepts(Workspace *workspace, int64_t dataset, const char *question,
                          const char *list, bool predicted, Error *error);
