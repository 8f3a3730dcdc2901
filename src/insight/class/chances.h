/* Who could solve a question that nobody has answered. */
#pragma once

#include "bank/links.h"
#include "insight/insight.h"

typedef struct {
    int count;
    int concepts[MOST_LINKED]; /* the log's numbers */
    int unlinked;              /* the first category that leads to no concept, or -1 */
} LinkedConcepts;

/* The log's concepts for a question of these topics and categories, at most MOST_SUBJECTS. */
LinkedConcepts chances_concepts(const LinkMap *map, TermList categories, const Log *log);

/* False when the log has no concept of that name. */
bool chances_add_concept(LinkedConcepts *linked, const Log *log, const char *name);

typedef struct {
    int student;
    int answers; /* that the student has given on the question's concepts */
    float p;
} Chance;

/* One for each student of the class (NULL: of the log), the least likely first.
 * Reads those students' whole histories, so a pane runs it as a task. */
bool chances_of_class(Insight *insight, const LinkedConcepts *question, const char *class_name,
                      Arena *arena, Chance **chances, int *count, Progress *progress, Error *error);
