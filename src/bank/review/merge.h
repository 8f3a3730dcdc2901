/* Brings together the work of annotators who each had a workspace of their own. */
#pragma once

#include "bank/bank.h"

typedef struct {
    int questions, decisions; /* that were new */
} BankMerged;

/* Copies the bank's questions and decisions, with their authors and times, into the bank of the
 * same name. Nothing is copied twice, so an interrupted merge is simply run again. */
bool bank_merge(Workspace *workspace, Workspace *source, const char *bank, BankMerged *merged,
                Progress *progress, Error *error);
