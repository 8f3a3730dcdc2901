/* views WORKSPACE DATASET: times what the Class, Student and Concepts panes ask of the engine. */
#include "insight/student/advice.h"
#include "insight/student/explain.h"
#include "insight/tables.h"

#include <cblas.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    double wall, cpu;
} Time;

static Time since(Time start) {
    return (Time){clock_seconds() - start.wall, (double)clock() / CLOCKS_PER_SEC - start.cpu};
}

static Time now(void) {
    return since((Time){0});
}

static void print(const char *what, Time time) {
    printf("%s\t%.2f\t%.2f\n", what, 1e3 * time.wall, 1e3 * time.cpu);
}

static bool open_student(Insight *insight, int student, Arena *arena, Error *error) {
    Responses history = log_history(insight->log, student);
    int last = (int)history.count - 1;
    StudentMastery mastery;
    Timeline timeline;
    Advice advice;
    WhatIf what_if;
    Explanation explanation;
    if (!mastery_of_student(insight, student, ALL_ANSWERS, arena, &mastery, error))
        return false;
    int concept = mastery.concepts[0].now.concept;
    return mastery_timeline(insight, student, concept, arena, &timeline, error) &&
           advice_practise(insight, student, ALL_ANSWERS, &mastery, &advice, error) &&
           advice_what_if(insight, student, ALL_ANSWERS, &concept, 1, -1, &what_if, error) &&
           explain_prediction(insight, student, last, history.question[last], arena, &explanation,
                              error);
}

static bool time_students(Insight *insight, Arena *arena, Error *error) {
    int count = insight->log->students.count;
    Time worst = {0}, start = now();
    for (int student = 0; student < count; student++) {
        Time opened = now();
        if (!open_student(insight, student, arena, error))
            return false;
        Time taken = since(opened);
        worst = taken.cpu > worst.cpu ? taken : worst;
        arena_reset(arena);
    }
    Time all = since(start);
    print("a student, on average", (Time){all.wall / count, all.cpu / count});
    print("the costliest student", worst);
    return true;
}

static bool time_heat_map(Insight *insight, Arena *arena, Error *error) {
    Time start = now();
    ClassMastery mastery;
    ClassSummary summary;
    bool ok = mastery_of_class(insight, NULL, arena, &mastery, NULL, error) &&
              class_summarise(&mastery, NULL, arena, &summary, error);
    print("the heat map", since(start));
    return ok;
}

static bool time_map(Insight *insight, Arena *arena, Error *error) {
    Time start = now();
    Similarity similarity;
    Clusters clusters;
    MapPoint *points;
    bool ok =
        similarity_measure(insight, SUBJECT_QUESTIONS, true, arena, &similarity, NULL, error) &&
        clusters_find(&similarity, 0, arena, &clusters, NULL, error) &&
        map_project(similarity.vectors, MAP_TSNE, arena, &points, NULL, error);
    print("the questions' clusters and map", since(start));
    return ok;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return EXIT_FAILURE;
    openblas_set_num_threads(1);
    Error error;
    Arena arena = {0};
    Log log = {0};
    Insight insight = {0};
    Workspace *workspace = workspace_open(argv[1], true, &error);
    bool ok = workspace && log_load(workspace, argv[2], &log, NULL, &error) &&
              insight_open(&log, &insight, NULL, &error) &&
              time_students(&insight, &arena, &error) && time_heat_map(&insight, &arena, &error) &&
              time_map(&insight, &arena, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    insight_close(&insight);
    log_free(&log);
    arena_free(&arena);
    workspace_close(workspace);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
