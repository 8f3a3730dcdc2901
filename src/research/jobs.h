/* An experiment as independent commands, for GNU parallel or a Slurm array. */
#pragma once

#include "research/experiment.h"

/* After experiment_queue. Fills a folder with all that the jobs need, a copy of the experiment's
 * file and a workspace of its datasets, and appends one shell command a line for each job that has
 * not finished here. Each command trains in a workspace of its own in that folder. */
bool jobs_prepare(Workspace *workspace, const Experiment *experiment, const char *folder,
                  const char *program, Buffer *commands, Progress *progress, Error *error);

/* Copies the experiment's datasets from the workspace at `path`, unless they are here already. */
bool jobs_fetch_data(Workspace *workspace, const Experiment *experiment, const char *path,
                     Progress *progress, Error *error);
