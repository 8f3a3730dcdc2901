/* The workspace's format: its tables, and the steps from each version to the next. */
#pragma once

#include "store/workspace.h"

/* The tables of format 1, by subject. */
extern const char DATASET_SCHEMA[], RUN_SCHEMA[], LABEL_SCHEMA[], INSIGHT_SCHEMA[];

/* The steps to format 2. The last gives every table of responses all of RESPONSE_FIELDS. */
bool schema_widen_responses(Workspace *workspace, Error *error);
extern const char DATASET_SCHEMA_2[];
extern const char RUN_SCHEMA_2[], LABEL_SCHEMA_2[];
extern const char CALIBRATION_SCHEMA[];
bool schema_index_students(Workspace *workspace, Error *error);
bool schema_add_response_fields(Workspace *workspace, Error *error);

/* For SQL on the table `datasets`. Numbers are never given out twice. */
#define NEXT_NUMBER(kind)                                                                          \
    "next_" kind " = max(next_" kind ", (SELECT coalesce(max(number) + 1, 0) FROM " kind "s"       \
    " WHERE dataset = datasets.id))"
#define NEXT_NUMBERS                                                                               \
    NEXT_NUMBER("student") ", " NEXT_NUMBER("question") ", " NEXT_NUMBER("assessment")

/* Selects a row of `revisions` for each dataset. */
#define DATASET_END                                                                                \
    "SELECT id, revision, coalesce((SELECT (i.id << 32) + coalesce(ids_used, 4294967295)"          \
    " FROM imports i WHERE dataset = datasets.id AND published ORDER BY i.id DESC LIMIT 1), 0),"   \
    " responses, next_student, next_question, next_assessment FROM datasets"

/* Refuses, without writing anything, a file that is not a workspace or is too new. */
bool schema_check(Workspace *workspace, Error *error);

/* Refuses a file that is too new. */
bool schema_check_version(Workspace *workspace, Error *error);

/* Whether the file has the current format. */
bool schema_is_current(Workspace *workspace, bool *current, Error *error);

/* Brings an empty or older file to the current format, in one transaction. */
bool schema_upgrade(Workspace *workspace, Error *error);

/* A step that brings a file to `version` from the one before: a script, or else a function. */
typedef struct {
    int version;
    const char *script;
    bool (*run)(Workspace *workspace, Error *error);
} Migration;

/* What schema_upgrade does with its own steps: runs, in order and in one transaction, those above
 * the file's version, and gives the file the highest version. */
bool schema_migrate(Workspace *workspace, const Migration *steps, int count, Error *error);
