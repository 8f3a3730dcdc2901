/* A dataset with its measurement model: what every teacher's view starts from. It depends on the
 * dataset alone, unless a research run is named, whose forecasts then stand in for the model's.
 * Views put their results, strings included, in the caller's arena.
 *
 * Without a run, threads may share an Insight. With one, a single thread uses it at a time. */
#pragma once

#include "measure/posterior.h"
#include "store/runs.h"
#include "trace/tracer.h"

enum { MOST_TYPICAL = 5 };

typedef struct {
    int question_count;
    int *questions; /* most answered first */
    int typical_count;
    int typical[MOST_TYPICAL]; /* from hard to easy, at even steps through the answers */
    atomic_bool ranked;
} ConceptQuestions;

typedef struct {
    /* It may be swapped for a log with the same questions, such as one with pseudonyms. */
    const Log *log;
    Calibration calibration;
    Tracer *tracer;               /* NULL unless a run is named, */
    const char *run;              /* as is this */
    int *answers, *right;         /* by question, over the whole dataset */
    ConceptQuestions *concepts;   /* by concept; only insight_questions ranks them */
    struct RankedQuestion *order; /* room to rank them in */
    Arena storage;
} Insight;

/* Fits the model, in which a question that looks wrongly keyed is no evidence.
 * The log must outlive the Insight. Front ends call app/views.h instead, which
 * keeps a large dataset's calibration. */
bool insight_open(const Log *log, Insight *insight, Progress *progress, Error *error);

/* The same for a zeroed Insight whose `calibration` has been filled in. The log may then hold only
 * some of the dataset's students. */
bool insight_open_calibrated(const Log *log, Insight *insight, Error *error);

/* From now on the views show this run's forecasts. Refuses one that is leaky or has no weights. */
bool insight_use_run(Workspace *workspace, const char *run, Insight *insight, Error *error);

/* Safe on a zeroed Insight, and after a failed open. */
void insight_close(Insight *insight);

/* A concept's questions, which are ranked when they are first asked for. */
const ConceptQuestions *insight_questions(const Insight *insight, int concept);

bool question_tests(const Log *log, int question, int concept);

/* For a number of answers that a student has given: all of them. */
enum { ALL_ANSWERS = -1 };

/* Where the student's step that starts with answer `start` ends: see calibration_step_end. */
int insight_step_end(const Insight *insight, const Responses *history, int start);

/* `after` answers, and the rest of a sitting begun. */
int insight_moment(const Insight *insight, int student, int after);

/* The moment before the sitting that has this answer. What was expected of an answer rests on that.
 */
int insight_moment_before(const Insight *insight, int student, int answer);

/* The student as they stood at that moment. Free the posterior whatever the outcome. */
bool insight_posterior(const Insight *insight, int student, int after, Posterior *posterior,
                       Error *error);
