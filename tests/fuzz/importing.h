#pragma once

#include "formats/import/import.h"

/* Previews and imports the file. A refusal must have a message, and a dataset must load with the
 * counts that its import reported. */
void fuzz_import(const char *file, ImportOptions options);
