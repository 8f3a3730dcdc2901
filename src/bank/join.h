/* Keeps a dataset's concepts in step with the tagger and with the people who review it. */
#pragma once

#include "base/progress.h"
#include "store/workspace.h"

typedef struct {
    int predicted; /* questions whose concepts now rest on the tagger alone, and did not before */
    int corrected; /* questions whose concepts now follow a person's decision */
} JoinChanges;

/* Questions with text but no concepts go to the dataset's question bank, for review, and get the
 * concepts that their categories link to; a category without a link becomes a new concept. Then
 * decisions made in that bank reach the dataset. Call it before training. It reads no responses,
 * and writes nothing when nothing has changed. */
bool join_update(Workspace *workspace, const char *dataset, JoinChanges *changes,
                 Progress *progress, Error *error);
