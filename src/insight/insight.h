/* A trained model joined to a dataset: what every teacher's view starts from.
 * One thread uses an Insight at a time; a job opens its own over the same Log.
 * Views put their results, strings included, in the caller's arena. */
#pragma once

#include "store/runs.h"
#include "trace/tracer.h"

enum { MOST_TYPICAL = 5 };

typedef struct {
    int question_count;
    int *questions; /* most answered first */
    int typical_count;
    int typical[MOST_TYPICAL]; /* from hard to easy; mastery is the mean chance on these */
} ConceptQuestions;

typedef struct {
    const Log *log;
    Tracer *tracer;
    const char *run;
    int *answers, *right;       /* by question */
    float *ease;                /* by question */
    ConceptQuestions *concepts; /* by concept */
    Arena storage;
} Insight;

bool question_tests(const Log *log, int question, int concept);

/* Refuses a run that is leaky or has no weights. Reads every response once.
 * The log must outlive the Insight; the workspace need not. */
bool insight_open(Workspace *workspace, const char *run, const Log *log, Insight *insight,
                  Error *error);

/* Safe on a zeroed Insight, and after a failed open. */
void insight_close(Insight *insight);

/* The run to show a teacher for a dataset, or NULL in `*run` when none is trustworthy.
 * A run stays usable after its dataset grows. */
bool insight_choose_run(Workspace *workspace, const char *dataset, Arena *arena, Run **run,
                        Error *error);
