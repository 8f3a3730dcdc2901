#include "insight/mastery.h"

#include "insight/survey.h"

#include <math.h>

static void find_points(const Log *log, Responses history, int concept, Timeline *timeline) {
    TimelinePoint point = {0};
    for (int i = 0; i < (int)history.count; i++) {
        int question = history.question[i];
        if (question_tests(log, question, concept)) {
            point.answers++;
            point.right += history.correct[i];
        }
        if (!point.answers || sitting_continues(log, history, i + 1))
            continue;
        point.after = i + 1;
        point.assessment = log->assessment[question];
        point.question = point.assessment < 0 ? question : -1;
        point.time = history.time ? history.time[i] : NAN;
        timeline->points[timeline->count++] = point;
        point = (TimelinePoint){0};
    }
}

bool mastery_timeline(Insight *insight, int student, int concept, Arena *arena, Timeline *timeline,
                      Error *error) {
    Responses history = log_history(insight->log, student);
    int answers = 0;
    for (int i = 0; i < (int)history.count; i++)
        answers += question_tests(insight->log, history.question[i], concept);
    *timeline = (Timeline){.points = ARENA_NEW(arena, TimelinePoint, answers)};
    if (!arena_ok(arena, error))
        return false;
    find_points(insight->log, history, concept, timeline);
    Survey survey = {.insight = insight};
    survey_history(&survey, history, (int)history.count);
    for (int i = 0; i < timeline->count; i++)
        survey_read(&survey, timeline->points[i].after, concept, &timeline->points[i].mastery);
    bool ok = survey_run(&survey, error);
    survey_free(&survey);
    return ok;
}
