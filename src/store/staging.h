/* An import on its way into a dataset. Responses are written, hidden, in short transactions, and
 * one commit publishes them all. Each file is a part. A thread of its own writes while a part is
 * open, so the caller must leave the workspace alone until the part ends. */
#pragma once

#include "base/table.h"
#include "data/marking.h"
#include "store/catalog.h"
#include "store/datasets.h"
#include "store/responses.h"

typedef struct Staging Staging;

/* A response with what is needed to sort it and to merge its repeats. */
typedef struct {
    Response response;
    double order;
    uint64_t concepts;
    int repeat;
} Staged;

typedef bool StagedVisitor(void *context, Staged *staged, Error *error);

typedef struct {
    const char *file, *assessment; /* the assessment is NULL unless the file is one */
    uint64_t fingerprint;          /* of what the file says */

    bool named; /* the user named the assessment, so it is no other under a corrected title */
    bool new_attempts; /* the user says that its rows without times are all new */

    /* Set by staging_end_part: it repeats an earlier part, but has no ids or title to be merged by.
     * Read the files again without it. */
    bool duplicate;
} StagedPart;

/* What an import will do to the dataset. Zeroed, it is empty. */
typedef struct {
    int64_t repeated;  /* rows that are responses which the dataset has */
    int64_t forgotten; /* rows left out, as their students were forgotten */
    int64_t corrected; /* stored marks that change */
    int64_t judged;    /* others that a new pass mark turns right or wrong */
    int64_t kept;      /* corrections by hand that stay */
    bool changes;      /* there is something to publish */
    bool asks;         /* a stored mark, title or date changes, so the user should agree first */
    Buffer notes;      /* all that in sentences, one a line; they name no student */
    Table marks;       /* the first marks that change: student, name, question, was, becomes */
} MergeReport;

void merge_report_free(MergeReport *report);

/* Claims the dataset and loads its catalog; without `append`, the name must be free.
 * A `pass` of 0 becomes the dataset's own; any other will hold for the whole dataset. */
Staging *staging_open(Workspace *workspace, const char *name, bool append, double *pass,
                      Catalog *catalog, Progress *progress, Error *error);

bool staging_begin_part(Staging *staging, Error *error);
bool staging_add(Staging *staging, const Response *response, Error *error);

/* Sets a response aside on disk. staging_release visits them by student, order and arrival. */
bool staging_hold(Staging *staging, const Staged *staged, Error *error);
bool staging_release(Staging *staging, StagedVisitor *visit, void *context, Error *error);

bool staging_end_part(Staging *staging, StagedPart *part, Error *error);

/* Once the files are read and the catalog is as they say: works out what will change, as
 * store/merge.h describes. It alters the catalog. The report must last until the staging closes. */
bool staging_merge(Staging *staging, KeyMatcher *matches, MergeReport *report, Error *error);

/* Makes those changes, as one change in the dataset's history, and gives the dataset as it now is.
 */
bool staging_publish(Staging *staging, const char *report, Arena *arena, Dataset *dataset,
                     Error *error);

/* Discards whatever is not published. */
void staging_close(Staging *staging);
