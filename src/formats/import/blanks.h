/* Whether an empty cell is a question left blank, which earns no marks, or no answer at all.
 *
 * It is left blank if the student was set the question. That is so unless
 *   - the student has no mark in the whole assessment, and so was absent;
 *   - nobody has a mark for the question, or nobody in the student's class;
 *   - the marks for it stop partway down the sheet, as the marking is not finished;
 *   - the student answered a question that nobody answered together with it, as in another
 *     booklet or the other of two options; or
 *   - most of the cells are empty and no student has them all, as in a rotated design.
 * Only a whole sheet shows these, so empty cells wait until its end. */
#pragma once

#include "formats/import/intake.h"

/* Notes that the student has a mark for the question. */
bool blanks_note_mark(Intake *intake, const Answer *answer);

/* Takes an answer whose cell is empty. */
bool blanks_add(Intake *intake, const Answer *answer);

/* Hands those that were left blank to intake_answer, and counts the others. */
bool blanks_settle(Intake *intake);
