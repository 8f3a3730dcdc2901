#include "insight/survey.h"

#include "base/numeric.h"

#include <stdlib.h>

enum { BATCH_LOAD = 200000 };

/* Whether answer `position` and the one before it belong to one assessment. */
static bool sitting_continues(const Log *log, Responses history, int position) {
    if (!log->assessment_count || position <= 0 || position >= (int)history.count)
        return false;
    int assessment = log->assessment[history.question[position]];
    return assessment >= 0 && assessment == log->assessment[history.question[position - 1]];
}

Responses history_until(const Insight *insight, int student, int after) {
    return responses_slice(&insight->log->all, insight->log->first[student],
                           insight_moment(insight, student, after));
}

void survey_history(Survey *survey, Responses history) {
    survey->failed |= !ARRAY_PUSH(survey->histories, history);
    survey->load += (int)history.count;
}

void survey_chance(Survey *survey, int after, const int *questions, int count, float *mean) {
    SurveyRequest reading = {(int)survey->histories.count - 1, after, questions, count, mean};
    survey->failed |= !ARRAY_PUSH(survey->readings, reading);
    survey->load += count;
    *mean = 0;
}

void survey_read(Survey *survey, int after, int concept, float *mastery) {
    const ConceptQuestions *questions = insight_questions(survey->insight, concept);
    survey_chance(survey, after, questions->typical, questions->typical_count, mastery);
}

typedef struct {
    const char *id;
    int position, direction;
} SurveyPlace;

/* Repeated attempts at one question keep their order. */
static int by_id(const void *left, const void *right) {
    const SurveyPlace *a = left, *b = right;
    int order = a->direction > 0 ? strcmp(a->id, b->id) : strcmp(b->id, a->id);
    return order ? order : a->position - b->position;
}

/* Answers that have times of their own are in a real order. */
static bool simultaneous(const Log *log, Responses history, int position) {
    const double *time = history.time;
    return sitting_continues(log, history, position) &&
           !(time && time[position] > time[position - 1]);
}

static Responses reorder(const Log *log, Responses history, int direction, Arena *arena) {
    SurveyPlace *places = ARENA_NEW(arena, SurveyPlace, history.count);
    size_t *rows = ARENA_NEW(arena, size_t, history.count);
    if (arena->failed)
        return history;
    for (int i = 0, start = 0; i < (int)history.count; i++) {
        places[i] = (SurveyPlace){log->questions.text[history.question[i]], i, direction};
        if (!simultaneous(log, history, i + 1)) {
            qsort(places + start, i + 1 - start, sizeof *places, by_id);
            start = i + 1;
        }
    }
    for (int i = 0; i < (int)history.count; i++)
        rows[i] = places[i].position;
    return responses_gather(&history, rows, (int)history.count, arena);
}

bool survey_advance(const Insight *insight, Responses history, int direction, LiveStudent *student,
                    Error *error) {
    Arena arena = {0};
    history = reorder(insight->log, history, direction, &arena);
    bool ok = arena_ok(&arena, error) && tracer_advance(insight->tracer, student, &history, error);
    arena_free(&arena);
    return ok;
}

static int by_moment(const void *left, const void *right) {
    const SurveyRequest *a = left, *b = right;
    return a->history != b->history ? a->history - b->history : a->after - b->after;
}

/* One inquiry for each history that has readings. Returns how many. */
static int plan_inquiries(Survey *survey, int direction, Inquiry *inquiries, Probe *probes,
                          float *p) {
    const Insight *insight = survey->insight;
    int count = 0;
    for (size_t i = 0; i < survey->readings.count; i++) {
        const SurveyRequest *reading = &survey->readings.items[i];
        if (!i || reading->history != reading[-1].history) {
            Responses history = survey->histories.items[reading->history];
            if (direction)
                history = reorder(insight->log, history, direction, &survey->scratch);
            inquiries[count++] = (Inquiry){.history = history, .probes = probes, .p = p};
        }
        for (int k = 0; k < reading->count; k++)
            *probes++ = (Probe){reading->after, reading->questions[k]};
        p += reading->count;
        inquiries[count - 1].probe_count += reading->count;
    }
    return count;
}

/* `direction` is 1 or -1 for the order within assessments, or 0 for a log without any. */
static bool ask(Survey *survey, int direction, Error *error) {
    Arena *arena = &survey->scratch;
    arena_reset(arena);
    Inquiry *inquiries = ARENA_NEW(arena, Inquiry, survey->histories.count);
    Probe *probes = ARENA_NEW(arena, Probe, survey->load);
    float *p = ARENA_NEW(arena, float, survey->load);
    if (!arena_ok(arena, error))
        return false;
    int count = plan_inquiries(survey, direction, inquiries, probes, p);
    if (!arena_ok(arena, error) ||
        !tracer_ask(survey->insight->tracer, inquiries, count, NULL, error))
        return false;
    for (size_t i = 0; i < survey->readings.count; i++) {
        const SurveyRequest *reading = &survey->readings.items[i];
        float sum = 0;
        for (int k = 0; k < reading->count; k++)
            sum += *p++;
        *reading->mean += sum / (float)reading->count / (direction ? 2.0f : 1);
    }
    return true;
}

bool survey_run(Survey *survey, Error *error) {
    bool ok = !survey->failed || error_memory(error);
    if (ok && survey->readings.count) {
        qsort(survey->readings.items, survey->readings.count, sizeof(SurveyRequest), by_moment);
        ok = survey->insight->log->assessment_count
                 ? ask(survey, 1, error) && ask(survey, -1, error)
                 : ask(survey, 0, error);
    }
    survey->histories.count = survey->readings.count = survey->load = 0;
    return ok;
}

bool survey_pace(Survey *survey, Progress *progress, int64_t done, Error *error) {
    return survey->load < BATCH_LOAD ||
           (survey_run(survey, error) && progress_update(progress, done, error));
}

void survey_free(Survey *survey) {
    free(survey->histories.items);
    free(survey->readings.items);
    arena_free(&survey->scratch);
}
