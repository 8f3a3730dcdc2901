/* What format 2 adds to the datasets' tables. docs/workspace.md describes each of them. */
#include "base/buffer.h"
#include "store/query.h"
#include "store/responses.h"
#include "store/schema.h"
#include "store/student_index.h"

/* The rows that a change removed (`existed`) and added, in order: see store/changes.h. */
#define WITH_HISTORY(table)                                                                        \
    "CREATE TABLE history_" table " AS SELECT 0 AS change, 0 AS existed, * FROM " table " WHERE "  \
    "0;"
#define WITH_LONG_HISTORY(table)                                                                   \
    WITH_HISTORY(table) "CREATE INDEX history_" table "_by_change ON history_" table " (change);"
#define FIELD_COLUMN(name, type, item, none, format) ", " #name " NUMERIC"

// clang-format off
const char DATASET_SCHEMA_2[] =
    "ALTER TABLE datasets ADD COLUMN rewritten INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE datasets ADD COLUMN next_student INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE datasets ADD COLUMN next_question INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE datasets ADD COLUMN next_assessment INTEGER NOT NULL DEFAULT 0;"
    "UPDATE datasets SET rewritten = revision, " NEXT_NUMBERS ";"

    "ALTER TABLE imports ADD COLUMN kind TEXT NOT NULL DEFAULT 'file';"
    "ALTER TABLE imports ADD COLUMN change INTEGER;"
    "ALTER TABLE imports ADD COLUMN test INTEGER;" /* the number of its one assessment */
    "ALTER TABLE imports ADD COLUMN ids_used INTEGER;" /* NULL for a file, which gains no rows */
    "UPDATE imports SET test = (SELECT number FROM assessments a"
    "  WHERE a.dataset = imports.dataset AND a.name = imports.assessment);"

    "ALTER TABLE questions ADD COLUMN answer TEXT;"
    "ALTER TABLE questions ADD COLUMN options TEXT;"
    "ALTER TABLE questions ADD COLUMN full_marks REAL;"
    "CREATE INDEX imports_by_dataset ON imports (dataset, id);"
    "CREATE INDEX students_by_id ON students (dataset, id);"

    "CREATE TABLE student_index ("
    "  dataset INTEGER NOT NULL, student INTEGER NOT NULL, first INTEGER NOT NULL,"
    "  count INTEGER NOT NULL, more BLOB, PRIMARY KEY (dataset, student, first)) WITHOUT ROWID;"

    "CREATE TABLE choices ("
    "  dataset INTEGER NOT NULL, number INTEGER NOT NULL, text TEXT NOT NULL,"
    "  PRIMARY KEY (dataset, number)) WITHOUT ROWID;"
    "CREATE INDEX choices_by_text ON choices (dataset, text);"

    "CREATE TABLE strands ("
    "  dataset INTEGER NOT NULL, concept TEXT NOT NULL, strand TEXT NOT NULL,"
    "  predicted INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (dataset, concept)) WITHOUT ROWID;"

    "CREATE TABLE rolls ("
    "  dataset INTEGER NOT NULL, assessment INTEGER NOT NULL, student INTEGER NOT NULL,"
    "  PRIMARY KEY (dataset, assessment, student)) WITHOUT ROWID;"

    "CREATE TABLE class_moves ("
    "  dataset INTEGER NOT NULL, student INTEGER NOT NULL, time REAL NOT NULL, class_before TEXT,"
    "  PRIMARY KEY (dataset, student, time)) WITHOUT ROWID;"

    /* What the files had said where someone has since said otherwise. */
    "CREATE TABLE file_marks ("
    "  dataset INTEGER NOT NULL, id INTEGER PRIMARY KEY, student INTEGER, question INTEGER,"
    "  correct INTEGER" RESPONSE_FIELDS(FIELD_COLUMN) ");"
    "CREATE INDEX file_marks_by_student ON file_marks (dataset, student);"
    "CREATE TABLE file_values ("
    "  dataset INTEGER NOT NULL, field TEXT NOT NULL, item NOT NULL, value TEXT,"
    "  PRIMARY KEY (dataset, field, item)) WITHOUT ROWID;"

    /* What files may still call things that have been renamed, merged or forgotten. */
    "CREATE TABLE student_aliases ("
    "  dataset INTEGER NOT NULL, former INTEGER NOT NULL, id TEXT NOT NULL, name TEXT,"
    "  student INTEGER NOT NULL, PRIMARY KEY (dataset, former)) WITHOUT ROWID;"
    "CREATE TABLE assessment_aliases ("
    "  dataset INTEGER NOT NULL, assessment INTEGER NOT NULL, place INTEGER NOT NULL,"
    "  name TEXT NOT NULL, time REAL, PRIMARY KEY (dataset, assessment, place)) WITHOUT ROWID;"
    "CREATE TABLE concept_aliases ("
    "  dataset INTEGER NOT NULL, name TEXT NOT NULL, concept TEXT NOT NULL,"
    "  PRIMARY KEY (dataset, name)) WITHOUT ROWID;"
    "CREATE TABLE forgotten ("
    "  dataset INTEGER NOT NULL, number INTEGER NOT NULL,"
    "  id_hash INTEGER NOT NULL, name_hash INTEGER, class_hash INTEGER,"
    "  PRIMARY KEY (dataset, number)) WITHOUT ROWID;"

    /* Where the dataset ended at each revision since it was last rewritten. */
    "CREATE TABLE revisions ("
    "  dataset INTEGER NOT NULL, revision INTEGER NOT NULL,"
    "  last_response INTEGER NOT NULL, responses INTEGER NOT NULL, next_student INTEGER NOT NULL,"
    "  next_question INTEGER NOT NULL, next_assessment INTEGER NOT NULL,"
    "  PRIMARY KEY (dataset, revision)) WITHOUT ROWID;"
    "INSERT INTO revisions " DATASET_END " WHERE name NOT NULL;"

    "CREATE TABLE changes ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, dataset INTEGER NOT NULL,"
    "  kind TEXT NOT NULL, summary TEXT, student INTEGER, pass REAL,"
    "  created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')));"
    "CREATE INDEX changes_by_dataset ON changes (dataset, id);"

    WITH_LONG_HISTORY("responses") WITH_LONG_HISTORY("file_marks") WITH_HISTORY("file_values")
    WITH_LONG_HISTORY("students") WITH_HISTORY("student_aliases") WITH_HISTORY("class_moves")
    WITH_HISTORY("rolls") WITH_HISTORY("assessments") WITH_HISTORY("assessment_aliases")
    WITH_LONG_HISTORY("questions") WITH_LONG_HISTORY("question_concepts")
    WITH_HISTORY("question_attributes") WITH_HISTORY("strands") WITH_HISTORY("concept_aliases")
    WITH_HISTORY("concept_links");
// clang-format on

static bool add_fields(Workspace *workspace, const char *table, Error *error) {
    int64_t present = 0; /* they are in the order of RESPONSE_FIELDS, after `correct` */
    Buffer sql = {0};
    bool ok = query_integer(
        workspace, &present, error,
        "SELECT max(cid) - max(cid * (name = 'correct')) FROM pragma_table_info(?)", "t", table);
    for (int field = (int)present; ok && field < RESPONSE_FIELD_COUNT; field++)
        buffer_printf(&sql, "ALTER TABLE %s ADD COLUMN %s NUMERIC;", table,
                      response_field_name(field));
    ok = ok && buffer_ok(&sql, error) && query_script(workspace, buffer_text(&sql), error);
    buffer_free(&sql);
    return ok;
}

static bool make_answers_view(Workspace *workspace, Error *error) {
    Buffer sql = {0};
    buffer_add_text(&sql, "DROP VIEW answers; CREATE VIEW answers AS"
                          " SELECT d.name AS dataset, r.id, s.id AS student, s.name, s.class,"
                          " q.id AS question, q.assessment, r.correct");
    for (int field = 0; field < RESPONSE_FIELD_COUNT; field++)
        if (field == RESPONSE_FIELD_choice)
            buffer_add_text(&sql, ", (SELECT text FROM choices c"
                                  " WHERE c.dataset = d.id AND c.number = r.choice) AS choice");
        else
            buffer_printf(&sql, ", r.%s", response_field_name(field));
    buffer_add_text(&sql, " FROM datasets d CROSS JOIN dataset_responses r ON r.dataset = d.id"
                          " CROSS JOIN students s ON s.dataset = d.id AND s.number = r.student"
                          " CROSS JOIN questions q ON q.dataset = d.id AND q.number = r.question"
                          " WHERE d.name NOT NULL");
    bool ok = buffer_ok(&sql, error) && query_script(workspace, sql.bytes, error);
    buffer_free(&sql);
    return ok;
}

bool schema_widen_responses(Workspace *workspace, Error *error) {
    return add_fields(workspace, "responses", error);
}

bool schema_add_response_fields(Workspace *workspace, Error *error) {
    return add_fields(workspace, "responses", error) &&
           add_fields(workspace, "file_marks", error) &&
           add_fields(workspace, "history_responses", error) &&
           add_fields(workspace, "history_file_marks", error) &&
           make_answers_view(workspace, error);
}

bool schema_index_students(Workspace *workspace, Error *error) {
    Query datasets = query_start(workspace, "SELECT id FROM datasets WHERE name NOT NULL", "");
    bool ok = true;
    while (ok && query_row(&datasets))
        ok = student_index_build(workspace, query_int(&datasets, 0), error);
    return query_finish(&datasets, error) && ok;
}
