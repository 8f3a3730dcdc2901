/* Changing questions, and the tests that they make up. */
#include "base/i18n.h"
#include "store/edits.h"
#include "store/query.h"
#include "store/student_index.h"

#include <stdlib.h>

bool edits_find_question(Workspace *workspace, int64_t dataset, const char *id, Arena *arena,
                         StoredQuestion *question, Error *error) {
    Query row = query_start(workspace,
                            "SELECT q.number, coalesce(a.number, -1), a.time, answer,"
                            " coalesce(full_marks, 0) FROM questions q LEFT JOIN assessments a"
                            " ON a.dataset = q.dataset AND a.name = q.assessment"
                            " WHERE q.dataset = ? AND id = ?",
                            "lt", dataset, id);
    bool found = query_row(&row);
    if (found)
        *question =
            (StoredQuestion){(int)query_int(&row, 0), (int)query_int(&row, 1), query_real(&row, 2),
                             query_copy(&row, 3, arena), query_real(&row, 4)};
    return query_finish(&row, error) && arena_ok(arena, error) &&
           (found || error_set(error,
                               _("the dataset has no question '%s'; 'ktlab dataset export --format "
                                 "questions' lists them"),
                               id));
}

static bool test_number(Workspace *workspace, int64_t dataset, const char *name, int64_t *number,
                        Error *error) {
    *number = -1;
    return query_integer(workspace, number, error,
                         "SELECT number FROM assessments WHERE dataset = ? AND name = ?", "lt",
                         dataset, name);
}

bool edits_find_test(Workspace *workspace, int64_t dataset, const char *name, int *assessment,
                     Error *error) {
    int64_t number;
    bool ok = test_number(workspace, dataset, name, &number, error);
    *assessment = (int)number;
    return ok &&
           (number >= 0 ||
            error_set(error, _("the dataset has no test '%s'; 'ktlab class tests' lists them"),
                      name));
}

/* The field's name is its column's. The value is ?3. */
#define KEEP_FILE_VALUE(field)                                                                     \
    "INSERT INTO file_values SELECT dataset, '" field "', number, " field " FROM questions"        \
    " WHERE dataset = ?1 AND number = ?2 AND " field " IS NOT ?3 ON CONFLICT DO NOTHING"
#define SET_FIELD(field)                                                                           \
    "UPDATE questions SET " field " = ?3 WHERE dataset = ?1 AND number = ?2 AND " field " IS NOT " \
    "?3"

bool edits_set_text(DatasetChange *change, int question, const char *text, Error *error) {
    text = *text ? text : NULL;
    return query_run(change->workspace, error, KEEP_FILE_VALUE(FIELD_TEXT), "lit", change->dataset,
                     question, text) &&
           query_run(change->workspace, error, SET_FIELD(FIELD_TEXT), "lit", change->dataset,
                     question, text);
}

typedef struct {
    const Marker *marker;
    const char *id;
    StoredQuestion question;
    Remarking remarking;
} QuestionEdit;

static bool remark(void *context, Response *response, Error *error) {
    QuestionEdit *edit = context;
    return response->question != edit->question.number ||
           marking_redo(edit->marker, &edit->remarking, edit->id, response, error);
}

bool edits_set_key(DatasetChange *change, const Marker *marker, const char *id, const char *key,
                   int64_t *marks, Error *error) {
    Workspace *workspace = change->workspace;
    Arena arena = {0};
    QuestionEdit edit = {marker, .id = id};
    bool ok = edits_find_question(workspace, change->dataset, id, &arena, &edit.question, error);
    edit.remarking = (Remarking){key, .old_key = edit.question.answer};
    ok = ok &&
         query_run(workspace, error, KEEP_FILE_VALUE(FIELD_ANSWER), "lit", change->dataset,
                   edit.question.number, key) &&
         query_run(workspace, error, SET_FIELD(FIELD_ANSWER), "lit", change->dataset,
                   edit.question.number, key) &&
         edits_rewrite(change, remark, &edit, marks, error);
    arena_free(&arena);
    return ok;
}

static bool note_maximum(void *context, const Response *response, Error *error) {
    StoredQuestion *question = context;
    (void)error;
    if (response->question == question->number && response->maximum > 0)
        question->full_marks = response->maximum;
    return true;
}

bool edits_full_marks(Workspace *workspace, int64_t dataset, const StoredQuestion *question,
                      double *full_marks, Error *error) {
    StoredQuestion found = *question;
    bool ok = found.full_marks > 0 ||
              responses_scan(workspace, dataset, note_maximum, &found, NULL, error);
    *full_marks = found.full_marks;
    return ok;
}

static bool keep_full_marks(DatasetChange *change, QuestionEdit *edit, Error *error) {
    Workspace *workspace = change->workspace;
    int64_t pointless = 0;
    double before;
    bool ok =
        edits_full_marks(workspace, change->dataset, &edit->question, &before, error) &&
        (before == edit->remarking.full_marks ||
         query_run(workspace, error,
                   "INSERT INTO file_values VALUES (?, '" FIELD_FULL_MARKS "', ?, nullif(?, 0))"
                   " ON CONFLICT DO NOTHING",
                   "lid", change->dataset, edit->question.number, before)) &&
        query_integer(workspace, &pointless, error,
                      "SELECT value IS NULL FROM file_values WHERE dataset = ?"
                      " AND field = '" FIELD_FULL_MARKS "' AND item = ?",
                      "li", change->dataset, edit->question.number);
    edit->remarking.all_or_nothing = pointless;
    edit->remarking.keyed = edit->question.answer;
    return ok;
}

bool edits_set_full_marks(DatasetChange *change, const Marker *marker, const char *id,
                          double full_marks, int64_t *marks, Error *error) {
    Arena arena = {0};
    QuestionEdit edit = {marker, id, .remarking.full_marks = full_marks};
    bool ok = edits_find_question(change->workspace, change->dataset, id, &arena, &edit.question,
                                  error) &&
              keep_full_marks(change, &edit, error) &&
              query_run(change->workspace, error, SET_FIELD(FIELD_FULL_MARKS), "lid",
                        change->dataset, edit.question.number, full_marks) &&
              edits_rewrite(change, remark, &edit, marks, error);
    arena_free(&arena);
    return ok;
}

#define THE_TEST "(SELECT name FROM assessments WHERE dataset = ?1 AND number = ?2)"
#define ITS_QUESTIONS                                                                              \
    "(SELECT number FROM questions WHERE dataset = ?1 AND assessment = " THE_TEST ")"

static bool keep_alias(const DatasetChange *change, int assessment, Error *error) {
    return query_run(change->workspace, error,
                     "INSERT INTO assessment_aliases SELECT ?1, ?2, (SELECT count(*)"
                     "  FROM assessment_aliases WHERE dataset = ?1 AND assessment = ?2), name, time"
                     " FROM assessments WHERE dataset = ?1 AND number = ?2",
                     "li", change->dataset, assessment);
}

bool edits_rename_test(DatasetChange *change, int assessment, const char *name, Error *error) {
    Workspace *workspace = change->workspace;
    int64_t holder;
    if (!test_number(workspace, change->dataset, name, &holder, error))
        return false;
    if (holder >= 0)
        return holder == assessment ||
               error_set(error, _("the dataset has a test '%s' already; choose another name"),
                         name);
    return keep_alias(change, assessment, error) && change_follow_ids(change, error) &&
           query_run(
               workspace, error,
               "UPDATE questions SET assessment = ?3, id = ?3 || substr(id, length(assessment) + 1)"
               " WHERE dataset = ?1 AND assessment = " THE_TEST,
               "lit", change->dataset, assessment, name) &&
           query_run(workspace, error,
                     "UPDATE assessments SET name = ?3 WHERE dataset = ?1 AND number = ?2", "lit",
                     change->dataset, assessment, name);
}

typedef struct {
    ARRAY(int) questions; /* their numbers, which ascend */
    double old_time, time;
} TestEdit;

static bool read_test(const DatasetChange *change, int assessment, TestEdit *edit, Error *error) {
    Query rows = query_start(change->workspace,
                             "SELECT q.number, time FROM assessments a LEFT JOIN questions q"
                             " ON q.dataset = a.dataset AND q.assessment = a.name"
                             " WHERE a.dataset = ? AND a.number = ? ORDER BY 1",
                             "li", change->dataset, assessment);
    bool ok = true;
    while (ok && query_row(&rows)) {
        edit->old_time = query_real(&rows, 1);
        ok = query_is_null(&rows, 0) || ARRAY_PUSH(edit->questions, (int)query_int(&rows, 0)) ||
             error_memory(error);
    }
    return query_finish(&rows, error) && ok;
}

static int by_number(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static bool is_in_test(const TestEdit *edit, const Response *response) {
    return edit->questions.count && bsearch(&response->question, edit->questions.items,
                                            edit->questions.count, sizeof(int), by_number);
}

static bool redate(void *context, Response *response, Error *error) {
    const TestEdit *edit = context;
    (void)error;
    if (!is_in_test(edit, response))
        return true;
    if (isnan(response->time) || response->time == edit->old_time)
        response->time = edit->time;
    else if (!isnan(edit->time - edit->old_time))
        response->time += edit->time - edit->old_time;
    return true;
}

bool edits_redate_test(DatasetChange *change, int assessment, double time, Error *error) {
    TestEdit edit = {.time = time};
    int64_t moved = 0;
    bool ok = read_test(change, assessment, &edit, error) &&
              (edit.old_time == time ||
               (keep_alias(change, assessment, error) &&
                edits_rewrite(change, redate, &edit, &moved, error) &&
                query_run(change->workspace, error,
                          "UPDATE assessments SET time = ?3 WHERE dataset = ?1 AND number = ?2",
                          "lid", change->dataset, assessment, time)));
    free(edit.questions.items);
    return ok;
}

static bool remove_if_in_test(void *context, Response *response, Error *error) {
    (void)error;
    if (is_in_test(context, response))
        response->question = -1;
    return true;
}

bool edits_remove_test(DatasetChange *change, int assessment, int64_t *marks, Error *error) {
    static const char *const STEPS[] = {
        "DELETE FROM question_concepts WHERE dataset = ?1 AND question IN " ITS_QUESTIONS,
        "DELETE FROM question_attributes WHERE dataset = ?1 AND question IN " ITS_QUESTIONS,
        "DELETE FROM file_values WHERE dataset = ?1 AND field NOT IN ('" FIELD_CLASS
        "', '" FIELD_STRAND "') AND item IN " ITS_QUESTIONS,
        ("DELETE FROM questions WHERE dataset = ?1 AND assessment = " THE_TEST),
        "DELETE FROM rolls WHERE dataset = ?1 AND assessment = ?2",
        "DELETE FROM assessment_aliases WHERE dataset = ?1 AND assessment = ?2",
        "DELETE FROM assessments WHERE dataset = ?1 AND number = ?2",
    };
    TestEdit edit = {0};
    bool ok = read_test(change, assessment, &edit, error) &&
              edits_rewrite(change, remove_if_in_test, &edit, marks, error);
    for (int i = 0; ok && i < COUNT_OF(STEPS); i++)
        ok = query_run(change->workspace, error, STEPS[i], "li", change->dataset, assessment);
    free(edit.questions.items);
    return ok;
}

bool edits_set_absent(DatasetChange *change, int assessment, int student, int64_t *marks,
                      Error *error) {
    TestEdit edit = {0};
    ResponseRows rows = {0};
    bool ok = read_test(change, assessment, &edit, error) &&
              student_index_read(change->workspace, change->dataset, student, &rows, error);
    for (size_t i = 0; ok && i < rows.count; i++)
        if (is_in_test(&edit, &rows.items[i])) {
            ok = edits_set_mark(change, &rows.items[i], NULL, -1, error);
            ++*marks;
        }
    free(edit.questions.items);
    free(rows.items);
    return ok && edits_enrol(change, assessment, student, error);
}
