/* For LaTeX that a plain Table cannot express. */
#pragma once

#include "base/buffer.h"

/* Appends the text as a table's cell has it: with nothing that LaTeX would act on. */
void table_add_latex(Buffer *out, const char *text);
