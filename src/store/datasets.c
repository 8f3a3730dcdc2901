#include "store/datasets.h"

#include "base/i18n.h"
#include "store/query.h"

#define SELECT_DATASETS                                                                            \
    "SELECT id, revision, name, students, questions, concepts, responses, created, pass,"          \
    " count(*) OVER () FROM datasets "

static Dataset read_dataset(Query *query, Arena *arena) {
    return (Dataset){
        .id = query_int(query, 0),
        .revision = query_int(query, 1),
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

bool datasets_changed(Workspace *workspace, int64_t dataset, int64_t added_responses,
                      Error *error) {
    return query_run(
        workspace, error,
        "UPDATE datasets SET revision = revision + 1, responses = responses + ?2,"
        " students = (SELECT count(*) FROM students WHERE dataset = ?1),"
        " questions = (SELECT count(*) FROM questions WHERE dataset = ?1),"
        " concepts = (SELECT count(DISTINCT concept) FROM question_concepts WHERE dataset = ?1)"
        " WHERE id = ?1",
        "ll", dataset, added_responses);
}

bool datasets_claim(Workspace *workspace, const Dataset *dataset, Error *error) {
    return workspace_claim(workspace, CLAIM_DATASET, dataset->id) ||
           error_set(error, _("another job is changing the dataset '%s'; try again when it ends"),
                     dataset->name);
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

#define THE_QUESTION "(SELECT number FROM questions WHERE dataset = ?1 AND id = ?2)"

static bool write_concepts(Workspace *workspace, int64_t dataset, const QuestionConcepts *questions,
                           int count, Error *error) {
    Query mark = query_start(
        workspace, "UPDATE questions SET concepts_predicted = ?3 WHERE dataset = ?1 AND id = ?2",
        "");
    Query clear = query_start(
        workspace, "DELETE FROM question_concepts WHERE dataset = ?1 AND question = " THE_QUESTION,
        "");
    Query add = query_start(workspace,
                            "INSERT INTO question_concepts SELECT ?1, number, ?3, ?4 FROM questions"
                            " WHERE dataset = ?1 AND id = ?2",
                            "");
    bool ok = true;
    for (const QuestionConcepts *at = questions; ok && at < questions + count; at++) {
        ok = query_repeat(&mark, "lti", dataset, at->question, at->predicted && at->count) &&
             query_repeat(&clear, "lt", dataset, at->question);
        for (int i = 0; ok && i < at->count; i++)
            ok = query_repeat(&add, "ltit", dataset, at->question, i, at->concepts[i]);
    }
    ok = query_finish(&mark, error);
    ok = query_finish(&clear, error) && ok;
    return query_finish(&add, error) && ok;
}

bool datasets_set_concepts(Workspace *workspace, int64_t dataset, const QuestionConcepts *questions,
                           int count, Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         write_concepts(workspace, dataset, questions, count, error) &&
                             datasets_changed(workspace, dataset, 0, error),
                         error);
}
