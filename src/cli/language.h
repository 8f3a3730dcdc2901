/* Chooses the language of messages, and the character set. Numbers stay in the C locale. */
#pragma once

#include "base/error.h"

/* Follows LANGUAGE and the locale's variables, whether or not that locale is installed. */
void language_from_environment(void);

/* Follows the value of --lang. */
bool language_choose(const char *name, Error *error);
