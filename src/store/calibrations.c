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
    Query query = query_start(
        workspace, "SELECT length(image) FROM calibrations WHERE dataset = ? AND revision = ?",
        "ll", dataset, revision);
    *size = query_row(&query) ? (size_t)query_int(&query, 0) : 0;
    /* Straight into place, where selecting it would copy it twice. The open query holds the row. */
    if (*size && (*image = arena_reserve(arena, *size, 1))) {
        sqlite3_blob *blob;
        query.code =
            sqlite3_blob_open(workspace->db, "main", "calibrations", "image", dataset, 0, &blob);
        if (query.code == SQLITE_OK)
            query.code = sqlite3_blob_read(blob, *image, (int)*size, 0);
        sqlite3_blob_close(blob);
    }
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
