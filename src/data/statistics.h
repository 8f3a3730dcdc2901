/* What a dataset looks like as a whole: sequence lengths, and how often each thing is answered. */
#pragma once

#include "data/ease.h"

enum { LENGTH_BINS = 24 };

typedef struct {
    int64_t answers, right;
} Frequency;

typedef struct {
    int questions;
    int64_t answers;
} TestCount;

typedef struct {
    Frequency all, *questions, *concepts;
    TestCount *tests;
    const Ease *ease;                 /* by question */
    int64_t commonest;                /* the most answers that a concept has */
    size_t shortest, median, longest; /* of the students' sequences */
    double lengths[LENGTH_BINS];      /* students, in equal steps of the length's logarithm */
    Arena storage;
} Statistics;

/* Release it with arena_free on `storage`, whatever the outcome. */
bool statistics_count(const Log *log, Statistics *statistics, Error *error);
