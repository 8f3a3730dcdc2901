/* What an experiment's table needs besides its runs. */
#pragma once

#include "base/arena.h"
#include "store/workspace.h"

#define EVERY_SETTING "*"

typedef struct {
    const char *name;
    const char *compared; /* keys of settings, with spaces between them; or EVERY_SETTING */
    const char *time_to;  /* "" for none */
    bool mean_over_datasets;
    bool open; /* a search that has not ended */
} StoredExperiment;

/* One that is known by its runs alone, as in format 1, compares every setting. */
bool experiments_find(Workspace *workspace, const char *name, Arena *arena,
                      StoredExperiment *experiment, Error *error);

/* In a transaction of its own or the caller's. NULL texts are stored as "". */
bool experiments_put(Workspace *workspace, const StoredExperiment *experiment, Error *error);
