/* Reading one file or sheet, from choosing its layout to checking its totals. */
#pragma once

#include "formats/import/intake.h"

/* Reads the open file's responses. */
bool reading_responses(Intake *intake);

/* Takes whether the open file was read, and adds the place to a failure's message. */
bool reading_check(Intake *intake, bool ok);
