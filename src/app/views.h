/* What every front end does before it shows a view: finding what was named, and measuring it. */
#pragma once

#include "insight/insight.h"

/* A view's operand names a dataset, or a research run whose forecasts are wanted. A dataset never
 * stands for a run. `*run` becomes NULL for a dataset, and `*dataset` is then the name itself. */
bool views_find_source(Workspace *workspace, const char *name, Arena *arena, Run **run,
                       const char **dataset, Error *error);

/* By id, or by a name that only one student has. */
bool views_find_student(const Log *log, const char *wanted, int *student, Error *error);

/* The Insight of a whole log, with the forecasts of `run` unless that is NULL. A large dataset's
 * calibration is kept in the workspace until the dataset changes, which saves time and changes no
 * figure. Close the Insight whatever the outcome. */
bool views_open(Workspace *workspace, const Log *log, const char *run, Insight *insight,
                Progress *progress, Error *error);

/* Loads what a view of one student needs. Where a calibration has been kept, that is their own
 * answers alone, and the log holds nobody else. Free the log and the Insight whatever the outcome.
 */
bool views_open_student(Workspace *workspace, const char *dataset, const char *wanted,
                        const char *run, Log *log, int *student, Insight *insight,
                        Progress *progress, Error *error);
