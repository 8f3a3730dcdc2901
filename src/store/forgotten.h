/* Forgetting a student, and knowing them again so that no old file brings them back.
 * All that stays of them is hashes of their id, name and class, under the workspace's secret. */
#pragma once

#include "base/buffer.h"
#include "base/progress.h"
#include "store/workspace.h"

/* The number that this student had if they were forgotten, or else -1. Someone with the same id
 * and another name is another student. `name` and `group` may be NULL. */
bool forgotten_find(Workspace *workspace, int64_t dataset, const char *id, const char *name,
                    const char *group, int *number, Error *error);

/* Fails if they were. */
bool forgotten_refuse(Workspace *workspace, int64_t dataset, const char *id, const char *name,
                      const char *group, Error *error);

/* Lets files and `serve` add the student again. */
bool forgotten_readmit(Workspace *workspace, int64_t dataset, const char *id, Error *error);

/* What stands for the forgotten student with this number, in titles that had their name. */
void forgotten_stand_in(int number, char text[static 32]);

typedef struct {
    int64_t responses;
    int runs; /* deleted, as their weights held a title with the student's name */
} Forgetting;

/* Removes a student from the dataset and its history, and their name from the titles of its tests
 * and files. Overwrites the bytes in the file and its journal. It cannot be undone. */
bool forget_student(Workspace *workspace, const char *dataset, int student, Forgetting *removed,
                    Progress *progress, Error *error);

/* Deleting a row overwrites it, but not the copies that SQLite left when it moved the row between
 * pages. This overwrites every page of the tables that can hold a name, in the caller's
 * transaction. */
bool forgotten_rewrite_tables(Workspace *workspace, int64_t dataset, Error *error);

/* For forget_student: stores the hashes of the student with this number, and of their aliases. */
bool forgotten_remember(Workspace *workspace, int64_t dataset, int student, Error *error);
