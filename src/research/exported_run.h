/* A finished run on its way from one workspace to another. */
#pragma once

#include "base/progress.h"
#include "base/table.h"
#include "store/runs.h"

/* Dataset ids mean nothing in another workspace, so data is recognised by a hash of its content. */
typedef struct {
    const char *name;
    int64_t id, revision;
    uint64_t fingerprint;
} Identity;

/* Those of one workspace. Zeroed, it is empty and ready. */
typedef struct {
    ARRAY(Identity) known;
    Arena storage;
} Identities;

/* Reads and hashes the dataset, unless it is known already or the workspace has none so named. */
bool identities_learn(Identities *identities, Workspace *workspace, const char *dataset,
                      Progress *progress, Error *error);
void identities_free(Identities *identities);

typedef struct {
    Run run;
    uint64_t fingerprint; /* of the data that it was trained on; 0 when that is gone */
    CurvePoint *points;
    int point_count;
    Buffer weights;
    Arena storage;
} ExportedRun;

/* The exported borrows the run's strings. */
bool exported_run_pack(Workspace *workspace, const Identities *identities, const Run *run,
                       ExportedRun *exported, Error *error);

typedef struct {
    const char *name; /* in the workspace; lasts as long as the exported */
    bool added;       /* false: the workspace had this run already */
    bool linked;      /* the workspace holds the very data that it was trained on */
} ImportedRun;

/* Checks the run and stores it, in a transaction of its own or the caller's. It replaces an
 * unfinished run of the same job. If a different run has its name, it gets NAME-2, NAME-3... */
bool exported_run_deliver(Workspace *workspace, const Identities *identities, ExportedRun *exported,
                          ImportedRun *delivery, Error *error);

enum { REPORT_FILE, REPORT_RUN, REPORT_STORED_AS, REPORT_RESULT, REPORT_SAME_DATA };

/* Starts a table, and adds a row to it. Without a `delivery`, the run stayed behind. */
void delivery_report_start(Table *report);
void delivery_report(Table *report, const char *path, const Run *run, const ImportedRun *delivery);

/* Safe on a zeroed ExportedRun, and after a failure. */
void exported_run_free(ExportedRun *exported);
