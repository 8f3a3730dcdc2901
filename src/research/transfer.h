/* Moving finished runs between workspaces: one by a file, or all by a merge. */
#pragma once

#include "base/progress.h"
#include "base/table.h"
#include "store/workspace.h"

/* The file holds the run's settings, figures, curve and best weights, and no responses. */
bool run_export(Workspace *workspace, const char *run, const char *path, bool overwrite,
                Progress *progress, Error *error);

/* `name` may be NULL, to keep the run's own. The report is as in delivery_report. */
bool run_import(Workspace *workspace, const char *path, const char *name, Table *report,
                Progress *progress, Error *error);

/* Copies the finished runs of other workspaces, in one transaction. Merging again adds nothing. */
bool merge_workspaces(Workspace *workspace, char *const *paths, int count, Table *report,
                      Progress *progress, Error *error);
