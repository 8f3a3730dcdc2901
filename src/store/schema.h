/* The workspace's format: its tables, and the steps from each version to the next. */
#pragma once

#include "store/workspace.h"

/* The tables of format 1, by subject. */
extern const char DATASET_SCHEMA[], RUN_SCHEMA[], LABEL_SCHEMA[], INSIGHT_SCHEMA[];

/* Refuses, without writing anything, a file that is not a workspace or is too new. */
bool schema_check(Workspace *workspace, Error *error);

/* Refuses a file that is too new. */
bool schema_check_version(Workspace *workspace, Error *error);

/* Brings an empty or older file to the current format, in one transaction. */
bool schema_upgrade(Workspace *workspace, Error *error);

/* A script that brings a file to `version` from the one before. */
typedef struct {
    int version;
    const char *script;
} Migration;

/* What schema_upgrade does with its own steps: runs, in order and in one transaction, those above
 * the file's version, and gives the file the version of the last. */
bool schema_migrate(Workspace *workspace, const Migration *steps, int count, Error *error);
