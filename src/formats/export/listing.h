/* Responses as people read them: listing some of a dataset's. */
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
    LISTING_CHOICE,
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
    bool anonymous;  /* students' ids and names are not searched, and their order tells nothing */
    bool pseudonyms; /* likewise, and they are replaced */
    size_t most;     /* 0 for all */

    /* The result. `responses` is kept only under a limit; free its items. */
    ARRAY(Response) responses;
    bool more;
} Search;

/* Adds the columns, and a row for each match in the order of import. */
bool listing_search(Workspace *workspace, int64_t dataset, Search *search, Table *table,
                    Progress *progress, Error *error);
