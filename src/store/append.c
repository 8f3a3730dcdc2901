#include "store/append.h"

#include "base/i18n.h"
#include "store/edits.h"
#include "store/forgotten.h"
#include "store/query.h"
#include "store/student_index.h"

enum { FIND_STUDENT, FIND_QUESTION, INSERT_RESPONSE, STATEMENTS };

typedef struct {
    Workspace *workspace;
    int64_t dataset;
    DatasetChange change;
    int64_t import, last_id;
    Query statements[STATEMENTS];
} Appender;

/* The import that the latest change is filling, or else a new one in a new change. */
static bool open_import(Appender *appender, Error *error) {
    Workspace *workspace = appender->workspace;
    DatasetChange *change = &appender->change;
    if (!change_continue(change, workspace, appender->dataset, 0, error) ||
        !query_integer(workspace, &appender->last_id, error,
                       "SELECT (id << 32) + ids_used FROM (SELECT * FROM imports WHERE dataset = ?"
                       " AND published ORDER BY id DESC LIMIT 1)"
                       " WHERE kind = 'append' AND change = ? AND ids_used < 2e9",
                       "ll", appender->dataset, change->id))
        return false;
    bool ok =
        appender->last_id ||
        (query_integer(workspace, &change->id, error,
                       "INSERT INTO changes (dataset, kind, summary, pass) SELECT id, ?, ?, pass"
                       " FROM datasets WHERE id = ? RETURNING id",
                       "ttl", CHANGE_APPEND, _("Answers added one by one"), appender->dataset) &&
         query_integer(workspace, &appender->last_id, error,
                       "INSERT INTO imports (dataset, place, published, kind, change, ids_used)"
                       " SELECT ?, coalesce(max(id), 0) + 1, 1, 'append', ?, 0 FROM imports"
                       " RETURNING id << 32",
                       "ll", appender->dataset, change->id));
    appender->import = appender->last_id >> 32;
    return ok;
}

/* -1 for none. A failure shows when the statement is finished. */
static int find(Appender *appender, int statement, const char *text) {
    Query *query = &appender->statements[statement];
    query_again(query, "lt", appender->dataset, text);
    int number = query_row(query) ? (int)query_int(query, 0) : -1;
    query_again(query, "");
    return number;
}

static bool add_student(Appender *appender, const NewAnswer *answer, int64_t *number,
                        Error *error) {
    Workspace *workspace = appender->workspace;
    return forgotten_refuse(workspace, appender->dataset, answer->student, answer->name,
                            answer->group, error) &&
           change_watch(&appender->change, CHANGES_STUDENTS, error) &&
           query_integer(
               workspace, number, error,
               "UPDATE datasets SET students = students + 1, next_student = next_student + 1"
               " WHERE id = ? RETURNING next_student - 1",
               "l", appender->dataset) &&
           query_run(workspace, error,
                     "INSERT INTO students VALUES (?, ?, ?, nullif(?, ''), nullif(?, ''), NULL)",
                     "llttt", appender->dataset, *number, answer->student, answer->name,
                     answer->group);
}

#define THE_CONCEPT                                                                                \
    "coalesce((SELECT concept FROM concept_aliases WHERE dataset = ?1 AND name = ?2), ?2)"

static bool resolve(Workspace *workspace, const char *sql, int64_t dataset, const char **text,
                    Arena *arena, Error *error) {
    Query query = query_start(workspace, sql, "lt", dataset, *text);
    const char *found = query_row(&query) ? query_copy(&query, 0, arena) : NULL;
    *text = found ? found : *text;
    return query_finish(&query, error) && arena_ok(arena, error);
}

bool append_resolve_student(Workspace *workspace, int64_t dataset, const char **id, Arena *arena,
                            Error *error) {
    return resolve(workspace,
                   "SELECT id FROM students WHERE dataset = ?1 AND number = (" STUDENT_NUMBER_SQL
                   ")",
                   dataset, id, arena, error);
}

bool append_resolve_concept(Workspace *workspace, int64_t dataset, const char **concept,
                            Arena *arena, Error *error) {
    return resolve(workspace, "SELECT " THE_CONCEPT, dataset, concept, arena, error);
}

static bool add_question(Appender *appender, const NewAnswer *answer, int64_t *number,
                         Error *error) {
    Workspace *workspace = appender->workspace;
    int64_t dataset = appender->dataset;
    bool ok =
        change_watch(&appender->change, CHANGES_QUESTIONS, error) &&
        query_integer(workspace, number, error,
                      "UPDATE datasets SET questions = questions + 1,"
                      " next_question = next_question + 1 WHERE id = ?"
                      " RETURNING next_question - 1",
                      "l", dataset) &&
        query_run(workspace, error, "INSERT INTO questions (dataset, number, id) VALUES (?, ?, ?)",
                  "llt", dataset, *number, answer->question);
    for (int i = 0; ok && i < answer->concept_count; i++)
        ok = query_run(workspace, error,
                       "UPDATE datasets SET concepts = concepts + 1 WHERE id = ?1 AND NOT EXISTS"
                       " (SELECT 1 FROM question_concepts WHERE dataset = ?1"
                       "  AND concept = " THE_CONCEPT ")",
                       "lt", dataset, answer->concepts[i]) &&
             query_run(workspace, error,
                       "INSERT INTO question_concepts SELECT ?1, ?3, ?4, " THE_CONCEPT, "ltli",
                       dataset, answer->concepts[i], *number, i);
    return ok;
}

static bool add_answer(Appender *appender, const NewAnswer *answer, Error *error) {
    int64_t student = find(appender, FIND_STUDENT, answer->student);
    int64_t question = find(appender, FIND_QUESTION, answer->question);
    int choice = -1;
    if ((student < 0 && !add_student(appender, answer, &student, error)) ||
        (question < 0 && !add_question(appender, answer, &question, error)) ||
        (answer->choice && *answer->choice &&
         !edits_choice(appender->workspace, appender->dataset, answer->choice, &choice, error)))
        return false;
    Response response = answer->response;
    response.id = ++appender->last_id;
    response.student = (int)student;
    response.question = (int)question;
    response.choice = choice;
    return responses_write_row(&appender->statements[INSERT_RESPONSE], &response) &&
           student_index_add(appender->workspace, appender->dataset, response.student, response.id,
                             error);
}

static bool add_answers(Appender *appender, const NewAnswer *answers, int count, Error *error) {
    static const char *const SQL[STATEMENTS] = {
        [FIND_STUDENT] = STUDENT_NUMBER_SQL,
        [FIND_QUESTION] = "SELECT number FROM questions WHERE dataset = ? AND id = ?",
        [INSERT_RESPONSE] = "INSERT INTO responses VALUES (" RESPONSE_SQL_PLACES ")",
    };
    for (int i = 0; i < STATEMENTS; i++)
        appender->statements[i] = query_start(appender->workspace, SQL[i], "");
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = add_answer(appender, &answers[i], error);
    for (int i = 0; i < STATEMENTS; i++)
        ok = query_finish(&appender->statements[i], error) && ok;
    return ok;
}

static bool append(Appender *appender, const NewAnswer *answers, int count, Error *error) {
    Workspace *workspace = appender->workspace;
    return change_allowed(workspace, appender->dataset, error) && open_import(appender, error) &&
           add_answers(appender, answers, count, error) &&
           change_unwatch(&appender->change, error) &&
           query_run(workspace, error,
                     "UPDATE imports SET responses = responses + ?1, ids_used = ids_used + ?1"
                     " WHERE id = ?2",
                     "il", count, appender->import) &&
           datasets_appended(workspace, appender->dataset, count, error);
}

bool append_answers(Workspace *workspace, int64_t dataset, const NewAnswer *answers, int count,
                    Error *error) {
    Appender appender = {workspace, .dataset = dataset};
    return !count || (workspace_begin(workspace, error) &&
                      workspace_end(workspace, append(&appender, answers, count, error), error));
}
