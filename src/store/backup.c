#include "store/backup.h"

#include "base/i18n.h"
#include "base/outfile.h"
#include "store/datasets.h"
#include "store/descriptor_file.h"
#include "store/query.h"

#include <string.h>
#include <sys/stat.h>

enum { PAGES_A_STEP = 2048, ROWS_A_STEP = 1 << 16, INSTRUCTIONS_A_STEP = 100000 };

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* A journal left beside the old file would be replayed into the new one. */
bool backup_may_replace(const Workspace *workspace, const char *path, Error *error) {
    if (is_same_file(workspace->path, path))
        return error_set(error, _("%s is the workspace itself; choose another name"), path);
    char journal[PATH_MAX];
    snprintf(journal, sizeof journal, "%s-wal", path);
    struct stat status;
    return stat(journal, &status) || !status.st_size ||
           error_set(error, _("%s is a workspace in use; choose another name"), path);
}

static bool copy_pages(Workspace *from, Workspace *to, Progress *progress, Error *error) {
    sqlite3_backup *backup = sqlite3_backup_init(to->db, "main", from->db, "main");
    if (!backup)
        return query_failure(to, sqlite3_errcode(to->db), error);
    bool going = true;
    int code = sqlite3_backup_step(backup, 0);
    progress_begin(progress, _("Copying the workspace"), sqlite3_backup_pagecount(backup));
    while (going && code == SQLITE_OK) {
        code = sqlite3_backup_step(backup, PAGES_A_STEP);
        going = progress_update(
            progress, sqlite3_backup_pagecount(backup) - sqlite3_backup_remaining(backup), error);
    }
    sqlite3_backup_finish(backup);
    return going && (code == SQLITE_DONE || query_failure(to, code, error));
}

bool backup_write(Workspace *workspace, const char *path, bool overwrite, Progress *progress,
                  Error *error) {
    Outfile file;
    if (!backup_may_replace(workspace, path, error) || !outfile_open(&file, path, overwrite, error))
        return false;
    /* The draft needs no journal, as it is thrown away unless it is complete. */
    Workspace copy = {.path = (char *)path};
    DescriptorFile draft;
    int code = descriptor_file_open(&draft, fileno(file.stream), &copy.db);
    bool ok = (code == SQLITE_OK || query_failure(&copy, code, error)) &&
              query_script(&copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", error) &&
              workspace_begin_read(workspace, error);
    if (ok) {
        /* Reading fixes the snapshot; without one, each commit elsewhere restarts the copy. */
        ok = query_run(workspace, error, "SELECT count(*) FROM sqlite_schema", "") &&
             copy_pages(workspace, &copy, progress, error);
        ok = workspace_end(workspace, ok, error);
    }
    descriptor_file_close(&draft, copy.db);
    return outfile_close(&file, ok, error);
}

typedef struct {
    Workspace *from, *to;
    Progress *progress;
    int64_t rows;
} Copy;

static bool copy_rows(Copy *copy, const char *table, Query *rows, Error *error) {
    int columns = sqlite3_column_count(rows->statement);
    Buffer sql = {0};
    buffer_printf(&sql, "INSERT INTO %s VALUES (?", table);
    for (int i = 1; i < columns; i++)
        buffer_add_text(&sql, ", ?");
    buffer_add_text(&sql, ")");
    if (!buffer_ok(&sql, error)) {
        buffer_free(&sql);
        return false;
    }
    Query insert = query_start(copy->to, buffer_text(&sql), "");
    buffer_free(&sql);
    bool going = true;
    while (going && insert.code == SQLITE_OK && query_row(rows)) {
        for (int i = 0; i < columns && insert.code == SQLITE_OK; i++)
            insert.code = sqlite3_bind_value(insert.statement, i + 1,
                                             sqlite3_column_value(rows->statement, i));
        query_repeat(&insert, "");
        going = ++copy->rows % ROWS_A_STEP || progress_update(copy->progress, copy->rows, error);
    }
    return query_finish(&insert, error) && going;
}

static bool copy_dataset(Copy *copy, const char *name, Arena *arena, Error *error) {
#define OF_DATASET(table)                                                                          \
    { table, "SELECT * FROM " table " WHERE dataset = ?" }
    static const struct {
        const char *table, *rows;
    } PARTS[] = {
        {"datasets", "SELECT * FROM datasets WHERE id = ?"},
        {"imports", "SELECT * FROM imports WHERE dataset = ? AND published"},
        OF_DATASET("students"),
        OF_DATASET("assessments"),
        OF_DATASET("questions"),
        OF_DATASET("question_concepts"),
        OF_DATASET("question_attributes"),
        OF_DATASET("choices"),
        OF_DATASET("strands"),
        OF_DATASET("rolls"),
        OF_DATASET("class_moves"),
        OF_DATASET("revisions"),
        OF_DATASET("student_index"),
        {"responses", "SELECT r.* FROM imports i CROSS JOIN responses r"
                      " ON r.id BETWEEN i.id << 32 AND (i.id << 32) + 4294967295"
                      " WHERE i.dataset = ? AND i.published"},
        {"response_blocks", "SELECT b.* FROM imports i CROSS JOIN response_blocks b"
                            " ON b.first BETWEEN i.id << 32 AND (i.id << 32) + 4294967295"
                            " WHERE i.dataset = ? AND i.published"},
    };
    Dataset dataset;
    bool ok = datasets_find(copy->from, name, arena, &dataset, error);
    copy->rows = 0;
    if (ok)
        progress_begin(copy->progress, _("Copying the dataset"), dataset.responses);
    for (int i = 0; ok && i < COUNT_OF(PARTS); i++) {
        Query rows = query_start(copy->from, PARTS[i].rows, "l", dataset.id);
        ok = rows.code != SQLITE_OK || copy_rows(copy, PARTS[i].table, &rows, error);
        ok = query_finish(&rows, error) && ok;
    }
    return ok;
}

/* Rows keep their ids, which is why the target must never have given any out. */
static bool copy_datasets(Copy *copy, const char *const *names, int count, Error *error) {
    int64_t used = 0;
    if (!query_integer(copy->to, &used, error,
                       "SELECT count(*) FROM sqlite_sequence WHERE name = 'datasets'", ""))
        return false;
    if (used)
        return error_set(error,
                         _("%s has datasets of its own; name a new workspace with --db FILE"),
                         copy->to->path);
    Arena arena = {0};
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = copy_dataset(copy, names[i], &arena, error);
    arena_free(&arena);
    return ok;
}

bool backup_copy_datasets(Workspace *from, Workspace *to, const char *const *names, int count,
                          Progress *progress, Error *error) {
    Copy copy = {from, to, progress, 0};
    if (!workspace_begin_read(from, error))
        return false;
    bool ok = workspace_begin(to, error) &&
              workspace_end(to, copy_datasets(&copy, names, count, error), error);
    return workspace_end(from, ok, error);
}

bool backup_seal(Workspace *workspace, Error *error) {
    return query_script(workspace, "PRAGMA journal_mode = DELETE", error);
}

typedef struct {
    Progress *progress;
    Error stop;
    bool stopped;
} BackupProgress;

static int should_stop(void *context) {
    BackupProgress *watch = context;
    return watch->stopped = !progress_update(watch->progress, 0, &watch->stop);
}

static bool run_check_query(Workspace *workspace, const char *name, const char *sql,
                            Table *problems, int *count, Error *error) {
    Query query = query_start(workspace, sql, "");
    for (; query_row(&query); ++*count) {
        table_text(problems, name);
        table_text(problems, query_text(&query, 0));
    }
    if ((query.code & 0xff) == SQLITE_CORRUPT) { /* too damaged to go on, which is an answer */
        table_text(problems, name);
        table_text(problems, sqlite3_errstr(query.code));
        ++*count;
        query.code = SQLITE_DONE;
    }
    return query_finish(&query, error);
}

/* Where the numbers have no gap, a range test saves searching the table. */
#define IS_LISTED(kind)                                                                            \
    "(r." kind " BETWEEN 0 AND gapless_" kind " OR EXISTS"                                         \
    " (SELECT 1 FROM " kind "s WHERE dataset = d.id AND number = r." kind "))"
#define GAPLESS(kind)                                                                              \
    "(SELECT iif(min(number) = 0 AND max(number) + 1 = count(*), max(number), -1)"                 \
    " FROM " kind "s WHERE dataset = datasets.id) AS gapless_" kind
#define ARE_LISTED IS_LISTED("student") " AND " IS_LISTED("question")
#define GAPLESS_BOTH GAPLESS("student") ", " GAPLESS("question")

bool backup_check(Workspace *workspace, Table *problems, int *count, Progress *progress,
                  Error *error) {
    static const struct {
        const char *name, *sql;
    } CHECKS[] = {
        {"integrity", "SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'"},
        {"foreign_keys", "SELECT format('%s: %d rows refer to no row of %s', \"table\", count(*),"
                         "  parent) FROM pragma_foreign_key_check GROUP BY \"table\", parent"},
        {"runs", "SELECT format('%s: the run has finished and has no weights', name) FROM runs"
                 "  WHERE state = 'done' AND id NOT IN (SELECT run FROM run_weights)"},
        /* For speed, the responses have no declared keys. */
        {"responses",
         "SELECT format('%s: %d responses were stored, and %d have their student and question',"
         "  name, responses, found) FROM (SELECT name, responses,"
         "    (SELECT count(*) FROM dataset_responses r WHERE dataset = d.id AND " ARE_LISTED ")"
         "    AS found FROM (SELECT *, " GAPLESS_BOTH " FROM datasets WHERE name NOT NULL"
         "    LIMIT -1) d LIMIT -1) WHERE found != responses"},
    };
    table_columns(problems, (Column[]){{"check", 0}, {"problem", 0}}, 2);
    *count = 0;
    BackupProgress watch = {.progress = progress};
    progress_begin(progress, _("Checking the workspace"), 0);
    sqlite3_progress_handler(workspace->db, INSTRUCTIONS_A_STEP, should_stop, &watch);
    bool ok = true;
    for (int i = 0; ok && i < COUNT_OF(CHECKS); i++)
        ok = run_check_query(workspace, CHECKS[i].name, CHECKS[i].sql, problems, count, error);
    sqlite3_progress_handler(workspace->db, 0, NULL, NULL);
    if (watch.stopped)
        *error = watch.stop;
    return ok && !watch.stopped;
}
