/* Chooses the language of messages, and the character set. Numbers stay in the C locale. */
#pragma once

#include "base/arena.h"

/* Follows LANGUAGE and the locale's variables, whether or not that locale is installed. */
void language_from_environment(void);

/* Follows the value of --lang. */
bool language_choose(const char *name, Error *error);

/* Text is UTF-8 inside, in files and in pipes. In a locale such as zh_CN.GBK, these convert what a
 * verb prints to a terminal, and a word of the command line. */
void language_convert_output(void);
char *language_convert_word(char *word, Arena *arena);
