/* Scores a bank's questions: how likely each one's labels are to be wrong, how unsure the model
 * is, what it would say instead, and which near-duplicate has other labels. */
#pragma once

#include "bank/bank.h"

/* The model that training on a bank starts from. */
typedef struct {
    const char *path; /* NULL: the shipped model or, for ranking, the workspace's */
    bool none;
} Start;

/* `*base` is NULL when training starts from nothing. */
bool bank_load_base(Start start, Tagger **base, Error *error);

/* Sets every question's score, and stores them unless the workspace is read-only. */
bool bank_rank(Workspace *workspace, LoadedBank *loaded, Start start, Progress *progress,
               Error *error);

/* Whether a question has come, or the terms or the workspace's tagger have changed, since the last
 * ranking. */
bool bank_needs_ranking(const LoadedBank *loaded);
