/* Gathers requests for a named run's forecasts, and puts them to it in one batch. For insight/
 * alone.
 *
 * The order of answers within an assessment means nothing, but models weigh later answers more.
 * So the model reads each assessment by question id, forwards and backwards, and the two
 * results are averaged. */
#pragma once

#include "insight/insight.h"

typedef struct {
    int history, after;
    const int *questions;
    int count;
    float *mean;
} SurveyRequest;

/* Set `insight` and zero the rest. */
typedef struct {
    Insight *insight;
    ARRAY(Responses) histories;
    ARRAY(SurveyRequest) readings;
    size_t load; /* answers and probes waiting */
    Arena scratch;
    bool failed;
} Survey;

/* Whether there is a mastery of the concept to show: a run has none of one that it never saw. */
static inline bool survey_covers(const Insight *insight, int concept) {
    return !insight->tracer || tracer_knows_concept(insight->tracer, concept);
}

/* The student's first `after` answers (or ALL_ANSWERS), and the rest of an assessment begun. */
Responses history_until(const Insight *insight, int student, int after);

/* Later readings are of this history, which must stay in place until the survey has run. */
void survey_history(Survey *survey, Responses history);

/* Asks for the mean chance on some questions, which must stay in place like the history.
 * `after` must not split an assessment. */
void survey_chance(Survey *survey, int after, const int *questions, int count, float *mean);
void survey_read(Survey *survey, int after, int concept, float *mastery);

/* Takes a live student through the history. `direction` is 1 or -1, for the two orders. */
bool survey_advance(const Insight *insight, Responses history, int direction, LiveStudent *student,
                    Error *error);

/* Runs the survey if a full batch is waiting, and then reports `done`. */
bool survey_pace(Survey *survey, Progress *progress, int64_t done, Error *error);

/* Stores every reading, and leaves the survey empty. */
bool survey_run(Survey *survey, Error *error);
void survey_free(Survey *survey);
