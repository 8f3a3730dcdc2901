/* Reads files of questions, labelled or not: any table that formats/ reads, with the columns
 * text and optionally id, verdict, categories, labels and weight; or fastText's format. */
#pragma once

#include "base/progress.h"
#include "tag/examples.h"

/* Adds the file's questions. `encoding` may be NULL. An error names the file and the line. */
bool bank_read(const char *path, const char *encoding, Examples *examples, Progress *progress,
               Error *error);

/* Adds every name in the file's term columns to `names`, for taxonomy_flat. */
bool bank_read_names(const char *path, const char *encoding, Names *names, Progress *progress,
                     Error *error);
