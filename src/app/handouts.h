/* Makes what a teacher hands out, for the verbs and the panes. */
#pragma once

#include "insight/handouts/choose.h"

typedef enum { HANDOUT_REPORTS, HANDOUT_MISTAKES, HANDOUT_PRACTICE, HANDOUT_QUIZ } HandoutKind;

enum { USUAL_PRACTICE = 6, USUAL_QUIZ = 10 }; /* questions */

/* Each kind reads the fields that mean something to it. A text may be NULL. */
typedef struct {
    HandoutKind kind;
    const char *class_name;
    int student; /* or -1 for all of them */
    bool ranks;
    const char *test, *bank;
    int length;
    QuizDifficulty difficulty;
    const char *concepts; /* separated by semicolons */
    const char *title, *date;
    const char *sheet; /* the quiz's mark sheet; usually the paper's path, ending in .xlsx */
} HandoutRequest;

/* Writes the HTML file, and for a quiz the mark sheet before it. `note` gets a sentence
 * for the user, or nothing. */
bool handouts_make(Workspace *workspace, Insight *insight, const HandoutRequest *request,
                   const char *path, bool overwrite, Buffer *note, Progress *progress,
                   Error *error);
