/* Telling students apart, merging two entries of one, and moving one to another class. */
#include "base/i18n.h"
#include "store/edits.h"
#include "store/query.h"
#include "store/student_index.h"

#include <stdlib.h>

/* Where classes number their students apart, the first keeps the bare id and the others have
 * "ID (CLASS)". The first answers to that form too. */
bool edits_identify_student(Workspace *workspace, int64_t dataset, const char *id, int *student,
                            Buffer *description, Error *error) {
    Query rows = query_start(
        workspace,
        "SELECT number, iif(id = ?2, id || coalesce(' (' || class || ')', ''), id), id,"
        " coalesce(name || ', ' || class, name, class, ''), id = ?2"
        " FROM students INDEXED BY students_by_id WHERE dataset = ?1 AND (id = ?2"
        " OR (id > ?2 || ' (' AND id < ?2 || ' )' AND id LIKE '%)'))"
        " UNION ALL SELECT number, ?2, id, coalesce(name || ', ' || class, class), 1"
        " FROM students WHERE ?2 LIKE '% (%)' AND dataset = ?1 AND id || ' (' || class || ')' = ?2"
        " AND NOT EXISTS (SELECT 1 FROM students WHERE dataset = ?1 AND id = ?2)",
        "lt", dataset, id);
    Buffer all = {0};
    int count = 0;
    *student = -1;
    for (; query_row(&rows); count++) {
        const char *details = query_text(&rows, 3);
        buffer_printf(&all, "%s'%s' (%s)", count ? ", " : "", query_text(&rows, 1), details);
        if (query_int(&rows, 4)) {
            *student = (int)query_int(&rows, 0);
            buffer_printf(description, *details ? "%s (%s)" : "%s%s", query_text(&rows, 2),
                          details);
        }
    }
    bool ok = query_finish(&rows, error) && buffer_ok(&all, error) &&
              (count < 2 || error_set(error, _("several students have the id '%s'; say which: %s"),
                                      id, all.bytes));
    buffer_free(&all);
    int64_t number = *student;
    if (ok && number < 0) {
        ok = datasets_need_student(workspace, dataset, id, &number, error);
        buffer_add_text(description, id);
    }
    *student = (int)number;
    return ok && buffer_ok(description, error);
}

bool edits_need_student(const DatasetChange *change, int student, Error *error) {
    int64_t found = 0;
    return query_integer(change->workspace, &found, error,
                         "SELECT 1 FROM students WHERE dataset = ? AND number = ?", "li",
                         change->dataset, student) &&
           (found || error_set(error, _("the student is no longer in the dataset")));
}

typedef struct {
    int from, into;
    ResponseRows own;     /* of `into`, by question and time */
    ARRAY(int64_t) twins; /* the ids of those of `from` that repeat one of them; they ascend */
} StudentMerge;

static int by_question_and_time(const void *left, const void *right) {
    const Response *a = left, *b = right;
    double first = isnan(a->time) ? INFINITY : a->time,
           second = isnan(b->time) ? INFINITY : b->time;
    return a->question != b->question ? a->question - b->question
                                      : (first > second) - (first < second);
}

static int by_id(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* In a log without times, two answers to a question are two attempts. */
static bool check_twin(DatasetChange *change, StudentMerge *merge, const Response *response,
                       const Response *twin, Error *error) {
    Query question = query_start(change->workspace,
                                 "SELECT id, assessment NOT NULL FROM questions"
                                 " WHERE dataset = ? AND number = ?",
                                 "li", change->dataset, response->question);
    bool ok = true;
    if (query_row(&question) && (query_int(&question, 1) || !isnan(response->time)))
        ok = marking_agrees(response, twin)
                 ? ARRAY_PUSH(merge->twins, response->id) || error_memory(error)
                 : error_set(error,
                             _("the two have different marks for '%s'; if they are one student, "
                               "remove the wrong mark first"),
                             query_text(&question, 0));
    return query_finish(&question, error) && ok;
}

static bool find_twins(DatasetChange *change, StudentMerge *merge, Error *error) {
    ResponseRows others = {0}, *own = &merge->own;
    bool ok = student_index_read(change->workspace, change->dataset, merge->into, own, error) &&
              student_index_read(change->workspace, change->dataset, merge->from, &others, error);
    if (ok && own->count)
        qsort(own->items, own->count, sizeof *own->items, by_question_and_time);
    for (size_t i = 0; ok && own->count && i < others.count; i++) {
        const Response *twin = bsearch(&others.items[i], own->items, own->count, sizeof *own->items,
                                       by_question_and_time);
        ok = !twin || check_twin(change, merge, &others.items[i], twin, error);
    }
    if (merge->twins.count)
        qsort(merge->twins.items, merge->twins.count, sizeof(int64_t), by_id);
    free(others.items);
    return ok;
}

static bool hand_over(void *context, Response *response, Error *error) {
    const StudentMerge *merge = context;
    (void)error;
    if (response->student != merge->from)
        return true;
    response->student = merge->into;
    if (merge->twins.count &&
        bsearch(&response->id, merge->twins.items, merge->twins.count, sizeof(int64_t), by_id))
        response->question = -1;
    return true;
}

bool edits_merge_students(DatasetChange *change, int from, int into, int64_t *marks, Error *error) {
    static const char *const STEPS[] = {
        "INSERT INTO rolls SELECT dataset, assessment, ?3 FROM rolls"
        " WHERE dataset = ?1 AND student = ?2 ON CONFLICT DO NOTHING",
        "DELETE FROM rolls WHERE dataset = ?1 AND student = ?2",
        "DELETE FROM class_moves WHERE dataset = ?1 AND student = ?2",
        "UPDATE student_aliases SET student = ?3 WHERE dataset = ?1 AND student = ?2",
        "INSERT INTO student_aliases SELECT dataset, number, id, name, ?3 FROM students"
        " WHERE dataset = ?1 AND number = ?2",
        "UPDATE students SET (name, class) = (SELECT coalesce(students.name, other.name),"
        "  coalesce(students.class, other.class) FROM students other"
        "  WHERE other.dataset = ?1 AND other.number = ?2) WHERE dataset = ?1 AND number = ?3",
        "DELETE FROM students WHERE dataset = ?1 AND number = ?2",
    };
    if (from == into)
        return error_usage(error, _("those are one student already"));
    StudentMerge merge = {from, .into = into};
    bool ok = edits_need_student(change, from, error) && edits_need_student(change, into, error) &&
              find_twins(change, &merge, error) &&
              edits_rewrite(change, hand_over, &merge, marks, error);
    for (int i = 0; ok && i < COUNT_OF(STEPS); i++)
        ok = query_run(change->workspace, error, STEPS[i], "lii", change->dataset, from, into);
    free(merge.own.items);
    free(merge.twins.items);
    return ok;
}

bool edits_move_student(DatasetChange *change, int student, const char *group, double time,
                        Error *error) {
    static const char *const STEPS[] = {
        "INSERT INTO file_values SELECT dataset, '" FIELD_CLASS "', number, class FROM students"
        " WHERE dataset = ?1 AND number = ?2 AND class IS NOT ?3 ON CONFLICT DO NOTHING",
        /* The class just before that time is the one that the next move left, or else today's. */
        "REPLACE INTO class_moves SELECT ?1, ?2, ?4, class FROM ("
        "  SELECT class_before AS class, time FROM class_moves"
        "  WHERE dataset = ?1 AND student = ?2 AND time >= ?4 UNION ALL"
        "  SELECT class, 9e999 FROM students WHERE dataset = ?1 AND number = ?2"
        "  ORDER BY time LIMIT 1) WHERE ?4 NOT NULL AND class IS NOT ?3",
        ("DELETE FROM class_moves WHERE dataset = ?1 AND student = ?2"
         " AND (?4 IS NULL OR time > ?4 OR (time = ?4 AND class_before IS ?3))"),
        "UPDATE students SET class = ?3 WHERE dataset = ?1 AND number = ?2 AND class IS NOT ?3",
    };
    bool ok = edits_need_student(change, student, error);
    for (int i = 0; ok && i < COUNT_OF(STEPS); i++)
        ok = query_run(change->workspace, error, STEPS[i], "litd", change->dataset, student,
                       *group ? group : NULL, time);
    return ok;
}
