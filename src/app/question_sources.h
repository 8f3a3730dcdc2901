/* Where the questions of practice sheets and quizzes come from. */
#pragma once

#include "insight/handouts/pool.h"
#include "insight/insight.h"

/* Fills a zeroed pool, and indexes it. A named bank is the only source. Otherwise the sources are
 * the dataset's own questions outside tests, and those of every bank, where they have answers; and
 * then the shipped ones, of which quizzes and practice sheets never get the same. */
bool question_sources_gather(Workspace *workspace, const Insight *insight, const char *bank,
                             bool for_quiz, QuestionPool *pool, Progress *progress, Error *error);
