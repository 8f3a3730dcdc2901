/* Where each student's responses are, so that one student is read without a scan.
 *
 * An SQL index would cost an import a B-tree insertion for each response. This one has a row for
 * each student and import, which lists runs of consecutive ids. It may list ids that are gone or
 * are now someone else's, and readers pass over those, so only adding a response must tell it. */
#pragma once

#include "store/responses.h"

/* Collects rows for the index. Zeroed but for the first two members, it is ready. */
typedef struct {
    Workspace *workspace;
    int64_t dataset;
    ARRAY(struct StudentRuns) students; /* by number */
    ARRAY(int) touched;
    size_t bytes;
} IndexWriter;

/* Ids ascend from one call to the next, within an import. */
bool student_index_note(IndexWriter *writer, int student, int64_t id, Error *error);

/* Writes what was noted, in short transactions or in the caller's. */
bool student_index_flush(IndexWriter *writer, Error *error);
void student_index_free(IndexWriter *writer);

/* Each writes in the caller's transaction: one response, or a whole dataset's. */
bool student_index_add(Workspace *workspace, int64_t dataset, int student, int64_t id,
                       Error *error);
bool student_index_build(Workspace *workspace, int64_t dataset, Error *error);

/* Adds the student's responses to `rows`, in the order of a scan. Call it inside a transaction. */
bool student_index_read(Workspace *workspace, int64_t dataset, int student, ResponseRows *rows,
                        Error *error);
