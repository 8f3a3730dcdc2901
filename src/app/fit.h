/* Fitting the default model to a whole class. */
#pragma once

#include "insight/insight.h"

/* Fits the default model on the whole class, unless that has been done for the dataset as it now
 * stands. Resumes a fit that was interrupted. Runs join_update first, which may outdate the log. */
bool insight_fit(Workspace *workspace, const Log *log, Arena *arena, Run *run, Progress *progress,
                 Error *error);
