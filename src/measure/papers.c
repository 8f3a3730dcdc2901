/* Telling a hard or easy paper from a class that has changed.
 *
 * A paper's questions are set together, so now and then all are harder than usual, by h logits, or
 * easier. Each of its stages then shows a fall from what the class had on the concept:
 *
 *     fall = h + a normal error + sometimes a jump of that concept alone
 *
 * One h explains a fall on every concept far better than a jump of each does, while a concept that
 * holds steady rules it out. h is taken at its posterior mean, on a grid. After an odd paper the
 * class's level and its last marks differ, and only a fall beyond both counts. So the same marks in
 * a second test are believed, and a return to the usual marks is no change. */
#include "measure/fitting.h"
#include "measure/logistic.h"

/* A term has too few tests to fit these. They say that one paper in seven is hard, by a half-normal
 * amount that takes a class from 70% to about 50%, and that as many are as easy. */
static const double ODD_CHANCE = 0.15, ODD_VARIANCE = 1, GRID_STEP = 0.2;
enum { GRID_REACH = 25, GRID_POINTS = 2 * GRID_REACH + 1 };

/* Less often a class does lose or gain everything at once, and then by more. So a fall of over 2.6
 * logits, as from 80% to 23%, is more likely real than not. */
static const double CHANGE_CHANCE = 0.02, CHANGE_VARIANCE = 6;

/* With one concept, an odd paper and a change look the same, and the marks are believed. A weak
 * concept is one that gets taught again, so its rise is no sign of an easy paper. */
enum { FEWEST_KNOWN_CONCEPTS = 2 };
static const float WEAK_LEVEL = 0.2f;

typedef struct PaperHardness {
    double log_likelihood[GRID_POINTS]; /* of each hardness_at */
    int known_concepts, sound_concepts; /* the latter are not weak */
    float hardness;
} PaperHardness;

static double hardness_at(int point) {
    return (point - GRID_REACH) * GRID_STEP;
}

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

static double fall_density(double rest, double variance, Jump jump) {
    return (1 - jump.chance) * density(rest, variance) +
           jump.chance * density(rest, variance + jump.variance);
}

void papers_observe(const Fitting *fitting, int stage, StageFall seen, Jump jump) {
    PaperHardness *paper = stage_paper(fitting, stage);
    if (!paper)
        return;
    paper->known_concepts++;
    bool weak = seen.level < WEAK_LEVEL;
    paper->sound_concepts += !weak;
    for (int i = 0; i < GRID_POINTS; i++) {
        double h = weak ? MAX(hardness_at(i), 0) : hardness_at(i), rest = seen.fall.mean - h;
        double from_level = fall_density(rest, seen.fall.variance, jump);
        double from_marks = fall_density(rest - seen.hardness, seen.fall.variance, jump);
        double likelihood = h == 0                  ? MAX(from_level, from_marks)
                            : h * seen.hardness > 0 ? from_marks
                                                    : from_level;
        paper->log_likelihood[i] += log(likelihood + 1e-300);
    }
}

static float mean_hardness(const PaperHardness *paper) {
    double most = -INFINITY, total = 0, sum = 0;
    for (int i = 0; i < GRID_POINTS; i++)
        most = MAX(most, paper->log_likelihood[i]);
    for (int i = 0; i < GRID_POINTS; i++) {
        double h = hardness_at(i), likelihood = exp(paper->log_likelihood[i] - most);
        bool allowed = h > 0 || paper->sound_concepts >= FEWEST_KNOWN_CONCEPTS;
        double odd = allowed ? 2 * GRID_STEP * ODD_CHANCE * density(h, ODD_VARIANCE) : 0;
        double change = 2 * GRID_STEP * CHANGE_CHANCE * density(h, CHANGE_VARIANCE);
        total +=
            likelihood * (i == GRID_REACH ? 1 - 2 * (ODD_CHANCE + CHANGE_CHANCE) : odd + change);
        sum += likelihood * odd * h;
    }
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
