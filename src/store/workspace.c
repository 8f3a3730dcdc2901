#include "store/workspace.h"

#include "base/buffer.h"
#include "base/i18n.h"
#include "store/query.h"
#include "store/responses.h"
#include "store/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Locks are single bytes of FILE-lock. Writers take turns through it, because SQLite before
 * 3.51.3 can corrupt a WAL that two connections write and checkpoint at once. A writer queues
 * before it writes, so that a long series of transactions lets a waiting one in between. */
enum { QUEUE_BYTE, WRITE_BYTE, BUSY_MILLISECONDS = 10000 };

/* What is deleted is overwritten, so that no free page keeps a pupil's record. */
static const char SETTINGS[] =
    "PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF; PRAGMA secure_delete = ON;"
    "PRAGMA recursive_triggers = ON";

static bool lock_byte(const Workspace *workspace, int command, short type, off_t byte) {
    struct flock lock = {.l_type = type, .l_start = byte, .l_len = 1};
    return !TEMP_FAILURE_RETRY(fcntl(workspace->lock_fd, command, &lock));
}

static off_t claim_byte(ClaimKind kind, int64_t id) {
    return ((off_t)kind << 40) + id;
}

bool workspace_claim(Workspace *workspace, ClaimKind kind, int64_t id) {
    return lock_byte(workspace, F_OFD_SETLK, F_WRLCK, claim_byte(kind, id));
}

void workspace_release(Workspace *workspace, ClaimKind kind, int64_t id) {
    lock_byte(workspace, F_OFD_SETLK, F_UNLCK, claim_byte(kind, id));
}

bool workspace_claimed_elsewhere(Workspace *workspace, ClaimKind kind, int64_t id) {
    struct flock lock = {.l_type = F_WRLCK, .l_start = claim_byte(kind, id), .l_len = 1};
    return !fcntl(workspace->lock_fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
}

static bool cannot_open(const char *path, Error *error) {
    int reason = errno;
    if ((reason == EACCES || reason == EROFS) && !access(path, R_OK))
        return error_set(error,
                         _("%s: cannot write to the workspace or its folder; open it with "
                           "--read-only, or copy it to a folder of your own"),
                         path);
    return error_set(error, _("%s: cannot open the workspace: %s; choose another with --db FILE"),
                     path, strerror(reason));
}

/* Beside the file that SQLite really opened, so that every link to it shares one lock. */
static bool open_lock(Workspace *workspace, Error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s-lock", sqlite3_db_filename(workspace->db, "main"));
    int access_mode = workspace->read_only ? O_RDONLY : O_RDWR | O_CREAT;
    workspace->lock_fd = open(path, access_mode | O_CLOEXEC, 0600);
    return workspace->lock_fd >= 0 || workspace->read_only || cannot_open(workspace->path, error);
}

/* SQLite reads a write-ahead log through files that it makes beside the workspace. Where it cannot
 * make them and nobody else has, as for a backup on a locked disk, the file itself is all there is.
 */
static bool is_immutable(const char *path) {
    char real[PATH_MAX], log[PATH_MAX + sizeof "-wal"];
    if (!realpath(path, real))
        return false;
    snprintf(log, sizeof log, "%s-wal", real);
    return access(log, F_OK) && access(dirname(real), W_OK);
}

static int open_sqlite(Workspace *workspace) {
    int mode =
        SQLITE_OPEN_NOMUTEX | (workspace->read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
    if (!workspace->read_only || !is_immutable(workspace->path))
        return sqlite3_open_v2(workspace->path, &workspace->db, mode, NULL);
    Buffer uri = {0};
    buffer_add_text(&uri, "file:");
    for (const char *at = workspace->path; *at; at++)
        buffer_printf(&uri, "%%%02X", (unsigned char)*at);
    buffer_add_text(&uri, "?immutable=1");
    int code = uri.failed
                   ? SQLITE_NOMEM
                   : sqlite3_open_v2(uri.bytes, &workspace->db, mode | SQLITE_OPEN_URI, NULL);
    buffer_free(&uri);
    return code;
}

/* An older file that must not be written is read through a migrated copy, which is a nameless
 * temporary file. */
static bool open_migrated_copy(Workspace *workspace, Error *error) {
    Workspace copy = {.path = workspace->path, .lock_fd = -1, .depth = 1};
    int code = sqlite3_open_v2("", &copy.db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3_backup *backup =
        code == SQLITE_OK ? sqlite3_backup_init(copy.db, "main", workspace->db, "main") : NULL;
    code = backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
    sqlite3_backup_finish(backup);
    bool ok = (code == SQLITE_DONE || query_failure(&copy, code, error)) &&
              query_script(&copy, SETTINGS, error) && responses_prepare(&copy, error) &&
              query_script(&copy, "BEGIN", error) && schema_upgrade(&copy, error) &&
              query_script(&copy, "COMMIT", error);
    sqlite3_close_v2(workspace->db);
    workspace->db = copy.db;
    return ok && responses_prepare(workspace, error);
}

static bool upgrade(Workspace *workspace, Error *error) {
    if (!query_take_turn(workspace, error))
        return false;
    bool ok = query_script(workspace, "PRAGMA journal_mode = WAL", error);
    query_end_turn(workspace);
    return ok && schema_upgrade(workspace, error);
}

static bool open_database(Workspace *workspace, Error *error) {
    if (!workspace->read_only) {
        /* Only a new file: closing an existing one would drop this process's SQLite locks. */
        int created = open(workspace->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (created >= 0)
            close(created);
        else if (errno != EEXIST)
            return cannot_open(workspace->path, error);
    }
    if (access(workspace->path, workspace->read_only ? R_OK : R_OK | W_OK))
        return cannot_open(workspace->path, error);
    struct stat status;
    if (!stat(workspace->path, &status) && !S_ISREG(status.st_mode))
        return query_failure(workspace, SQLITE_NOTADB, error);
    int code = open_sqlite(workspace);
    if (code != SQLITE_OK)
        return query_failure(workspace, code, error);
    sqlite3_busy_timeout(workspace->db, BUSY_MILLISECONDS);
    bool current;
    return schema_check(workspace, error) && open_lock(workspace, error) &&
           query_script(workspace, SETTINGS, error) && responses_prepare(workspace, error) &&
           schema_is_current(workspace, &current, error) &&
           (current || (workspace->read_only ? open_migrated_copy : upgrade)(workspace, error));
}

Workspace *workspace_open(const char *path, bool read_only, Error *error) {
    Workspace *workspace = malloc(sizeof *workspace);
    if (workspace) {
        *workspace = (Workspace){.path = strdup(path), .read_only = read_only, .lock_fd = -1};
        if (workspace->path ? open_database(workspace, error) : error_memory(error))
            return workspace;
    } else {
        error_memory(error);
    }
    workspace_close(workspace);
    return NULL;
}

void workspace_close(Workspace *workspace) {
    if (!workspace)
        return;
    sqlite3_close_v2(workspace->db);
    if (workspace->lock_fd >= 0)
        close(workspace->lock_fd);
    free(workspace->path);
    free(workspace);
}

bool query_take_turn(Workspace *workspace, Error *error) {
    if (workspace->read_only)
        return error_set(error, _("the workspace is open read-only; start without --read-only"));
    bool taken = lock_byte(workspace, F_OFD_SETLKW, F_WRLCK, QUEUE_BYTE) &&
                 lock_byte(workspace, F_OFD_SETLKW, F_WRLCK, WRITE_BYTE);
    if (!taken)
        error_set(error, _("%s: cannot lock the workspace: %s; keep it on a local disk"),
                  workspace->path, strerror(errno));
    lock_byte(workspace, F_OFD_SETLK, F_UNLCK, QUEUE_BYTE);
    return taken;
}

void query_end_turn(Workspace *workspace) {
    lock_byte(workspace, F_OFD_SETLK, F_UNLCK, WRITE_BYTE);
}

bool workspace_begin(Workspace *workspace, Error *error) {
    if (workspace->depth) {
        workspace->depth++;
        return true;
    }
    if (!query_take_turn(workspace, error))
        return false;
    workspace->depth++;
    /* A newer ktlab may have migrated the file since it was opened. */
    return (query_script(workspace, "BEGIN IMMEDIATE", error) &&
            schema_check_version(workspace, error)) ||
           workspace_end(workspace, false, error);
}

bool workspace_begin_read(Workspace *workspace, Error *error) {
    if (!workspace->depth && !query_script(workspace, "BEGIN", error))
        return false;
    workspace->depth++;
    return true;
}

static void roll_back(Workspace *workspace) {
    if (!sqlite3_get_autocommit(workspace->db))
        sqlite3_exec(workspace->db, "ROLLBACK", NULL, NULL, NULL);
}

/* A commit whose sync failed is still whole at the end of the log, where the next recovery would
 * find it and apply it. So a commit that changes nothing is written over its first page. That
 * breaks the log's chain of checksums, even if this sync fails too. */
static void void_failed_commit(Workspace *workspace) {
    int64_t version;
    char sql[80];
    if (!query_integer(workspace, &version, &(Error){0}, "PRAGMA user_version", ""))
        return;
    snprintf(sql, sizeof sql, "BEGIN IMMEDIATE; PRAGMA user_version = %d; COMMIT", (int)version);
    sqlite3_exec(workspace->db, sql, NULL, NULL, NULL);
    roll_back(workspace);
}

bool workspace_end(Workspace *workspace, bool ok, Error *error) {
    if (--workspace->depth)
        return ok;
    bool commits = ok && sqlite3_txn_state(workspace->db, "main") == SQLITE_TXN_WRITE;
    ok = ok && query_script(workspace, "COMMIT", error);
    roll_back(workspace);
    if (commits && !ok)
        void_failed_commit(workspace);
    query_end_turn(workspace);
    return ok;
}

int64_t workspace_version(Workspace *workspace) {
    int64_t version = 0;
    Error ignored;
    query_integer(workspace, &version, &ignored, "PRAGMA data_version", "");
    return version;
}
