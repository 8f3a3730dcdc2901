/* The model-written questions that ship with the program; see data/corpus/README.md. */
#pragma once

#include "base/progress.h"
#include "tag/examples.h"

/* Adds each question with its verdict and categories, to examples of the shipped taxonomy. */
bool corpus_read(Examples *examples, Progress *progress, Error *error);

/* Visits the rows of every .tsv file in one of the shipped folders, but for their headers. */
typedef bool CorpusVisitor(void *context, char **cells, int count, Error *error);
bool corpus_visit(const char *name, CorpusVisitor *visit, void *context, Progress *progress,
                  Error *error);
