/* The large values that belong to runs: weights, checkpoints and pre-training. */
#include "base/numeric.h"
#include "store/query.h"
#include "store/runs.h"

enum { PART_SIZE = 4 << 20, MOST_PRETRAINED = 512 << 20 };

static bool read_parts(Query query, Buffer *bytes, Error *error) {
    buffer_truncate(bytes, 0);
    while (query_row(&query)) {
        size_t size;
        const void *part = query_blob(&query, 0, &size);
        buffer_add(bytes, part, size);
    }
    return query_finish(&query, error) && buffer_ok(bytes, error);
}

bool runs_put_weights(Workspace *workspace, int64_t run, WeightsKind kind, const void *bytes,
                      size_t size, Error *error) {
    if (!workspace_begin(workspace, error))
        return false;
    bool ok =
        query_run(workspace, error, "DELETE FROM run_weights WHERE run = ? AND checkpoint = ?",
                  "li", run, kind);
    for (size_t at = 0; ok && at < size; at += PART_SIZE)
        ok = query_run(workspace, error, "INSERT INTO run_weights VALUES (?, ?, ?, ?)", "liib", run,
                       kind, (int)(at / PART_SIZE), (const char *)bytes + at,
                       MIN(size - at, (size_t)PART_SIZE));
    return workspace_end(workspace, ok, error);
}

bool runs_get_weights(Workspace *workspace, int64_t run, WeightsKind kind, Buffer *bytes,
                      Error *error) {
    const char *sql =
        "SELECT bytes FROM run_weights WHERE run = ? AND checkpoint = ? ORDER BY part";
    return read_parts(query_start(workspace, sql, "li", run, kind), bytes, error);
}

bool runs_put_pretrained(Workspace *workspace, int64_t dataset, const char *key, const void *bytes,
                         size_t size, Error *error) {
    const char *sql = "REPLACE INTO pretrained SELECT id, ?, ? FROM datasets WHERE id = ?";
    return size > MOST_PRETRAINED ||
           (workspace_begin(workspace, error) &&
            workspace_end(workspace,
                          query_run(workspace, error, sql, "tbl", key, bytes, size, dataset),
                          error));
}

bool runs_get_pretrained(Workspace *workspace, int64_t dataset, const char *key, Buffer *bytes,
                         Error *error) {
    const char *sql = "SELECT bytes FROM pretrained WHERE dataset = ? AND key = ?";
    return read_parts(query_start(workspace, sql, "lt", dataset, key), bytes, error);
}
