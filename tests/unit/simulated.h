/* A simulated school in a workspace, and runs trained on it. */
#pragma once

#include "simulate/school.h"
#include "trace/train.h"

/* Imports it as the dataset "school", and loads that. */
void simulated_import(Workspace *workspace, SchoolPlan plan, Log *log);

/* Creates the run and trains it to its end. Its strings come from the arena. */
Run simulated_train(Workspace *workspace, RunRequest request, const Log *log, Arena *arena);
