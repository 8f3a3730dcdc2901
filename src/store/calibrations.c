#include "store/calibrations.h"

#include "store/query.h"
#include "store/schema.h"

const char CALIBRATION_SCHEMA[] =
    "CREATE TABLE calibrations (dataset INTEGER PRIMARY KEY, revision INTEGER NOT NULL,"
    "  image BLOB NOT NULL);"
    "CREATE TRIGGER forget_calibration AFTER DELETE ON datasets"
    "  BEGIN DELETE FROM calibrations WHERE dataset = old.id; END;";

bool calibrations_load(Workspace *workspace, int64_t dataset, int64_t revision, Arena *arena,
                       void **image, size_t *size, Error *error) {
    *image = NULL;
    Query query =
        query_start(workspace, "SELECT image FROM calibrations WHERE dataset = ? AND revision = ?",
                    "ll", dataset, revision);
    const void *stored = query_row(&query) ? query_blob(&query, 0, size) : NULL;
    if (stored)
        *image = arena_copy(arena, stored, *size);
    return query_finish(&query, error) && arena_ok(arena, error);
}

bool calibrations_save(Workspace *workspace, int64_t dataset, int64_t revision, const void *image,
                       size_t size, Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         query_run(workspace, error,
                                   "REPLACE INTO calibrations SELECT id, revision, ? FROM datasets"
                                   " WHERE id = ? AND revision = ?",
                                   "bll", image, size, dataset, revision),
                         error);
}
