#include "store/schema.h"

#include "base/buffer.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "data/response.h"
#include "store/query.h"

#include <stdio.h>

enum { APPLICATION_ID = 0x6b746c62 /* "ktlb" */ };

/* The format that brought the newest of a response's fields: a union is as large as its largest. */
#define FIELD_FORMAT(name, type, item, none, format) char name[format];
enum { RESPONSE_FORMAT = sizeof(union {RESPONSE_FIELDS(FIELD_FORMAT)}) };

/* A released step never changes: a new format is a new row, and new files are made by running
 * them all. */
static const Migration MIGRATIONS[] = {
    {1, .script = DATASET_SCHEMA},
    {1, .script = RUN_SCHEMA},
    {1, .script = LABEL_SCHEMA},
    {1, .script = INSIGHT_SCHEMA},
    {2, .run = schema_widen_responses},
    {2, .script = DATASET_SCHEMA_2},
    {2, .run = schema_index_students},
    {2, .script = RUN_SCHEMA_2},
    {2, .script = LABEL_SCHEMA_2},
    {2, .script = CALIBRATION_SCHEMA},
    {RESPONSE_FORMAT, .run = schema_add_response_fields},
};

static int highest_version(const Migration *steps, int count) {
    int highest = 0;
    for (int i = 0; i < count; i++)
        highest = MAX(highest, steps[i].version);
    return highest;
}

#define CURRENT_VERSION highest_version(MIGRATIONS, COUNT_OF(MIGRATIONS))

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
    return schema_check_version(workspace, error);
}

bool schema_check_version(Workspace *workspace, Error *error) {
    int64_t version;
    return read_version(workspace, &version, error) &&
           (version <= CURRENT_VERSION ||
            error_set(error,
                      _("%s: this workspace has format %d and this ktlab reads up to %d; "
                        "install a newer ktlab"),
                      workspace->path, (int)version, CURRENT_VERSION));
}

static bool run_steps(Workspace *workspace, const Migration *steps, int count, Error *error) {
    int64_t version; /* read in the transaction: another process may have got here first */
    if (!read_version(workspace, &version, error))
        return false;
    for (int i = 0; i < count; i++)
        if (steps[i].version > version &&
            !(steps[i].script ? query_script(workspace, steps[i].script, error)
                              : steps[i].run(workspace, error)))
            return false;
    char stamp[80];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, highest_version(steps, count));
    return query_script(workspace, stamp, error);
}

bool schema_migrate(Workspace *workspace, const Migration *steps, int count, Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, run_steps(workspace, steps, count, error), error);
}

bool schema_is_current(Workspace *workspace, bool *current, Error *error) {
    int64_t version;
    bool ok = read_version(workspace, &version, error);
    *current = version == CURRENT_VERSION;
    return ok;
}

bool schema_upgrade(Workspace *workspace, Error *error) {
    return schema_migrate(workspace, MIGRATIONS, COUNT_OF(MIGRATIONS), error);
}
