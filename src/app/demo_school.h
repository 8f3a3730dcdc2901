/* The demo's school, as a file to import. */
#pragma once

#include "tag/taxonomy.h"

#include <stdio.h>

/* A term of tests in four classes, with shipped questions in the language of the interface. */
bool demo_write_term(const Taxonomy *taxonomy, FILE *out, Error *error);
