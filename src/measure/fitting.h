/* What the files that make a Calibration share. fit.c describes the method. */
#pragma once

#include "base/pool.h"
#include "measure/calibration.h"
#include "measure/logistic.h"

/* A log likelihood's slope and curvature. */
typedef struct {
    double slope, information;
} Score;

/* What a question's marks say of its easiness: its stages' mean level, less its difficulty.
 * What it shares with its kin is left out. */
typedef struct {
    float easiness, information;
} Reading;

typedef struct {
    const Log *log;
    const bool *ignored;
    Calibration *calibration;
    Pool *pool;
    Reading *readings;   /* by question */
    float *kin;          /* by question: the easiness that is expected of it beyond its concepts' */
    Score *class_scores; /* like class_levels: the marks' score in that level */
    int *stage_first, *stage_questions; /* stage s has those from stage_first[s] to the next */
    int *earlier_level; /* like class_levels: that class's one before on the concept, or -1 */
    float *stage_mean;  /* by stage: the mean level of the classes that took part */
    float *stage_doubt; /* by stage: its variance */
    struct ClassTrack *tracks;    /* like class_levels: levels.c's own */
    struct PaperHardness *papers; /* by assessment: papers.c's own */
    Arena scratch;
} Fitting;

/* stages.c: lays out the Calibration's arrays, with each question's options and each concept's
 * strand, and takes the first readings and class scores from plain shares of marks. */
bool stages_lay_out(Fitting *fitting, Error *error);

/* practice.c: fills in `kin`, and takes it out of the first readings. */
bool practice_start(Fitting *fitting, Error *error);

/* levels.c: splits the readings into levels and difficulties, and refits those two's priors. */
bool levels_start(Fitting *fitting, Error *error);
void levels_fit(Fitting *fitting);

/* The variance of the prior on a question's difficulty. */
float levels_difficulty_variance(const Fitting *fitting, int question);

/* The mean level of a question's stages. */
float levels_mean(const Fitting *fitting, const QuestionModel *question);

typedef struct {
    Gaussian fall;         /* of the marks, from the classes' last level */
    float level, hardness; /* that level, and the hardness of the paper that left it */
} StageFall;

/* papers.c: how much harder than usual a whole test was, in logits. levels.c reports the fall at
 * each stage but a concept's first, with the jump that the concept may make by itself. The next
 * papers_fit turns those into hardness, which becomes part of `kin`. */
bool papers_start(Fitting *fitting, Error *error);
void papers_observe(const Fitting *fitting, int stage, StageFall seen, Jump jump);
void papers_fit(const Fitting *fitting);
float papers_hardness(const Fitting *fitting, int stage);

/* priors.c: the usual values, and one step from the present ones towards the likeliest. */
Priors priors_usual(void);
bool priors_improve(const Fitting *fitting, bool last, Error *error);
