/* The files that describe a dataset's questions, concepts and students. */
#pragma once

#include "formats/intake.h"

/* Each reads the file that is open in the intake. The first two come before the responses. */
bool concept_names_read(Intake *intake);
bool question_bank_read(Intake *intake);
bool class_list_read(Intake *intake);

/* Gives the dataset's questions what the bank says about them. */
bool question_bank_join(Intake *intake);
