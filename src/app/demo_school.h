/* The demo's school, as files to import. */
#pragma once

#include "base/progress.h"
#include "tag/examples.h"

#include <stdio.h>

/* Fills an empty set with the corpus's shorter questions in the language of the interface, in a
 * fixed random order. */
bool demo_read_corpus(Examples *corpus, Progress *progress, Error *error);

/* Writes a term's answers, and the bank of the corpus's questions that they answer. A few
 * questions have no concepts, and are left to the tagger. */
bool demo_write_school(const Examples *corpus, FILE *answers, FILE *questions, Error *error);
