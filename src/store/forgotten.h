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

/* Lets files and `serve` add the student again. */
bool forgotten_readmit(Workspace *workspace, int64_t dataset, const char *id, Error *error);
