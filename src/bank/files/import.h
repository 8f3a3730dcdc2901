/* Reading a file of questions into a bank of the workspace, all or nothing. */
#pragma once

#include "bank/files/read.h"
#include "store/workspace.h"

typedef struct {
    BankFile file;          /* its notes are required, and end with what was stored */
    const char *bank;       /* created if it is missing */
    const char *classifier; /* that gave the file's labels; NULL when people did */
    const char *taxonomy;   /* a file, for a new bank; may be NULL */
    const char *annotator;  /* who answers for changes to questions that the bank has */
    bool own_labels;        /* see bank_read_with_taxonomy */

    int read, labelled, added;    /* the result */
    int taken, not_taken, edited; /* among the questions that the bank had */
} BankImport;

bool bank_import(Workspace *workspace, BankImport *import, Error *error);
