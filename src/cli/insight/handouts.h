/* The verbs that write what a teacher hands out. */
#pragma once

#include "app/handouts.h"
#include "cli/insight/view.h"

extern const Verb HANDOUT_MISTAKES_VERB, HANDOUT_PRACTICE_VERB, HANDOUT_QUIZ_VERB;

/* Writes --output by the call's options. */
bool cli_handout(View *view, HandoutKind kind, Error *error);
