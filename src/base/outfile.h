/* A file that appears whole or not at all, and replaces another only when told to. */
#pragma once

#include "base/error.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char draft[PATH_MAX]; /* where the stream writes; for libraries that take a path */
    const char *path;
    bool overwrite, nameless;
} Outfile;

/* The file gets mode 0600: it may hold pupils' records. Its draft has no name in the folder, so
 * a killed program leaves nothing there. `path` must outlive the Outfile. */
bool outfile_open(Outfile *file, const char *path, bool overwrite, Error *error);

/* Publishes the file if `complete`, and otherwise discards it, leaving the error as it is.
 * Returns whether it was published, which then survives a power cut. */
bool outfile_close(Outfile *file, bool complete, Error *error);

/* What follows the last dot of the file's name, with the dot; "" for nothing. */
const char *outfile_ending(const char *path);

/* Fails unless the path has no ending, or one of those in a list such as ".html .htm". */
bool outfile_check_ending(const char *path, const char *endings, Error *error);

/* $TMPDIR, or /tmp. */
const char *scratch_folder(void);

/* Opens a file without a name in scratch_folder, for reading and writing. -1 sets errno. */
int scratch_open(void);
