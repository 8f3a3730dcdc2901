/* Removes every trace of a student from a dataset. */
#include "base/i18n.h"
#include "data/name_search.h"
#include "store/changes.h"
#include "store/forgotten.h"
#include "store/query.h"
#include "store/student_index.h"

#include <stdlib.h>

/* In each statement ?1 is the dataset. temp.gone has the numbers of the student and of the entries
 * that were merged into them. */
#define ITS_HISTORY "change IN (SELECT id FROM changes WHERE dataset = ?1)"
#define OF_STUDENT(table, column)                                                                  \
    "DELETE FROM " table " WHERE dataset = ?1 AND " column " IN temp.gone",                        \
        "DELETE FROM history_" table " WHERE dataset = ?1 AND " column " IN temp.gone"
#define HIDE(column) column " = hidden(" column ")"
#define HAS_NAME(column) column " <> hidden(" column ")"
#define HIDE_IN(table, column)                                                                     \
    "UPDATE " table " SET " HIDE(column) " WHERE dataset = ?1 AND " HAS_NAME(column)
#define HIDE_IN_QUESTIONS(table)                                                                   \
    "UPDATE " table " SET id = hidden(assessment) || substr(id, length(assessment) + 1), " HIDE(   \
        "assessment") " WHERE dataset = ?1 AND " HAS_NAME("assessment")

static const char *const REMOVALS[] = {
    "DELETE FROM history_responses WHERE " ITS_HISTORY " AND student IN temp.gone",
    OF_STUDENT("file_marks", "student"),
    OF_STUDENT("rolls", "student"),
    OF_STUDENT("class_moves", "student"),
    OF_STUDENT("file_values", "field = 'class' AND item"),
    OF_STUDENT("student_aliases", "student"),
    OF_STUDENT("students", "number"),
    "DELETE FROM student_index WHERE dataset = ?1 AND student IN temp.gone",
    /* A change that concerned only them may have been continued by the tagger. */
    "UPDATE changes SET summary = NULL, student = NULL WHERE dataset = ?1 AND student IN temp.gone",
};

static const char *const HIDINGS[] = {
    HIDE_IN_QUESTIONS("questions"),
    HIDE_IN_QUESTIONS("history_questions"),
    HIDE_IN("assessments", "name"),
    HIDE_IN("history_assessments", "name"),
    HIDE_IN("assessment_aliases", "name"),
    HIDE_IN("history_assessment_aliases", "name"),
    HIDE_IN("imports", "file"),
    HIDE_IN("imports", "assessment"),
    HIDE_IN("imports", "report"),
    HIDE_IN("changes", "summary"),
    "UPDATE bank_questions SET " HIDE("id") " WHERE bank IN (SELECT b.id FROM banks b"
                                            " JOIN datasets d ON d.name = b.dataset WHERE d.id = "
                                            "?1) AND id LIKE '% / %' AND " HAS_NAME("id"),
};

/* What the student was called. */
typedef struct {
    Names names;
    char stand_in[32];
} Naming;

static void give_hidden(sqlite3_context *call, int count, sqlite3_value **values) {
    const Naming *naming = sqlite3_user_data(call);
    if (sqlite3_value_type(values[count - 1]) == SQLITE_NULL)
        return;
    const char *given = (const char *)sqlite3_value_text(values[0]);
    Buffer text = {0};
    buffer_add_text(&text, given ? given : "");
    for (int i = 0; i < naming->names.count && !text.failed; i++) {
        Buffer next = {0};
        name_replace(buffer_text(&text), naming->names.text[i], naming->stand_in, &next);
        buffer_free(&text);
        text = next;
    }
    if (given && !text.failed)
        sqlite3_result_text(call, buffer_text(&text), -1, SQLITE_TRANSIENT);
    else
        sqlite3_result_error_nomem(call);
    buffer_free(&text);
}

static bool read_names(Workspace *workspace, int64_t dataset, Naming *naming, Error *error) {
    Query rows =
        query_start(workspace,
                    "SELECT name, id FROM students WHERE dataset = ?1 AND number IN temp.gone"
                    " UNION SELECT name, id FROM history_students"
                    " WHERE dataset = ?1 AND number IN temp.gone",
                    "l", dataset);
    bool ok = true;
    while (ok && query_row(&rows))
        ok = (names_add(&naming->names, query_text(&rows, 0)) >= 0 &&
              (!id_is_telling(query_text(&rows, 1)) ||
               names_add(&naming->names, query_text(&rows, 1)) >= 0)) ||
             error_memory(error);
    return query_finish(&rows, error) && ok;
}

static bool run_all(Workspace *workspace, int64_t dataset, const char *const *steps, int count,
                    Error *error) {
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = query_run(workspace, error, steps[i], "l", dataset);
    return ok;
}

/* A run's weights list the ids of the questions that it has seen. */
static bool delete_naming_runs(Workspace *workspace, int64_t dataset, int *runs, Error *error) {
    bool ok = query_run(
        workspace, error,
        "DELETE FROM runs WHERE dataset_id = ?1 AND id IN (SELECT run FROM ("
        "  SELECT name FROM assessments WHERE dataset = ?1 AND " HAS_NAME(
            "name") "  UNION SELECT name FROM history_assessments WHERE dataset = ?1"
                    "  AND " HAS_NAME(
                        "name") ") CROSS JOIN run_weights"
                                "  WHERE run = runs.id AND instr(bytes, CAST(name AS BLOB)))",
        "l", dataset);
    *runs = (int)sqlite3_changes64(workspace->db);
    return ok;
}

static bool hide_names(Workspace *workspace, int64_t dataset, int student, int *runs,
                       Error *error) {
    Naming naming = {0};
    forgotten_stand_in(student, naming.stand_in);
    int code = sqlite3_create_function(workspace->db, "hidden", 1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                       &naming, give_hidden, NULL, NULL);
    bool ok = (code == SQLITE_OK || query_failure(workspace, code, error)) &&
              read_names(workspace, dataset, &naming, error) &&
              delete_naming_runs(workspace, dataset, runs, error) &&
              run_all(workspace, dataset, HIDINGS, COUNT_OF(HIDINGS), error);
    names_free(&naming.names);
    return ok;
}

static bool remove_responses(Workspace *workspace, int64_t dataset, int student, int64_t *count,
                             Error *error) {
    ResponseRows rows = {0};
    bool ok = student_index_read(workspace, dataset, student, &rows, error);
    for (size_t i = 0; i < rows.count; i++)
        rows.items[i].question = -1;
    ok = ok && responses_store(workspace, dataset, rows.items, rows.count, error);
    *count = (int64_t)rows.count;
    free(rows.items);
    return ok;
}

/* What only the student wrote. Its number stays, so that the others keep theirs. */
static const char BLANK_UNUSED_CHOICES[] =
    "UPDATE choices SET text = char(1) || number WHERE dataset = ?1 AND number NOT IN ("
    " SELECT choice FROM dataset_responses WHERE dataset = ?1 AND choice NOT NULL UNION"
    " SELECT choice FROM file_marks WHERE dataset = ?1 AND choice NOT NULL UNION"
    " SELECT choice FROM history_file_marks WHERE dataset = ?1 AND choice NOT NULL UNION"
    " SELECT choice FROM history_responses WHERE " ITS_HISTORY " AND choice NOT NULL)";

bool forgotten_rewrite_tables(Workspace *workspace, int64_t dataset, Error *error) {
    enum { OF_TITLES = 7 }; /* the last tables, which can be large, have a name only in a title */
    static const char *const TABLES[] = {"students",
                                         "history_students",
                                         "student_aliases",
                                         "history_student_aliases",
                                         "imports",
                                         "changes",
                                         "choices",
                                         "assessments",
                                         "history_assessments",
                                         "assessment_aliases",
                                         "history_assessment_aliases",
                                         "questions",
                                         "history_questions",
                                         "bank_questions"};
    int64_t tests = 0;
    if (!query_integer(workspace, &tests, error,
                       "SELECT next_assessment FROM datasets WHERE id = ?", "l", dataset))
        return false;
    Buffer sql = {0};
    for (int i = 0; i < COUNT_OF(TABLES) - (tests ? 0 : OF_TITLES); i++)
        buffer_printf(&sql,
                      "CREATE TEMP TABLE kept AS SELECT * FROM %s; DELETE FROM %s;"
                      "INSERT INTO %s SELECT * FROM kept; DROP TABLE kept;",
                      TABLES[i], TABLES[i], TABLES[i]);
    bool ok = buffer_ok(&sql, error) && query_script(workspace, sql.bytes, error);
    buffer_free(&sql);
    return ok;
}

static bool remove_student(Workspace *workspace, int64_t dataset, int student, Forgetting *removed,
                           Error *error) {
    return query_run(workspace, error,
                     "CREATE TEMP TABLE gone AS SELECT ?2 UNION"
                     " SELECT former FROM student_aliases WHERE dataset = ?1 AND student = ?2",
                     "li", dataset, student) &&
           forgotten_remember(workspace, dataset, student, error) &&
           hide_names(workspace, dataset, student, &removed->runs, error) &&
           remove_responses(workspace, dataset, student, &removed->responses, error) &&
           run_all(workspace, dataset, REMOVALS, COUNT_OF(REMOVALS), error) &&
           changes_forget(workspace, dataset, error) &&
           query_run(workspace, error, BLANK_UNUSED_CHOICES, "l", dataset) &&
           query_script(workspace, "DROP TABLE temp.gone", error) &&
           forgotten_rewrite_tables(workspace, dataset, error) &&
           datasets_changed(workspace, dataset, false, error);
}

/* Old copies of the rows stay in the write-ahead log until it is emptied. */
static bool empty_journal(Workspace *workspace, Error *error) {
    int64_t busy = 0;
    if (!query_take_turn(workspace, error))
        return false;
    bool ok = query_integer(workspace, &busy, error, "PRAGMA wal_checkpoint(TRUNCATE)", "");
    query_end_turn(workspace);
    return ok && (!busy || error_set(error, _("the student is removed, but a copy stays in the "
                                              "workspace's journal until every program that is "
                                              "reading the workspace has been closed")));
}

bool forget_student(Workspace *workspace, const char *name, int student, Forgetting *removed,
                    Progress *progress, Error *error) {
    Arena arena = {0};
    Dataset dataset;
    bool ok = datasets_sweep(workspace, progress, error) &&
              datasets_take(workspace, name, &arena, &dataset, error);
    arena_free(&arena);
    if (!ok)
        return false;
    progress_begin(progress, _("Removing the student"), 0);
    ok = workspace_begin(workspace, error) &&
         workspace_end(workspace, remove_student(workspace, dataset.id, student, removed, error),
                       error) &&
         empty_journal(workspace, error);
    workspace_release(workspace, CLAIM_DATASET, dataset.id);
    return ok;
}
