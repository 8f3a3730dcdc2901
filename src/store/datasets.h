/* The datasets of a workspace: listing, changing and deleting them. */
#pragma once

#include "base/arena.h"
#include "base/progress.h"
#include "store/workspace.h"

typedef struct {
    int64_t id;        /* never reused */
    int64_t revision;  /* grows whenever the dataset changes */
    int64_t rewritten; /* the last revision that did more than append */
    const char *name;
    int students; /* with those who were absent, whom a Log leaves out */
    int questions, concepts;
    int64_t responses;
    double pass;         /* the share of the maximum that counts as right */
    const char *created; /* UTC, ISO 8601 */
} Dataset;

/* One import into a dataset, with the last of its files. */
typedef struct {
    const char *file, *assessment, *report, *created;
} DatasetImport;

/* These read stored counts, and scan nothing. Strings and arrays come from the arena; lists are
 * oldest first. */
bool datasets_list(Workspace *workspace, Arena *arena, Dataset **datasets, int *count,
                   Error *error);
bool datasets_find(Workspace *workspace, const char *name, Arena *arena, Dataset *dataset,
                   Error *error);
bool datasets_exists(Workspace *workspace, const char *name, bool *exists, Error *error);
bool datasets_imports(Workspace *workspace, int64_t dataset, Arena *arena, DatasetImport **imports,
                      int *count, Error *error);

typedef struct {
    const char *question; /* its id, as in a Log */
    const char *const *concepts;
    int count;
    bool predicted; /* the tagger gave them, and nobody has confirmed them */
} QuestionConcepts;

/* Replaces these questions' concepts and raises the revision, in a transaction of its own or the
 * caller's. Ids that the dataset lacks are passed over. If it only fills in what
 * no file or person gave, it is undone with the change before it, and can be filled in again. */
bool datasets_set_concepts(Workspace *workspace, int64_t dataset, const QuestionConcepts *questions,
                           int count, Error *error);

/* Likewise gives concepts the strands of a tagger's tree, unless a person or a file gave them one.
 */
bool datasets_set_strands(Workspace *workspace, int64_t dataset, const char *const *concepts,
                          const char *const *strands, int count, Error *error);

/* For SQL: the number of the student with the id ?2, or of the one whom they were merged into. */
#define STUDENT_NUMBER_SQL                                                                         \
    "SELECT number FROM students INDEXED BY students_by_id WHERE dataset = ?1 AND id = ?2"         \
    " UNION ALL SELECT student FROM student_aliases WHERE dataset = ?1 AND id = ?2"

/* That number, or -1. With `need`, an unknown id is an error. */
bool datasets_find_student(Workspace *workspace, int64_t dataset, const char *id, int64_t *number,
                           Error *error);
bool datasets_need_student(Workspace *workspace, int64_t dataset, const char *id, int64_t *number,
                           Error *error);

/* The numbers of a part of a catalog: each kind's are below these. */
typedef struct {
    int students, questions, assessments;
    int first_student;
} CatalogBounds;

/* How far a dataset reached at some revision. */
typedef struct {
    int64_t last_response, responses;
    CatalogBounds bounds;
} DatasetEnd;

/* Fails unless the dataset has only been added to since that revision. */
bool datasets_end(Workspace *workspace, const Dataset *dataset, int64_t revision, DatasetEnd *end,
                  Error *error);

/* For store/, inside the transaction that changed the dataset. Each raises the revision. The first
 * counts everything again; `appended` says that nothing which the dataset had has changed. */
bool datasets_changed(Workspace *workspace, int64_t dataset, bool appended, Error *error);
bool datasets_appended(Workspace *workspace, int64_t dataset, int responses, Error *error);

/* Adds a dataset with nothing in it, in the caller's transaction. A change must follow. */
bool datasets_create(Workspace *workspace, const char *name, Error *error);

/* Says that another job has claimed the dataset. Always false. */
bool datasets_busy(const char *name, Error *error);

/* Claims the dataset for an import or a removal, or says who has it. See workspace_release. */
bool datasets_claim(Workspace *workspace, const Dataset *dataset, Error *error);

/* Finds the dataset and claims it. */
bool datasets_take(Workspace *workspace, const char *name, Arena *arena, Dataset *dataset,
                   Error *error);

/* One commit hides the dataset, and short ones then free its room. Runs keep their results. */
bool datasets_delete(Workspace *workspace, const char *name, Progress *progress, Error *error);

/* Frees what killed imports and deletions left, in short transactions. */
bool datasets_sweep(Workspace *workspace, Progress *progress, Error *error);
bool datasets_need_sweep(Workspace *workspace);

/* The same for one dataset, which the caller has claimed. */
bool datasets_sweep_claimed(Workspace *workspace, int64_t dataset, Progress *progress,
                            Error *error);

/* In the caller's transaction, deletes the responses of a hidden import with these ids. */
bool datasets_delete_responses(Workspace *workspace, int64_t first, int64_t last, Error *error);
