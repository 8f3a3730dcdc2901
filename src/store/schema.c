#include "store/schema.h"

#include "base/buffer.h"
#include "base/i18n.h"
#include "store/query.h"

#include <stdio.h>

enum { APPLICATION_ID = 0x6b746c62 /* "ktlb" */ };

/* Each script brings a file to `version`. A released one never changes: a new format is a new
 * row, and new files are made by running them all. */
static const struct {
    int version;
    const char *script;
} MIGRATIONS[] = {
    {1, DATASET_SCHEMA},
    {1, RUN_SCHEMA},
    {1, LABEL_SCHEMA},
    {1, INSIGHT_SCHEMA},
};

#define CURRENT_VERSION (MIGRATIONS[COUNT_OF(MIGRATIONS) - 1].version)

static bool read_version(Workspace *workspace, int64_t *version, Error *error) {
    *version = 0;
    return query_integer(workspace, version, error, "PRAGMA user_version", "");
}

bool schema_check(Workspace *workspace, Error *error) {
    int64_t application = 0, tables = 0, version = 0;
    if (!workspace_begin_read(workspace, error))
        return false;
    bool ok = query_integer(workspace, &application, error, "PRAGMA application_id", "") &&
              query_integer(workspace, &tables, error, "SELECT count(*) FROM sqlite_schema", "") &&
              read_version(workspace, &version, error);
    if (!workspace_end(workspace, ok, error))
        return false;
    if (application != APPLICATION_ID && (application || tables || version))
        return query_failure(workspace, SQLITE_NOTADB, error);
    if (version > CURRENT_VERSION)
        return error_set(error,
                         _("%s: this workspace has format %d and this ktlab reads up to %d; "
                           "install a newer ktlab"),
                         workspace->path, (int)version, CURRENT_VERSION);
    return true;
}

static bool migrate(Workspace *workspace, Error *error) {
    int64_t version; /* read again: another process may have got here first */
    if (!read_version(workspace, &version, error))
        return false;
    for (int i = 0; i < COUNT_OF(MIGRATIONS); i++)
        if (MIGRATIONS[i].version > version &&
            !query_script(workspace, MIGRATIONS[i].script, error))
            return false;
    char stamp[80];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, CURRENT_VERSION);
    return query_script(workspace, stamp, error);
}

bool schema_upgrade(Workspace *workspace, Error *error) {
    int64_t version;
    if (!read_version(workspace, &version, error))
        return false;
    if (version == CURRENT_VERSION)
        return true;
    if (!query_take_turn(workspace, error))
        return false;
    bool ok = query_script(workspace, "PRAGMA journal_mode = WAL", error);
    query_end_turn(workspace);
    return ok && workspace_begin(workspace, error) &&
           workspace_end(workspace, migrate(workspace, error), error);
}
