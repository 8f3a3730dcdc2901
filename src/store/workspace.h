/* The one SQLite file that holds datasets, runs and labels.
 * A Workspace belongs to one thread; a job opens its own from the same path. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct Workspace {
    char *path;
    bool read_only;
    struct sqlite3 *db; /* for store/ alone */
    struct Scan *scan;  /* likewise: the scan of responses that is reading rows */
    int lock_fd;
    int depth; /* of nested transactions */
} Workspace;

/* Creates the file when it is missing and not `read_only`, and migrates an older format.
 * Under `read_only`, an older file stays as it is, and is seen as it was when opened. */
Workspace *workspace_open(const char *path, bool read_only, Error *error);
void workspace_close(Workspace *workspace);

/* Every write stands between these two, and is short: other writers wait for it.
 * workspace_end commits if `ok` and rolls back if not, and returns whether it committed:
 *     return workspace_begin(w, error) && workspace_end(w, write(w, error), error);
 * Pairs nest; the outermost decides. */
bool workspace_begin(Workspace *workspace, Error *error);
bool workspace_end(Workspace *workspace, bool ok, Error *error);

/* Like workspace_begin, for several reads that must see one state. Keeps nobody waiting. */
bool workspace_begin_read(Workspace *workspace, Error *error);

/* Changes whenever another connection has committed. */
int64_t workspace_version(Workspace *workspace);

/* A claim says that a live connection is working on something. It ends with the connection or
 * its process, however that ends, so unfinished and unclaimed work is known to be abandoned. */
typedef enum { CLAIM_DATASET = 1, CLAIM_RUN, CLAIM_OTHER } ClaimKind;

/* False when another connection holds it. */
bool workspace_claim(Workspace *workspace, ClaimKind kind, int64_t id);
void workspace_release(Workspace *workspace, ClaimKind kind, int64_t id);
bool workspace_claimed_elsewhere(Workspace *workspace, ClaimKind kind, int64_t id);
