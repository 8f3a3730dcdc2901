/* Which of a workbook's sheets hold marks, and how they are related. */
#pragma once

#include "formats/import/intake.h"

typedef ARRAY(int) SheetList;

/* Lists the open workbook's sheets with marks, and notes the rest in the report. The list stays
 * empty if there is nothing to choose from; otherwise the intake is left on some other sheet. */
bool sheets_choose(Intake *intake, SheetList *chosen);

/* Whether a sheet's name is that of a class: "五(2)班", "Class 5B" or "7A". */
bool sheet_names_class(const char *sheet);

typedef enum {
    SHEET_IS_NEW,
    SHEET_IS_COPY,  /* its rows are in earlier sheets, as a whole grade's are in its classes' */
    SHEET_IS_OTHER, /* it gives an earlier sheet's students other marks under the same title */
} SheetRelation;

/* For the sheet that has just been read. `first` is the workbook's first value of intake->file. */
SheetRelation sheets_relate(Intake *intake, int first);
