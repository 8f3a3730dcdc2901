/* What a teacher asks of a heat map: what is weak, who needs help, and who needs the same. */
#pragma once

#include "insight/mastery.h"

typedef struct {
    int concept;
    int students, weak_students; /* who have answered it; of those, the weak */
    int secure_students;
    int64_t answers;
    float mastery; /* the students' mean */
} ConceptSummary;

typedef enum { ALERT_STUCK, ALERT_SLIPPING } AlertKind;

typedef struct {
    AlertKind kind;
    int student;
    const Mastery *cell;
} Alert;

/* Students whose greatest need is the same concept. */
typedef struct {
    int concept;
    float mastery; /* the members' mean */
    int count;
    int *students; /* weakest first */
} NeedGroup;

typedef struct {
    int student_count, concept_count, alert_count, group_count;
    int *students;            /* those chosen, ascending */
    ConceptSummary *concepts; /* weakest first; only those that someone chosen has answered */
    Alert *alerts;            /* most urgent first */
    NeedGroup *groups;        /* largest first; a student is in at most one */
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

/* "stuck" or "slipping"; marked for translation. */
const char *alert_kind_name(AlertKind kind);

/* Appends the evidence as one sentence, which names neither student nor concept. */
void alert_reason(const Alert *alert, Buffer *out);
