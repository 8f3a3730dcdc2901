/* Fills the parts of a Log that come from its catalog. For log_load.c, which calls these in their
 * order here. Each is false when memory ran out. */
#pragma once

#include "store/catalog.h"

/* Takes the catalog's Names for questions, concepts and choices. */
bool log_take_questions(Log *log, Catalog *catalog);

/* A question without full marks of its own has the maximum of its last response. */
bool log_take_full_marks(Log *log, const Catalog *catalog);

/* `count` gives the responses of each of the catalog's students. */
bool log_take_students(Log *log, const Catalog *catalog, const size_t *count);

/* Once the responses are grouped by student. */
bool log_take_absences(Log *log, Catalog *catalog);
