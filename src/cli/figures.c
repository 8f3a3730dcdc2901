#include "cli/figures.h"

#include <string.h>

static const struct {
    const char *verb;
    Drawing *figure;
} FIGURES[] = {
    {"curves", figure_curves},
    {"experiment", figure_curves},
    {"roc", figure_roc},
    {"calibration", figure_calibration},
    {"lengths", figure_lengths},
    {"ahead", figure_ahead},
    {"student explain", figure_terms},
    {"student timeline", figure_timeline},
    {"mastery", figure_mastery},
    {"class progress", figure_progress},
    {"concepts map", figure_map},
};

Drawing *verb_figure(const Verb *verb) {
    for (int i = 0; i < COUNT_OF(FIGURES); i++)
        if (!strcmp(verb->name, FIGURES[i].verb))
            return FIGURES[i].figure;
    return NULL;
}
