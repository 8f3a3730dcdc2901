/* What a stored run can tell about itself, without predicting anything. */
#pragma once

#include "base/i18n.h"
#include "base/progress.h"
#include "base/table.h"
#include "store/runs.h"

/* The notes of a trial that its search stopped. It counts as done, and has not been tested. */
#define RUN_DROPPED N_("dropped")
#define RUN_OUT_OF_TIME N_("out of time")

/* Whether it holds another tool's predictions, and no model. */
bool run_is_external(const Run *run);

/* What runs are chosen by: the validation AUC or, where the answers are all alike, chance. */
double run_valid_rank(const Run *run);

/* Whether run_train would take it up: it is queued, paused or cancelled. */
bool run_can_resume(const Run *run);

/* Whether it learnt from other responses than its dataset's name stands for here and now. */
bool run_is_from_other_data(const Run *run);

/* Its dataset has only been added to since. */
bool run_lacks_added_answers(const Run *run);

/* Whether the two were asked for in the same words, but for their names and threads. */
bool runs_defined_alike(const Run *a, const Run *b);

/* Every point of the runs' training curves. */
bool curves_table(Workspace *workspace, const Run *runs, int count, Table *table, Error *error);

/* The learned vector of each concept, or of each question, of the run's dataset. */
bool embeddings_table(Workspace *workspace, const char *run, bool of_concepts, Table *table,
                      Progress *progress, Error *error);
