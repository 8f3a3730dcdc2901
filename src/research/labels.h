/* Naming runs by what differs between them. */
#pragma once

#include "store/runs.h"

/* The words that define a run within its dataset and model: "dim=64", "epochs=0"... With
 * `repeats`, also its fold and seed. Ended by NULL; NULL when the arena has failed. */
const char **run_words(const Run *run, bool repeats, Arena *arena);

/* For each run, those of its words that some other run of its model and dataset lacks: "dim=32
 * fold=1". With `by_experiment`, a run is set only against those of its own experiment. */
const char **runs_differences(const Run *runs, int count, bool repeats, bool by_experiment,
                              Arena *arena);

/* Distinct names for a legend. A run of an experiment, whose own name says little, is called by
 * what differs, which may include its model; any other by its name and what differs. */
const char **runs_labels(const Run *runs, int count, Arena *arena);
