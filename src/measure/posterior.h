/* What is believed of one student, given a Calibration and their answers so far: a Kalman filter
 * over their general ability, their strands and their concepts. It holds only the concepts that
 * they have met, and an answer takes a fraction of a microsecond however many those are.
 *
 * To see a student as of any moment, replay their history up to it:
 *
 *     Posterior posterior = {0};
 *     posterior_start(&posterior, calibration);
 *     while (posterior.answers < history.count && posterior_advance(&posterior, log, s, &history))
 *         ... posterior_concept(&posterior, k) ...
 *     posterior_free(&posterior);
 *
 * One thread changes a Posterior at a time; many may share the Calibration. */
#pragma once

#include "base/buffer.h"
#include "measure/calibration.h"
#include "measure/number_map.h"

typedef struct {
    IrtQuestion question;
    float share; /* of its marks */
} Observation;

typedef struct {
    const Calibration *calibration;
    uint64_t class_key; /* set it whenever the student's class changes */
    size_t answers;     /* observed so far */
    bool failed;        /* memory ran out, and the rest is not to be trusted */

    /* The rest is for src/measure: see parts.h. */
    double time, weeks;
    float practice, growth; /* the answers outside tests, and what they have added to every part */
    ARRAY(struct AbilityPart) parts;
    ARRAY(struct QuestionTries) tries;
    NumberMap part_of, tries_of;
    struct Step *step;
} Posterior;

/* Forgets the student, and keeps the room. It is zeroed, or has been used before. */
bool posterior_start(Posterior *posterior, const Calibration *calibration);
void posterior_free(Posterior *posterior);

/* Copies just enough to answer the question and then read the concept. It replaces what `copy`
 * held, which is zeroed or has been used before. */
bool posterior_copy(Posterior *copy, const Posterior *posterior, const IrtQuestion *question,
                    int concept);

/* Takes in one step: a sitting of a test, whose order plays no part, or else one answer. `time` is
 * in seconds, or NaN. Like the others here, false when memory ran out. */
bool posterior_observe(Posterior *posterior, const Observation *observations, int count,
                       bool is_test, double time);

/* Takes in the next step of the student's history, which must have one. */
bool posterior_advance(Posterior *posterior, const Log *log, int student, const Responses *history);

/* Starts afresh, and takes in the first `after` answers and the rest of a sitting begun. */
bool posterior_replay(Posterior *posterior, const Calibration *calibration, const Log *log,
                      int student, size_t after);

/* General ability in logits, from the level of the student's class. */
Gaussian posterior_general(const Posterior *posterior);

typedef struct {
    /* The expected share of marks on the concept's usual questions, and its 80% interval. */
    float mastery, low, high;
    Gaussian ability; /* theta, on the scale of IrtQuestion.difficulty */
    float evidence;   /* its answers, a retry counting for less; 0: all this rests on others */
    /* How far its own marks lie above the student's general ability and their class's level, in
     * logits and not shrunk, and the precision of that. Both are 0 without answers. */
    float residual, information;
} ConceptEstimate;

/* Any concept, met or not. Answers on other concepts move one that has been met only within the
 * 50% interval that its own last answers left. After a test it stays near its own marks. */
ConceptEstimate posterior_concept(const Posterior *posterior, int concept);

typedef enum { TERM_OF_GENERAL, TERM_OF_STRAND, TERM_OF_CONCEPT, TERM_OF_GUESSING } ChanceTermKind;

/* effect = alpha * (theta - beta). Alpha is the question's discrimination times the dimension's
 * loading, flattened by what is not known of the student. */
typedef struct {
    ChanceTermKind kind;
    int index; /* the strand or concept, or -1 */
    float alpha, theta, beta, effect;
    float own; /* of a concept: theta without the class's level */
} ChanceTerm;

/* The expected share of the question's marks, were it asked now. */
float posterior_chance(const Posterior *posterior, const IrtQuestion *question);

/* Terms whose effects add up to the logit of that chance; returns how many. */
#define MOST_CHANCE_TERMS(question) (2 + 2 * (question)->concept_count)
int posterior_terms(const Posterior *posterior, const IrtQuestion *question, ChanceTerm *terms);
