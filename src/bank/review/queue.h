/* The orders in which a bank's questions are offered to an annotator. */
#pragma once

#include "bank/bank.h"

typedef enum {
    QUEUE_ERRORS,
    QUEUE_UNCERTAIN,
    QUEUE_RARE,
    QUEUE_DUPLICATES,
    QUEUE_DISPUTED,
    QUEUE_SKIPPED,
    QUEUE_REVIEWED,
    QUEUE_ALL,
    QUEUE_BLIND,
    QUEUE_KINDS,
} QueueKind;

typedef struct {
    const char *name, *summary; /* marked for translation */
} QueueType;

extern const QueueType QUEUE_TYPES[QUEUE_KINDS];

bool queue_named(const char *name, QueueKind *kind, Error *error);

/* The whole bank in each order. Sorting is the slow part, and decisions do not change it. */
typedef struct {
    int *order[QUEUE_KINDS];
    int *rarity; /* by question: how many questions have its rarest term */
    Arena storage;
} Orders;

bool orders_sort(LoadedBank *loaded, Orders *orders, Error *error);
void orders_free(Orders *orders);

/* Fills `questions`, which has room for the whole bank, and returns how many wait. */
int queue_fill(LoadedBank *loaded, const Orders *orders, QueueKind kind, const char *annotator,
               int *questions);

/* The figure that puts the question where it stands, or NaN. */
double queue_score(const LoadedBank *loaded, const Orders *orders, QueueKind kind, int question);
