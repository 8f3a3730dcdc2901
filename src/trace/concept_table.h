/* What a model such as bkt has fitted for each concept. */
#pragma once

#include "base/progress.h"
#include "base/table.h"
#include "store/runs.h"

/* A row for each concept of the run: its parameters, how many students have answered on it, and the
 * mean of their chances of knowing it now. With a `student`'s id, the last two are that student's
 * answers and chance. A question without concepts is listed under its own id. */
bool run_concept_table(Workspace *workspace, const Run *run, const char *student, Table *table,
                       Progress *progress, Error *error);
