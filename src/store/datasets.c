#include "store/datasets.h"

#include "base/i18n.h"
#include "store/query.h"
#include "store/schema.h"

#define SELECT_DATASETS                                                                            \
    "SELECT id, revision, name, students, questions, concepts, responses, created, pass,"          \
    " count(*) OVER (), rewritten FROM datasets "

static Dataset read_dataset(Query *query, Arena *arena) {
    return (Dataset){
        .id = query_int(query, 0),
        .revision = query_int(query, 1),
        .rewritten = query_int(query, 10),
        .name = arena_text(arena, query_text(query, 2)),
        .students = (int)query_int(query, 3),
        .questions = (int)query_int(query, 4),
        .concepts = (int)query_int(query, 5),
        .responses = query_int(query, 6),
        .pass = query_real(query, 8),
        .created = arena_text(arena, query_text(query, 7)),
    };
}

bool datasets_list(Workspace *workspace, Arena *arena, Dataset **datasets, int *count,
                   Error *error) {
    *datasets = NULL;
    *count = 0;
    Query query = query_start(workspace, SELECT_DATASETS "WHERE name NOT NULL ORDER BY id", "");
    while (query_row(&query) &&
           (*datasets || (*datasets = ARENA_NEW(arena, Dataset, query_int(&query, 9)))))
        (*datasets)[(*count)++] = read_dataset(&query, arena);
    return query_finish(&query, error) && arena_ok(arena, error);
}

bool datasets_find(Workspace *workspace, const char *name, Arena *arena, Dataset *dataset,
                   Error *error) {
    Query query = query_start(workspace, SELECT_DATASETS "WHERE name = ?", "t", name);
    bool found = query_row(&query);
    if (found)
        *dataset = read_dataset(&query, arena);
    return query_finish(&query, error) && arena_ok(arena, error) &&
           (found ||
            error_set(error, _("there is no dataset '%s'; 'ktlab datasets' lists them"), name));
}

bool datasets_exists(Workspace *workspace, const char *name, bool *exists, Error *error) {
    int64_t id = 0;
    bool ok =
        query_integer(workspace, &id, error, "SELECT id FROM datasets WHERE name = ?", "t", name);
    *exists = id;
    return ok;
}

bool datasets_imports(Workspace *workspace, int64_t dataset, Arena *arena, DatasetImport **imports,
                      int *count, Error *error) {
    *imports = NULL;
    *count = 0;
    Query query =
        query_start(workspace,
                    "SELECT file, assessment, report, created, count(*) OVER ()"
                    " FROM imports WHERE dataset = ? AND published AND report NOT NULL ORDER BY id",
                    "l", dataset);
    while (query_row(&query) &&
           (*imports || (*imports = ARENA_NEW(arena, DatasetImport, query_int(&query, 4)))))
        (*imports)[(*count)++] = (DatasetImport){
            .file = arena_text(arena, query_text(&query, 0)),
            .assessment = arena_text(arena, query_text(&query, 1)),
            .report = arena_text(arena, query_text(&query, 2)),
            .created = arena_text(arena, query_text(&query, 3)),
        };
    return query_finish(&query, error) && arena_ok(arena, error);
}

bool datasets_find_student(Workspace *workspace, int64_t dataset, const char *id, int64_t *number,
                           Error *error) {
    *number = -1;
    return query_integer(workspace, number, error, STUDENT_NUMBER_SQL, "lt", dataset, id);
}

bool datasets_need_student(Workspace *workspace, int64_t dataset, const char *id, int64_t *number,
                           Error *error) {
    return datasets_find_student(workspace, dataset, id, number, error) &&
           (*number >= 0 || error_set(error, _("the dataset has no student with the id '%s'"), id));
}

bool datasets_end(Workspace *workspace, const Dataset *dataset, int64_t revision, DatasetEnd *end,
                  Error *error) {
    Query query = query_start(workspace,
                              "SELECT last_response, responses, next_student, next_question,"
                              " next_assessment FROM revisions WHERE dataset = ? AND revision = ?",
                              "ll", dataset->id, revision);
    bool found = query_row(&query);
    if (found)
        *end = (DatasetEnd){
            query_int(&query, 0),
            query_int(&query, 1),
            {(int)query_int(&query, 2), (int)query_int(&query, 3), (int)query_int(&query, 4), 0}};
    return query_finish(&query, error) &&
           (found || error_set(error, _("the dataset '%s' has been changed since revision %lld"),
                               dataset->name, (long long)revision));
}

static bool note_end(Workspace *workspace, int64_t dataset, Error *error) {
    return query_run(workspace, error, "INSERT INTO revisions " DATASET_END " WHERE id = ?", "l",
                     dataset);
}

bool datasets_changed(Workspace *workspace, int64_t dataset, bool appended, Error *error) {
    return query_run(workspace, error,
                     "UPDATE datasets SET revision = revision + 1,"
                     " rewritten = iif(?2, rewritten, revision + 1), " NEXT_NUMBERS ","
                     " responses = (SELECT total(responses) FROM imports WHERE dataset = ?1 AND "
                     "published),"
                     " students = (SELECT count(*) FROM students WHERE dataset = ?1),"
                     " questions = (SELECT count(*) FROM questions WHERE dataset = ?1),"
                     " concepts = (SELECT count(DISTINCT concept) FROM question_concepts WHERE "
                     "dataset = ?1)"
                     " WHERE id = ?1",
                     "li", dataset, appended) &&
           (appended ||
            query_run(workspace, error, "DELETE FROM revisions WHERE dataset = ?", "l", dataset)) &&
           note_end(workspace, dataset, error);
}

bool datasets_appended(Workspace *workspace, int64_t dataset, int responses, Error *error) {
    return query_run(workspace, error,
                     "UPDATE datasets SET revision = revision + 1, responses = responses + ?"
                     " WHERE id = ?",
                     "il", responses, dataset) &&
           note_end(workspace, dataset, error);
}

bool datasets_create(Workspace *workspace, const char *name, Error *error) {
    return query_run(workspace, error, "INSERT INTO datasets (name) VALUES (?)", "t", name);
}

bool datasets_busy(const char *name, Error *error) {
    return error_set(error, _("another job is changing the dataset '%s'; try again when it ends"),
                     name);
}

bool datasets_claim(Workspace *workspace, const Dataset *dataset, Error *error) {
    return workspace_claim(workspace, CLAIM_DATASET, dataset->id) ||
           datasets_busy(dataset->name, error);
}

bool datasets_take(Workspace *workspace, const char *name, Arena *arena, Dataset *dataset,
                   Error *error) {
    /* As a write, so that nobody deletes the dataset between the two steps. */
    return workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         datasets_find(workspace, name, arena, dataset, error) &&
                             datasets_claim(workspace, dataset, error),
                         error);
}
