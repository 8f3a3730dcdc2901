#include "store/schema.h"

/* A bank without a name, and questions numbered from the bank's count upwards, are hidden: being
 * added, being deleted, or left by a killed process. Decisions are only ever appended; a uid names
 * one in every workspace that it is merged into. Scores can always be computed again. */
const char LABEL_SCHEMA[] =
    "CREATE TABLE banks ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  name TEXT UNIQUE,"
    "  dataset TEXT, taxonomy TEXT NOT NULL,"
    "  questions INTEGER NOT NULL DEFAULT 0,"
    "  rankings INTEGER NOT NULL DEFAULT 0,"
    "  created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')));"

    "CREATE TABLE bank_questions ("
    "  bank INTEGER NOT NULL, number INTEGER NOT NULL,"
    "  id TEXT NOT NULL, text TEXT NOT NULL,"
    "  verdict TEXT NOT NULL, categories TEXT NOT NULL, labels TEXT NOT NULL,"
    "  source TEXT NOT NULL, predicted INTEGER NOT NULL,"
    "  PRIMARY KEY (bank, number));"

    "CREATE TABLE decisions ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  uid TEXT NOT NULL UNIQUE,"
    "  bank INTEGER NOT NULL, question INTEGER NOT NULL,"
    "  annotator TEXT NOT NULL, time TEXT NOT NULL, action TEXT NOT NULL,"
    "  verdict TEXT NOT NULL, categories TEXT NOT NULL, labels TEXT NOT NULL,"
    "  note TEXT NOT NULL, undoes TEXT);"
    "CREATE INDEX decisions_by_bank ON decisions (bank, id);"

    "CREATE TABLE bank_scores ("
    "  bank INTEGER NOT NULL, question INTEGER NOT NULL,"
    "  error REAL, uncertainty REAL,"
    "  verdict TEXT NOT NULL, categories TEXT NOT NULL, labels TEXT NOT NULL,"
    "  twin INTEGER, similarity REAL,"
    "  PRIMARY KEY (bank, question)) WITHOUT ROWID;"

    "CREATE TABLE chosen_tagger (id INTEGER PRIMARY KEY CHECK (id = 1), path TEXT NOT NULL);";

/* A question's `cells` are those of the bank's own columns, in their order, each ended by a zero
 * byte. A bank's taxonomy stays as it began, and its term_changes are replayed over it. Format 1
 * found only the duplicates whose labels conflict, so its rankings are stale. */
#define TOPICS_AND_FORM(table)                                                                     \
    "ALTER TABLE " table " ADD topics TEXT NOT NULL DEFAULT '';"                                   \
    "ALTER TABLE " table " ADD form TEXT NOT NULL DEFAULT '';"

// clang-format off
const char LABEL_SCHEMA_2[] =
    TOPICS_AND_FORM("bank_questions") TOPICS_AND_FORM("decisions") TOPICS_AND_FORM("bank_scores")
    "ALTER TABLE bank_questions ADD cells BLOB;"
    "ALTER TABLE decisions ADD text TEXT;"
    "ALTER TABLE decisions ADD batch INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE bank_scores ADD sure BLOB;"
    "ALTER TABLE banks ADD revision INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE banks ADD stale INTEGER NOT NULL DEFAULT 1;"
    "ALTER TABLE banks ADD tagged_by TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE banks ADD applied INTEGER NOT NULL DEFAULT 0;"

    "CREATE TABLE bank_columns ("
    "  bank INTEGER NOT NULL, number INTEGER NOT NULL,"
    "  heading TEXT NOT NULL, part TEXT NOT NULL,"
    "  PRIMARY KEY (bank, number)) WITHOUT ROWID;"

    "CREATE TABLE term_changes ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  uid TEXT NOT NULL UNIQUE,"
    "  bank INTEGER NOT NULL,"
    "  annotator TEXT NOT NULL, time TEXT NOT NULL, action TEXT NOT NULL,"
    "  term TEXT NOT NULL, target TEXT NOT NULL, name TEXT NOT NULL,"
    "  was TEXT NOT NULL, became TEXT NOT NULL);";
// clang-format on
