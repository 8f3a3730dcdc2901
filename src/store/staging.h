/* An import on its way into a dataset. Responses are written, hidden, in short transactions, and
 * one commit publishes them all. Each file is a part. A thread of its own writes while a part is
 * open, so the caller must leave the workspace alone until the part ends. */
#pragma once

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

    /* Set by staging_end_part. */
    bool duplicate;    /* the dataset has this very part already */
    int64_t repeated;  /* responses dropped, since the dataset has them */
    int64_t corrected; /* those of them whose marks will replace the stored ones */
    int64_t replaced;  /* responses of an earlier copy of the assessment, which will go */
} StagedPart;

/* Claims the dataset and loads its catalog; without `append`, the name must be free.
 * A `pass` of 0 becomes the dataset's own; any other is the dataset's from now on. */
Staging *staging_open(Workspace *workspace, const char *name, bool append, double *pass,
                      Catalog *catalog, Progress *progress, Error *error);

bool staging_begin_part(Staging *staging, Error *error);
bool staging_add(Staging *staging, const Response *response, Error *error);

/* Sets a response aside on disk. staging_release visits them by student, order and arrival. */
bool staging_hold(Staging *staging, const Staged *staged, Error *error);
bool staging_release(Staging *staging, StagedVisitor *visit, void *context, Error *error);

/* Compares the part with what the dataset holds. */
bool staging_end_part(Staging *staging, StagedPart *part, Error *error);

/* Gives the dataset as it now is. */
bool staging_publish(Staging *staging, const Catalog *catalog, const char *report, Arena *arena,
                     Dataset *dataset, Error *error);

/* Discards whatever is not published. */
void staging_close(Staging *staging);
