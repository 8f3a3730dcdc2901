#include "store/staging.h"

#include "base/i18n.h"
#include "base/job.h"
#include "base/numeric.h"
#include "store/overlap.h"
#include "store/query.h"
#include "store/response_blocks.h"

#include <stdlib.h>

enum {
    ROWS_A_TRANSACTION = 32 * BLOCK_RESPONSES,
    ROWS_A_STATEMENT = 64,
    VALUES_A_ROW = 7,
    STEPS_A_LOOK = 100000
};

typedef ARRAY(Response) ResponseRows;

struct Staging {
    Workspace *workspace;
    const char *name;
    bool append;
    double *pass;
    Progress *progress;
    int64_t dataset, import;
    int64_t written; /* of this part */
    ResponseRows waiting, writing;
    Job writer; /* while it is busy, it alone uses the workspace, `writing` and `written` */
    bool writer_busy, releasing;
    ARRAY(Staged) held;
    bool holding;
};

static bool name_is_free(Staging *staging, Error *error) {
    bool exists;
    return datasets_exists(staging->workspace, staging->name, &exists, error) &&
           (!exists || error_set(error,
                                 _("there is already a dataset '%s'; choose another name, or add "
                                   "to it with --append"),
                                 staging->name));
}

/* The claim is taken before the commit, so that no sweep sees the dataset unclaimed. */
static bool create_hidden(Staging *staging, Error *error) {
    Dataset dataset = {.name = staging->name};
    bool ok = name_is_free(staging, error) &&
              query_integer(staging->workspace, &dataset.id, error,
                            "INSERT INTO datasets DEFAULT VALUES RETURNING id", "") &&
              datasets_claim(staging->workspace, &dataset, error);
    staging->dataset = dataset.id;
    return ok;
}

static bool load_existing(Staging *staging, Catalog *catalog, Error *error) {
    Workspace *workspace = staging->workspace;
    Dataset dataset;
    if (!datasets_take(workspace, staging->name, &catalog->storage, &dataset, error))
        return false;
    staging->dataset = dataset.id;
    *staging->pass = *staging->pass ? *staging->pass : dataset.pass;
    return datasets_sweep_claimed(workspace, dataset.id, staging->progress, error) &&
           workspace_begin_read(workspace, error) &&
           workspace_end(workspace, catalog_load(workspace, dataset.id, catalog, error), error);
}

Staging *staging_open(Workspace *workspace, const char *name, bool append, double *pass,
                      Catalog *catalog, Progress *progress, Error *error) {
    Staging *staging = malloc(sizeof *staging);
    if (!staging) {
        error_memory(error);
        return NULL;
    }
    *staging = (Staging){workspace, name, append, pass, .progress = progress};
    if (datasets_sweep(workspace, progress, error) && overlap_prepare(workspace, error) &&
        (append ? load_existing(staging, catalog, error)
                : workspace_begin(workspace, error) &&
                      workspace_end(workspace, create_hidden(staging, error), error)))
        return staging;
    staging_close(staging);
    return NULL;
}

bool staging_begin_part(Staging *staging, Error *error) {
    Workspace *workspace = staging->workspace;
    staging->written = 0;
    return workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         query_integer(workspace, &staging->import, error,
                                       "INSERT INTO imports (dataset, place)"
                                       " SELECT ?, coalesce(max(id), 0) + 1 FROM imports"
                                       " RETURNING id",
                                       "l", staging->dataset),
                         error);
}

/* Binding a number cannot fail, and NaN becomes NULL. An id of 0 is left to SQLite. */
static void bind_response(sqlite3_stmt *statement, int row, int64_t id, const Response *response) {
    int at = row * VALUES_A_ROW;
    if (id)
        sqlite3_bind_int64(statement, ++at, id);
    else
        sqlite3_bind_null(statement, ++at);
    sqlite3_bind_int(statement, ++at, response->student);
    sqlite3_bind_int(statement, ++at, response->question);
    sqlite3_bind_int(statement, ++at, response->correct);
    sqlite3_bind_double(statement, ++at, response->time);
    sqlite3_bind_double(statement, ++at, response->points);
    sqlite3_bind_double(statement, ++at, response->maximum);
}

/* Writes the responses from `*done` on, `rows` to a statement, while that many are left. */
static bool insert_rows(Staging *staging, size_t *done, int rows, Error *error) {
    int64_t last = 0; /* the id after it is SQLite's own choice, which saves a search */
    if (!query_integer(staging->workspace, &last, error, "SELECT max(id) FROM responses", ""))
        return false;
    Buffer sql = {0};
    buffer_add_text(&sql, "INSERT OR FAIL INTO responses VALUES (?, ?, ?, ?, ?, ?, ?)");
    for (int row = 1; row < rows; row++)
        buffer_add_text(&sql, ", (?, ?, ?, ?, ?, ?, ?)");
    if (!buffer_ok(&sql, error)) {
        buffer_free(&sql);
        return false;
    }
    Query insert = query_start(staging->workspace, sql.bytes, "");
    for (bool ok = insert.statement; ok && *done + rows <= staging->writing.count;) {
        for (int row = 0; row < rows; row++) {
            int64_t id = (staging->import << 32) + ++staging->written;
            bind_response(insert.statement, row, id == last + 1 ? 0 : id,
                          &staging->writing.items[(*done)++]);
            last = MAX(last, id);
        }
        ok = query_repeat(&insert, "");
    }
    buffer_free(&sql);
    return query_finish(&insert, error);
}

static bool insert_writing(void *context, Progress *progress, Error *error) {
    (void)progress;
    Staging *staging = context;
    Workspace *workspace = staging->workspace;
    if (staging->written + (int64_t)staging->writing.count > UINT32_MAX)
        return error_set(error, _("one file may hold 4 billion responses at most; split it"));
    size_t done = 0;
    int64_t first = (staging->import << 32) + staging->written + 1;
    return workspace_begin(workspace, error) &&
           workspace_end(
               workspace,
               insert_rows(staging, &done, ROWS_A_STATEMENT, error) &&
                   insert_rows(staging, &done, 1, error) &&
                   response_blocks_write(workspace, first, staging->writing.items, done, error),
               error);
}

static bool await_writer(Staging *staging, Error *error) {
    bool ok = !staging->writer_busy || job_wait(&staging->writer);
    staging->writer_busy = false;
    if (!ok)
        *error = staging->writer.error;
    return ok;
}

/* In the `background`, they are written while the caller reads the next ones. */
static bool write_waiting(Staging *staging, bool background, Error *error) {
    if (!await_writer(staging, error))
        return false;
    ResponseRows emptied = {staging->writing.items, 0, staging->writing.capacity};
    staging->writing = staging->waiting;
    staging->waiting = emptied;
    Error no_thread;
    staging->writer_busy =
        background && job_start(&staging->writer, insert_writing, staging, -1, true, &no_thread);
    return staging->writer_busy || insert_writing(staging, NULL, error);
}

bool staging_add(Staging *staging, const Response *response, Error *error) {
    return (ARRAY_PUSH(staging->waiting, *response) || error_memory(error)) &&
           (staging->waiting.count < ROWS_A_TRANSACTION ||
            write_waiting(staging, !staging->releasing, error));
}

static bool insert_held(Staging *staging, Error *error) {
    if (!staging->holding &&
        !query_script(
            staging->workspace,
            "DROP TABLE IF EXISTS temp.held; CREATE TEMP TABLE held (student, key, bytes)", error))
        return false;
    staging->holding = true;
    Query insert = query_start(staging->workspace, "INSERT INTO temp.held VALUES (?, ?, ?)", "");
    const Staged *at = staging->held.items, *end = at + staging->held.count;
    while (at < end &&
           query_repeat(&insert, "idb", at->response.student, at->order, at, sizeof *at))
        at++;
    staging->held.count = 0;
    return query_finish(&insert, error);
}

/* A temporary table is the connection's own, so writing it needs no turn. */
static bool write_held(Staging *staging, Error *error) {
    return await_writer(staging, error) && workspace_begin_read(staging->workspace, error) &&
           workspace_end(staging->workspace, insert_held(staging, error), error);
}

bool staging_hold(Staging *staging, const Staged *staged, Error *error) {
    return (ARRAY_PUSH(staging->held, *staged) || error_memory(error)) &&
           (staging->held.count < ROWS_A_TRANSACTION || write_held(staging, error));
}

static int is_stopped(void *context) {
    return ((Progress *)context)->stop != STOP_NONE;
}

/* Until `watched`, a request to stop interrupts a long statement too. */
static void watch(Staging *staging) {
    sqlite3_progress_handler(staging->workspace->db, STEPS_A_LOOK,
                             staging->progress ? is_stopped : NULL, staging->progress);
}

static bool watched(Staging *staging, bool ok, Error *error) {
    sqlite3_progress_handler(staging->workspace->db, 0, NULL, NULL);
    return progress_update(staging->progress, 0, error) && ok;
}

bool staging_release(Staging *staging, StagedVisitor *visit, void *context, Error *error) {
    if (!staging->holding && !staging->held.count)
        return true;
    if (!write_held(staging, error))
        return false;
    staging->holding = false;
    staging->releasing = true;
    progress_begin(staging->progress, _("Putting the rows in order"), 0);
    watch(staging);
    Query sorted = query_start(staging->workspace,
                               "SELECT bytes FROM temp.held ORDER BY student, key, rowid", "");
    bool ok = true;
    for (int64_t done = 0; ok && query_row(&sorted); done++) {
        Staged staged;
        size_t size;
        const void *bytes = query_blob(&sorted, 0, &size);
        if (size != sizeof staged)
            break; /* memory ran out, as the query now knows */
        memcpy(&staged, bytes, size);
        ok = visit(context, &staged, error) &&
             (done % ROWS_A_TRANSACTION || progress_update(staging->progress, done, error));
    }
    staging->releasing = false;
    return watched(staging, query_finish(&sorted, error) && ok, error);
}

bool staging_end_part(Staging *staging, StagedPart *part, Error *error) {
    Workspace *workspace = staging->workspace;
    if (!write_waiting(staging, false, error))
        return false;
    watch(staging);
    bool ok =
        overlap_find(workspace, staging->dataset, staging->import, part, staging->progress, error);
    return watched(staging, ok, error) && workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         query_run(workspace, error,
                                   "UPDATE imports SET file = ?, assessment = ?, responses = ?,"
                                   " fingerprint = ? WHERE id = ?",
                                   "ttlll", part->file, part->assessment,
                                   staging->written - part->repeated, part->fingerprint,
                                   staging->import),
                         error);
}

static bool publish(Staging *staging, const Catalog *catalog, const char *report, Error *error) {
    Workspace *workspace = staging->workspace;
    int64_t dataset = staging->dataset, added = 0;
    return query_run(workspace, error,
                     "UPDATE imports SET published = 1, report = iif(id = ?, ?, NULL)"
                     " WHERE dataset = ? AND NOT published",
                     "ltl", staging->import, report, dataset) &&
           overlap_settle(workspace, dataset, error) &&
           (staging->append ? catalog_save(workspace, dataset, catalog, error)
                            : name_is_free(staging, error)) &&
           query_integer(
               workspace, &added, error,
               "UPDATE datasets SET name = ?2, pass = iif(?3, ?3, pass) WHERE id = ?1 RETURNING"
               " (SELECT total(responses) FROM imports WHERE dataset = ?1 AND published)"
               " - responses",
               "ltd", dataset, staging->name, *staging->pass) &&
           datasets_changed(workspace, dataset, added, error);
}

bool staging_publish(Staging *staging, const Catalog *catalog, const char *report, Arena *arena,
                     Dataset *dataset, Error *error) {
    Workspace *workspace = staging->workspace;
    return (staging->append || catalog_save(workspace, staging->dataset, catalog, error)) &&
           progress_update(staging->progress, 0, error) && workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         publish(staging, catalog, report, error) &&
                             datasets_find(workspace, staging->name, arena, dataset, error),
                         error);
}

void staging_close(Staging *staging) {
    if (!staging)
        return;
    Error ignored; /* what cannot be swept now stays hidden until the next sweep */
    await_writer(staging, &ignored);
    if (staging->dataset) {
        workspace_release(staging->workspace, CLAIM_DATASET, staging->dataset);
        datasets_sweep(staging->workspace, NULL, &ignored);
    }
    free(staging->waiting.items);
    free(staging->writing.items);
    free(staging->held.items);
    free(staging);
}
