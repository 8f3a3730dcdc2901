/* A dialog that ticks a question's terms, keeping to the taxonomy's groups. */
#pragma once

#include "bank/bank.h"
#include "ui/app.h"

/* Everything is copied. */
typedef struct {
    const char *title, *taxonomy, *text;
    const Labels *start, *suggested;
    /* A kind that was not touched keeps its cell of `start`. On failure the dialog stays. */
    bool (*saved)(App *app, void *context, const Labels *labels, Error *error);
    void *context;
} LabelEdit;

void editor_open(App *app, const LabelEdit *editing);
