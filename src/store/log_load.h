/* Reads a stored dataset into memory. */
#pragma once

#include "base/progress.h"
#include "data/log.h"
#include "store/workspace.h"

/* Reads the named dataset. The same file always gives the same numbering. */
bool log_load(Workspace *workspace, const char *name, Log *log, Progress *progress, Error *error);
