/* The verbs whose tables can be drawn. Under --output FILE.svg, call_table keeps such a verb's
 * rows, and call_finish draws them. */
#pragma once

#include "cli/verb.h"
#include "research/figures/figures.h"

/* NULL for a verb without a chart. */
Drawing *verb_figure(const Verb *verb);
