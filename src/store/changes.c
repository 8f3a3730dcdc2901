#include "store/changes.h"

#include "base/i18n.h"
#include "store/query.h"
#include "store/responses.h"

enum { FOLLOWS_IDS = CHANGES_ALL + 1 }; /* beside the scopes in `watched` */

static const struct {
    const char *name, *key;
    int scope;
} TABLES[] = {
    {"responses", "id", CHANGES_MARKS},
    {"file_marks", "id", CHANGES_MARKS},
    {"rolls", "dataset, assessment, student", CHANGES_MARKS},
    {"students", "dataset, number", CHANGES_STUDENTS},
    {"student_aliases", "dataset, former", CHANGES_STUDENTS},
    {"class_moves", "dataset, student, time", CHANGES_STUDENTS},
    {"file_values", "dataset, field, item", CHANGES_STUDENTS | CHANGES_QUESTIONS},
    {"assessments", "dataset, number", CHANGES_QUESTIONS},
    {"assessment_aliases", "dataset, assessment, place", CHANGES_QUESTIONS},
    {"questions", "dataset, number", CHANGES_QUESTIONS},
    {"question_concepts", "dataset, question, place", CHANGES_QUESTIONS},
    {"question_attributes", "dataset, question, name", CHANGES_QUESTIONS},
    {"strands", "dataset, concept", CHANGES_QUESTIONS},
    {"concept_aliases", "dataset, name", CHANGES_QUESTIONS},
    {"concept_links", "dataset, category, concept", CHANGES_QUESTIONS},
};

/* Adds the columns that the table's history keeps, each after the prefix. */
static bool add_columns(Workspace *workspace, int table, const char *prefix, Buffer *sql,
                        Error *error) {
    Query columns = query_start(workspace,
                                "SELECT format('%s\"%w\"', ?2, name)"
                                " FROM pragma_table_info('history_' || ?1) WHERE cid > 1",
                                "tt", TABLES[table].name, prefix);
    for (const char *comma = ""; query_row(&columns); comma = ", ")
        buffer_printf(sql, "%s%s", comma, query_text(&columns, 0));
    return query_finish(&columns, error) && buffer_ok(sql, error);
}

static bool run_built(Workspace *workspace, Buffer *sql, Error *error) {
    bool ok = buffer_ok(sql, error) && query_script(workspace, buffer_text(sql), error);
    buffer_free(sql);
    return ok;
}

/* REPLACE runs the trigger for deletions too, as the workspace has recursive_triggers on. */
static bool watch_table(const DatasetChange *change, int table, Error *error) {
    const char *name = TABLES[table].name;
    Buffer copy[2] = {0}, sql = {0};
    bool ok = true;
    for (int existed = 0; existed < 2; existed++) {
        buffer_printf(&copy[existed], "INSERT INTO history_%s VALUES (%lld, %d, ", name,
                      (long long)change->id, existed);
        ok = ok && add_columns(change->workspace, table, existed ? "old." : "new.", &copy[existed],
                               error);
    }
    const char *added = buffer_text(&copy[0]), *removed = buffer_text(&copy[1]);
    buffer_printf(&sql,
                  "CREATE TEMP TRIGGER %s_inserted AFTER INSERT ON %s BEGIN %s); END;"
                  "CREATE TEMP TRIGGER %s_removed AFTER DELETE ON %s BEGIN %s); END;"
                  "CREATE TEMP TRIGGER %s_updated AFTER UPDATE ON %s BEGIN %s); %s); END",
                  name, name, added, name, name, removed, name, name, removed, added);
    ok = ok && buffer_ok(&sql, error) && query_script(change->workspace, sql.bytes, error);
    buffer_free(&copy[0]);
    buffer_free(&copy[1]);
    buffer_free(&sql);
    return ok;
}

bool change_watch(DatasetChange *change, int scope, Error *error) {
    if (!change->id) /* a dataset of format 1, which has no change to continue */
        return true;
    for (int t = 0; t < COUNT_OF(TABLES); t++)
        if (TABLES[t].scope & scope && !(TABLES[t].scope & change->watched) &&
            !watch_table(change, t, error))
            return false;
    change->watched |= scope;
    return true;
}

bool change_follow_ids(DatasetChange *change, Error *error) {
    change->watched |= FOLLOWS_IDS;
    return query_script(
        change->workspace,
        "CREATE TEMP TRIGGER IF NOT EXISTS question_renamed AFTER UPDATE OF id ON questions"
        " WHEN old.id <> new.id BEGIN"
        " UPDATE bank_questions SET id = new.id WHERE id = old.id AND bank IN (SELECT b.id"
        "  FROM banks b JOIN datasets d ON d.name = b.dataset WHERE d.id = new.dataset)"
        " AND NOT EXISTS (SELECT 1 FROM bank_questions other"
        "  WHERE other.bank = bank_questions.bank AND other.id = new.id); END",
        error);
}

bool change_unwatch(DatasetChange *change, Error *error) {
    Buffer sql = {0};
    for (int t = 0; t < COUNT_OF(TABLES); t++)
        if (TABLES[t].scope & change->watched)
            buffer_printf(&sql,
                          "DROP TRIGGER temp.%s_inserted; DROP TRIGGER temp.%s_removed;"
                          "DROP TRIGGER temp.%s_updated;",
                          TABLES[t].name, TABLES[t].name, TABLES[t].name);
    if (change->watched & FOLLOWS_IDS)
        buffer_add_text(&sql, "DROP TRIGGER temp.question_renamed");
    change->watched = 0;
    return run_built(change->workspace, &sql, error);
}

bool change_allowed(Workspace *workspace, int64_t dataset, Error *error) {
    Query query = query_start(workspace, "SELECT name FROM datasets WHERE id = ? AND name NOT NULL",
                              "l", dataset);
    bool ok = query_row(&query) ? !workspace_claimed_elsewhere(workspace, CLAIM_DATASET, dataset) ||
                                      datasets_busy(query_text(&query, 0), error)
                                : error_set(error, _("the dataset has been deleted"));
    return query_finish(&query, error) && ok;
}

bool change_begin(DatasetChange *change, Workspace *workspace, int64_t dataset, const char *kind,
                  int scope, Error *error) {
    *change = (DatasetChange){workspace, dataset, .student = -1, .kind = kind};
    if (!workspace_begin(workspace, error))
        return false;
    bool ok = change_allowed(workspace, dataset, error) &&
              query_integer(workspace, &change->id, error,
                            "INSERT INTO changes (dataset, kind, pass)"
                            " SELECT id, ?, pass FROM datasets WHERE id = ? RETURNING id",
                            "tl", kind, dataset) &&
              change_watch(change, scope, error);
    change->writes_before = sqlite3_total_changes64(workspace->db);
    return ok || workspace_end(workspace, false, error);
}

static bool record(DatasetChange *change, Error *error) {
    Workspace *workspace = change->workspace;
    bool written = sqlite3_total_changes64(workspace->db) != change->writes_before;
    int64_t id = change->id;
    change->id = written ? id : 0;
    if (!change_unwatch(change, error))
        return false;
    if (!written)
        return query_run(workspace, error, "DELETE FROM changes WHERE id = ?", "l", id);
    return query_run(
               workspace, error,
               "UPDATE changes SET kind = ?, summary = ?, student = nullif(?, -1) WHERE id = ?",
               "ttil", change->kind, change->summary, change->student, id) &&
           datasets_changed(workspace, change->dataset, change->appended, error);
}

bool change_end(DatasetChange *change, bool ok, Error *error) {
    /* A rollback takes the triggers with it. */
    return workspace_end(change->workspace, ok && record(change, error), error);
}

static bool find_latest(Workspace *workspace, int64_t dataset, int64_t *id, Error *error) {
    *id = 0;
    return query_integer(workspace, id, error, "SELECT max(id) FROM changes WHERE dataset = ?", "l",
                         dataset);
}

bool change_continue(DatasetChange *change, Workspace *workspace, int64_t dataset, int scope,
                     Error *error) {
    *change = (DatasetChange){workspace, dataset, .student = -1};
    return find_latest(workspace, dataset, &change->id, error) &&
           change_watch(change, scope, error);
}

bool changes_list(Workspace *workspace, int64_t dataset, int most, Arena *arena,
                  PastChange **changes, int *count, Error *error) {
    *changes = NULL;
    *count = 0;
    Query query = query_start(
        workspace,
        "SELECT id, kind, summary, created,"
        " (SELECT s.id FROM students s WHERE s.dataset = c.dataset AND s.number = c.student),"
        " count(*) OVER () FROM (SELECT * FROM changes WHERE dataset = ? ORDER BY id DESC LIMIT ?) "
        "c"
        " ORDER BY id DESC",
        "li", dataset, most);
    while (query_row(&query) &&
           (*changes || (*changes = ARENA_NEW(arena, PastChange, query_int(&query, 5)))))
        (*changes)[(*count)++] = (PastChange){
            query_int(&query, 0), arena_text(arena, query_text(&query, 1)),
            arena_text(arena, query_text(&query, 2)), arena_text(arena, query_text(&query, 3)),
            arena_text(arena, query_text(&query, 4))};
    return query_finish(&query, error) && arena_ok(arena, error);
}

/* Each import gains the responses that the change removed, and loses those that it added. */
static bool restore_counts(Workspace *workspace, int64_t change, Error *error) {
    return query_run(workspace, error,
                     "UPDATE imports SET responses = responses + gain FROM"
                     " (SELECT id >> 32 AS import, sum(2 * existed - 1) AS gain"
                     "  FROM history_responses WHERE change = ? GROUP BY 1) WHERE id = import",
                     "l", change);
}

/* Beside min(), SQLite gives the other columns from the row that has the least. */
static bool restore_table(Workspace *workspace, int table, int64_t change, Error *error) {
    const char *name = TABLES[table].name, *key = TABLES[table].key;
    Buffer columns = {0}, sql = {0};
    bool ok = add_columns(workspace, table, "", &columns, error);
    const char *list = buffer_text(&columns);
    long long id = change;
    buffer_printf(&sql,
                  "DELETE FROM %s WHERE (%s) IN (SELECT %s FROM history_%s WHERE change = %lld);"
                  "INSERT INTO %s (%s) SELECT %s FROM (SELECT *, min(rowid) FROM history_%s"
                  " WHERE change = %lld GROUP BY %s) WHERE existed;"
                  "DELETE FROM history_%s WHERE change = %lld",
                  name, key, key, name, id, name, list, list, name, id, key, name, id);
    buffer_free(&columns);
    sql.failed |= !ok;
    return run_built(workspace, &sql, error);
}

static bool restore_ids(Workspace *workspace, int64_t dataset, int64_t change, Error *error) {
    DatasetChange following = {workspace, .dataset = dataset};
    return change_follow_ids(&following, error) &&
           query_run(workspace, error,
                     "UPDATE OR IGNORE questions SET id = h.id FROM (SELECT number, id, existed,"
                     "  min(rowid) FROM history_questions WHERE change = ? GROUP BY number) h"
                     " WHERE dataset = ? AND questions.number = h.number AND existed"
                     " AND questions.id <> h.id",
                     "ll", change, dataset) &&
           change_unwatch(&following, error);
}

static bool undo(Workspace *workspace, const Dataset *dataset, int64_t change, Error *error) {
    int64_t latest, created = 0;
    if (!change_allowed(workspace, dataset->id, error) ||
        !find_latest(workspace, dataset->id, &latest, error) ||
        !query_integer(workspace, &created, error,
                       "SELECT kind = '" CHANGE_CREATE "' FROM changes WHERE id = ?", "l", change))
        return false;
    if (latest != change)
        return error_set(error, _("the dataset has been changed since, so nothing was undone; "
                                  "'ktlab dataset history' lists its changes"));
    if (created)
        return query_run(workspace, error, "UPDATE datasets SET name = NULL WHERE id = ?", "l",
                         dataset->id);
    bool ok = restore_ids(workspace, dataset->id, change, error) &&
              restore_counts(workspace, change, error);
    for (int t = 0; ok && t < COUNT_OF(TABLES); t++)
        ok = restore_table(workspace, t, change, error);
    return ok &&
           query_run(workspace, error,
                     "UPDATE imports SET published = 0 WHERE dataset = ? AND change = ?", "ll",
                     dataset->id, change) &&
           query_run(workspace, error,
                     "UPDATE datasets SET pass = (SELECT pass FROM changes WHERE id = ?)"
                     " WHERE id = ?",
                     "ll", change, dataset->id) &&
           query_run(workspace, error, "DELETE FROM changes WHERE id = ?", "l", change) &&
           datasets_changed(workspace, dataset->id, false, error);
}

bool changes_undo(Workspace *workspace, const Dataset *dataset, int64_t change, Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, undo(workspace, dataset, change, error), error);
}

bool changes_forget(Workspace *workspace, int64_t dataset, Error *error) {
    Buffer sql = {0};
    long long id = dataset;
    for (int t = 0; t < COUNT_OF(TABLES); t++)
        buffer_printf(
            &sql,
            "UPDATE history_%s SET change = (SELECT max(id) FROM changes"
            "  WHERE dataset = %lld AND id < change AND summary NOT NULL)"
            " WHERE change IN (SELECT id FROM changes WHERE dataset = %lld AND summary IS NULL);"
            "DELETE FROM history_%s WHERE change IS NULL;",
            TABLES[t].name, id, id, TABLES[t].name);
    buffer_printf(&sql, "DELETE FROM changes WHERE dataset = %lld AND summary IS NULL", id);
    return run_built(workspace, &sql, error);
}

bool changes_drop(Workspace *workspace, int64_t dataset, Error *error) {
    Buffer sql = {0};
    for (int t = 0; t < COUNT_OF(TABLES); t++)
        buffer_printf(&sql,
                      "DELETE FROM history_%s WHERE change IN"
                      " (SELECT id FROM changes WHERE dataset = %lld);",
                      TABLES[t].name, (long long)dataset);
    buffer_printf(&sql, "DELETE FROM changes WHERE dataset = %lld", (long long)dataset);
    return run_built(workspace, &sql, error);
}
