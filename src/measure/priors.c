/* Fitting the priors of a student's parts to the dataset. Each is moved by a Newton step on the
 * filter's log evidence over a sample of students, with derivatives from finite differences. */
#include "measure/fitting.h"
#include "measure/parts.h"

/* Enough to know a variance within about a tenth. Tests say more of the priors than practice does,
 * so they need fewer, and their early rounds fewer still. */
enum {
    SAMPLE_RESPONSES = 24000,
    TEST_RESPONSES = 12000,
    EARLY_TEST_RESPONSES = 3000,
    MOST_A_STUDENT = 400
};

/* Each prior's logarithm has a normal prior of its own, around its usual value, so that one class
 * with one test keeps near that. The usual values are round figures from the middle of what public
 * exams and logs give, and the deviations cover their range. A concept's variance has a floor, so
 * that a student's own marks on it always count, however alike the others' concepts are; its value
 * was chosen on held-out marks of assist09, statics2011 and ednet5k. Those three give a concept's
 * step from 0.004 to 0.010, and it is held near that, since it sets how narrow an interval can get.
 */
static const struct {
    float usual, deviation, least, most;
} SEARCH[SEARCHED_PRIORS] = {
    [PRIOR_GENERAL] = {0.9f, 0.7f, 0.1f, 16},
    [PRIOR_STRAND] = {0.1f, 1, 0.005f, 3},
    [PRIOR_CONCEPT] = {0.3f, 0.5f, 0.21f, 4},
    [PRIOR_GENERAL_STEP] = {0.002f, 1.5f, 1e-5f, 0.1f},
    [PRIOR_CONCEPT_STEP] = {0.007f, 0.7f, 1e-4f, 0.5f},
    [PRIOR_GENERAL_WEEK] = {0.01f, 1.2f, 1e-3f, 0.5f},
    [PRIOR_CONCEPT_WEEK] = {0.01f, 1.2f, 1e-3f, 1},
    [PRIOR_GUESSING] = {0.7f, 0.4f, 0.1f, 1},
    [PRIOR_PRACTICE_WEIGHT] = {0.8f, 0.6f, 0.2f, 1},
    [PRIOR_GROWTH] = {0.015f, 1.5f, 0.002f, 0.5f},
};

Priors priors_usual(void) {
    Priors priors = {.mean_level = 0.6f,
                     .level = 0.6f,
                     .class_level = 0.15f,
                     .difficulty = 0.4f,
                     .discrimination = 0.06f};
    for (int i = 0; i < SEARCHED_PRIORS; i++)
        priors.student[i] = SEARCH[i].usual;
    return priors;
}

static float difference_step(int prior) {
    return SEARCH[prior].deviation / 2;
}

/* Trial 0 has the present priors, and the next two have `searched[0]` lower and higher. */
typedef struct {
    const Fitting *fitting;
    int searched[SEARCHED_PRIORS], count;
    int sample; /* how many responses */
    double evidence[1 + 2 * SEARCHED_PRIORS];
    atomic_bool failed;
} PriorTrials;

static size_t sampled_answers(const Log *log, int student) {
    return MIN(log->first[student + 1] - log->first[student], (size_t)MOST_A_STUDENT);
}

/* Mastery must hold beyond the next answer, which is best foretold by a run of luck or by the
 * steps of one problem. So outside tests the filter is judged from afar: what it knows after n
 * answers predicts the next n. */
static double student_evidence(const Log *log, int student, Posterior *posterior) {
    Responses history = log_history(log, student);
    size_t count = sampled_answers(log, student), predicted = 0;
    double evidence = posterior->step->log_evidence = 0;
    while (posterior->answers < count) {
        size_t horizon =
            posterior->answers < predicted ? 0 : MIN(count, 2 * posterior->answers + 1);
        for (; predicted < horizon; predicted++) {
            if (log->assessment[history.question[predicted]] >= 0)
                continue;
            IrtQuestion question =
                calibration_question(posterior->calibration, log, history.question[predicted]);
            evidence +=
                question.weight * logistic_log_likelihood(posterior_chance(posterior, &question),
                                                          responses_score(&history, predicted));
        }
        posterior->step->wants_evidence =
            log->assessment[history.question[posterior->answers]] >= 0;
        if (!posterior_advance(posterior, log, student, &history))
            break;
    }
    return evidence + posterior->step->log_evidence;
}

static double sample_evidence(const Log *log, int sample, const Calibration *calibration,
                              Posterior *posterior) {
    double total = 0, due = 1, evidence = 0;
    for (int s = 0; s < log->students.count; s++)
        total += (double)sampled_answers(log, s);
    for (int s = 0; s < log->students.count; s++) {
        due += sample / total;
        if (due < 1)
            continue;
        due -= 1;
        if (posterior->failed || !posterior_start(posterior, calibration))
            break;
        evidence += student_evidence(log, s, posterior);
    }
    return evidence;
}

static void run_trials(void *context, int worker, int workers) {
    PriorTrials *trials = context;
    Posterior posterior = {0};
    for (int trial = worker; trial <= 2 * trials->count; trial += workers) {
        Calibration tried = *trials->fitting->calibration;
        if (trial) {
            int prior = trials->searched[(trial - 1) / 2];
            tried.priors.student[prior] *=
                expf((trial % 2 ? -1.0f : 1.0f) * difference_step(prior));
        }
        trials->evidence[trial] =
            sample_evidence(trials->fitting->log, trials->sample, &tried, &posterior);
        if (posterior.failed)
            trials->failed = true;
    }
    posterior_free(&posterior);
}

/* Only those that the dataset can speak of. */
static void choose_priors(PriorTrials *trials, bool last) {
    const Log *log = trials->fitting->log;
    const Calibration *calibration = trials->fitting->calibration;
    bool wanted[SEARCHED_PRIORS] = {[PRIOR_GENERAL] = true, [PRIOR_CONCEPT] = true},
         practice = false;
    for (int k = 0; k < calibration->concept_count; k++)
        wanted[PRIOR_STRAND] |= calibration_concept(calibration, k)->strand >= 0;
    for (int q = 0; q < calibration->question_count; q++) {
        if (!calibration->statistics[q].answers)
            continue;
        wanted[PRIOR_GUESSING] |= calibration->questions[q].blind_chance > 0;
        practice |= log->assessment[q] < 0;
    }
    trials->sample = practice ? SAMPLE_RESPONSES : last ? TEST_RESPONSES : EARLY_TEST_RESPONSES;
    wanted[PRIOR_GENERAL_STEP] = wanted[PRIOR_CONCEPT_STEP] = practice;
    wanted[PRIOR_PRACTICE_WEIGHT] = wanted[PRIOR_GROWTH] = practice;
    wanted[PRIOR_GENERAL_WEEK] = wanted[PRIOR_CONCEPT_WEEK] =
        log->assessment_count > 1 || (practice && log->time);
    for (int i = 0; i < SEARCHED_PRIORS; i++)
        if (wanted[i])
            trials->searched[trials->count++] = i;
}

bool priors_improve(const Fitting *fitting, bool last, Error *error) {
    static const double LONGEST_MOVE = 2.5; /* in difference steps */
    PriorTrials trials = {.fitting = fitting};
    choose_priors(&trials, last);
    pool_run(fitting->pool, run_trials, &trials);
    for (int i = 0; i < trials.count; i++) {
        int prior = trials.searched[i];
        float *value = &fitting->calibration->priors.student[prior];
        double lower = trials.evidence[1 + 2 * i], higher = trials.evidence[2 + 2 * i];
        double step = difference_step(prior), hold = pow(step / SEARCH[prior].deviation, 2);
        double slope = (higher - lower) / 2 - hold * logf(*value / SEARCH[prior].usual) / step;
        double curvature = MAX(0, 2 * trials.evidence[0] - lower - higher) + hold;
        /* Near its best value the move is Newton's, and it never passes the longest. */
        double move = slope / hypot(curvature, slope / LONGEST_MOVE);
        *value = CLAMP(*value * (float)exp(move * step), SEARCH[prior].least, SEARCH[prior].most);
    }
    return !trials.failed || error_memory(error);
}
