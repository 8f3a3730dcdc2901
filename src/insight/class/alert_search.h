/* What the files that raise alerts share. */
#pragma once

#include "insight/class/alerts.h"

/* Standard errors that a difference must reach. Each student is looked at in a dozen ways, and at
 * this level chance alone raises an alert for about one student in a hundred. */
#define ALERT_EVIDENCE 3.0

typedef struct {
    const TestResults *results;
    const char *class_name;
    const int *keys; /* see keys_check */
    ARRAY(Alert) found;
    Arena scratch; /* its `failed` stands for all memory */
} AlertSearch;

Alert alert_of_kind(AlertKind kind);
void alert_add(AlertSearch *search, Alert alert);

/* alert_students.c: changes and gaps in students' marks. */
bool alerts_on_students(AlertSearch *search, Progress *progress, Error *error);

/* alert_roll.c: absences and newcomers. */
void alerts_on_roll(AlertSearch *search);

/* alert_classes.c */
bool alerts_on_classes(AlertSearch *search, Progress *progress, Error *error);
