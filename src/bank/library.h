/* Labelled questions to set beside a new one: the shipped corpus, and those in the workspace's
 * banks whose labels a person gave or confirmed. One thread at a time. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"
#include "store/workspace.h"
#include "text/similar.h"

typedef struct {
    const char *text;
    const char *bank;  /* NULL for the corpus */
    const char *terms; /* their names: a reason against an AWP, the categories, the labels */
} LibraryEntry;

typedef struct {
    ARRAY(LibraryEntry) entries;
    SimilarIndex *index; /* its rows are entries */
    Arena storage;
} Library;

bool library_load(Workspace *workspace, Library *library, Progress *progress, Error *error);

/* Safe on a zeroed Library, and after a failed load. */
void library_free(Library *library);
