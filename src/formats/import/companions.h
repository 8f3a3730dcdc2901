/* The files that describe a dataset's questions, concepts and students. */
#pragma once

#include "formats/import/intake.h"

/* Parts the options' map into the intake's three. */
bool companions_part_map(Intake *intake);

/* A companion's columns for these roles, which end with ROLE_COUNT: as its own map says, else as
 * the main map does where it names one of its headers, else by their usual names. */
bool companion_columns(Intake *intake, const Row *header, const char *own_map, const Role *roles,
                       Columns *columns);

/* Each reads the file that is open in the intake. The first two come before the responses. */
bool concept_names_read(Intake *intake);
bool question_bank_read(Intake *intake);
bool class_list_read(Intake *intake);

/* For question_bank_read, once the bank is in memory. */
bool question_bank_index(Intake *intake);

/* "第3题", "Q. 3" and "3" are one question of an assessment, and each gives "3". */
const char *question_number_key(const char *label, char key[static WORD_SIZE]);

/* What the bank's attribute is for a question of the catalog; "" for nothing. */
const char *question_bank_value(const Intake *intake, int question, int attribute);

/* Gives the dataset's questions what the bank says about them. */
bool question_bank_join(Intake *intake);
