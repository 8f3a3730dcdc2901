/* Keeps a dataset's concepts in step with the tagger and with the people who review it. */
#pragma once

#include "base/progress.h"
#include "store/workspace.h"

typedef struct {
    int predicted; /* questions whose concepts now rest on the tagger alone, and did not before */
    int corrected; /* questions whose concepts now follow a person's decision */
} JoinChanges;

/* Questions with text but no concepts go to the dataset's bank, for review, and get a concept for
 * each of their knowledge points: the dataset's own that is linked to the point, or to a topic
 * above it, or to one of their categories; else a new one with the point's name. A tagger without
 * topics gives its categories instead. Such concepts get their strands from the tree. Questions
 * that nobody has reviewed follow the workspace's tagger, and each decision in the bank reaches the
 * dataset once. It reads no responses, and writes nothing when nothing has changed. */
bool join_update(Workspace *workspace, const char *dataset, JoinChanges *changes,
                 Progress *progress, Error *error);
