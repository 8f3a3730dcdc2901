/* Reads a taxonomy from whatever file an annotator has it in. */
#pragma once

#include "formats/containers/rows.h"
#include "tag/taxonomy.h"

/* A .csv, .tsv or workbook file is a sheet: a column for each level, in which a blank cell repeats
 * the one above; or one column of paths; or a row for each term with its parent. Any other file is
 * as taxonomy_load reads it. A NULL path is the shipped taxonomy. */
Taxonomy *taxonomy_read(const RowSource *source, Error *error);
