/* File names as people type or drop them. */
#pragma once

#include "ui/app.h"

#include <limits.h>

/* Expands a leading ~/ and, unless a file has that very name, undoes the quotes, backslashes and
 * spaces that a terminal puts around a dropped file. Returns `path`. */
const char *path_from_typing(const char *typed, char path[static PATH_MAX]);

/* False, after saying why, under --read-only. */
bool path_dialog_allowed(App *app);
