/* A class's members, and how it stands on each concept. */
#pragma once

#include "insight/mastery.h"

typedef struct {
    int concept;
    int students, weak_students; /* who have answered it; of those, the weak */
    int secure_students;
    int64_t answers;
    float mastery; /* the students' mean */
} ConceptSummary;

typedef struct {
    int student_count, concept_count;
    int *students;            /* those chosen, ascending */
    ConceptSummary *concepts; /* weakest first; only those that someone chosen has answered */
} ClassSummary;

/* For the students of one class or group of the log, or for everyone when `class_name` is NULL.
 * An unknown name is an error. One pass over the cells. */
bool class_summarise(const ClassMastery *mastery, const char *class_name, Arena *arena,
                     ClassSummary *summary, Error *error);

/* The students that class_summarise would choose. */
bool class_members(const Log *log, const char *class_name, Arena *arena, int **students, int *count,
                   Error *error);

/* Adds the log's class or group names to a zeroed Names. */
bool class_names(const Log *log, Names *names, Error *error);
