/* A bank with its taxonomy: what every part of reviewing starts from. */
#pragma once

#include "store/labels.h"
#include "tag/examples.h"
#include "tag/tagger.h"

typedef struct {
    Bank bank;
    Taxonomy *taxonomy;
} Desk;

bool desk_open(Workspace *workspace, const char *bank, Desk *desk, Progress *progress,
               Error *error);

/* Safe on a zeroed Desk, and after a failed open. */
void desk_close(Desk *desk);

/* The tagger that the workspace has chosen, or else the shipped one. */
Tagger *desk_tagger(Workspace *workspace, Error *error);

typedef struct {
    const char *bank;    /* created if it is missing, with the examples' taxonomy */
    const char *dataset; /* may be NULL; the examples' ids are then this dataset's question ids */
    const char *source;  /* a file, a classifier or a person */
    bool predicted;      /* a classifier gave the labels */
    /* Optional. Its labels, marked as predicted, go to the examples that have none. */
    const Tagger *tagger;
    int added; /* the result: how many were new */
} Intake;

/* Adds all the examples or none. One without an id gets a hash of its text. */
bool desk_add(Workspace *workspace, Intake *intake, const Examples *examples, Progress *progress,
              Error *error);
