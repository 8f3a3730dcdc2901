/* A bank's questions as plain values, with the same parts as a dataset's. */
#pragma once

#include "base/arena.h"
#include "base/progress.h"
#include "store/workspace.h"

typedef struct {
    const char *id, *text;
    const char *answer;     /* NULL for none, like the next two */
    const char *options;    /* one a line, each after its label: "A. 12" */
    const char *difficulty; /* as the user's column has it */
    double full_marks;      /* 0 where unknown */
    /* Those of the user's column of concepts; without any, the names of its topics and categories.
     */
    const char **concepts;
    int concept_count;
    bool predicted; /* a classifier gave those terms, and nobody has confirmed them */
} ListedQuestion;

/* In the bank's order. Everything comes from the arena. */
bool bank_list_questions(Workspace *workspace, const char *bank, Arena *arena,
                         ListedQuestion **questions, int *count, Progress *progress, Error *error);
