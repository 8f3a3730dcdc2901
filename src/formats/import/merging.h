/* Telling the user what an import will change in the dataset that it joins. */
#pragma once

#include "formats/import/intake.h"

/* Fills the report's `merge` and `changed_marks`. */
bool merging_plan(Intake *intake);

/* Fails with a question of several lines if stored marks, a title or a date will change, unless the
 * user has agreed already. */
bool merging_agreed(Intake *intake);
