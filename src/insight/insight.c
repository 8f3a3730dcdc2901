#include "insight/insight.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/class/options.h"
#include "trace/train.h"

#include <pthread.h>
#include <stdlib.h>

bool question_tests(const Log *log, int question, int concept) {
    for (int k = log->concept_first[question]; k < log->concept_first[question + 1]; k++)
        if (log->concept[k] == concept)
            return true;
    return false;
}

int insight_step_end(const Insight *insight, const Responses *history, int start) {
    return (int)calibration_step_end(&insight->calibration, insight->log, history, start);
}

int insight_moment(const Insight *insight, int student, int after) {
    Responses history = log_history(insight->log, student);
    if (after < 0 || after >= (int)history.count)
        return (int)history.count;
    int end = 0;
    while (end < after)
        end = insight_step_end(insight, &history, end);
    return end;
}

int insight_moment_before(const Insight *insight, int student, int answer) {
    Responses history = log_history(insight->log, student);
    int start = 0, end;
    while ((end = insight_step_end(insight, &history, start)) <= answer)
        start = end;
    return start;
}

bool insight_posterior(const Insight *insight, int student, int after, Posterior *posterior,
                       Error *error) {
    return posterior_replay(posterior, &insight->calibration, insight->log, student,
                            after < 0 ? SIZE_MAX : (size_t)after) ||
           error_memory(error);
}

/* Sorting these needs no look-ups. */
typedef struct RankedQuestion {
    float key;
    int question;
} RankedQuestion;

static int highest_key_first(const void *left, const void *right) {
    const RankedQuestion *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? 1 : -1) : a->question - b->question;
}

static bool group_questions(Insight *insight, Error *error) {
    const Log *log = insight->log;
    int links = log->concept_first[log->questions.count];
    int *room = ARENA_NEW(&insight->storage, int, links);
    if (!arena_ok(&insight->storage, error))
        return false;
    for (int i = 0; i < links; i++)
        insight->concepts[log->concept[i]].question_count++;
    for (int c = 0; c < log->concepts.count; c++) {
        insight->concepts[c].questions = room;
        room += insight->concepts[c].question_count;
        insight->concepts[c].question_count = 0;
    }
    for (int q = 0; q < log->questions.count; q++)
        for (int i = log->concept_first[q]; i < log->concept_first[q + 1]; i++) {
            ConceptQuestions *concept = &insight->concepts[log->concept[i]];
            concept->questions[concept->question_count++] = q;
        }
    return true;
}

/* How much a question speaks for each of its concepts. */
static double say(const Insight *insight, int question) {
    const int *first = insight->log->concept_first + question;
    return (insight->answers[question] + 0.01) / (first[1] - first[0]);
}

static void rank_questions(const Insight *insight, ConceptQuestions *concept) {
    RankedQuestion *order = insight->order;
    int count = concept->question_count;
    for (int i = 0; i < count; i++)
        order[i] =
            (RankedQuestion){(float)insight->answers[concept->questions[i]], concept->questions[i]};
    qsort(order, count, sizeof *order, highest_key_first);
    for (int i = 0; i < count; i++)
        concept->questions[i] = order[i].question;
    while (count > 1 && order[0].key && !order[count - 1].key)
        count--;
    double total = 0, passed = 0;
    for (int i = 0; i < count; i++) {
        order[i].key = insight->calibration.questions[order[i].question].difficulty;
        total += say(insight, order[i].question);
    }
    qsort(order, count, sizeof *order, highest_key_first);
    for (int i = 0; i < count && concept->typical_count < MOST_TYPICAL; i++) {
        passed += say(insight, order[i].question);
        bool all_needed = count - i <= MOST_TYPICAL - concept->typical_count;
        if (all_needed || passed >= total * (concept->typical_count + 0.5) / MOST_TYPICAL)
            concept->typical[concept->typical_count++] = order[i].question;
    }
}

const ConceptQuestions *insight_questions(const Insight *insight, int concept) {
    static pthread_mutex_t ranking = PTHREAD_MUTEX_INITIALIZER;
    ConceptQuestions *questions = &insight->concepts[concept];
    if (!questions->ranked) {
        pthread_mutex_lock(&ranking);
        if (!questions->ranked)
            rank_questions(insight, questions);
        questions->ranked = true;
        pthread_mutex_unlock(&ranking);
    }
    return questions;
}

bool insight_open_calibrated(const Log *log, Insight *insight, Error *error) {
    insight->log = log;
    insight->answers = ARENA_NEW(&insight->storage, int, log->questions.count);
    insight->right = ARENA_NEW(&insight->storage, int, log->questions.count);
    insight->concepts = ARENA_NEW(&insight->storage, ConceptQuestions, log->concepts.count);
    insight->order = arena_reserve(&insight->storage, log->questions.count, sizeof(RankedQuestion));
    if (!arena_ok(&insight->storage, error) || !group_questions(insight, error))
        return false;
    for (int q = 0; q < log->questions.count; q++) {
        insight->answers[q] = insight->calibration.statistics[q].answers;
        insight->right[q] = insight->calibration.statistics[q].right;
    }
    return true;
}

bool insight_open(const Log *log, Insight *insight, Progress *progress, Error *error) {
    *insight = (Insight){0};
    const int *true_keys = keys_check(log, &insight->storage);
    bool *wrongly_keyed = ARENA_NEW(&insight->storage, bool, log->questions.count);
    if (!arena_ok(&insight->storage, error))
        return false;
    for (int q = 0; q < log->questions.count; q++)
        wrongly_keyed[q] = true_keys[q] >= 0;
    return calibration_fit(log, wrongly_keyed, &insight->calibration, progress, error) &&
           insight_open_calibrated(log, insight, error);
}

bool insight_use_run(Workspace *workspace, const char *name, Insight *insight, Error *error) {
    Run run;
    if (!runs_find(workspace, name, &insight->storage, &run, error))
        return false;
    if (run.has_weights && !run_is_trustworthy(&run))
        return error_set(error,
                         _("run '%s' used the leaky paper protocol, so it cannot be used to judge "
                           "students; name the dataset '%s' instead"),
                         name, insight->log->name);
    insight->run = run.name;
    insight->tracer = tracer_open(workspace, name, insight->log, error);
    return insight->tracer;
}

void insight_close(Insight *insight) {
    if (insight->tracer)
        tracer_close(insight->tracer);
    calibration_free(&insight->calibration);
    arena_free(&insight->storage);
    *insight = (Insight){0};
}
