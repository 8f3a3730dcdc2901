/* Charts as SVG files. Each is drawn from the table that its verb prints, so the two cannot
 * disagree. */
#pragma once

#include "base/table.h"

/* Reads the table's columns by their keys, and fails if it has nothing to draw. */
typedef bool Drawing(const Table *table, FILE *out, Error *error);

/* training.c */
Drawing figure_curves, figure_roc, figure_calibration, figure_lengths, figure_ahead;

/* students.c */
Drawing figure_terms;    /* alpha and theta - beta of one prediction, as bars */
Drawing figure_timeline; /* one student's concepts over time, as a heat map */
Drawing figure_mastery;  /* a class's students and concepts, as a heat map */
Drawing figure_progress; /* each class's marks and mastery over time */
Drawing figure_map;      /* concepts or questions, by cluster */
