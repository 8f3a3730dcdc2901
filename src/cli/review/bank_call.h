/* What the verbs of the banks share. */
#pragma once

#include "bank/review/decide.h"
#include "bank/review/rank.h"
#include "cli/verb.h"

// clang-format off
#define OPTION_ANNOTATOR {"annotator", "NAME", N_("who is working (default: the login name)")}
#define OPTION_SEARCH {"search", "WORDS", N_("the questions with these words, term:NAME, status:NAME or COLUMN=VALUE")}
#define OPTIONS_START \
    {"base", "FILE", N_("start from this model (default: the shipped one)")}, \
    {"from-scratch", NULL, N_("start from no model")}
// clang-format on

typedef bool BankVerb(Call *call, LoadedBank *loaded, Error *error);

/* Ranks the bank if that is due, but first fails on a bad search, which may be NULL. */
bool call_rank(Call *call, LoadedBank *loaded, const char *search, Error *error);

/* Runs the function on the bank that the first operand names, ranked if --search needs that. */
bool call_with_bank(Call *call, BankVerb *run, Error *error);

const char *call_annotator(const Call *call);
bool call_start(const Call *call, Start *start, Error *error);
