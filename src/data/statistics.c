#include "data/statistics.h"

#include "base/numeric.h"

#include <stdlib.h>

static int compare_sizes(const void *left, const void *right) {
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

static void count_lengths(const Log *log, size_t *lengths, Statistics *statistics) {
    int count = log->students.count;
    for (int s = 0; s < count; s++)
        lengths[s] = log->first[s + 1] - log->first[s];
    qsort(lengths, count, sizeof *lengths, compare_sizes);
    statistics->shortest = lengths[0];
    statistics->median = lengths[count / 2];
    statistics->longest = lengths[count - 1];
    double span = log2((double)statistics->longest / (double)lengths[0]);
    for (int s = 0; s < count; s++) {
        double place = span ? log2((double)lengths[s] / (double)lengths[0]) / span : 0.5;
        statistics->lengths[MIN((int)(place * LENGTH_BINS), LENGTH_BINS - 1)]++;
    }
}

static void add(Frequency *sum, Frequency part) {
    sum->answers += part.answers;
    sum->right += part.right;
}

bool statistics_count(const Log *log, Statistics *statistics, Error *error) {
    Arena *storage = &statistics->storage;
    *statistics = (Statistics){0};
    statistics->questions = ARENA_NEW(storage, Frequency, log->questions.count);
    statistics->concepts = ARENA_NEW(storage, Frequency, log->concepts.count);
    statistics->tests = ARENA_NEW(storage, TestCount, log->assessment_count);
    statistics->ease = ease_count(log, NULL, storage);
    size_t *lengths = ARENA_NEW(storage, size_t, log->students.count);
    if (!arena_ok(storage, error))
        return false;
    for (size_t i = 0; i < log->responses; i++)
        add(&statistics->questions[log->question[i]], (Frequency){1, log->correct[i]});
    for (int q = 0; q < log->questions.count; q++) {
        add(&statistics->all, statistics->questions[q]);
        if (log->assessment[q] >= 0) {
            statistics->tests[log->assessment[q]].questions++;
            statistics->tests[log->assessment[q]].answers += statistics->questions[q].answers;
        }
        for (int i = log->concept_first[q]; i < log->concept_first[q + 1]; i++)
            add(&statistics->concepts[log->concept[i]], statistics->questions[q]);
    }
    for (int c = 0; c < log->concepts.count; c++)
        statistics->commonest = MAX(statistics->commonest, statistics->concepts[c].answers);
    if (log->students.count)
        count_lengths(log, lengths, statistics);
    return true;
}
