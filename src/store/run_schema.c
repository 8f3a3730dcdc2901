#include "store/schema.h"

#define METRIC_COLUMNS(fold)                                                                       \
    fold "_auc REAL," fold "_accuracy REAL," fold "_log_loss REAL," fold "_rmse REAL," fold        \
         "_calibration_error REAL"

/* Weights are stored in parts, since one value holds at most a gigabyte. */
// clang-format off
const char RUN_SCHEMA[] =
    "CREATE TABLE runs ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  name TEXT NOT NULL UNIQUE, dataset TEXT NOT NULL, model TEXT NOT NULL,"
    "  protocol TEXT NOT NULL, settings TEXT NOT NULL, experiment TEXT NOT NULL,"
    "  fold INTEGER NOT NULL, seed INTEGER NOT NULL, threads INTEGER NOT NULL,"
    "  exact_epochs INTEGER NOT NULL, created TEXT NOT NULL,"
    "  dataset_id INTEGER, dataset_revision INTEGER, state TEXT, note TEXT,"
    "  epochs INTEGER, best_epoch INTEGER, seconds REAL, seconds_to_best REAL,"
    METRIC_COLUMNS("valid") "," METRIC_COLUMNS("test") "," METRIC_COLUMNS("baseline") ");"

    "CREATE TABLE run_points ("
    "  run INTEGER NOT NULL, epoch REAL NOT NULL,"
    "  train_loss REAL, train_seconds REAL, seconds REAL," METRIC_COLUMNS("valid") ");"
    "CREATE INDEX run_points_by_run ON run_points (run);"

    "CREATE TABLE run_weights ("
    "  run INTEGER NOT NULL, checkpoint INTEGER NOT NULL, part INTEGER NOT NULL,"
    "  bytes BLOB NOT NULL, PRIMARY KEY (run, checkpoint, part));"

    "CREATE TRIGGER run_deleted AFTER DELETE ON runs BEGIN"
    "  DELETE FROM run_points WHERE run = old.id;"
    "  DELETE FROM run_weights WHERE run = old.id; END;"

    "CREATE TABLE pretrained ("
    "  dataset INTEGER NOT NULL, key TEXT NOT NULL, bytes BLOB NOT NULL,"
    "  PRIMARY KEY (dataset, key));"
    "CREATE TRIGGER pretrained_outdated AFTER UPDATE OF revision ON datasets BEGIN"
    "  DELETE FROM pretrained WHERE dataset = old.id; END;"
    "CREATE TRIGGER pretrained_orphaned AFTER DELETE ON datasets BEGIN"
    "  DELETE FROM pretrained WHERE dataset = old.id; END;";

#define DELETE_PREDICTIONS "DELETE FROM run_weights WHERE checkpoint = 2" \
    " AND run IN (SELECT id FROM runs WHERE dataset_id = old.id);"

const char RUN_SCHEMA_2[] =
    "ALTER TABLE runs ADD COLUMN origin TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE runs ADD COLUMN frozen TEXT NOT NULL DEFAULT '';"

    "CREATE TABLE experiments ("
    "  name TEXT PRIMARY KEY, compared TEXT NOT NULL, time_to TEXT NOT NULL,"
    "  mean_over_datasets INTEGER NOT NULL, open INTEGER NOT NULL);"

    /* Imported predictions are about students, and mean nothing once their rows have changed. */
    "CREATE TRIGGER predictions_outdated AFTER UPDATE OF rewritten ON datasets"
    "  WHEN new.rewritten > old.rewritten BEGIN " DELETE_PREDICTIONS " END;"
    "CREATE TRIGGER predictions_orphaned AFTER DELETE ON datasets BEGIN " DELETE_PREDICTIONS " END;";
// clang-format on
