/* What some of a student's marks say of their level, set beside their class's marks on the same
 * questions. At the level x, in logits above the class, a question's expected share of marks is
 *
 *     p = sigmoid(x + ease)
 *
 * and a share y has the likelihood (p^y (1 - p)^(1 - y))^weight. A MarkRecord keeps the logarithm
 * of that on a grid of levels, so the records of any sets of marks can be added and taken apart. */
#pragma once

#include "data/log.h"

enum { RECORD_LEVELS = 32 };

typedef struct {
    float likelihood[RECORD_LEVELS];
    int answers;
    double points, maximum;
    double peer_points; /* the class's mean on the same questions */
} MarkRecord;

/* `sign` is 1 or -1. */
void record_add(MarkRecord *sum, const MarkRecord *part, int sign);

static inline double record_share(const MarkRecord *record) {
    return record->points / record->maximum;
}

typedef struct {
    double mean, variance;
} RecordLevel;

RecordLevel record_level(const MarkRecord *record);

/* The marks on each question, of everyone and of the class in hand. */
typedef struct {
    const Log *log;
    const int *keys; /* see keys_check: a wrongly keyed question is no evidence */
    struct QuestionMarks *questions;
    double usual_share;
    int class; /* counts the calls of peers_choose */
    float *softplus;
} Peers;

/* False when the arena has failed. */
bool peers_start(Peers *peers, const Log *log, const int *keys, Arena *arena);
void peers_choose(Peers *peers, const int *students, int count);

/* One response of a student of that class. */
void peers_record(const Peers *peers, size_t response, MarkRecord *record);
