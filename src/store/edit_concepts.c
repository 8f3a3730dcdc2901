/* Changing questions' concepts, and concepts' names and strands. */
#include "base/i18n.h"
#include "store/edits.h"
#include "store/query.h"

#include <string.h>

#define THE_QUESTION "(SELECT number FROM questions WHERE dataset = ?1 AND id = ?2)"
#define ITS_CONCEPTS                                                                               \
    "(SELECT group_concat(concept, '" CONCEPT_BREAK "') FROM (SELECT concept FROM"                 \
    " question_concepts WHERE dataset = ?1 AND question = number ORDER BY place))"

enum { READ, RESOLVE, MARK, CLEAR, ADD, CONCEPT_STATEMENTS };

/* Lists the concepts, each once. The tagger's go by the names that they have been given since. */
static void list_concepts(Query *resolve, int64_t dataset, const QuestionConcepts *question,
                          bool resolved, Names *concepts, Buffer *list) {
    for (int i = 0; i < question->count; i++) {
        query_again(resolve, "lt", dataset, question->concepts[i]);
        const char *name =
            resolved && query_row(resolve) ? query_text(resolve, 0) : question->concepts[i];
        int count = concepts->count, index = names_add(concepts, name);
        list->failed |= index < 0;
        if (index == count)
            buffer_printf(list, "%s%s", count ? CONCEPT_BREAK : "", name);
    }
}

static bool write_question(Query *statements, int64_t dataset, const QuestionConcepts *question,
                           bool resolved, Error *error) {
    Names concepts = {0};
    Buffer list = {0};
    list_concepts(&statements[RESOLVE], dataset, question, resolved, &concepts, &list);
    bool predicted = question->predicted && question->count;
    Query *read = &statements[READ];
    query_again(read, "lt", dataset, question->question);
    bool differs = query_row(read) && (query_int(read, 0) != predicted ||
                                       strcmp(query_text(read, 1), buffer_text(&list)) != 0);
    query_again(read, "");
    bool ok = buffer_ok(&list, error) &&
              (!differs ||
               (query_repeat(&statements[MARK], "lti", dataset, question->question, predicted) &&
                query_repeat(&statements[CLEAR], "lt", dataset, question->question)));
    for (int i = 0; ok && differs && i < concepts.count; i++)
        ok = query_repeat(&statements[ADD], "ltit", dataset, question->question, i,
                          concepts.text[i]);
    names_free(&concepts);
    buffer_free(&list);
    return ok;
}

static bool write_concepts(const DatasetChange *change, const QuestionConcepts *questions,
                           int count, bool resolved, Error *error) {
    static const char *const SQL[CONCEPT_STATEMENTS] = {
        [READ] = "SELECT concepts_predicted, " ITS_CONCEPTS
                 " FROM questions WHERE dataset = ?1 AND id = ?2",
        [RESOLVE] = "SELECT concept FROM concept_aliases WHERE dataset = ? AND name = ?",
        [MARK] = "UPDATE questions SET concepts_predicted = ?3 WHERE dataset = ?1 AND id = ?2",
        [CLEAR] = "DELETE FROM question_concepts WHERE dataset = ?1 AND question = " THE_QUESTION,
        [ADD] = "INSERT INTO question_concepts VALUES (?1, " THE_QUESTION ", ?3, ?4)",
    };
    Query statements[CONCEPT_STATEMENTS];
    for (int i = 0; i < CONCEPT_STATEMENTS; i++)
        statements[i] = query_start(change->workspace, SQL[i], "");
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = write_question(statements, change->dataset, &questions[i], resolved, error);
    for (int i = 0; i < CONCEPT_STATEMENTS; i++)
        ok = query_finish(&statements[i], error) && ok;
    return ok;
}

/* A person's concepts displace those that a file gave. */
static bool keep_file_concepts(const DatasetChange *change, const QuestionConcepts *question,
                               Error *error) {
    return question->predicted ||
           query_run(change->workspace, error,
                     "INSERT INTO file_values SELECT ?1, '" FIELD_CONCEPTS
                     "', number, " ITS_CONCEPTS
                     " FROM questions WHERE dataset = ?1 AND id = ?2 AND NOT concepts_predicted"
                     " ON CONFLICT DO NOTHING",
                     "lt", change->dataset, question->question);
}

bool edits_set_concepts(DatasetChange *change, const QuestionConcepts *question, Error *error) {
    return keep_file_concepts(change, question, error) &&
           write_concepts(change, question, 1, false, error);
}

/* A part of the latest change, which raises the revision only if it writes anything. */
static bool begin_sequel(DatasetChange *change, Workspace *workspace, int64_t dataset,
                         Error *error) {
    if (!workspace_begin(workspace, error))
        return false;
    bool ok = change_continue(change, workspace, dataset, CHANGES_QUESTIONS, error);
    change->writes_before = sqlite3_total_changes64(workspace->db);
    return ok || workspace_end(workspace, false, error);
}

static bool end_sequel(DatasetChange *change, bool ok, Error *error) {
    Workspace *workspace = change->workspace;
    bool written = sqlite3_total_changes64(workspace->db) != change->writes_before;
    return workspace_end(
        workspace,
        ok && change_unwatch(change, error) &&
            (!written || datasets_changed(workspace, change->dataset, false, error)),
        error);
}

/* Whether any of the questions has concepts from a file or a person. */
static bool has_given_concepts(Workspace *workspace, int64_t dataset,
                               const QuestionConcepts *questions, int count, bool *found,
                               Error *error) {
    Query given = query_start(workspace,
                              "SELECT 1 FROM questions WHERE dataset = ?1 AND id = ?2"
                              " AND NOT concepts_predicted AND " ITS_CONCEPTS " NOT NULL",
                              "");
    *found = false;
    for (int i = 0; !*found && i < count; i++) {
        query_again(&given, "lt", dataset, questions[i].question);
        *found = query_row(&given);
    }
    return query_finish(&given, error);
}

static bool set_concepts(Workspace *workspace, int64_t dataset, const QuestionConcepts *questions,
                         int count, Error *error) {
    DatasetChange change;
    bool alone;
    if (!has_given_concepts(workspace, dataset, questions, count, &alone, error) ||
        !(alone ? change_begin(&change, workspace, dataset, CHANGE_EDIT, CHANGES_QUESTIONS, error)
                : begin_sequel(&change, workspace, dataset, error)))
        return false;
    change.summary = _("Concepts corrected in review");
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = keep_file_concepts(&change, &questions[i], error);
    ok = ok && write_concepts(&change, questions, count, true, error);
    return (alone ? change_end : end_sequel)(&change, ok, error);
}

bool datasets_set_concepts(Workspace *workspace, int64_t dataset, const QuestionConcepts *questions,
                           int count, Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, set_concepts(workspace, dataset, questions, count, error),
                         error);
}

bool datasets_set_strands(Workspace *workspace, int64_t dataset, const char *const *concepts,
                          const char *const *strands, int count, Error *error) {
    DatasetChange change;
    if (!begin_sequel(&change, workspace, dataset, error))
        return false;
    Query put = query_start(workspace,
                            "INSERT INTO strands VALUES (?1, ?2, ?3, 1) ON CONFLICT"
                            " DO UPDATE SET strand = ?3 WHERE predicted AND strand <> ?3",
                            "");
    for (int i = 0; i < count; i++)
        query_repeat(&put, "ltt", dataset, concepts[i], strands[i]);
    return end_sequel(&change, query_finish(&put, error), error);
}

static bool need_concept(const DatasetChange *change, const char *concept, Error *error) {
    int64_t found = 0;
    return query_integer(change->workspace, &found, error,
                         "SELECT 1 FROM question_concepts WHERE dataset = ? AND concept = ?", "lt",
                         change->dataset, concept) &&
           (found || error_set(error, _("the dataset has no concept '%s'"), concept));
}

static bool run_steps(const DatasetChange *change, const char *const *steps, int count,
                      const char *concept, const char *text, Error *error) {
    bool ok = need_concept(change, concept, error);
    for (int i = 0; ok && i < count; i++)
        ok = query_run(change->workspace, error, steps[i], "ltt", change->dataset, concept, text);
    return ok;
}

bool edits_rename_concept(DatasetChange *change, const char *concept, const char *name,
                          Error *error) {
    static const char *const STEPS[] = {
        "DELETE FROM question_concepts WHERE dataset = ?1 AND concept = ?2 AND question IN"
        " (SELECT question FROM question_concepts WHERE dataset = ?1 AND concept = ?3)",
        "UPDATE question_concepts SET concept = ?3 WHERE dataset = ?1 AND concept = ?2",
        "INSERT INTO strands SELECT dataset, ?3, strand, predicted FROM strands"
        " WHERE dataset = ?1 AND concept = ?2 ON CONFLICT DO NOTHING",
        "DELETE FROM strands WHERE dataset = ?1 AND concept = ?2",
        "DELETE FROM concept_links WHERE dataset = ?1 AND concept = ?2 AND category IN"
        " (SELECT category FROM concept_links WHERE dataset = ?1 AND concept = ?3)",
        "UPDATE concept_links SET concept = ?3 WHERE dataset = ?1 AND concept = ?2",
        "DELETE FROM concept_aliases WHERE dataset = ?1 AND name = ?3",
        "UPDATE concept_aliases SET concept = ?3 WHERE dataset = ?1 AND concept = ?2",
        "REPLACE INTO concept_aliases VALUES (?1, ?2, ?3)",
    };
    return run_steps(change, STEPS, strcmp(concept, name) ? COUNT_OF(STEPS) : 0, concept, name,
                     error);
}

bool edits_set_strand(DatasetChange *change, const char *concept, const char *strand,
                      Error *error) {
    static const char *const STEPS[] = {
        "INSERT INTO file_values SELECT ?1, '" FIELD_STRAND "', ?2, strand FROM strands"
        " WHERE dataset = ?1 AND concept = ?2 AND NOT predicted AND strand <> ?3"
        " ON CONFLICT DO NOTHING",
        "INSERT INTO strands VALUES (?1, ?2, ?3, 0) ON CONFLICT"
        " DO UPDATE SET strand = ?3, predicted = 0 WHERE predicted OR strand <> ?3",
    };
    return run_steps(change, STEPS, COUNT_OF(STEPS), concept, strand, error);
}
