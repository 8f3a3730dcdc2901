/* Works out who missed each assessment: see Absence. */
#pragma once

#include "data/log.h"

/* Sets the log's absences. `listed` is those whom the assessments' sheets name, whether they
 * answered or not; only students who are not in the log need their texts. False without memory. */
bool absences_find(Log *log, const Absence *listed, size_t count, Arena *scratch);

/* By assessment, then as the log numbers the students; those whom it lacks come first, by id. */
void absences_sort(Log *log);
