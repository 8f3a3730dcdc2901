/* The measurement model, and all that it learns from a dataset as a whole. A student's share of the
 * marks on question q, which tests the concepts K, has the mean
 *
 *     p = guessing + (1 - guessing) * sigmoid(discrimination * (theta - difficulty))
 *     theta = the mean over k in K of: level(class, k, stage) + general + strand(k) + own(k)
 *
 * The last three terms are the student's, and posterior.h follows them. Everything else is here.
 * A stage is one concept on one occasion: a test, or all the practice outside tests. A question's
 * difficulty is measured from its concepts' usual question, so a class's progress is in `level`.
 *
 * A Calibration depends on the dataset alone. It is read-only once made, holds no pointer into the
 * Log, and serves any Log with the same numbering of questions and concepts. */
#pragma once

#include "base/progress.h"
#include "data/log.h"

/* Questions without concepts share this one. Arrays by concept have an item for it. */
enum { NO_CONCEPT = -1 };

/* What is fitted by a search. Variances are in squared logits. */
typedef enum {
    PRIOR_GENERAL, /* the variances of a student's parts, before any answer */
    PRIOR_STRAND,
    PRIOR_CONCEPT,
    PRIOR_GENERAL_STEP, /* the variance that one answer outside a test adds */
    PRIOR_CONCEPT_STEP,
    PRIOR_GENERAL_WEEK, /* the variance that a week adds */
    PRIOR_CONCEPT_WEEK,
    PRIOR_GUESSING,        /* a question's `guessing`, times its number of options */
    PRIOR_PRACTICE_WEIGHT, /* what an answer outside a test counts for, as its neighbours echo it */
    PRIOR_GROWTH,          /* the gain in general ability for each unit of log(such answers) */
    SEARCHED_PRIORS,
} SearchedPrior;

typedef struct {
    float student[SEARCHED_PRIORS];
    float mean_level;
    /* Variances: of concepts' levels, of classes around them, of questions' difficulties, and of
     * the logarithms of their discriminations. */
    float level, class_level, difficulty, discrimination;
} Priors;

typedef struct {
    float difficulty, discrimination;
    float blind_chance; /* 1 over its number of options; 0 unless it is multiple choice */
    float weight;       /* how many right-or-wrong answers one mark is worth; 0: ignored */
    int first_link, link_count;
    bool dated;   /* it is in no assessment, but was set on one occasion as if it were */
    bool generic; /* it stands for any question on its concepts, so meeting it again is no retry */
} QuestionModel;

/* A question as the tables show it. The figures are NaN without answers. */
typedef struct {
    int answers, right;
    /* The ability, from that of an average student on the day, that wins half of the marks that
     * guessing does not. */
    float difficulty, difficulty_error;
    /* How much a unit of ability raises the log odds of a mark, at an average student. */
    float discrimination, discrimination_error;
    /* Mean squares of the residuals, each mark being predicted without itself: 1 is as the model
     * expects. Infit weighs marks by their information, and outfit alike. */
    float infit, outfit;
} QuestionStatistics;

typedef struct {
    float mean, variance;
} Gaussian;

typedef struct {
    int concept;
    int first_class, class_count;
    Gaussian level; /* for a class that has none of its own */
} Stage;

typedef struct {
    uint64_t class_key;
    Gaussian level;
} ClassLevel;

typedef struct {
    int strand;                   /* or -1 */
    int first_stage, stage_count; /* in time order, practice first */
    /* Of its usual question. The difficulty is what that question's other concepts add. */
    float difficulty, blind_chance;
} ConceptModel;

typedef struct {
    Priors priors;
    int question_count, concept_count, link_count, stage_count, class_level_count;
    QuestionModel *questions;
    QuestionStatistics *statistics; /* by question */
    int *link_concept, *link_stage; /* the stage is -1 for a question without answers */
    ConceptModel *concepts;         /* concept k is at k + 1 */
    Stage *stages;
    ClassLevel *class_levels; /* by stage, then key; none in a dataset with one class */
    Arena storage;
} Calibration;

/* Time and memory are linear in the responses, questions and concepts. Uses every core, and gives
 * the same result on any number. Free it whatever the outcome. `ignored` is NULL, or says by
 * question whose marks are no evidence, such as those of a wrongly keyed one. */
bool calibration_fit(const Log *log, const bool *ignored, Calibration *calibration,
                     Progress *progress, Error *error);
void calibration_free(Calibration *calibration);

/* A question, ready to be asked or answered. */
typedef struct {
    int id; /* by which retries are known; -1 when there can be none */
    float difficulty, discrimination, guessing, weight;
    float doubt;       /* the variance of the difficulty, for a question that nobody has answered */
    int concept_count; /* at least 1: see NO_CONCEPT */
    const int *concepts, *stages; /* `stages` may be NULL */
} IrtQuestion;

/* One of the log's questions. One that came after the calibration is known by its concepts. */
IrtQuestion calibration_question(const Calibration *calibration, const Log *log, int question);

/* A question of which only the concepts are known. There may be none, and they may be newer than
 * the calibration. They must stay in place. */
IrtQuestion calibration_new_question(const Calibration *calibration, const int *concepts,
                                     int count);

/* The question on which mastery of the concept is measured. */
IrtQuestion calibration_usual_question(const Calibration *calibration, const int *concept);

const ConceptModel *calibration_concept(const Calibration *calibration, int concept);

/* What stands for a class's name. */
uint64_t calibration_class_key(const char *name);

/* The class's level on the concept at that stage, or at the latest for -1. `*index` becomes its
 * place in `class_levels`, or -1 when the class was not there. */
Gaussian calibration_level(const Calibration *calibration, int concept, int stage,
                           uint64_t class_key, int *index);

/* Where the step that starts with answer `start` ends. A step is one sitting of a test, whose
 * answers are in no order, or else one answer. */
size_t calibration_step_end(const Calibration *calibration, const Log *log,
                            const Responses *history, size_t start);
