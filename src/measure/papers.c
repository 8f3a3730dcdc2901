/* Telling a hard paper from a class that has forgotten.
 *
 * A paper's questions are set together, so now and then all are harder than usual, by h logits.
 * Each of its stages then shows a fall from the class's last marks on the concept:
 *
 *     fall = h + a normal error + sometimes a jump of that concept alone
 *
 * One h explains a fall on every concept far better than a jump of each does, while a concept that
 * holds steady rules it out. h is taken at its posterior mean, on a grid. Falls are measured from
 * the last marks and not from the last level, so low marks in a second test are believed. There is
 * no such allowance for an easy paper, because teaching does raise every concept at once. */
#include "measure/fitting.h"
#include "measure/logistic.h"

/* A term has too few tests to fit these. They say that one paper in seven is hard, by a half-normal
 * amount that takes a class from 70% to about 50%. */
static const double HARD_CHANCE = 0.15, HARD_VARIANCE = 1, GRID_STEP = 0.2;
enum { GRID_POINTS = 26 };

/* Less often a class does lose everything at once, and then by more. So a fall of over 2.6 logits,
 * as from 80% to 23%, is more likely real than not. */
static const double LOSS_CHANCE = 0.02, LOSS_VARIANCE = 6;

/* With one concept, a hard paper and a lost concept look the same, and the marks are believed. */
enum { FEWEST_KNOWN_CONCEPTS = 2 };

typedef struct PaperHardness {
    double log_likelihood[GRID_POINTS]; /* of h = 0, GRID_STEP, ... */
    int known_concepts;
    float hardness;
} PaperHardness;

bool papers_start(Fitting *fitting, Error *error) {
    fitting->papers = ARENA_NEW(&fitting->scratch, PaperHardness, fitting->log->assessment_count);
    return arena_ok(&fitting->scratch, error);
}

/* NULL outside tests. */
static PaperHardness *paper_of(const Fitting *fitting, int question) {
    int assessment = fitting->log->assessment[question];
    return assessment < 0 ? NULL : &fitting->papers[assessment];
}

static PaperHardness *stage_paper(const Fitting *fitting, int stage) {
    return paper_of(fitting, fitting->stage_questions[fitting->stage_first[stage]]);
}

float papers_hardness(const Fitting *fitting, int stage) {
    const PaperHardness *paper = stage_paper(fitting, stage);
    return paper ? paper->hardness : 0;
}

static double density(double x, double variance) {
    return exp(-x * x / variance / 2) / sqrt(2 * M_PI * variance);
}

void papers_observe(const Fitting *fitting, int stage, Gaussian fall, Jump jump) {
    PaperHardness *paper = stage_paper(fitting, stage);
    if (!paper)
        return;
    paper->known_concepts++;
    for (int i = 0; i < GRID_POINTS; i++) {
        double rest = fall.mean - i * GRID_STEP;
        paper->log_likelihood[i] +=
            log((1 - jump.chance) * density(rest, fall.variance) +
                jump.chance * density(rest, fall.variance + jump.variance) + 1e-300);
    }
}

static float mean_hardness(const PaperHardness *paper) {
    double most = paper->log_likelihood[0], total = 0, sum = 0;
    for (int i = 1; i < GRID_POINTS; i++)
        most = MAX(most, paper->log_likelihood[i]);
    for (int i = 1; i < GRID_POINTS; i++) {
        double h = i * GRID_STEP, hard = HARD_CHANCE * density(h, HARD_VARIANCE);
        double weight = 2 * GRID_STEP * exp(paper->log_likelihood[i] - most);
        total += weight * (hard + LOSS_CHANCE * density(h, LOSS_VARIANCE));
        sum += weight * hard * h;
    }
    total += (1 - HARD_CHANCE - LOSS_CHANCE) * exp(paper->log_likelihood[0] - most);
    return (float)(sum / total);
}

/* Moves the papers' hardness out of their questions' readings and into `kin`, or back for -1. */
static void allow_for_hardness(const Fitting *fitting, float sign) {
    for (int q = 0; q < fitting->calibration->question_count; q++) {
        const PaperHardness *paper = paper_of(fitting, q);
        if (!paper || !fitting->calibration->statistics[q].answers)
            continue;
        fitting->kin[q] -= sign * paper->hardness;
        fitting->readings[q].easiness += sign * paper->hardness;
        fitting->calibration->questions[q].difficulty += sign * paper->hardness;
    }
}

void papers_fit(const Fitting *fitting) {
    allow_for_hardness(fitting, -1);
    for (int a = 0; a < fitting->log->assessment_count; a++) {
        PaperHardness *paper = &fitting->papers[a];
        bool comparable = paper->known_concepts >= FEWEST_KNOWN_CONCEPTS;
        *paper = (PaperHardness){.hardness = comparable ? mean_hardness(paper) : 0};
    }
    allow_for_hardness(fitting, 1);
}
