/* Samples of the questions that ship with ktlab: word problems, the whole syllabus, and texts that
 * are no mathematics. Most of them have nothing to do with any one new term. */
#pragma once

#include "base/arena.h"

typedef enum { SAMPLE_FOR_TRAINING, SAMPLE_FOR_EVALUATION } SampleUse; /* they share no row */

typedef struct {
    const char **texts;
    int count;
} QuestionSample;

/* About 2,000 texts, always the same, in the arena. */
bool question_sample_read(SampleUse use, Arena *arena, QuestionSample *sample, Error *error);
