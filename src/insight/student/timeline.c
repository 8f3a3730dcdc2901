#include "insight/mastery.h"

#include "insight/survey.h"

/* The timelines of the concepts from `first` up to `end`. */
typedef struct {
    Insight *insight;
    int student, first, end;
    Timeline *timelines;
} TimelineJob;

static Timeline *timeline_of(const TimelineJob *job, int concept) {
    bool wanted =
        concept >= job->first && concept < job->end && survey_covers(job->insight, concept);
    return wanted ? &job->timelines[concept - job->first] : NULL;
}

/* Room for a point at every answer. */
static void make_room(const TimelineJob *job, const Responses *history, Arena *arena) {
    const Log *log = job->insight->log;
    for (size_t i = 0; i < history->count; i++) {
        const int *first = log->concept_first + history->question[i];
        for (int k = first[0]; k < first[1]; k++)
            if (timeline_of(job, log->concept[k]))
                timeline_of(job, log->concept[k])->count++;
    }
    for (Timeline *line = job->timelines; line < job->timelines + (job->end - job->first); line++)
        *line = (Timeline){.points = ARENA_NEW(arena, TimelinePoint, line->count)};
}

/* Answer `position` belongs to the step that has just been taken in, which had `size` answers. */
static void add_answer(const TimelineJob *job, const Posterior *posterior, int position, int size) {
    const Log *log = job->insight->log;
    size_t response = log->first[job->student] + position;
    int question = log->question[response], assessment = log->assessment[question];
    for (int k = log->concept_first[question]; k < log->concept_first[question + 1]; k++) {
        Timeline *line = timeline_of(job, log->concept[k]);
        if (!line)
            continue;
        if (!line->count || line->points[line->count - 1].after != (int)posterior->answers) {
            ConceptEstimate now = posterior_concept(posterior, log->concept[k]);
            line->points[line->count++] =
                (TimelinePoint){.after = (int)posterior->answers,
                                .question = assessment < 0 && size == 1 ? question : -1,
                                .assessment = assessment,
                                .mastery = now.mastery,
                                .low = now.low,
                                .high = now.high};
        }
        TimelinePoint *point = &line->points[line->count - 1];
        point->time = log->time ? log->time[response] : NAN;
        point->answers++;
        point->right += log->correct[response];
        point->points += log_points(log, response);
        point->possible += log_maximum(log, response);
    }
}

static bool forecast_points(const TimelineJob *job, Error *error) {
    Responses history = log_history(job->insight->log, job->student);
    Survey survey = {.insight = job->insight};
    survey_history(&survey, history);
    for (int concept = job->first; concept < job->end; concept++) {
        const Timeline *line = &job->timelines[concept - job->first];
        for (TimelinePoint *point = line->points; point < line->points + line->count; point++) {
            point->low = point->high = NAN;
            survey_read(&survey, point->after, concept, &point->mastery);
        }
    }
    bool ok = survey_run(&survey, error);
    survey_free(&survey);
    return ok;
}

static bool trace_concepts(const TimelineJob *job, Arena *arena, Error *error) {
    const Insight *insight = job->insight;
    Responses history = log_history(insight->log, job->student);
    Posterior posterior = {0};
    make_room(job, &history, arena);
    bool ok = !arena->failed && posterior_start(&posterior, &insight->calibration);
    while (ok && posterior.answers < history.count) {
        int start = (int)posterior.answers;
        ok = posterior_advance(&posterior, insight->log, job->student, &history);
        for (int i = start; ok && i < (int)posterior.answers; i++)
            add_answer(job, &posterior, i, (int)posterior.answers - start);
    }
    posterior_free(&posterior);
    return (ok || error_memory(error)) && (!insight->tracer || forecast_points(job, error));
}

bool mastery_timeline(Insight *insight, int student, int concept, Arena *arena, Timeline *timeline,
                      Error *error) {
    *timeline = (Timeline){0};
    return trace_concepts(&(TimelineJob){insight, student, concept, concept + 1, timeline}, arena,
                          error);
}

bool mastery_timelines(Insight *insight, int student, Arena *arena, Timeline **timelines,
                       Error *error) {
    int concepts = insight->log->concepts.count;
    *timelines = ARENA_NEW(arena, Timeline, concepts);
    return arena_ok(arena, error) &&
           trace_concepts(&(TimelineJob){insight, student, 0, concepts, *timelines}, arena, error);
}
