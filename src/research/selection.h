/* Choosing among a model's settings on validation, so that the test fold is spent on one.
 *
 * Runs that differ only in their seed are one candidate. Candidates are rivals if they share a
 * dataset, model, protocol and fold, and the values of the settings that are compared. The rival
 * with the highest mean validation AUC is chosen, the earliest on a tie.
 *
 * Each fold chooses for itself. Fold k validates on the students whom fold k + 1 tests, so a choice
 * by the mean over all folds would be a choice on the test students. */
#pragma once

#include "store/experiments.h"
#include "store/runs.h"

typedef enum {
    SELECTION_ALONE, /* it has no rival */
    SELECTION_PENDING,
    SELECTION_CHOSEN,
    SELECTION_PASSED_OVER,
} Selection;

static inline bool selection_shows_test(Selection selection) {
    return selection == SELECTION_ALONE || selection == SELECTION_CHOSEN;
}

/* Those of the run's words whose keys are compared: "graph=full". NULL when the arena has failed.
 */
const char *selection_compared(const Run *run, const char *compared, Arena *arena);

/* One for each run. Nothing is chosen while a rival is still to be trained. Runs with no test fold
 * have nothing to protect, and stand alone. NULL when the arena has failed. */
Selection *selection_make(const Run *runs, int count, const StoredExperiment *experiment,
                          Arena *arena);

/* As runs_list, but runs that their experiment has not chosen have lost their test figures.
 * `selections` gets one for each run. */
bool selection_list_runs(Workspace *workspace, Arena *arena, Run **runs, int *count,
                         Selection **selections, Error *error);
