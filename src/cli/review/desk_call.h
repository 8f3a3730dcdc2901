/* What the verbs of the review desk share. */
#pragma once

#include "cli/verb.h"
#include "tag/review/decide.h"
#include "tag/review/rank.h"

// clang-format off
#define OPTION_ANNOTATOR {"annotator", "NAME", N_("who is working (default: the login name)")}
#define OPTIONS_START \
    {"base", "FILE", N_("start from this model (default: the shipped one)")}, \
    {"from-scratch", NULL, N_("start from no model")}
// clang-format on

typedef bool DeskVerb(Call *call, Desk *desk, Error *error);

/* Runs the function on the bank that the first operand names. */
bool call_at_desk(Call *call, DeskVerb *run, Error *error);

const char *call_annotator(const Call *call);
bool call_start(const Call *call, Start *start, Error *error);
