/* Making a Calibration. Each sweep does three things:
 *
 * 1. Runs every student through the filter. Each mark is predicted from the student's answers up
 *    to its step, without itself, and the score of that prediction is summed by question and by
 *    class level. Predicting from the student's own record is what keeps a question that only the
 *    strong reach from passing for an easy one.
 * 2. Takes one step of Fisher scoring on each question's easiness and log discrimination, and lets
 *    levels.c split the easiness into level and difficulty.
 * 3. In the early sweeps, improves the priors (priors.c). */
#include "base/i18n.h"
#include "measure/fitting.h"
#include "measure/parts.h"

/* Students are summed in this many fixed shares, so the result is the same on any machine. */
enum { SHARDS = 4 };

/* A large dataset starts nearer its end, since each question's plain share of marks is surer. */
enum { MOST_SWEEPS = 6, FEWEST_SWEEPS = 3, SWEPT_RESPONSES = 6000000, PRIOR_ROUNDS = 3 };

/* Marks in between show that a question is more than one coin toss. Its parts are never quite
 * independent, so it counts for this many at most. */
static const double MOST_WEIGHT = 3;
static const double IMAGINED_DISCRIMINATIONS = 20;

/* In e, the easiness, and d, the logarithm of the discrimination. */
typedef struct {
    double e, d, ee, ed, dd;
    double answers, squares, variance, standard_squares; /* of the residuals */
    double spread, mark_spread; /* the sums of p (1 - p) and of y (1 - y) */
} QuestionSums;

typedef struct {
    Fitting fitting;
    struct {
        QuestionSums *questions;
        Score *classes;
        int done; /* its students so far in this sweep */
    } shards[SHARDS];
    size_t until; /* each shard stops for now once it has passed this many responses */
    atomic_bool failed;
} Sweep;

INLINE void score_mark(const Posterior *posterior, int m, QuestionSums *sums, Score *classes) {
    const Step *step = posterior->step;
    const IrtQuestion *question = &step->observations[m].question;
    const StepMark *mark = &step->marks.items[m];
    if (!question->weight)
        return;
    Gaussian gap = step_without_mark(posterior, m);
    float a = question->discrimination, y = step->observations[m].share;
    float flattening = logistic_flattening(a * a * gap.variance), by_e = a * flattening;
    float by_d = by_e * flattening * flattening * gap.mean;
    MarkEvidence evidence = logistic_evidence(by_e * gap.mean, question->guessing, y);
    /* Doubt about the student blurs a mark however many coin tosses it is worth. */
    float blur = (mark->weight - 1) * by_e * by_e * evidence.information * gap.variance;
    float weight = mark->weight / (1 + MAX(0, blur));
    float slope = weight * evidence.slope, information = weight * evidence.information;
    float variance = evidence.p * (1 - evidence.p) / (weight * question->weight / mark->weight);
    float square = (y - evidence.p) * (y - evidence.p);
    sums->e += slope * by_e;
    sums->d += slope * by_d;
    sums->ee += information * by_e * by_e;
    sums->ed += information * by_e * by_d;
    sums->dd += information * by_d * by_d;
    sums->answers++;
    sums->squares += square;
    sums->variance += variance;
    sums->standard_squares += square / variance;
    sums->spread += evidence.p * (1 - evidence.p) *
                    (1 - MIN(0.5f, by_e * by_e * evidence.information * gap.variance));
    sums->mark_spread += y * (1 - y);
    for (int i = 0; posterior->calibration->class_level_count && i < question->concept_count; i++) {
        const StepPart *part = &step->parts.items[step->links.items[mark->first_link + i]];
        int level = posterior->parts.items[part->part].class_level;
        if (level >= 0) {
            classes[level].slope += slope * by_e / (float)question->concept_count;
            classes[level].information +=
                information * by_e * by_e / (float)question->concept_count;
        }
    }
}

static bool score_student(const Sweep *sweep, int shard, int student, Posterior *posterior) {
    const Log *log = sweep->fitting.log;
    Responses history = log_history(log, student);
    bool ok = posterior_start(posterior, sweep->fitting.calibration);
    while (ok && posterior->answers < history.count) {
        const int *questions = history.question + posterior->answers;
        if (posterior->answers + 2 < history.count) {
            __builtin_prefetch(&sweep->shards[shard].questions[questions[2]].dd);
        }
        ok = posterior_advance(posterior, log, student, &history);
        for (int m = 0; ok && m < posterior->step->count; m++)
            score_mark(posterior, m, &sweep->shards[shard].questions[questions[m]],
                       sweep->shards[shard].classes);
    }
    return ok;
}

static void score_shards(void *context, int worker, int workers) {
    Sweep *sweep = context;
    const Log *log = sweep->fitting.log;
    Posterior posterior = {0};
    for (int shard = worker; shard < SHARDS; shard += workers) {
        int s = shard + SHARDS * sweep->shards[shard].done;
        for (; s < log->students.count && log->first[s] < sweep->until; s += SHARDS)
            if (!score_student(sweep, shard, s, &posterior))
                sweep->failed = true;
        sweep->shards[shard].done = s / SHARDS;
    }
    posterior_free(&posterior);
}

/* Adds the others into the first, and zeroes them for the next sweep. */
static void add_doubles(void *sum, void *more, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof(double); i++)
        ((double *)sum)[i] += ((double *)more)[i];
    memset(more, 0, bytes);
}

/* Leaves the sums in shard 0, and the classes' in the Fitting. */
static bool score_students(Sweep *sweep, int64_t done, Progress *progress, Error *error) {
    enum { BETWEEN_REPORTS = 1 << 19 };
    const Fitting *fitting = &sweep->fitting;
    size_t questions = fitting->calibration->question_count * sizeof(QuestionSums);
    size_t classes = fitting->calibration->class_level_count * sizeof(Score);
    memset(sweep->shards[0].questions, 0, questions);
    memset(fitting->class_scores, 0, classes);
    for (sweep->until = 0; sweep->until < fitting->log->responses;) {
        if (!progress_update(progress, done + (int64_t)sweep->until, error))
            return false;
        sweep->until += BETWEEN_REPORTS;
        pool_run(fitting->pool, score_shards, sweep);
    }
    for (int shard = 0; shard < SHARDS; shard++) {
        sweep->shards[shard].done = 0;
        add_doubles(fitting->class_scores, sweep->shards[shard].classes, classes);
        if (shard)
            add_doubles(sweep->shards[0].questions, sweep->shards[shard].questions, questions);
    }
    return !sweep->failed || error_memory(error);
}

/* The posterior precision of (e, d), whose inverse gives the standard errors. */
typedef struct {
    double ee, ed, dd, determinant;
} QuestionPrecision;

static QuestionPrecision precision_of(const QuestionSums *sums, const Priors *priors,
                                      float difficulty) {
    double ee = sums->ee + 1 / difficulty, dd = sums->dd + 1 / priors->discrimination;
    return (QuestionPrecision){ee, sums->ed, dd, ee * dd - sums->ed * sums->ed};
}

/* If a mark is the mean of n coin tosses, y (1 - y) has the mean p (1 - p) (1 - 1 / n). Half an
 * imagined right-or-wrong answer keeps a few marks from deciding n. */
static float weight_of(const QuestionSums *sums) {
    double between = sums->mark_spread / (sums->spread + 0.125);
    return (float)(1 / MAX(1 - between, 1 / MOST_WEIGHT));
}

/* Mastery is a share of marks, so what is usual in a question goes by the marks that it offered. */
static double marks_offered(const Fitting *fitting, int q) {
    const float *full = fitting->log->full_marks;
    return fitting->calibration->statistics[q].answers *
           (full && full[q] > 0 ? (double)full[q] : 1);
}

static void step_questions(const Sweep *sweep, bool with_discrimination) {
    static const double LONGEST_D = 0.4, LONGEST_E = 2.5;
    const Fitting *fitting = &sweep->fitting;
    Calibration *calibration = fitting->calibration;
    Priors *priors = &calibration->priors;
    double squares = IMAGINED_DISCRIMINATIONS * priors_usual().discrimination;
    double freedom = IMAGINED_DISCRIMINATIONS, answers = 1, weighted_d = 0;
    for (int q = 0; q < calibration->question_count; q++) {
        const QuestionSums *sums = &sweep->shards[0].questions[q];
        QuestionModel *question = &calibration->questions[q];
        if (!sums->answers)
            continue;
        QuestionPrecision precision =
            precision_of(sums, priors, levels_difficulty_variance(fitting, q));
        double d = logf(question->discrimination);
        float own = question->difficulty + fitting->kin[q];
        double slope_e = sums->e + own / levels_difficulty_variance(fitting, q);
        double slope_d = sums->d - d / priors->discrimination;
        double move = (precision.ee * slope_d - precision.ed * slope_e) / precision.determinant;
        move = with_discrimination ? CLAMP(move, -LONGEST_D, LONGEST_D) : 0;
        double slope = sums->e - sums->ed * move;
        double information = MAX(sums->ee, fabs(slope) / LONGEST_E) + 1e-6;
        fitting->readings[q] =
            (Reading){levels_mean(fitting, question) - own + (float)(slope / information),
                      (float)information};
        question->discrimination = (float)exp(d + move);
        question->weight = weight_of(sums);
        answers += marks_offered(fitting, q);
        weighted_d += marks_offered(fitting, q) * (d + move);
        squares += (d + move) * (d + move);
        freedom += 1 - precision.ee / precision.determinant / priors->discrimination;
    }
    if (with_discrimination)
        priors->discrimination = (float)(squares / freedom);
    /* Discriminations and abilities share one scale, so the usual discrimination is held at 1. */
    for (int q = 0; q < calibration->question_count; q++)
        if (calibration->statistics[q].answers)
            calibration->questions[q].discrimination /= (float)exp(weighted_d / answers);
}

static void report_question(const Sweep *sweep, int q) {
    const Calibration *calibration = sweep->fitting.calibration;
    const QuestionSums *sums = &sweep->shards[0].questions[q];
    const QuestionModel *question = &calibration->questions[q];
    QuestionStatistics *statistics = &calibration->statistics[q];
    if (!sums->answers) {
        *statistics = (QuestionStatistics){
            statistics->answers, statistics->right, NAN, NAN, NAN, NAN, NAN, NAN};
        return;
    }
    QuestionPrecision precision =
        precision_of(sums, &calibration->priors, levels_difficulty_variance(&sweep->fitting, q));
    float guessing = question->blind_chance * calibration->priors.student[PRIOR_GUESSING];
    statistics->difficulty = question->difficulty - levels_mean(&sweep->fitting, question);
    statistics->difficulty_error = (float)sqrt(precision.dd / precision.determinant);
    float known = sigmoid(-question->discrimination * statistics->difficulty);
    statistics->discrimination =
        question->discrimination * known / (guessing + (1 - guessing) * known);
    statistics->discrimination_error =
        statistics->discrimination * (float)sqrt(precision.ee / precision.determinant);
    statistics->infit = (float)(sums->squares / sums->variance);
    statistics->outfit = (float)(sums->standard_squares / sums->answers);
}

/* A concept's usual question is the mean of its answered ones. */
static void describe_concepts(const Fitting *fitting) {
    const Calibration *calibration = fitting->calibration;
    for (int k = 0; k <= calibration->concept_count; k++) {
        ConceptModel *concept = &calibration->concepts[k];
        int first = fitting->stage_first[concept->first_stage];
        int end = fitting->stage_first[concept->first_stage + concept->stage_count];
        double marks = 0, blind_chance = 0, difficulty = 0;
        for (const int *q = fitting->stage_questions + first; first < end; first++, q++) {
            double count = marks_offered(fitting, *q);
            const QuestionModel *question = &calibration->questions[*q];
            for (int i = question->first_link; i < question->first_link + question->link_count; i++)
                if (calibration->link_concept[i] == k - 1)
                    difficulty += count * (fitting->stage_mean[calibration->link_stage[i]] -
                                           levels_mean(fitting, question));
            marks += count;
            blind_chance += count * calibration->questions[*q].blind_chance;
        }
        concept->difficulty = marks > 0 ? (float)(difficulty / marks) : 0;
        concept->blind_chance = marks > 0 ? (float)(blind_chance / marks) : 0;
    }
}

static bool make_room(Sweep *sweep, Error *error) {
    Fitting *fitting = &sweep->fitting;
    for (int shard = 0; shard < SHARDS; shard++) {
        sweep->shards[shard].questions =
            ARENA_NEW(&fitting->scratch, QuestionSums, fitting->calibration->question_count);
        sweep->shards[shard].classes =
            ARENA_NEW(&fitting->scratch, Score, fitting->calibration->class_level_count);
    }
    return arena_ok(&fitting->scratch, error) &&
           (fitting->pool = pool_create(MIN(pool_cores(), SHARDS), error));
}

static bool run_sweeps(Sweep *sweep, Progress *progress, Error *error) {
    Fitting *fitting = &sweep->fitting;
    int64_t responses = (int64_t)fitting->log->responses;
    int sweeps = (int)CLAMP(SWEPT_RESPONSES / (responses + 1), FEWEST_SWEEPS, MOST_SWEEPS);
    progress_begin(progress, _("Measuring questions"), sweeps * responses);
    levels_fit(fitting);
    for (int i = 0; i < sweeps; i++) {
        if (!score_students(sweep, i * responses, progress, error))
            return false;
        step_questions(sweep, i > 0);
        levels_fit(fitting);
        if (i < PRIOR_ROUNDS && !priors_improve(fitting, i == PRIOR_ROUNDS - 1, error))
            return false;
    }
    return true;
}

bool calibration_fit(const Log *log, const bool *ignored, Calibration *calibration,
                     Progress *progress, Error *error) {
    *calibration = (Calibration){.priors = priors_usual()};
    Sweep sweep = {.fitting = {log, ignored, .calibration = calibration}};
    bool ok = stages_lay_out(&sweep.fitting, error) && practice_start(&sweep.fitting, error) &&
              levels_start(&sweep.fitting, error) && make_room(&sweep, error) &&
              run_sweeps(&sweep, progress, error);
    for (int q = 0; ok && q < calibration->question_count; q++)
        report_question(&sweep, q);
    if (ok)
        describe_concepts(&sweep.fitting);
    if (sweep.fitting.pool)
        pool_free(sweep.fitting.pool);
    arena_free(&sweep.fitting.scratch);
    return ok;
}
