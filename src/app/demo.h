/* The demo: a simulated primary school. */
#pragma once

#include "base/progress.h"
#include "store/workspace.h"

#define DEMO_DATASET "simulated-term"

/* Adds whatever the workspace still lacks of the demo: the dataset, trained runs, and a bank of
 * questions to review. */
bool demo_create(Workspace *workspace, Progress *progress, Error *error);
