/* Where ktlab's files are. */
#pragma once

#include "base/error.h"

#include <limits.h>

/* A file that ships with the program: in $KTLAB_DATA, else in built/ or data/ beside the executable
 * (a build tree), else in ../share/ktlab from there, else in the configured folder. Returns `path`.
 */
const char *paths_data_file(const char *name, char path[static PATH_MAX]);

/* A file in the user's XDG data folder for ktlab. */
bool paths_user_file(const char *name, char path[static PATH_MAX], Error *error);

/* Creates the missing folders on the way to such a file. */
bool paths_make_folders(char *path, Error *error);
