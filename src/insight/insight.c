#include "insight/insight.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "trace/train.h"

#include <stdlib.h>

static int by_most_answered(const void *left, const void *right, void *answers) {
    int a = *(const int *)left, b = *(const int *)right;
    const int *count = answers;
    return count[a] != count[b] ? count[b] - count[a] : a - b;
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
    for (ConceptQuestions *c = insight->concepts; c < insight->concepts + log->concepts.count; c++)
        qsort_r(c->questions, c->question_count, sizeof(int), by_most_answered, insight->answers);
    return true;
}

/* The chance of a student with no history. It comes from the model and not from the log, so that
 * one student's answer cannot change the questions on which everyone is measured. */
static bool measure_ease(Insight *insight, Error *error) {
    enum { PROBES_AN_INQUIRY = 16 };
    int questions = insight->log->questions.count, count = 0;
    Arena scratch = {0};
    Probe *probes = ARENA_NEW(&scratch, Probe, questions);
    Inquiry *inquiries = ARENA_NEW(&scratch, Inquiry, questions / PROBES_AN_INQUIRY + 1);
    for (int q = 0; !scratch.failed && q < questions; q++) {
        probes[q].question = q;
        if (q % PROBES_AN_INQUIRY == 0)
            inquiries[count++] =
                (Inquiry){.probes = probes + q, .p = insight->ease + q, .steady = true};
        inquiries[count - 1].probe_count++;
    }
    bool ok =
        arena_ok(&scratch, error) && tracer_ask(insight->tracer, inquiries, count, NULL, error);
    arena_free(&scratch);
    return ok;
}

static int by_ease(const void *left, const void *right, void *context) {
    const Insight *insight = context;
    int a = *(const int *)left, b = *(const int *)right;
    /* Rounded, as the last bits depend on a question's place in its batch. */
    int gap = (int)(1e3f * insight->ease[a]) - (int)(1e3f * insight->ease[b]);
    const char **ids = insight->log->questions.text;
    return gap ? gap : strcmp(ids[a], ids[b]);
}

/* How much a question speaks for each of its concepts. */
static double say(const Insight *insight, int question) {
    const int *first = insight->log->concept_first + question;
    return (insight->answers[question] + 0.01) / (first[1] - first[0]);
}

/* Takes questions at even steps of difficulty through the answers that students really gave. */
static void choose_typical(Insight *insight, ConceptQuestions *concept, int *order) {
    int count = concept->question_count;
    while (count > 1 && insight->answers[concept->questions[0]] &&
           !insight->answers[concept->questions[count - 1]])
        count--;
    memcpy(order, concept->questions, count * sizeof *order);
    qsort_r(order, count, sizeof *order, by_ease, insight);
    double total = 0, passed = 0;
    for (int i = 0; i < count; i++)
        total += say(insight, order[i]);
    for (int i = 0; i < count && concept->typical_count < MOST_TYPICAL; i++) {
        passed += say(insight, order[i]);
        bool all_needed = count - i <= MOST_TYPICAL - concept->typical_count;
        if (all_needed || passed >= total * (concept->typical_count + 0.5) / MOST_TYPICAL)
            concept->typical[concept->typical_count++] = order[i];
    }
}

static bool study_questions(Insight *insight, Error *error) {
    const Log *log = insight->log;
    insight->answers = ARENA_NEW(&insight->storage, int, log->questions.count);
    insight->right = ARENA_NEW(&insight->storage, int, log->questions.count);
    insight->ease = ARENA_NEW(&insight->storage, float, log->questions.count);
    insight->concepts = ARENA_NEW(&insight->storage, ConceptQuestions, log->concepts.count);
    int *order = ARENA_NEW(&insight->storage, int, log->questions.count);
    if (!arena_ok(&insight->storage, error))
        return false;
    for (size_t i = 0; i < log->responses; i++) {
        insight->answers[log->question[i]]++;
        insight->right[log->question[i]] += log->correct[i];
    }
    if (!group_questions(insight, error) || !measure_ease(insight, error))
        return false;
    for (int c = 0; c < log->concepts.count; c++)
        choose_typical(insight, &insight->concepts[c], order);
    return true;
}

bool insight_open(Workspace *workspace, const char *name, const Log *log, Insight *insight,
                  Error *error) {
    *insight = (Insight){.log = log};
    Run run;
    if (!runs_find(workspace, name, &insight->storage, &run, error))
        return false;
    if (run.has_weights && !run_is_trustworthy(&run))
        return error_set(error,
                         _("run '%s' used the leaky paper protocol, so it cannot be used to judge "
                           "students; fit the class with: ktlab fit %s"),
                         name, log->name);
    insight->run = run.name;
    insight->tracer = tracer_open(workspace, name, log, error);
    return insight->tracer && study_questions(insight, error);
}

void insight_close(Insight *insight) {
    if (insight->tracer)
        tracer_close(insight->tracer);
    arena_free(&insight->storage);
    *insight = (Insight){0};
}
