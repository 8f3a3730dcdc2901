/* A file that appears whole or not at all, and replaces another only when told to. */
#pragma once

#include "base/error.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char draft[PATH_MAX]; /* where the stream writes; for libraries that take a path */
    const char *path;
    bool overwrite;
} Outfile;

/* The file gets mode 0600: it may hold pupils' records. `path` must outlive the Outfile. */
bool outfile_open(Outfile *file, const char *path, bool overwrite, Error *error);

/* Publishes the file if `complete`, and otherwise discards it, leaving the error as it is.
 * Returns whether it was published. */
bool outfile_close(Outfile *file, bool complete, Error *error);
