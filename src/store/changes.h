/* A dataset's history. Every import and edit is one change, and changes are undone newest first.
 *
 * While a change is open, triggers copy each row that it removes or adds to history_TABLE, in
 * order. So to undo it: delete every row that it names, and put back those whose first copy is of
 * a removal. The responses that a file or `serve` added are not copied: their imports carry the
 * change's id, and undoing hides them. */
#pragma once

#include "store/datasets.h"

/* The tables that a change may write. Watching a table takes time, so say only what is needed. */
typedef enum {
    CHANGES_MARKS = 1,     /* responses, file_marks, rolls */
    CHANGES_STUDENTS = 2,  /* students, their aliases and moves, file_values */
    CHANGES_QUESTIONS = 4, /* questions, assessments, concepts and all about them, file_values */
    CHANGES_ALL = 7,
} ChangeScope;

/* The kinds of change. The first of a dataset, if it made the dataset, is CHANGE_CREATE. */
#define CHANGE_CREATE "create"
#define CHANGE_IMPORT "import"
#define CHANGE_APPEND "append"
#define CHANGE_EDIT "edit"

typedef struct {
    Workspace *workspace;
    int64_t dataset;
    int64_t id; /* after change_end, 0 if nothing was written */

    /* For the caller to set before the end. The summary names no student. */
    const char *summary;
    int student;   /* the number of the only one whom it concerns, or -1 */
    bool appended; /* nothing that the dataset had has changed: see log_extends */

    const char *kind;
    int watched;
    int64_t writes_before;
} DatasetChange;

/* A write transaction, or a part of the caller's. Fails while another job has claimed the dataset.
 *     return change_begin(&c, ...) && change_end(&c, write(&c, error), error); */
bool change_begin(DatasetChange *change, Workspace *workspace, int64_t dataset, const char *kind,
                  int scope, Error *error);
bool change_end(DatasetChange *change, bool ok, Error *error);

/* For what follows from the latest change and is undone with it, such as the tagger's concepts
 * for an import's questions. Inside a transaction; end it with change_unwatch. */
bool change_continue(DatasetChange *change, Workspace *workspace, int64_t dataset, int scope,
                     Error *error);
bool change_watch(DatasetChange *change, int scope, Error *error);
bool change_unwatch(DatasetChange *change, Error *error);

/* Makes banks follow the questions that get new ids, until change_unwatch. */
bool change_follow_ids(DatasetChange *change, Error *error);

bool change_allowed(Workspace *workspace, int64_t dataset, Error *error);

typedef struct {
    int64_t id;
    const char *kind, *summary, *created;
    const char *student; /* their id; "" for none */
} PastChange;

/* The newest first; `most` of them, or all for -1. */
bool changes_list(Workspace *workspace, int64_t dataset, int most, Arena *arena,
                  PastChange **changes, int *count, Error *error);

/* Undoes the change, and refuses if it is not the dataset's latest. Undoing the change that made
 * the dataset deletes it. What it hides is left for datasets_sweep. */
bool changes_undo(Workspace *workspace, const Dataset *dataset, int64_t change, Error *error);

/* After a student is forgotten: folds each change that has lost its summary into the one before. */
bool changes_forget(Workspace *workspace, int64_t dataset, Error *error);

/* In the caller's transaction, drops the history of a dataset that is being deleted. */
bool changes_drop(Workspace *workspace, int64_t dataset, Error *error);
