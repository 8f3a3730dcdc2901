/* A preview of one assessment as a grid: a row for each student, a column for each question. */
#pragma once

#include "formats/import/intake.h"

enum { PREVIEW_STUDENT, PREVIEW_NAME, PREVIEW_CLASS, PREVIEW_TOTAL, PREVIEW_QUESTIONS };

/* Keeps the response, if it is among the first students' in the first assessment. */
void preview_add(Intake *intake, const Response *response);

/* Fills report->grid, which stays without columns for a file that is no assessment. Rows of
 * concepts, keys and full marks come first, where there are any. */
bool preview_fill(Intake *intake);
