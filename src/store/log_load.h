/* Reads a stored dataset, or a part of it, into memory. Free the Log whatever the outcome. */
#pragma once

#include "base/progress.h"
#include "data/log.h"
#include "store/workspace.h"

/* Reads the named dataset. The same file always gives the same numbering. */
bool log_load(Workspace *workspace, const char *name, Log *log, Progress *progress, Error *error);

/* The dataset as it was at that revision. Fails unless it has only been added to since. */
bool log_load_at(Workspace *workspace, const char *name, int64_t revision, Log *log,
                 Progress *progress, Error *error);

/* Every question, numbered as log_load does, with no student or with just this one. The cost does
 * not depend on the number of other students and their responses. */
bool log_load_questions(Workspace *workspace, const char *name, Log *log, Error *error);
bool log_load_student(Workspace *workspace, const char *name, const char *student, Log *log,
                      Error *error);

/* One student's responses as they are now, in time order and in the numbering of a Log of the
 * dataset; none for an unknown student. The cost depends only on how many they are. Responses to
 * questions that are newer than the Log are left out, and choices that are newer are none. */
bool log_read_student(Workspace *workspace, const Log *log, const char *student, Arena *arena,
                      Responses *history, Error *error);
