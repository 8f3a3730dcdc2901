/* The sentences of an import's report. */
#pragma once

#include "formats/import/intake.h"

/* Writes report->text from the counts and the notes. */
bool report_write(Intake *intake);
