/* A table as an .xlsx workbook. Text is written as strings, which a spreadsheet never runs. */
#pragma once

#include "base/table.h"

enum { XLSX_MOST_ROWS = 1048576, XLSX_MOST_COLUMNS = 16384 };

/* Writes all the rows to table->out. For table_finish. */
bool table_write_xlsx(Table *table, Error *error);

/* The text as libxlsxwriter must be given it, in `room`. */
const char *xlsx_escaped(const char *text, Buffer *room);

/* Whether the workbook that libxlsxwriter has written is whole. It does not notice when the disk
 * fills up under its temporary files, and packs what there is of them. */
bool xlsx_check(const char *path, Error *error);
