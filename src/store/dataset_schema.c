#include "store/response_blocks.h"
#include "store/schema.h"

#define DROP_BLOCK "BEGIN DELETE FROM response_blocks WHERE first = " BLOCK_OF("old.id") "; END;"

/* A dataset without a name, and an import that is not published, are hidden: being filled, being
 * deleted, or left by a killed process. A response's id is its import's id * 2^32 plus a count,
 * so each import is one range of the table, written by appending and needing no index. */
const char DATASET_SCHEMA[] =
    "CREATE TABLE datasets ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  name TEXT UNIQUE,"
    "  revision INTEGER NOT NULL DEFAULT 0,"
    "  students INTEGER NOT NULL DEFAULT 0,"
    "  questions INTEGER NOT NULL DEFAULT 0,"
    "  concepts INTEGER NOT NULL DEFAULT 0,"
    "  responses INTEGER NOT NULL DEFAULT 0,"
    "  pass REAL NOT NULL DEFAULT 0.6,"
    "  created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')));"

    "CREATE TABLE imports ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  dataset INTEGER NOT NULL,"
    "  published INTEGER NOT NULL DEFAULT 0,"
    "  place INTEGER," /* in the dataset's order; a corrected sheet takes its predecessor's */
    "  file TEXT, assessment TEXT, report TEXT,"
    "  responses INTEGER NOT NULL DEFAULT 0, fingerprint INTEGER,"
    "  created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')));"

    "CREATE TABLE students ("
    "  dataset INTEGER NOT NULL, number INTEGER NOT NULL,"
    "  id TEXT NOT NULL, name TEXT, class TEXT, fold INTEGER,"
    "  PRIMARY KEY (dataset, number)) WITHOUT ROWID;"

    "CREATE TABLE assessments ("
    "  dataset INTEGER NOT NULL, number INTEGER NOT NULL,"
    "  name TEXT NOT NULL, time REAL,"
    "  PRIMARY KEY (dataset, number)) WITHOUT ROWID;"

    "CREATE TABLE questions ("
    "  dataset INTEGER NOT NULL, number INTEGER NOT NULL,"
    "  id TEXT NOT NULL, assessment TEXT, text TEXT,"
    "  concepts_predicted INTEGER NOT NULL DEFAULT 0,"
    "  PRIMARY KEY (dataset, number)) WITHOUT ROWID;"
    "CREATE UNIQUE INDEX questions_by_id ON questions (dataset, id);"

    "CREATE TABLE question_concepts ("
    "  dataset INTEGER NOT NULL, question INTEGER NOT NULL, place INTEGER NOT NULL,"
    "  concept TEXT NOT NULL,"
    "  PRIMARY KEY (dataset, question, place)) WITHOUT ROWID;"

    "CREATE TABLE question_attributes ("
    "  dataset INTEGER NOT NULL, question INTEGER NOT NULL,"
    "  name TEXT NOT NULL, value TEXT NOT NULL,"
    "  PRIMARY KEY (dataset, question, name)) WITHOUT ROWID;"

    "CREATE TABLE responses ("
    "  id INTEGER PRIMARY KEY,"
    "  student INTEGER, question INTEGER, correct INTEGER,"
    "  time REAL, points REAL, maximum REAL);"

    "CREATE TABLE response_blocks (first INTEGER PRIMARY KEY, packed BLOB NOT NULL);"
    "CREATE TRIGGER response_changed AFTER UPDATE ON responses " DROP_BLOCK
    "CREATE TRIGGER response_deleted AFTER DELETE ON responses " DROP_BLOCK

    "CREATE VIEW dataset_responses AS"
    "  SELECT i.dataset, i.id AS import, i.place, r.*"
    "  FROM imports i CROSS JOIN responses r"
    "  ON r.id BETWEEN i.id << 32 AND (i.id << 32) + 4294967295 WHERE i.published;"

    "CREATE VIEW answers AS"
    "  SELECT d.name AS dataset, r.id, s.id AS student, s.name, s.class, q.id AS question,"
    "    q.assessment, r.correct, r.time, r.points, r.maximum"
    "  FROM datasets d CROSS JOIN dataset_responses r ON r.dataset = d.id"
    "  CROSS JOIN students s ON s.dataset = d.id AND s.number = r.student"
    "  CROSS JOIN questions q ON q.dataset = d.id AND q.number = r.question"
    "  WHERE d.name NOT NULL;";
