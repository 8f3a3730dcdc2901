/* Telling a class's progress from its tests' difficulty.
 *
 * The marks show only level - difficulty. When everyone takes the same new test, the two are told
 * apart by the prior alone: eight questions are unlikely all to be far easier than usual. So each
 * concept's stages are filtered in time order. At a stage, class c's marks give a reading
 *
 *     r[c] = m[c] + z + e[c] + b + noise[c]
 *
 * where m[c] is the level expected from before, z the error and change that all classes share,
 * e[c] the class's own, and b the mean easiness of the stage's questions. All are normal with mean
 * 0, except that z and e[c] now and then jump. A question's difficulty is then what its stages'
 * levels leave of its own reading, shrunk towards 0. */
#include "measure/class_jumps.h"
#include "measure/fitting.h"
#include "measure/logistic.h"

/* From one stage to the next: a little drift, and sometimes a concept is taught again or lost. A
 * term has too few stages to fit these. They say that a class moves by 0.09 logits as a rule and,
 * taken alone, by 1.6 about once in twelve tests. class_jumps.c has the jumps of several classes.
 */
static const float SHARED_DRIFT = 0.004f, CLASS_DRIFT = 0.004f;
static const Jump LEVEL_JUMP = {0.08f, 2.5f};

/* A variance is fitted beside this many imagined cases with its usual value, so that a small
 * dataset keeps near that. */
static const double IMAGINED_QUESTIONS = 12, IMAGINED_CONCEPTS = 6, IMAGINED_CLASSES = 10;

/* MacKay's estimate of a variance: the squares of shrunk effects, over the shares kept of them. */
typedef struct {
    double squares, freedom;
} Spread;

static float spread_variance(Spread spread, double usual, double imagined) {
    return (float)((spread.squares + imagined * usual) / (MAX(spread.freedom, 0) + imagined));
}

bool levels_start(Fitting *fitting, Error *error) {
    const Calibration *calibration = fitting->calibration;
    fitting->stage_mean = ARENA_NEW(&fitting->scratch, float, calibration->stage_count);
    fitting->stage_doubt = ARENA_NEW(&fitting->scratch, float, calibration->stage_count);
    fitting->tracks = ARENA_NEW(&fitting->scratch, ClassTrack, calibration->class_level_count);
    return arena_ok(&fitting->scratch, error) && papers_start(fitting, error);
}

/* Difficulties have Student's t distribution, so that one freak or wrongly keyed question does not
 * drag its concept's level along. That is a normal whose variance grows with the difficulty found
 * so far; within two deviations it hardly changes. */
float levels_difficulty_variance(const Fitting *fitting, int question) {
    const float FREEDOM = 20;
    float own = fitting->calibration->questions[question].difficulty + fitting->kin[question];
    return (FREEDOM * fitting->calibration->priors.difficulty + own * own) / (FREEDOM + 1);
}

float levels_mean(const Fitting *fitting, const QuestionModel *question) {
    float sum = 0;
    for (int i = 0; i < question->link_count; i++)
        sum += fitting->stage_mean[fitting->calibration->link_stage[question->first_link + i]];
    return sum / (float)question->link_count;
}

/* The stage's mean level by its questions alone, with the variance of b. A question on n concepts
 * counts 1 / n, and what is left of its reading goes to each. */
static Gaussian read_stage(const Fitting *fitting, int stage) {
    const Calibration *calibration = fitting->calibration;
    double sum = 0, precision = 1e-6;
    for (int i = fitting->stage_first[stage]; i < fitting->stage_first[stage + 1]; i++) {
        const QuestionModel *question = &calibration->questions[fitting->stage_questions[i]];
        Reading reading = fitting->readings[fitting->stage_questions[i]];
        double weight = reading.information / (float)question->link_count /
                        (1 + reading.information *
                                 levels_difficulty_variance(fitting, fitting->stage_questions[i]));
        sum += weight * (reading.easiness - levels_mean(fitting, question));
        precision += weight;
    }
    return (Gaussian){fitting->stage_mean[stage] + (float)(sum / precision),
                      (float)(1 / precision)};
}

/* The classes' scores give their differences; what they share is in the questions' readings.
 * Until levels_fit is done with the stage, each class's `level` holds its reading's difference. */
static void read_classes(const Fitting *fitting, const Stage *stage) {
    ClassLevel *levels = fitting->calibration->class_levels + stage->first_class;
    const Score *scores = fitting->class_scores + stage->first_class;
    double sum = 0, total = 0;
    for (int c = 0; c < stage->class_count; c++) {
        double information = MAX(scores[c].information, fabs(scores[c].slope) / 3) + 1e-4;
        levels[c].level.mean += (float)(scores[c].slope / information);
        levels[c].level.variance = (float)(1 / information);
        sum += information * levels[c].level.mean;
        total += information;
    }
    for (int c = 0; c < stage->class_count; c++)
        levels[c].level.mean -= (float)(sum / total);
}

/* What the classes' surprises say of z + b. */
static Score pool_classes(const ClassTrack *tracks, int count) {
    Score pooled = {0, 0};
    for (const ClassTrack *track = tracks; track < tracks + count; track++) {
        double precision = 1 / (track->variance + track->jump + track->noise);
        pooled.slope += precision * track->surprise;
        pooled.information += precision;
    }
    return pooled;
}

/* Tells papers.c how far the classes' marks fell from their last. A class that has jumped by itself
 * counts for little. `variance` is that of their mean surprise, were there no jumps. */
static void report_fall(const Fitting *fitting, int stage, const ClassTrack *tracks, int count,
                        float variance, float level) {
    double surprise = 0, hardness = 0, offset = 0, total = 0;
    for (const ClassTrack *track = tracks; track < tracks + count; track++) {
        double precision = 1 / (track->jump + track->noise);
        surprise += precision * track->surprise;
        hardness += precision * track->hardness;
        offset += precision * track->earlier;
        total += precision;
    }
    Gaussian fall = {papers_hardness(fitting, stage) - (float)(surprise / total), variance};
    StageFall seen = {fall, level + (float)(offset / total), (float)(hardness / total)};
    papers_observe(fitting, stage, seen, LEVEL_JUMP);
}

typedef struct {
    Spread concepts, classes;
    Score mean; /* of mean_level */
} LevelSums;

/* Like class_jumps_filter, when each track's `jump` is settled and all is normal. `first` is NULL
 * except at a concept's first stage. */
static Gaussian filter_normal(ClassTrack *tracks, int count, float z, float b, LevelSums *first) {
    Score pooled = pool_classes(tracks, count);
    float precision = (float)(pooled.information / (1 + (z + b) * pooled.information));
    float pull = (float)(pooled.slope / (1 + (z + b) * pooled.information));
    if (first) {
        first->concepts.squares += z * pull * z * pull;
        first->concepts.freedom += z * precision;
        first->mean.slope += pull;
        first->mean.information += precision;
    }
    for (ClassTrack *track = tracks; track < tracks + count; track++) {
        float own = track->variance + track->jump, kept = own / (own + track->noise);
        float change = kept * (track->surprise - (z + b) * pull);
        if (first) {
            first->classes.squares += change * change;
            first->classes.freedom += kept * (1 - 1 / (float)count);
        }
        track->offset += change;
        track->variance = kept * track->noise;
    }
    return (Gaussian){z * pull, b * MAX(1e-4f, 1 - b * precision)};
}

/* `variance` is that of the class's surprise without a jump. */
static float allow_for_jump(float surprise, float variance) {
    float chance = sigmoid(jump_log_odds(LEVEL_JUMP, surprise / variance, 1 / variance));
    return jump_allowance(LEVEL_JUMP.variance, chance, 1 / variance);
}

/* One step of the filter. `shared` is the concept's level with the variance of z, before and after.
 * A dataset without classes is one class, whose track is `everyone`. */
static void filter_stage(const Fitting *fitting, int s, bool first, Gaussian *shared,
                         ClassTrack *everyone, LevelSums *sums) {
    Calibration *calibration = fitting->calibration;
    Stage *stage = &calibration->stages[s];
    ClassLevel *levels = calibration->class_levels + stage->first_class;
    const int *earlier = fitting->earlier_level + stage->first_class;
    ClassTrack *tracks = stage->class_count ? fitting->tracks + stage->first_class : everyone;
    int count = MAX(1, stage->class_count);
    Gaussian reading = read_stage(fitting, s);
    read_classes(fitting, stage);
    for (int c = 0; c < stage->class_count; c++)
        tracks[c] = earlier[c] < 0 ? (ClassTrack){.variance = calibration->priors.class_level}
                                   : fitting->tracks[earlier[c]];
    for (int c = 0; c < count; c++) {
        Gaussian own = stage->class_count ? levels[c].level : (Gaussian){0, 1e-4f};
        tracks[c].surprise = reading.mean + own.mean - shared->mean - tracks[c].offset;
        tracks[c].noise = own.variance;
        tracks[c].variance += first ? 0 : CLASS_DRIFT;
        tracks[c].jump = 0;
        tracks[c].earlier = tracks[c].offset;
    }
    float z = shared->variance + (first ? 0 : SHARED_DRIFT), b = reading.variance;
    float variance = z + b + (float)(1 / pool_classes(tracks, count).information);
    if (!first && count == 1)
        tracks->jump = allow_for_jump(tracks->surprise, variance);
    Gaussian change = first || count == 1 ? filter_normal(tracks, count, z, b, first ? sums : NULL)
                                          : class_jumps_filter(tracks, count, z, b);
    if (!first)
        report_fall(fitting, s, tracks, count, variance, shared->mean);
    *shared = (Gaussian){shared->mean + change.mean, change.variance};
    double sum = 0, total = 0;
    for (int c = 0; c < count; c++) {
        ClassTrack *track = &tracks[c];
        track->hardness = papers_hardness(fitting, s);
        if (stage->class_count)
            levels[c].level = (Gaussian){shared->mean + track->offset, shared->variance};
        sum += (shared->mean + track->offset) / track->noise;
        total += 1 / track->noise;
    }
    fitting->stage_mean[s] = (float)(sum / total);
    stage->level =
        (Gaussian){fitting->stage_mean[s],
                   shared->variance + (stage->class_count ? calibration->priors.class_level : 0)};
    fitting->stage_doubt[s] = shared->variance;
}

static void fit_difficulties(const Fitting *fitting) {
    Calibration *calibration = fitting->calibration;
    Spread spread = {0, 0};
    for (int q = 0; q < calibration->question_count; q++) {
        QuestionModel *question = &calibration->questions[q];
        Reading reading = fitting->readings[q];
        if (!calibration->statistics[q].answers)
            continue;
        float variance = levels_difficulty_variance(fitting, q);
        float kept = reading.information * variance / (1 + reading.information * variance);
        float doubt = fitting->stage_doubt[calibration->link_stage[question->first_link]];
        float own = kept * (levels_mean(fitting, question) - reading.easiness);
        question->difficulty = own - fitting->kin[q];
        spread.squares += own * own * calibration->priors.difficulty / variance;
        spread.freedom += kept * MAX(0, 1 - kept * doubt / variance / (float)question->link_count);
    }
    calibration->priors.difficulty =
        spread_variance(spread, priors_usual().difficulty, IMAGINED_QUESTIONS);
}

void levels_fit(Fitting *fitting) {
    Calibration *calibration = fitting->calibration;
    Priors *priors = &calibration->priors, usual = priors_usual();
    LevelSums sums = {.mean = {usual.mean_level - priors->mean_level, 1}};
    papers_fit(fitting);
    for (int k = 0; k <= calibration->concept_count; k++) {
        const ConceptModel *concept = &calibration->concepts[k];
        Gaussian shared = {priors->mean_level, priors->level};
        ClassTrack everyone = {0};
        for (int i = 0; i < concept->stage_count; i++)
            filter_stage(fitting, concept->first_stage + i, !i, &shared, &everyone, &sums);
    }
    fit_difficulties(fitting);
    priors->mean_level += (float)(sums.mean.slope / sums.mean.information);
    priors->level = spread_variance(sums.concepts, usual.level, IMAGINED_CONCEPTS);
    priors->class_level = spread_variance(sums.classes, usual.class_level, IMAGINED_CLASSES);
}
