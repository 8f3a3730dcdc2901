/* Which students train, validate and test, and which rows a protocol gives them. */
#pragma once

#include "trace/predict.h"

typedef struct {
    int *students;            /* those who train, then validate, then test; ascending in each */
    int first[SPLIT_ALL + 1]; /* where each Split starts; the last is the count */
    uint64_t fingerprint;     /* the same only for the same students in the same places */
} StudentSplit;

/* Uses the log's folds. Students without one are dealt out by a hash of their ids, so the seed
 * and the file's order play no part. Fails if a side that is needed gets nobody. */
bool division_make(StudentSplit *division, const Log *log, int fold, bool leaky, Arena *arena,
                   Error *error);

static inline int division_size(const StudentSplit *division, Split split) {
    return division->first[split + 1] - division->first[split];
}

bool division_check_size(const char *dataset, int students, int fold, Error *error);

/* The paper protocol's log: each response once for each of its concepts. It borrows from `log`
 * and the arena, and is not freed. */
bool log_expand(const Log *log, Log *expanded, Arena *arena, Error *error);
