/* Changing questions' concepts, and concepts' names and strands. */
#include "base/i18n.h"
#include "store/changes.h"
#include "store/query.h"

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
    DatasetChange change;
    return workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         change_continue(&change, workspace, dataset, CHANGES_QUESTIONS, error) &&
                             write_concepts(workspace, dataset, questions, count, error) &&
                             change_unwatch(&change, error) &&
                             datasets_changed(workspace, dataset, false, error),
                         error);
}

static bool write_strands(Workspace *workspace, int64_t dataset, const char *const *concepts,
                          const char *const *strands, int count, Error *error) {
    DatasetChange change;
    if (!change_continue(&change, workspace, dataset, CHANGES_QUESTIONS, error))
        return false;
    int64_t writes = sqlite3_total_changes64(workspace->db);
    Query put = query_start(workspace,
                            "INSERT INTO strands VALUES (?1, ?2, ?3, 1) ON CONFLICT"
                            " DO UPDATE SET strand = ?3 WHERE predicted AND strand <> ?3",
                            "");
    for (int i = 0; i < count; i++)
        query_repeat(&put, "ltt", dataset, concepts[i], strands[i]);
    bool written = sqlite3_total_changes64(workspace->db) != writes;
    return query_finish(&put, error) && change_unwatch(&change, error) &&
           (!written || datasets_changed(workspace, dataset, false, error));
}

bool datasets_set_strands(Workspace *workspace, int64_t dataset, const char *const *concepts,
                          const char *const *strands, int count, Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         write_strands(workspace, dataset, concepts, strands, count, error), error);
}
