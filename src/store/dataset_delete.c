/* Deleting datasets and hidden imports, a slice at a time so that other writers are never kept
 * long. */
#include "base/buffer.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "store/changes.h"
#include "store/forgotten.h"
#include "store/query.h"
#include "store/response_blocks.h"

#include <stdlib.h>

enum { SLICE = 100000 }; /* responses to a transaction */

#define HIDDEN "(SELECT id FROM datasets WHERE id = ?1 AND name IS NULL)"

/* Runs one statement with two values as a transaction. */
static bool commit(Workspace *workspace, const char *sql, int64_t first, int64_t second,
                   Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, query_run(workspace, error, sql, "ll", first, second), error);
}

/* With their blocks gone first, the trigger that would drop those can rest. */
bool datasets_delete_responses(Workspace *workspace, int64_t first, int64_t last, Error *error) {
    if (!query_run(workspace, error,
                   "DELETE FROM response_blocks WHERE first BETWEEN " BLOCK_OF("?1") " AND ?2",
                   "ll", first, last))
        return false;
    sqlite3_db_config(workspace->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    bool ok = query_run(workspace, error, "DELETE FROM responses WHERE id BETWEEN ? AND ?", "ll",
                        first, last);
    sqlite3_db_config(workspace->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 1, NULL);
    return ok;
}

static bool sweep_catalog(Workspace *workspace, int64_t dataset, Error *error) {
#define CLEAR(table) "DELETE FROM " table " WHERE dataset = ?"
    static const char *const STEPS[] = {
        CLEAR("students"),
        CLEAR("student_aliases"),
        CLEAR("class_moves"),
        CLEAR("forgotten"),
        CLEAR("rolls"),
        CLEAR("questions"),
        CLEAR("question_concepts"),
        CLEAR("question_attributes"),
        CLEAR("strands"),
        CLEAR("concept_aliases"),
        CLEAR("assessments"),
        CLEAR("assessment_aliases"),
        CLEAR("choices"),
        CLEAR("file_marks"),
        CLEAR("file_values"),
        CLEAR("revisions"),
    };
    int64_t hidden = 0;
    bool ok = query_integer(workspace, &hidden, error, "SELECT " HIDDEN, "l", dataset);
    if (!hidden)
        return ok;
    for (int i = 0; ok && i < COUNT_OF(STEPS); i++)
        ok = query_run(workspace, error, STEPS[i], "l", dataset);
    return ok && changes_drop(workspace, dataset, error) &&
           forgotten_rewrite_tables(workspace, dataset, error) &&
           query_run(workspace, error, "DELETE FROM datasets WHERE id = ?", "l", dataset);
}

static bool sweep_import(Workspace *workspace, int64_t import, Progress *progress, Error *error) {
    int64_t first = import << 32, last = first - 1;
    if (!query_integer(workspace, &last, error,
                       "SELECT id FROM responses WHERE id BETWEEN " IMPORT_RANGE(
                           "?1") " ORDER BY id DESC LIMIT 1",
                       "l", import))
        return false;
    progress_begin(progress, _("Freeing space"), last - first);
    for (int64_t end = last; end > first; end -= SLICE)
        if (!progress_update(progress, last - end, error) || !workspace_begin(workspace, error) ||
            !workspace_end(
                workspace,
                datasets_delete_responses(workspace, MAX(first + 1, end - SLICE + 1), end, error),
                error))
            return false;
    return commit(workspace,
                  "DELETE FROM student_index WHERE first >> 32 = ?2"
                  " AND dataset = (SELECT dataset FROM imports WHERE id = ?1)",
                  import, import, error) &&
           commit(workspace, "DELETE FROM imports WHERE id IN (?, ?)", import, import, error);
}

bool datasets_sweep_claimed(Workspace *workspace, int64_t dataset, Progress *progress,
                            Error *error) {
    for (;;) {
        int64_t import = 0;
        if (!query_integer(workspace, &import, error,
                           "SELECT id FROM imports WHERE dataset = ?1"
                           " AND (NOT published OR dataset IN " HIDDEN ")",
                           "l", dataset))
            return false;
        if (!import)
            break;
        if (!sweep_import(workspace, import, progress, error))
            return false;
    }
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, sweep_catalog(workspace, dataset, error), error);
}

/* The first dataset after `*dataset` that is hidden or has a hidden import, if any. */
static bool next_untidy(Workspace *workspace, int64_t *dataset, Error *error) {
    return query_integer(workspace, dataset, error,
                         "SELECT id FROM datasets WHERE id > ? AND (name IS NULL OR id IN"
                         " (SELECT dataset FROM imports WHERE NOT published)) ORDER BY id",
                         "l", *dataset);
}

bool datasets_need_sweep(Workspace *workspace) {
    int64_t dataset = 0;
    Error ignored;
    return !workspace->read_only && next_untidy(workspace, &dataset, &ignored) && dataset;
}

bool datasets_sweep(Workspace *workspace, Progress *progress, Error *error) {
    for (int64_t after = 0, dataset = 0;; after = dataset) {
        if (!next_untidy(workspace, &dataset, error))
            return false;
        if (dataset == after)
            return true;
        if (!workspace_claim(workspace, CLAIM_DATASET, dataset))
            continue;
        bool ok = datasets_sweep_claimed(workspace, dataset, progress, error);
        workspace_release(workspace, CLAIM_DATASET, dataset);
        if (!ok)
            return false;
    }
}

/* Finds the dataset and claims it. Its strings are not kept. */
static bool take(Workspace *workspace, const char *name, int64_t *id, Error *error) {
    Arena arena = {0};
    Dataset dataset = {0};
    bool ok = datasets_take(workspace, name, &arena, &dataset, error);
    arena_free(&arena);
    *id = dataset.id;
    return ok;
}

bool datasets_delete(Workspace *workspace, const char *name, Progress *progress, Error *error) {
    int64_t id;
    if (!take(workspace, name, &id, error))
        return false;
    bool ok =
        commit(workspace, "UPDATE datasets SET name = NULL WHERE id IN (?, ?)", id, id, error);
    workspace_release(workspace, CLAIM_DATASET, id);
    /* Once hidden it is deleted; a sweep that is stopped leaves the rest to the next. */
    return ok && (datasets_sweep(workspace, progress, error) || error->kind == ERROR_STOPPED);
}
