/* How a run's predictions depend on how much it knows of a student. Each fills an empty table. */
#pragma once

#include "base/table.h"
#include "research/scored.h"

enum { USUAL_STEPS = 10, MOST_STEPS = 200 };

enum { HORIZON_KEY, HORIZON_RESPONSES, HORIZON_AUC, HORIZON_BASELINE_AUC };

/* The metrics by how many answers the student had given before: 1 to 4, 5 to 9... */
bool horizon_lengths(const Scored *scored, Table *table, Error *error);

/* Row k scores each response t from the responses up to t - k. Nothing of those between reaches
 * the model: neither marks nor questions. Every row scores the same responses: those with at least
 * `steps` before them. Where no history is that long, there are fewer rows. */
bool horizon_ahead(Workspace *workspace, const Scored *scored, int steps, Table *table,
                   Progress *progress, Error *error);
