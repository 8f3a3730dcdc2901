/* A spreadsheet's numbers as their formats show them. */
#pragma once

#include "base/buffer.h"

/* The code of a format that a workbook need not define, by its id; "" for General. */
const char *number_format_built_in(long id);

/* Appends the number with the zeros, the words and the fraction or percent sign that `code` gives
 * it. A date is in ISO 8601 and a time of day is 14:30:00. No digit is rounded away, and thousands
 * are not parted, so that a mark keeps its value. */
void number_format_show(const char *code, double number, bool from_1904, Buffer *out);
