#include "store/overlap.h"

#include "base/i18n.h"
#include "store/query.h"

enum { SLICE = 100000 }; /* responses to a transaction */

#define NEW_RESPONSES "responses WHERE id BETWEEN " IMPORT_RANGE("?2")

bool overlap_prepare(Workspace *workspace, Error *error) {
    return query_script(workspace,
                        "CREATE TEMP TABLE IF NOT EXISTS replaced (old INTEGER PRIMARY KEY, new);"
                        "CREATE TEMP TABLE IF NOT EXISTS repeated (id, timed, old, corrects,"
                        " correct, points, maximum);"
                        "CREATE TEMP TABLE IF NOT EXISTS corrected (old, correct, points, maximum);"
                        "DELETE FROM temp.replaced; DELETE FROM temp.corrected",
                        error);
}

/* Another class's sheet of the same assessment shares no student, and stays. */
static bool find_replaced(Workspace *workspace, int64_t dataset, int64_t import, StagedPart *part,
                          Error *error) {
    return query_run(workspace, error,
                     "INSERT OR IGNORE INTO temp.replaced SELECT i.id, ?2 FROM imports i"
                     " WHERE dataset = ?1 AND assessment = ?3 AND EXISTS (SELECT 1 FROM responses r"
                     "  WHERE r.id BETWEEN " IMPORT_RANGE(
                         "i.id") " AND r.student IN"
                                 "  (SELECT student FROM " NEW_RESPONSES "))",
                     "llt", dataset, import, part->assessment) &&
           query_integer(workspace, &part->replaced, error,
                         "SELECT total(responses) FROM temp.replaced JOIN imports ON id = old"
                         " WHERE new = ?",
                         "l", import);
}

/* Pairs new responses with stored ones of the same student, question and time. Without a time the
 * marks must agree too. */
static const char FIND_REPEATED[] =
    "WITH span AS (SELECT min(time) AS low, max(time) AS high, max(time IS NULL) AS untimed"
    "  FROM " NEW_RESPONSES "),"
    " stored AS MATERIALIZED (SELECT 0 AS new, id, student, question, time, correct, points, "
    "maximum"
    "  FROM span CROSS JOIN dataset_responses WHERE dataset = ?1"
    "  AND (time BETWEEN low AND high OR (untimed AND time IS NULL)))"
    "INSERT INTO temp.repeated SELECT id, time NOT NULL, old,"
    "  held = 1 AND time NOT NULL AND (correct <> old_correct OR points IS NOT old_points),"
    "  correct, points, maximum FROM ("
    " SELECT *, sum(NOT new) OVER same AS held, sum(new) OVER same AS nth,"
    "  first_value(id) OVER same AS old, first_value(correct) OVER same AS old_correct,"
    "  first_value(points) OVER same AS old_points"
    " FROM (SELECT * FROM stored UNION ALL"
    "  SELECT 1, id, student, question, time, correct, points, maximum FROM " NEW_RESPONSES
    "  AND EXISTS (SELECT 1 FROM stored))"
    " WINDOW same AS (PARTITION BY student, question, time, time IS NULL AND correct ORDER BY id))"
    " WHERE new AND nth <= held";

/* Rows without a time are new attempts, unless the file repeats every such row that is stored. */
static const char KEEP_NEW_ATTEMPTS[] =
    "DELETE FROM temp.repeated WHERE NOT timed AND"
    " (SELECT count(*) FROM temp.repeated WHERE NOT timed) <"
    " (SELECT count(*) FROM dataset_responses WHERE dataset = ? AND time IS NULL)";

static bool drop_repeated(Workspace *workspace, int64_t dataset, int64_t import, StagedPart *part,
                          Progress *progress, Error *error) {
    int64_t last = 0;
    progress_begin(progress, _("Comparing with the dataset"), 0);
    bool ok = query_script(workspace, "DELETE FROM temp.repeated", error) &&
              query_run(workspace, error, FIND_REPEATED, "ll", dataset, import) &&
              query_integer(workspace, &last, error, "SELECT max(rowid) FROM temp.repeated", "") &&
              query_run(workspace, error, KEEP_NEW_ATTEMPTS, "l", dataset) &&
              query_integer(workspace, &part->repeated, error, "SELECT count(*) FROM temp.repeated",
                            "") &&
              query_run(workspace, error,
                        "INSERT INTO temp.corrected SELECT old, correct, points, maximum"
                        " FROM temp.repeated WHERE corrects",
                        "");
    part->corrected = sqlite3_changes64(workspace->db);
    for (int64_t first = 0; ok && first < last; first += SLICE)
        ok = progress_update(progress, first, error) && workspace_begin(workspace, error) &&
             workspace_end(workspace,
                           query_run(workspace, error,
                                     "DELETE FROM responses WHERE id IN (SELECT id"
                                     " FROM temp.repeated WHERE rowid > ? AND rowid <= ?)",
                                     "ll", first, first + SLICE),
                           error);
    return ok;
}

bool overlap_find(Workspace *workspace, int64_t dataset, int64_t import, StagedPart *part,
                  Progress *progress, Error *error) {
    int64_t copy = 0, published = 0;
    if (!query_integer(workspace, &copy, error,
                       "SELECT id FROM imports WHERE dataset = ? AND fingerprint = ?", "ll",
                       dataset, part->fingerprint) ||
        !query_integer(workspace, &published, error,
                       "SELECT id FROM imports WHERE dataset = ? AND published", "l", dataset))
        return false;
    part->duplicate = copy;
    if (copy)
        return true;
    if (part->assessment)
        return find_replaced(workspace, dataset, import, part, error);
    return !published || drop_repeated(workspace, dataset, import, part, progress, error);
}

#define ONLY_IN_REPLACED(column)                                                                   \
    " IN (SELECT " column " FROM temp.replaced JOIN responses ON id BETWEEN " IMPORT_RANGE(        \
        "old") " EXCEPT SELECT " column " FROM dataset_responses WHERE dataset = ?1)"

bool overlap_settle(Workspace *workspace, int64_t dataset, Error *error) {
    static const char *const RETIRE[] = {
        "UPDATE imports SET place = (SELECT min(i.place) FROM temp.replaced JOIN imports i"
        " ON i.id = old WHERE new = imports.id)"
        " WHERE dataset = ?1 AND id IN (SELECT new FROM temp.replaced)",
        "UPDATE imports SET published = 0 WHERE dataset = ?1"
        " AND id IN (SELECT old FROM temp.replaced)",
        "DELETE FROM students WHERE dataset = ?1 AND number" ONLY_IN_REPLACED("student"),
        "DELETE FROM questions WHERE dataset = ?1 AND number" ONLY_IN_REPLACED("question"),
        "DELETE FROM question_concepts WHERE dataset = ?1"
        " AND question" ONLY_IN_REPLACED("question"),
        "DELETE FROM question_attributes WHERE dataset = ?1"
        " AND question" ONLY_IN_REPLACED("question"),
    };
    int64_t replaced = 0;
    bool ok = query_run(workspace, error,
                        "UPDATE responses SET correct = c.correct, points = c.points,"
                        " maximum = c.maximum FROM temp.corrected c WHERE id = c.old"
                        " AND id IN (SELECT old FROM temp.corrected)",
                        "") &&
              query_integer(workspace, &replaced, error, "SELECT count(*) FROM temp.replaced", "");
    for (int i = 0; ok && replaced && i < COUNT_OF(RETIRE); i++)
        ok = query_run(workspace, error, RETIRE[i], "l", dataset);
    return ok;
}
