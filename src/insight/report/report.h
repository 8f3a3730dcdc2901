/* Reports to print or pass on. To hide names, give them a Log with pseudonyms. */
#pragma once

#include "insight/mastery.h"

#include <stdio.h>

/* One self-contained HTML page. `class_name` is as for class_summarise. */
bool report_class(Insight *insight, const char *class_name, FILE *out, Progress *progress,
                  Error *error);
bool report_student(Insight *insight, int student, FILE *out, Error *error);

/* The heat map as a workbook. Pass an Outfile's draft as the path. */
bool report_workbook(const ClassMastery *mastery, const char *class_name, const char *path,
                     Progress *progress, Error *error);
