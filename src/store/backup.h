/* Copying a workspace, whole or in part, and checking its health. */
#pragma once

#include "base/progress.h"
#include "base/table.h"
#include "store/workspace.h"

/* Refuses a path that is the workspace itself, or another that is in use. */
bool backup_may_replace(const Workspace *workspace, const char *path, Error *error);

/* Writes the workspace as it is now to one file, which is itself a workspace and appears whole or
 * not at all. Others may go on writing meanwhile. */
bool backup_write(Workspace *workspace, const char *path, bool overwrite, Progress *progress,
                  Error *error);

/* Copies the named datasets, and nothing else, into a workspace that has none. One transaction. */
bool backup_copy_datasets(Workspace *from, Workspace *to, const char *const *names, int count,
                          Progress *progress, Error *error);

/* Drops the write-ahead log of a workspace that will only be read from now on, so that several
 * machines can read it on a network file system. */
bool backup_seal(Workspace *workspace, Error *error);

/* Checks every page, index and reference, and adds a row for each problem found. */
bool backup_check(Workspace *workspace, Table *problems, int *count, Progress *progress,
                  Error *error);
