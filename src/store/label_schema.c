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
