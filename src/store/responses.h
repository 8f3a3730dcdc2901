/* Stored responses: scanning a dataset's, finding some, and correcting one. */
#pragma once

#include "base/arena.h"
#include "base/progress.h"
#include "store/workspace.h"

/* For SQL: the bounds of an import's response ids, to follow BETWEEN. */
#define IMPORT_RANGE(import) import " << 32 AND (" import " << 32) + 4294967295"

typedef struct {
    int student, question; /* their stored numbers */
    bool correct;
    double time, points, maximum; /* NaN where there is none */
} Response;

typedef bool ResponseVisitor(void *context, const Response *response, Error *error);

/* Visits a dataset's responses in the order of import, counting them on the progress from
 * `done`. Without `marks`, only the student and question are read, which is faster. */
bool responses_scan(Workspace *workspace, int64_t dataset, bool marks, ResponseVisitor *visit,
                    void *context, Progress *progress, int64_t done, Error *error);
