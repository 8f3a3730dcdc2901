/* The demo's school, as files to import. For insight/ alone. */
#pragma once

#include "tag/examples.h"

#include <stdio.h>

/* Adds the installed part of the tagger's corpus, in the language of the interface. */
bool demo_read_corpus(Examples *corpus, Error *error);

/* Writes a term's answers, and the bank of the corpus's questions that they answer. A few
 * questions have no concepts, and are left to the tagger. */
bool demo_write_school(const Examples *corpus, FILE *answers, FILE *questions, Error *error);
